//! Reading fields out of frontmatter that does not parse as a whole.

use super::{Entry, Outline};
use crate::Span;
use crate::yaml::{Dialect, Field, Fields, Node, Value};

impl Outline {
    /// Every field that can be made out, each parsed on its own.
    pub fn recover(&self, text: &str) -> Fields {
        Fields(self.entries.iter().map(|entry| entry.recover(text)).collect())
    }
}

impl Entry {
    /// The value, if these lines are valid YAML on their own.
    pub fn parse(&self, text: &str) -> Option<Node> {
        value_in(text, self.lines, Dialect::Modern)
    }

    /// The field that the author most likely meant.
    pub fn recover(&self, text: &str) -> Field {
        let value = self.parse(text).unwrap_or_else(|| self.guess(text));
        Field { key: self.key.text(text).to_owned(), key_span: self.key, value }
    }

    fn guess(&self, text: &str) -> Node {
        let written = self.value.text(text);
        // A line in column 0 may be a key that is still being typed.
        let is_own = |line: &&str| line.starts_with([' ', '\t', '-', '#', '\r', '\n']);
        let mut lines = written.split_inclusive('\n');
        let own = lines.next().into_iter().chain(lines.take_while(is_own)).map(str::len).sum();
        let own = Span::at(self.value.start, written[..own].trim_end().len());
        let parsed = |end| value_in(text, Span::new(self.lines.start, end), Dialect::Classic);
        parsed(self.value.end).or_else(|| parsed(own.end)).unwrap_or_else(|| literal(text, own))
    }
}

fn value_in(text: &str, lines: Span, dialect: Dialect) -> Option<Node> {
    let [field] = dialect.parse(text, lines).ok()?.into_fields().0.try_into().ok()?;
    Some(field.value)
}

/// Takes the text at its word: as a list if each line has a dash, or else as one string.
fn literal(text: &str, span: Span) -> Node {
    let written = span.text(text);
    let lines = || written.lines().map(str::trim).filter(|line| !line.is_empty());
    let string = |part: &str| {
        let unquoted = |quote| part.strip_prefix(quote)?.strip_suffix(quote);
        let inner = unquoted('"').or_else(|| unquoted('\'')).unwrap_or(part);
        let folded = inner.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        Node { span: Span::of_slice(part, text), value: Value::String(folded) }
    };
    if !written.starts_with(['\r', '\n']) {
        return string(written);
    }
    match lines().map(|line| line.strip_prefix("- ").map(string)).collect() {
        Some(items) => Node { span, value: Value::List(items) },
        None => string(written.trim_start()),
    }
}
