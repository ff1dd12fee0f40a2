//! The frontmatter as its author sees it, key by key, whatever a harness makes of it.

mod edit;
mod recover;
mod scan;
#[cfg(test)]
mod tests;

pub use edit::{quoted, scalar};

use crate::Span;

/// One top-level key with its lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub key: Span,
    /// From after the colon and its spaces to the end of the last line, without the line ending.
    pub value: Span,
    /// Whole lines, with the last line ending.
    pub lines: Span,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline {
    /// The opening `---`, even where a comment or blank line precedes it. `None`: no frontmatter.
    pub opener: Option<Span>,
    /// `None` also where the next `---` is a rule in the body.
    pub closer: Option<Span>,
    pub entries: Vec<Entry>,
    pub body_start: usize,
}

impl Outline {
    pub fn entry(&self, text: &str, key: &str) -> Option<&Entry> {
        self.entries.iter().rev().find(|entry| entry.key.text(text) == key)
    }
}

/// The line ending that `text` uses.
pub fn line_ending(text: &str) -> &'static str {
    match text.find('\n') {
        Some(at) if text[..at].ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

/// Where the text starts, after any byte order mark.
pub fn after_bom(text: &str) -> usize {
    if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 }
}
