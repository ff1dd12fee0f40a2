//! Words and short stretches of text. A table is lower-case words between spaces.

use skill_lsp_syntax::Span;

use crate::table::entries_like;

/// Bounded, so that a line full of placeholders costs linear time.
const REACH: usize = 120;

pub(crate) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

pub(crate) fn is_listed(word: &str, table: &str) -> bool {
    let word = word.as_bytes();
    let Some(initial) = word.first().map(u8::to_ascii_lowercase) else { return false };
    entries_like(table, initial, word.len()).any(|entry| entry.eq_ignore_ascii_case(word))
}

pub(crate) fn has_word(text: &str, table: &str) -> bool {
    // A line of nothing but placeholders is asked about once for each of them.
    text.bytes().any(|byte| byte.is_ascii_alphabetic())
        && words(text).any(|word| is_listed(word, table))
}

pub(crate) fn starts_with_word(text: &str, table: &str) -> bool {
    words(text).next().is_some_and(|word| is_listed(word, table))
}

pub(crate) fn ends_with_word(text: &str, table: &str) -> bool {
    words(text).next_back().is_some_and(|word| is_listed(word, table))
}

/// A declared argument's name without what authors put around it, as in `$file` or `<file>,`.
pub(crate) fn bare_name(declared: &str) -> &str {
    declared.trim_matches(['$', ',', '<', '>'])
}

/// At most `reach` bytes of `text[from..to]`, from its end.
pub(crate) fn last_of(text: &str, from: usize, to: usize, reach: usize) -> &str {
    &text[text.ceil_char_boundary(from.max(to.saturating_sub(reach)).min(to))..to]
}

/// The nearest part of the line on each side of a span.
#[derive(Clone, Copy)]
pub(crate) struct Around<'a> {
    pub before: &'a str,
    pub after: &'a str,
}

impl<'a> Around<'a> {
    pub fn new(text: &'a str, span: Span) -> Self {
        let before = last_of(text, 0, span.start, REACH);
        let after = &text[span.end..text.floor_char_boundary(span.end + REACH)];
        let start = memchr::memrchr(b'\n', before.as_bytes()).map_or(0, |at| at + 1);
        let end = memchr::memchr2(b'\n', b'\r', after.as_bytes()).unwrap_or(after.len());
        Self { before: before[start..].trim_start_matches('\u{feff}'), after: &after[..end] }
    }

    pub fn has_word(&self, table: &str) -> bool {
        has_word(self.before, table) || has_word(self.after, table)
    }

    /// Whether only a list marker or a label, as in `- **Branch:** `, comes before.
    pub fn follows_label(&self) -> bool {
        let lead = self.before.trim_end_matches(['*', '_', ' ', '\t']);
        lead.ends_with([':', '：']) || !lead.contains(char::is_alphabetic)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_are_listed() {
        assert!(is_listed("Push", "ship push") && is_listed("ship", "ship push"));
        assert!(!is_listed("hip", "ship") && !is_listed("pus", "push") && !is_listed("", "a"));
    }

    #[test]
    fn the_surroundings_end_with_the_line() {
        let around = Around::new("a\r\né $1 b\r\nc", Span::at(6, 2));
        assert_eq!((around.before, around.after), ("é ", " b"));
    }
}
