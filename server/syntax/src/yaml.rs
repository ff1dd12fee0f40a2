//! YAML with byte spans.

use crate::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// As written, quotes and brackets included.
    pub span: Span,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    Number(f64),
    String(String),
    List(Vec<Node>),
    Map(Fields),
}

impl Node {
    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::String(text) => Some(text),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub key: String,
    pub key_span: Span,
    pub value: Node,
}

/// A mapping, in the order written, repeated keys included.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fields(pub Vec<Field>);

impl Fields {
    /// The last field with this key.
    pub fn get(&self, key: &str) -> Option<&Field> {
        self.0.iter().rev().find(|field| field.key == key)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub span: Span,
    pub message: String,
}

/// Parses `text[span]` as YAML 1.2 with the core schema. Spans are offsets into `text`.
pub fn parse(_text: &str, span: Span) -> Result<Node, Error> {
    Ok(Node { span, value: Value::Null }) // PENDING
}
