//! From a place in a string's value to that place in the file.

use super::Node;

impl Node {
    /// Where in `text` the first visible character at or after byte `index` of the value is written.
    pub fn offset_of(&self, text: &str, index: usize) -> usize {
        let written = self.span.text(text);
        let Some(value) = self.as_str() else { return self.span.start };
        // Folding and indentation change only whitespace, so the other characters line up.
        let mut before = value[..index].chars().filter(|c| !c.is_whitespace()).count();
        let style = written.chars().next().filter(|_| written != value);
        let mut at = match style {
            Some('"' | '\'') => 1,
            Some('|' | '>') => written.find('\n').unwrap_or(written.len()),
            _ => 0,
        };
        while let Some(c) = written.get(at..).and_then(|rest| rest.chars().next()) {
            let (length, visible) = match (style, c) {
                (Some('"'), '\\') => escape(&written[at + 1..]),
                (Some('\''), '\'') => (2, true),
                _ => (c.len_utf8(), !c.is_whitespace()),
            };
            if visible && before == 0 {
                return self.span.start + at;
            }
            before -= usize::from(visible);
            at += length;
        }
        self.span.end
    }
}

/// The length of an escape, given what follows its backslash, and whether it adds a visible
/// character. A surrogate pair counts once, at its first half.
fn escape(rest: &str) -> (usize, bool) {
    let digits = match rest.chars().next() {
        Some('x') => 2,
        Some('u') => 4,
        Some('U') => 8,
        next => return (2, next.is_some_and(|c| "0abe\"/\\".contains(c))),
    };
    let code = rest.get(1..=digits).and_then(|hex| u32::from_str_radix(hex, 16).ok());
    let visible =
        code.is_some_and(|code| char::from_u32(code).map_or(code < 0xdc00, |c| !c.is_whitespace()));
    (2 + digits, visible)
}
