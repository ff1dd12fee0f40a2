//! The frontmatter keys of a document, as hovers and completion describe them.

use super::Markup;
use crate::Document;
use crate::harness::{FieldSpec, Values};
use crate::wording::{code, list};

/// The keys that the document's harness reads in this kind of file.
pub(super) fn specs(document: &Document<'_>) -> impl Iterator<Item = &'static FieldSpec> {
    document.facts().fields.iter().filter(|spec| spec.applies_to(&document.place))
}

pub(super) fn spec(document: &Document<'_>, key: &str) -> Option<&'static FieldSpec> {
    specs(document).find(|spec| spec.key == key)
}

pub(super) fn docs(spec: &FieldSpec) -> Markup {
    let takes = format!("`{}` takes {}.", spec.key, values(spec.values));
    Markup::default().docs(spec.doc).prose(takes)
}

fn values(values: Values) -> String {
    let either = |words: &[&str]| list(words.iter().map(|word| code(word)), "or");
    match values {
        Values::Text => "text".to_owned(),
        Values::Boolean => either(&["true", "false"]),
        Values::OneOf(words) => either(words),
        Values::Model([]) => "a model's id".to_owned(),
        Values::Model(aliases) => format!("a model's id, or {}", either(aliases)),
        Values::Tools(_) => "tools and rules, such as `Read, Bash(git status *)`".to_owned(),
        Values::Agent => "an agent's name".to_owned(),
        Values::List => "a list".to_owned(),
        Values::Map => "a mapping".to_owned(),
    }
}
