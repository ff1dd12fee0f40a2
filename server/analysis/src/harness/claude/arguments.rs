//! Declared argument names, and what becomes of the text that the user types.

use skill_lsp_syntax::yaml::{Node, Value};
use skill_lsp_syntax::{Span, js};

use crate::Document;
use crate::harness::ArgumentName;

/// The names in `arguments:`. Where one is dropped, the later ones move up.
pub(super) fn declared_names(document: &Document<'_>) -> Vec<ArgumentName> {
    let Some(field) = document.field("arguments") else { return Vec::new() };
    let names: Vec<(&str, &Node)> = match &field.value.value {
        Value::String(names) => {
            names.split(js::is_space).map(|name| (name, &field.value)).collect()
        }
        Value::List(items) => {
            items.iter().filter_map(|item| Some((item.as_str()?, item))).collect()
        }
        _ => Vec::new(),
    };
    let mut searched_to = 0;
    let names = names.into_iter().filter(|(name, _)| {
        !js::trim(name).is_empty() && !name.bytes().all(|b| b.is_ascii_digit())
    });
    names
        .map(|(name, node)| {
            let from = searched_to.clamp(node.span.start, node.span.end);
            let found = document.text[from..node.span.end].find(name);
            let span = found.map_or(node.span, |at| Span::at(from + at, name.len()));
            searched_to = span.end;
            ArgumentName { name: name.to_owned(), span }
        })
        .collect()
}

/// Splits at spaces outside quotes. It is no shell parser: `$`, `;`, `#` and globs are plain.
pub(super) fn split(typed: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut keeps_quotes = false;
    let mut rest = typed;
    while let Some(c) = rest.chars().next() {
        let after = &rest[c.len_utf8()..];
        let (piece, length) = match (c, after.chars().next()) {
            (' ' | '\t' | '\n' | '\r', _) => {
                words.extend(word.take());
                keeps_quotes = false;
                (None, 1)
            }
            ('\\', Some('\n')) => (None, 2),
            ('\\', Some(next)) if !js::is_word(next) => {
                (Some(&after[..next.len_utf8()]), 1 + next.len_utf8())
            }
            ('\'' | '"', _) => match closing_quote(after, c) {
                Some(end) if keeps_quotes => (Some(&rest[..end + 2]), end + 2),
                Some(end) => (Some(&after[..end]), end + 2),
                None if word.is_none() => (Some(rest), rest.len()),
                None => (Some(&rest[..1]), 1),
            },
            _ => {
                keeps_quotes |= matches!(c, '{' | '[');
                (Some(&rest[..c.len_utf8()]), c.len_utf8())
            }
        };
        if let Some(piece) = piece {
            word.get_or_insert_default().push_str(piece);
        }
        rest = &rest[length..];
    }
    words.extend(word);
    words
}

fn closing_quote(text: &str, quote: char) -> Option<usize> {
    let mut escaped = false;
    text.find(|c| {
        let closes = c == quote && !escaped;
        escaped = quote == '"' && c == '\\' && !escaped;
        closes
    })
}

/// Breaks up anything in a typed value that could open an injection.
pub(super) fn defuse(value: &str) -> String {
    let value = without_noncharacters(value).replace("`!", "` !").replace("!`", "! `");
    let mut defused = String::with_capacity(value.len());
    for c in value.chars() {
        if c == '!' && defused.chars().next_back().is_none_or(js::is_space) {
            defused.push('\\');
        }
        defused.push(c);
    }
    defused
}

/// Claude Code keeps U+FFFE and U+FFFF for its own use. The length in bytes stays the same.
#[expect(clippy::collapsible_str_replace, reason = "the search for one character is much faster")]
pub(super) fn without_noncharacters(text: &str) -> String {
    text.replace('\u{fffe}', "\u{fffd}").replace('\u{ffff}', "\u{fffd}")
}
