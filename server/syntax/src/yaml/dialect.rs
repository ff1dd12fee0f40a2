//! Where YAML parsers differ, and parsing a text that was edited first.

use super::{Error, Node, build, simple};
use crate::{Edit, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Claude Code's parser: strict about indentation, lax about characters.
    Modern,
    /// libyaml and js-yaml: quotes and brackets may go on in column 0; no control characters.
    Classic,
}

impl Dialect {
    /// Parses `text[span]`. Spans are offsets into `text`.
    pub fn parse(self, text: &str, span: Span) -> Result<Node, Error> {
        if let Some(node) = simple::parse(text, span) {
            return Ok(node);
        }
        build::build(text, span, self, false).or_else(|error| {
            let tolerant = self == Self::Modern && !error.is_limit();
            let edits = if tolerant { tolerated(text, span) } else { Vec::new() };
            if edits.is_empty() {
                return Err(error);
            }
            through(text, span, &edits, |edited, all| build::build(edited, all, self, true))
        })
    }

    /// Parses `text[span]` as it is after `edits`, which lie inside `span` and do not overlap.
    /// Spans are offsets into the unedited `text`.
    pub fn parse_edited(self, text: &str, span: Span, edits: &[Edit]) -> Result<Node, Error> {
        if edits.is_empty() {
            return self.parse(text, span);
        }
        through(text, span, edits, |edited, all| self.parse(edited, all))
    }
}

fn through(
    text: &str,
    span: Span,
    edits: &[Edit],
    parse: impl Fn(&str, Span) -> Result<Node, Error>,
) -> Result<Node, Error> {
    let mut edits: Vec<&Edit> = edits.iter().collect();
    edits.sort_by_key(|edit| edit.span);
    let mut edited = String::with_capacity(span.len() + 2 * edits.len());
    // Each piece of new text, with the span that it stands for.
    let mut pieces = vec![(Span::default(), Span::at(span.start, 0))];
    let mut copied = span.start;
    for edit in edits {
        edited.push_str(&text[copied..edit.span.start]);
        pieces.push((Span::at(edited.len(), edit.text.len()), edit.span));
        edited.push_str(&edit.text);
        copied = edit.span.end;
    }
    edited.push_str(&text[copied..span.end]);

    let back = |Span { start, end }| {
        let (new, old) = pieces[pieces.partition_point(|(new, _)| new.start <= start) - 1];
        let start = if start < new.end { old.start } else { old.end + (start - new.end) };
        let (new, old) = pieces[pieces.partition_point(|(new, _)| new.start < end).max(1) - 1];
        Span::new(start, start.max(old.end + end.saturating_sub(new.end)))
    };
    let mut node = parse(&edited, Span::new(0, edited.len()))
        .map_err(|error| Error { span: back(error.span), ..error })?;
    node.move_spans(&back);
    Ok(node)
}

/// Characters that the library would refuse pass through it as private-use ones from here on.
const MASK: u32 = 0x10_0000;

pub(super) fn unmask(text: &str) -> String {
    text.chars()
        .map(|c| (c as u32).checked_sub(MASK).and_then(char::from_u32).unwrap_or(c))
        .collect()
}

/// Edits that get past the library what only [`Dialect::Modern`] accepts: control characters, a
/// value that starts with a comma, and a closing bracket in column 0.
fn tolerated(text: &str, span: Span) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut in_brackets = false;
    for (at, c) in span.text(text).char_indices() {
        let before = &text[span.start..span.start + at];
        let here = Span::at(span.start + at, c.len_utf8());
        let starts_value = || {
            let indicator = before.trim_end();
            indicator.len() < before.len() && indicator.ends_with([':', '-'])
        };
        let control = c.is_control() && !matches!(c, '\0' | '\t' | '\n' | '\r');
        if control || (c == ',' && !in_brackets && starts_value()) {
            edits.extend(char::from_u32(MASK + c as u32).map(|mask| Edit::replace(here, mask)));
        } else if matches!(c, ']' | '}') && in_brackets && before.ends_with('\n') {
            edits.push(Edit::insert(here.start, " "));
        } else if matches!(c, '[' | '{') && starts_value() {
            in_brackets = true;
        } else if c.is_alphabetic() && before.ends_with('\n') {
            in_brackets = false;
        }
    }
    edits
}
