//! Changing one field, and leaving the rest of the file as it is.

use std::fmt::Write;

use super::{Outline, after_bom, line_ending};
use crate::yaml::{self, Node, Value};
use crate::{Edit, Span};

impl Outline {
    /// Sets `key` to `value`, which is YAML on one line. Creates the frontmatter if there is none.
    pub fn set(&self, text: &str, key: &str, value: &str) -> Edit {
        let Some(entry) = self.entry(text, key) else {
            return self.add_line(text, &format!("{key}: {value}"));
        };
        // Replacing the value alone keeps a comment after it.
        let old = entry.parse(text).map_or(entry.value, |node| node.span);
        let start = old.start.min(entry.value.start);
        let space = if text[..start].ends_with(':') { " " } else { "" };
        Edit::replace(Span::new(start, old.end), format!("{space}{value}"))
    }

    /// Adds a line after the last key. Creates the frontmatter if there is none.
    pub fn add_line(&self, text: &str, line: &str) -> Edit {
        let eol = line_ending(text);
        if self.opener.is_none() {
            return Edit::insert(after_bom(text), format!("---{eol}{line}{eol}---{eol}"));
        }
        let (at, indent) = match self.entries.last() {
            Some(last) => (last.lines.end, indent_of(last.lines.text(text))),
            None => (self.closer.map_or(self.body_start, |closer| closer.start), ""),
        };
        let lead = if text[..at].ends_with(['\n', '\r']) { "" } else { eol };
        Edit::insert(at, format!("{lead}{indent}{line}{eol}"))
    }

    /// Adds `item` to the list or separated string under `key`, in the style that it has.
    pub fn append(&self, text: &str, key: &str, item: &str) -> Edit {
        let old = self.entry(text, key).map(|entry| entry.recover(text).value);
        let Some(Node { span, value }) = old else { return self.set(text, key, &scalar(item)) };
        let written = span.text(text);
        match value {
            Value::List(items) if written.starts_with('[') => {
                let quotes = item.contains([',', '[', ']', '{', '}']) || written.contains('"');
                let item = if quotes { quoted(item) } else { scalar(item) };
                match items.last() {
                    Some(last) => Edit::insert(last.span.end, format!(", {item}")),
                    None => Edit::insert(span.start + 1, item),
                }
            }
            Value::List(_) if written.trim_start().starts_with('-') => {
                let dash = span.end - written.trim_start().len();
                let indent = indent_of(&text[text[..dash].rfind('\n').map_or(0, |at| at + 1)..]);
                let end =
                    text[span.end..].find(['\r', '\n']).map_or(text.len(), |at| span.end + at);
                Edit::insert(end, format!("{}{indent}- {}", line_ending(text), scalar(item)))
            }
            Value::String(old) if !old.trim().is_empty() => {
                let addition = format!("{}{item}", separator(&old));
                let joined = format!("{}{addition}", old.trim_end().trim_end_matches(','));
                match written.as_bytes().first() {
                    Some(b'|' | b'>') => Edit::insert(span.end, addition),
                    Some(b'"' | b'\'') => Edit::replace(span, quoted(&joined)),
                    _ => self.set(text, key, &scalar(&joined)),
                }
            }
            _ => self.set(text, key, &scalar(item)),
        }
    }

    pub fn remove(&self, text: &str, key: &str) -> Option<Edit> {
        self.entry(text, key).map(|entry| Edit::delete(entry.lines))
    }
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// A comma, if `items` has one outside parentheses.
fn separator(items: &str) -> &'static str {
    let mut outside = items.split(')').filter_map(|part| part.split('(').next());
    if outside.any(|part| part.contains(',')) { ", " } else { " " }
}

/// `value` as a YAML scalar that every harness reads back unchanged: plain if that is safe.
pub fn scalar(value: &str) -> String {
    // js-yaml takes more for a number or a date than the core schema does.
    let is_plain = value.starts_with(|c: char| c.is_alphabetic() || "/$(".contains(c))
        && !value.contains(needs_escape)
        && !value.contains("---")
        && yaml::parse(value, Span::new(0, value.len()))
            .is_ok_and(|node| node.as_str() == Some(value));
    if is_plain { value.to_owned() } else { quoted(value) }
}

/// `value` in the quotes that need the fewest escapes.
pub fn quoted(value: &str) -> String {
    let needs_double =
        value.contains('\'') || value.contains(needs_escape) || value.contains("---");
    if !needs_double && value.contains(['"', '\\']) {
        return format!("'{value}'");
    }
    let mut quoted = String::from('"');
    for c in value.chars() {
        match c {
            '"' | '\\' | '\n' | '\t' | '\r' => quoted.extend(c.escape_default()),
            // Claude Code ends the frontmatter at three dashes, even inside quotes.
            '-' if quoted.ends_with("--") => quoted.push_str(r"\x2d"),
            _ if needs_escape(c) => _ = write!(quoted, r"\u{:04x}", c as u32),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
