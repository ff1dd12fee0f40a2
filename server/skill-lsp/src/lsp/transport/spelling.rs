//! Clients send URIs with a raw `[`, space or `é`, which `ls-types` rejects.
//! They are escaped on the way in, and get the client's spelling back on the way out.

use std::sync::RwLock;

use percent_encoding::{AsciiSet, utf8_percent_encode};
use rustc_hash::FxHashMap;
use serde_json::Value;
use tower_lsp_server::ls_types::Uri;

use crate::lsp::uri::ESCAPED;

const ILLEGAL: &AsciiSet = &ESCAPED.remove(b'%');

/// The client's spelling of each URI that had to be escaped, as JSON.
#[derive(Default)]
pub struct Spellings(RwLock<FxHashMap<String, String>>);

impl Spellings {
    pub fn standardize(&self, json: &mut Value) {
        match json {
            Value::Array(items) => items.iter_mut().for_each(|item| self.standardize(item)),
            Value::Object(fields) => {
                for (key, value) in fields {
                    match value {
                        Value::String(uri) if key == "uri" || key.ends_with("Uri") => {
                            self.escape(uri)
                        }
                        // A command's first argument is its document.
                        Value::Array(items) if key == "arguments" => {
                            if let Some(Value::String(uri)) = items.first_mut() {
                                self.escape(uri);
                            }
                        }
                        other => self.standardize(other),
                    }
                }
            }
            _ => {}
        }
    }

    fn escape(&self, uri: &mut String) {
        if uri.contains(':') && uri.parse::<Uri>().is_err() {
            let spelling = Value::from(uri.as_str()).to_string();
            *uri = escaped(uri);
            self.0.write().unwrap().insert(uri.clone(), spelling);
        }
    }

    pub fn restore(&self, json: String) -> String {
        let spellings = self.0.read().unwrap();
        if spellings.is_empty() {
            return json;
        }
        let pieces = json.split('"').map(|piece| match spellings.get(piece) {
            Some(quoted) => &quoted[1..quoted.len() - 1],
            None => piece,
        });
        pieces.collect::<Vec<_>>().join("\"")
    }
}

fn escaped(uri: &str) -> String {
    let mut pieces = uri.split('%').map(|piece| utf8_percent_encode(piece, ILLEGAL).to_string());
    let first = pieces.next().unwrap_or_default();
    pieces.fold(first, |done, piece| {
        let is_escape = piece.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
        done + if is_escape { "%" } else { "%25" } + &piece
    })
}
