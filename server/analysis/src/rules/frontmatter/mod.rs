//! Fields that a harness drops, misreads or ignores.

mod description_too_long;
mod escaped_tags;
mod fork_asks_user;
mod hidden_by_paths;
mod ignored_field;
mod invalid_frontmatter;
mod invalid_value;
mod misspelt_key;
mod reasoning_keyword;
mod unknown_model;
mod unreachable_skill;
mod variable_in_hook;

use skill_lsp_syntax::Span;
use skill_lsp_syntax::yaml::Field;

use super::Group;
use crate::harness::Status;
use crate::{Document, Fix};

pub(super) static GROUP: Group = Group {
    title: "Frontmatter",
    rules: &[
        &invalid_frontmatter::RULE,
        &misspelt_key::RULE,
        &invalid_value::RULE,
        &unknown_model::RULE,
        &ignored_field::RULE,
        &description_too_long::RULE,
        &escaped_tags::RULE,
        &unreachable_skill::RULE,
        &hidden_by_paths::RULE,
        &fork_asks_user::RULE,
        &variable_in_hook::RULE,
        &reasoning_keyword::RULE,
    ],
};

const GUARD: &str = "disable-model-invocation";
/// Losing these costs nothing.
const INERT: [&str; 3] = ["license", "compatibility", "metadata"];

/// The key and its value.
fn whole(field: &Field) -> Span {
    Span::new(field.key_span.start, field.value.span.end.max(field.key_span.end))
}

fn is_fork(doc: &Document<'_>) -> bool {
    doc.field("context").is_some_and(|field| field.value.as_str() == Some("fork"))
}

/// `{{name}}`, `{% if a %}` and the like, which a template engine replaces.
fn is_slot(written: &str) -> bool {
    [("{{", "}}"), ("{%", "%}"), ("<%", "%>")]
        .iter()
        .any(|(opener, closer)| written.starts_with(opener) && written.ends_with(closer))
}

/// A field whose value is ours to judge: no other rule has anything to say about it.
fn sound_field<'d>(doc: &'d Document<'_>, key: &str) -> Option<&'d Field> {
    let field = doc.field(key).filter(|_| !doc.harness().has_value_rules())?;
    let entry = || doc.outline().entry(doc.text, key);
    let is_sound = match &doc.header().status {
        Status::Parsed => true,
        Status::Repaired { quoted, .. } => {
            !(quoted.contains(&field.value.span) && field.value.span.text(doc.text).contains(" #"))
        }
        _ => entry().is_some_and(|entry| entry.parse(doc.text).is_some()),
    };
    let is_filled = !is_slot(field.value.span.text(doc.text));
    (is_sound && is_filled && doc.summary().identity.rejected.is_none()).then_some(field)
}

fn removal(doc: &Document<'_>, key: &str) -> Option<Fix> {
    let edit = doc.outline().remove(doc.text, key)?;
    Some(Fix::unsafe_(format!("Remove `{key}`"), [edit]))
}

fn replacement(doc: &Document<'_>, key: &str, value: &str) -> Fix {
    Fix::unsafe_(format!("Write `{key}: {value}`"), [doc.outline().set(doc.text, key, value)])
}
