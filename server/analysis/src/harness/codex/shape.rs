//! The types that Codex demands of YAML. One wrong type costs the whole file.

use skill_lsp_syntax::Span;
use skill_lsp_syntax::yaml::{Fields, Node, Value};

use crate::wording::{code, list};

/// The keys that Codex knows in a map. It ignores the others.
pub(crate) type Keys = &'static [(&'static str, Shape)];

#[derive(Clone, Copy)]
pub(crate) enum Shape {
    /// Any scalar, as it is written.
    Text,
    Boolean,
    /// One of these, in lower or upper case.
    Word(&'static [&'static str]),
    List(&'static Shape),
    Map(Keys),
    /// A map, or `null`.
    Section(Keys),
}

pub(crate) struct Mismatch {
    pub key: &'static str,
    pub span: Span,
    /// `None` where the key is repeated.
    pub expected: Option<Shape>,
}

impl Mismatch {
    /// Such as "`name` must be text".
    pub fn message(&self) -> String {
        let expected = match self.expected {
            None => return format!("`{}` is given twice", self.key),
            Some(Shape::Text) => "be text, and YAML reads this as a list or map".to_owned(),
            Some(Shape::Boolean) => "be `true` or `false`, without quotes".to_owned(),
            Some(Shape::Word(words)) => {
                format!("hold only {}", list(words.iter().copied().map(code), "or"))
            }
            Some(Shape::List(_)) => "be a list".to_owned(),
            Some(Shape::Map(_) | Shape::Section(_)) => "hold `key: value` pairs".to_owned(),
        };
        format!("`{}` must {expected}", self.key)
    }
}

/// The first field that does not have the shape of its key.
pub(super) fn mismatch(fields: &Fields, keys: Keys) -> Option<Mismatch> {
    keys.iter().find_map(|&(key, shape)| {
        let mut given = fields.0.iter().filter(|field| field.key == key);
        let first = given.next()?;
        match given.next() {
            Some(again) => Some(Mismatch { key, span: again.key_span, expected: None }),
            None => mismatch_in(key, &first.value, shape),
        }
    })
}

fn mismatch_in(key: &'static str, node: &Node, shape: Shape) -> Option<Mismatch> {
    let fits = match (shape, &node.value) {
        (Shape::Map(keys) | Shape::Section(keys), Value::Map(fields)) => {
            return mismatch(fields, keys);
        }
        (Shape::List(shape), Value::List(items)) => {
            return items.iter().find_map(|item| mismatch_in(key, item, *shape));
        }
        (Shape::Map(_) | Shape::List(_), Value::Null) => node.span.is_empty(),
        (Shape::Section(_) | Shape::Boolean, Value::Null) | (Shape::Boolean, Value::Bool(_)) => {
            true
        }
        (Shape::Text, _) => node.is_scalar(),
        (Shape::Word(words), Value::String(given)) => {
            words.iter().any(|word| given == word || *given == word.to_uppercase())
        }
        _ => false,
    };
    (!fits).then_some(Mismatch { key, span: node.span, expected: Some(shape) })
}

/// A scalar as Codex keeps it: on one line, with single spaces. `None` if it is blank.
pub(crate) fn text_of(node: &Node, source: &str) -> Option<String> {
    let text = match &node.value {
        Value::String(text) => text,
        Value::Bool(_) | Value::Number(_) => node.span.text(source),
        _ => return None,
    };
    Some(text.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
}
