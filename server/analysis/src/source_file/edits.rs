//! Carries an edit from an embedded document over to its JSON file.

use skill_lsp_syntax::outline::Outline;
use skill_lsp_syntax::yaml::{self, Field, Node, Value};
use skill_lsp_syntax::{Edit, json};

use super::SourceMap;
use super::embedded::is_field;

pub(super) fn in_json(text: &str, map: &SourceMap, edit: &Edit) -> Option<Edit> {
    if edit.span.start >= map.header.body_start {
        return Some(Edit::replace(map.editable_span(edit.span)?, json::escape(&edit.text)));
    }
    if edit.span.end > map.header.yaml?.end {
        return None;
    }
    // An edit to the header is YAML, so only its effect can be carried over: one field's change.
    let edited = Edit::apply_all(text, [edit]);
    let outline = Outline::parse(&edited);
    let header = (outline.opener?.end..outline.closer?.start).into();
    let after = yaml::parse(&edited, header).ok()?;
    let (before, after) = (&map.header.fields.0, json::members(&after));
    match (&missing_from(after, before)[..], &missing_from(before, after)[..]) {
        ([], [new]) if is_field(&new.key) => {
            json::append(&map.file, &map.object, &json::member(&new.key, &scalar(&new.value)?))
        }
        ([old], []) => json::remove(&map.file, &map.object, &old.key),
        ([old], [new]) if is_field(&new.key) => {
            let member = json::find(&map.object, &[&old.key])?;
            if old.key == new.key {
                Some(Edit::replace(member.value.span, scalar(&new.value)?))
            } else {
                is_same(&old.value, &new.value)
                    .then(|| Edit::replace(member.key_span, json::quote(&new.key)))
            }
        }
        _ => None,
    }
}

/// Those of `fields` that `others` lacks, or has with another value.
fn missing_from<'f>(others: &[Field], fields: &'f [Field]) -> Vec<&'f Field> {
    let is_among_others = |field: &Field| {
        others.iter().any(|other| other.key == field.key && is_same(&other.value, &field.value))
    };
    fields.iter().filter(|field| !is_among_others(field)).collect()
}

fn is_same(a: &Node, b: &Node) -> bool {
    scalar(a) == scalar(b)
}

fn scalar(node: &Node) -> Option<String> {
    match &node.value {
        Value::Null => Some("null".to_owned()),
        Value::Bool(flag) => Some(flag.to_string()),
        Value::Number(number) => number.is_finite().then(|| number.to_string()),
        Value::String(text) => Some(json::quote(text)),
        Value::List(_) | Value::Map(_) => None,
    }
}
