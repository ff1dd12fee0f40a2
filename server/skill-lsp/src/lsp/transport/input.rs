//! Bytes from the client → messages, repaired where that keeps a document in step.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Read};

use memchr::memmem;
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};

use super::spelling::Spellings;

/// A longer length is taken for noise: waiting for that many bytes would hang the session.
const MAX_MESSAGE_BYTES: usize = 256 << 20;
const BUFFER_BYTES: usize = 64 << 10;

pub struct Input<R> {
    reader: BufReader<R>,
    bytes: Vec<u8>,
}

impl<R: Read> Input<R> {
    pub fn new(reader: R) -> Self {
        Self { reader: BufReader::with_capacity(BUFFER_BYTES, reader), bytes: Vec::new() }
    }

    /// The next message's body, or `None` at the end. Calls `before_waiting` if it has yet to arrive.
    pub fn next(&mut self, before_waiting: impl Fn()) -> Option<&[u8]> {
        self.bytes.clear();
        self.bytes.shrink_to(BUFFER_BYTES);
        if memmem::find(self.reader.buffer(), b"\r\n\r\n").is_none() {
            before_waiting();
        }
        let length = self.read_header()?;
        if self.reader.buffer().len() < length {
            before_waiting();
        }
        self.bytes.clear();
        let read = self.reader.by_ref().take(length as u64).read_to_end(&mut self.bytes).ok()?;
        (read == length).then_some(&self.bytes)
    }

    /// Skips whatever precedes a `Content-Length`, so that one bad frame does not spoil the next.
    fn read_header(&mut self) -> Option<usize> {
        let mut length = None;
        loop {
            self.bytes.clear();
            self.reader.read_until(b'\n', &mut self.bytes).ok().filter(|&read| read > 0)?;
            if length.is_some() && self.bytes.trim_ascii().is_empty() {
                return length;
            }
            self.bytes.make_ascii_lowercase();
            length = content_length(&self.bytes).or(length);
        }
    }
}

fn content_length(line: &[u8]) -> Option<usize> {
    const NAME: &[u8] = b"content-length:";
    let value = &line[memmem::rfind(line, NAME)? + NAME.len()..];
    str::from_utf8(value).ok()?.trim().parse().ok().filter(|&length| length <= MAX_MESSAGE_BYTES)
}

pub enum Message {
    Request(Request),
    Response(Response),
}

impl Message {
    pub fn parse(body: &[u8], spellings: &Spellings) -> Result<Self, Error> {
        let mut json: Value = serde_json::from_slice(body)
            .or_else(|_| serde_json::from_str(&without_lone_surrogates(&as_utf8(body))))
            .map_err(|_| Error::parse_error())?;
        let fields = json.as_object_mut().ok_or_else(Error::invalid_request)?;
        let Some(Value::String(method)) = fields.remove("method") else {
            return Self::response(&json).ok_or_else(Error::invalid_request);
        };
        let mut request = Request::build(method);
        if let Some(id) = fields.remove("id") {
            request = request.id(Id::deserialize(id).map_err(|_| Error::invalid_request())?);
        }
        if let Some(mut params) = fields.remove("params") {
            spellings.standardize(&mut params);
            request = request.params(params);
        }
        Ok(Self::Request(request.finish()))
    }

    /// Some clients leave out a `result` that is null.
    fn response(json: &Value) -> Option<Self> {
        let id = Id::deserialize(json.get("id")?).ok()?;
        let outcome = match json.get("error").filter(|error| !error.is_null()) {
            Some(error) => Err(Error::deserialize(error).unwrap_or(Error::internal_error())),
            None => Ok(json.get("result").cloned().unwrap_or(json!(null))),
        };
        Some(Self::Response(Response::from_parts(id, outcome)))
    }
}

/// Each invalid byte becomes one `?`, so that columns stay right in every position encoding.
fn as_utf8(bytes: &[u8]) -> String {
    let chunks = bytes.utf8_chunks();
    chunks
        .flat_map(|chunk| [Cow::from(chunk.valid()), "?".repeat(chunk.invalid().len()).into()])
        .collect()
}

/// Replaces each `\uD800`-style escape that lacks its other half with U+FFFD.
fn without_lone_surrogates(json: &str) -> String {
    let unit_at =
        |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut repaired = json.to_owned();
    let mut from = 0;
    while let Some(found) = json.as_bytes().get(from..).and_then(|rest| memchr::memchr(b'\\', rest))
    {
        let at = from + found;
        from = at + 2;
        match (unit_at(at), unit_at(at + 6)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => from = at + 12,
            (Some(0xD800..0xE000), _) => repaired.replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
    }
    repaired
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lone_surrogates_are_replaced() {
        let json = r"\ud83d\ude00 \ud83d \\ud83d \ude00\ud83d\ud83d\ude00 \é\";
        let repaired = r"\ud83d\ude00 \ufffd \\ud83d \ufffd\ufffd\ud83d\ude00 \é\";
        assert_eq!(without_lone_surrogates(json), repaired);
    }

    #[test]
    fn a_frame_is_found_after_noise() {
        let bytes = b"noise\r\n\r\nContent-Length: x\r\n\r\n{}content-length:2\nOther: 1\n\n[]";
        let mut input = Input::new(&bytes[..]);
        assert_eq!(input.next(|| {}), Some(&b"[]"[..]));
        assert_eq!(input.next(|| {}), None);
    }
}
