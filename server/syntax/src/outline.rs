//! The frontmatter as its author sees it, key by key, whatever a harness makes of it.

use crate::yaml::Fields;
use crate::{Edit, Span};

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
    pub closer: Option<Span>,
    pub entries: Vec<Entry>,
    pub body_start: usize,
}

impl Outline {
    pub fn parse(_text: &str) -> Self {
        Self::default() // PENDING
    }

    /// Every field that can be made out, each parsed on its own.
    pub fn recover(&self, _text: &str) -> Fields {
        Fields::default() // PENDING
    }

    pub fn entry(&self, text: &str, key: &str) -> Option<&Entry> {
        self.entries.iter().rev().find(|entry| entry.key.text(text) == key)
    }

    /// Sets `key` to `value`, which is YAML on one line. Creates the frontmatter if there is none.
    pub fn set(&self, _text: &str, key: &str, value: &str) -> Edit {
        Edit::insert(0, format!("---\n{key}: {value}\n---\n")) // PENDING
    }

    /// Adds `item` to the list or separated string under `key`, in the style that it has.
    pub fn append(&self, text: &str, key: &str, item: &str) -> Edit {
        self.set(text, key, item) // PENDING
    }

    pub fn remove(&self, text: &str, key: &str) -> Option<Edit> {
        self.entry(text, key).map(|entry| Edit::delete(entry.lines))
    }
}

/// `value` as a YAML scalar that every harness reads back unchanged: plain if that is safe.
pub fn scalar(value: &str) -> String {
    format!("{value:?}") // PENDING
}

/// The line ending that `text` uses.
pub fn line_ending(text: &str) -> &'static str {
    match text.find('\n') {
        Some(at) if text[..at].ends_with('\r') => "\r\n",
        _ => "\n",
    }
}
