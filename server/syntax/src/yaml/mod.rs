//! YAML with byte spans.

mod build;
mod dialect;
mod locate;
mod scalars;
mod simple;
#[cfg(test)]
mod tests;

pub use dialect::Dialect;
use rustc_hash::FxHashSet;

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

    pub fn is_scalar(&self) -> bool {
        !matches!(self.value, Value::List(_) | Value::Map(_))
    }

    /// The items of a list, or else the node itself.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// The fields of a map. Anything else has none.
    pub fn into_fields(self) -> Fields {
        match self.value {
            Value::Map(fields) => fields,
            _ => Fields::default(),
        }
    }

    fn move_spans(&mut self, moved: &impl Fn(Span) -> Span) {
        self.span = moved(self.span);
        match &mut self.value {
            Value::List(items) => items.iter_mut().for_each(|item| item.move_spans(moved)),
            Value::Map(fields) => {
                for field in &mut fields.0 {
                    field.key_span = moved(field.key_span);
                    field.value.move_spans(moved);
                }
            }
            _ => {}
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

    /// The first field that repeats an earlier key of its map, at any depth.
    pub fn repeated(&self) -> Option<&Field> {
        fn within(node: &Node) -> Option<&Field> {
            match &node.value {
                Value::Map(fields) => fields.repeated(),
                Value::List(items) => items.iter().find_map(within),
                _ => None,
            }
        }
        let mut seen = FxHashSet::default();
        self.0.iter().find_map(|field| {
            if seen.insert(&field.key) { within(&field.value) } else { Some(field) }
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub span: Span,
    pub message: String,
}

impl Error {
    /// Whether the text is past one of our own limits, and so may well be valid.
    pub fn is_limit(&self) -> bool {
        [build::TOO_DEEP, build::TOO_MANY_COPIES].contains(&self.message.as_str())
    }
}

/// Parses `text[span]` as YAML 1.2 with the core schema. Spans are offsets into `text`.
pub fn parse(text: &str, span: Span) -> Result<Node, Error> {
    Dialect::Modern.parse(text, span)
}
