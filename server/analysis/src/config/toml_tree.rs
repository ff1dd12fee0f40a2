//! TOML as the same tree that YAML and JSON give, so that one reader serves files and editors.

use skill_lsp_syntax::Span;
use skill_lsp_syntax::yaml::{Error, Field, Fields, Node, Value};
use toml::de::{DeTable, DeValue};

/// What can be made of `text`, and its first syntax error. Later ones mostly follow from that.
pub(super) fn parse(text: &str) -> (Node, Option<Error>) {
    let (root, errors) = DeTable::parse_recoverable(text);
    let first = errors.iter().min_by_key(|error| error.span().map(|span| span.start));
    let error = first.map(|error| {
        let span = error.span().unwrap_or_default();
        let span =
            Span::new(text.floor_char_boundary(span.start), text.ceil_char_boundary(span.end));
        Error { span, message: error.message().to_owned() }
    });
    (Node { span: root.span().into(), value: map(root.get_ref()) }, error)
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
