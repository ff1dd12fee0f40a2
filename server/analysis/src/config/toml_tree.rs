//! TOML as the same tree that YAML and JSON give, so that one reader serves files and editors.

use skill_lsp_syntax::yaml::{Error, Field, Fields, Node, Value};
use skill_lsp_syntax::{Span, line_around};
use toml::de::{DeTable, DeValue};

/// What is left of `text` without its broken lines, and the first syntax error.
pub(super) fn parse(text: &str) -> (Node, Option<Error>) {
    const MOST_BROKEN_LINES: usize = 8;
    let (mut rest, mut first) = (text.to_owned(), None);
    for _ in 0..=MOST_BROKEN_LINES {
        let error = match DeTable::parse(&rest) {
            Ok(root) => {
                return (Node { span: root.span().into(), value: map(root.get_ref()) }, first);
            }
            Err(error) => error,
        };
        let range = error.span().unwrap_or_default();
        let span =
            Span::new(rest.floor_char_boundary(range.start), rest.ceil_char_boundary(range.end));
        first.get_or_insert(Error { span, message: error.message().to_owned() });
        let broken = broken_part(&rest, span.start);
        rest.replace_range(broken.range(), &" ".repeat(broken.len()));
    }
    (Node { span: Span::default(), value: Value::Null }, first)
}

/// The line of an error. A header takes its keys along, or they would join the table above.
fn broken_part(text: &str, offset: usize) -> Span {
    let line = line_around(text, offset);
    if !line.text(text).starts_with('[') {
        return line;
    }
    Span::new(line.start, text[line.end..].find("\n[").map_or(text.len(), |at| line.end + at))
}

fn map(table: &DeTable<'_>) -> Value {
    let fields = table.iter().map(|(key, value)| Field {
        key: key.get_ref().to_string(),
        key_span: key.span().into(),
        value: node(value),
    });
    Value::Map(Fields(fields.collect()))
}

fn node(value: &toml::Spanned<DeValue<'_>>) -> Node {
    let span = value.span().into();
    let value = match value.get_ref() {
        DeValue::String(text) => Value::String(text.to_string()),
        DeValue::Array(items) => Value::List(items.iter().map(node).collect()),
        DeValue::Table(table) => map(table),
        // No key takes any other type.
        _ => Value::Null,
    };
    Node { span, value }
}
