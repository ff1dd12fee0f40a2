//! A skill's `agents/openai.yaml`. On any mistake Codex ignores the whole file, without a word.

use std::path::Path;

use skill_lsp_syntax::outline::{after_bom, line_ending};
use skill_lsp_syntax::yaml::{Dialect, Error, Field, Fields, Node, Value};
use skill_lsp_syntax::{Edit, Span, line_around};

use super::frontmatter;
use super::shape::{self, Keys, Mismatch, Shape};
use crate::{FileChange, Fix, Workspace};

/// Below the skill's folder.
pub(crate) const FILE: &str = "agents/openai.yaml";

/// Under `policy`. `false` keeps the skill out of the model's list.
pub(crate) const SWITCH: &str = "allow_implicit_invocation";

pub(crate) const KEYS: Keys = &[
    (
        "policy",
        Shape::Section(&[
            (SWITCH, Shape::Boolean),
            ("products", Shape::List(&Shape::Word(&["codex", "chatgpt", "atlas"]))),
        ]),
    ),
    (
        "interface",
        Shape::Section(&[
            ("display_name", Shape::Text),
            ("short_description", Shape::Text),
            ("default_prompt", Shape::Text),
            ("icon_small", Shape::Text),
            ("icon_large", Shape::Text),
            ("brand_color", Shape::Text),
        ]),
    ),
    ("dependencies", Shape::Section(&[("tools", Shape::List(&Shape::Map(TOOL_KEYS)))])),
];

const TOOL_KEYS: Keys = &[
    ("type", Shape::Text),
    ("value", Shape::Text),
    ("description", Shape::Text),
    ("transport", Shape::Text),
    ("command", Shape::Text),
    ("url", Shape::Text),
];

/// What the file does to the skill.
#[derive(Clone, Copy, Default)]
pub(crate) struct Policy {
    pub is_manual: bool,
    pub excludes_codex: bool,
}

/// Why Codex ignores the file.
pub(crate) enum Mistake {
    Syntax(Error),
    Mistyped(Mismatch),
}

pub(crate) fn parse(text: &str) -> Result<Fields, Mistake> {
    let yaml = Span::new(after_bom(text), text.len());
    let fields = frontmatter::fields(text, yaml, &[]).map_err(Mistake::Syntax)?;
    shape::mismatch(&fields, KEYS).map_or(Ok(fields), |wrong| Err(Mistake::Mistyped(wrong)))
}

/// The field `key` in the map under `section`.
pub(crate) fn setting<'f>(fields: &'f Fields, section: &str, key: &str) -> Option<&'f Field> {
    match &fields.get(section)?.value.value {
        Value::Map(section) => section.get(key),
        _ => None,
    }
}

impl Policy {
    fn read(text: &str) -> Self {
        let Ok(fields) = parse(text) else { return Self::default() };
        let value = |key| setting(&fields, "policy", key).map(|field| &field.value);
        let listed = value("products").map(Node::items).unwrap_or_default();
        let products: Vec<_> = listed.iter().filter_map(Node::as_str).collect();
        Self {
            is_manual: value(SWITCH).is_some_and(|node| node.value == Value::Bool(false)),
            excludes_codex: !products.is_empty()
                && !products.iter().any(|product| product.eq_ignore_ascii_case("codex")),
        }
    }
}

pub(crate) fn of_skill(workspace: &Workspace, folder: &Path) -> Policy {
    *workspace.memo(folder, || {
        workspace
            .files()
            .read(&folder.join(FILE))
            .map(|text| Policy::read(&text))
            .unwrap_or_default()
    })
}

/// The policy file `old` with the switch off, unless a mistake in it would still undo that.
pub(crate) fn made_manual(old: &str) -> Option<String> {
    Some(Edit::apply_all(old, [&switch_off(old)?]))
}

fn switch_off(text: &str) -> Option<Edit> {
    let fields = Dialect::Classic.parse(text, Span::new(after_bom(text), text.len())).ok()?;
    let (fields, eol) = (fields.into_fields(), line_ending(text));
    let edit = match (fields.get("policy"), setting(&fields, "policy", SWITCH)) {
        (_, Some(Field { value, .. })) => {
            let space = if text[..value.span.start].ends_with(':') { " " } else { "" };
            Edit::replace(value.span, format!("{space}false"))
        }
        (Some(policy), None) => match &policy.value.value {
            Value::Map(_) if policy.value.span.text(text).starts_with('{') => {
                Edit::insert(policy.value.span.start + 1, format!("{SWITCH}: false, "))
            }
            Value::Map(Fields(keys)) => {
                let first = keys.first()?.key_span.start;
                let indent = &text[line_around(text, first).start..first];
                Edit::insert(first, format!("{SWITCH}: false{eol}{indent}"))
            }
            _ => {
                let end = line_around(text, policy.key_span.start).end;
                Edit::insert(end, format!("{eol}  {SWITCH}: false"))
            }
        },
        (None, _) => {
            let lead = if text.is_empty() || text.ends_with('\n') { "" } else { eol };
            Edit::insert(text.len(), format!("{lead}policy:{eol}  {SWITCH}: false{eol}"))
        }
    };
    Policy::read(&Edit::apply_all(text, [&edit])).is_manual.then_some(edit)
}

/// Creates or edits the policy file of the skill in `folder`, so that only `$name` starts it.
pub(super) fn guard(workspace: &Workspace, folder: &Path) -> Option<Fix> {
    let path = folder.join(FILE);
    let (title, change) = if workspace.files().kind(&path).is_some() {
        let edits = vec![switch_off(&workspace.files().read(&path).ok()?)?];
        (format!("Set `{SWITCH}: false` in `{FILE}`"), FileChange::Edit { path, edits })
    } else {
        let text = made_manual("")?;
        (format!("Create `{FILE}` with `{SWITCH}: false`"), FileChange::Create { path, text })
    };
    Some(Fix::unsafe_(title, []).with(change))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_switch_goes_into_any_layout() {
        for (old, new) in [
            ("", "policy:\n  K: false\n"),
            ("a: b\r\nc: d", "a: b\r\nc: d\r\npolicy:\r\n  K: false\r\n"),
            ("policy: # why\n", "policy: # why\n  K: false\n"),
            ("policy:\n    products: []\n", "policy:\n    K: false\n    products: []\n"),
            ("policy: {products: []}", "policy: {K: false, products: []}"),
            ("policy:\n  K: 'no' # why\n", "policy:\n  K: false # why\n"),
            ("policy:\n  K:\n", "policy:\n  K: false\n"),
        ] {
            assert_eq!(made_manual(&old.replace('K', SWITCH)), Some(new.replace('K', SWITCH)));
        }
    }

    #[test]
    fn no_switch_is_offered_where_it_would_be_ignored() {
        assert_eq!(made_manual("interface: text\n"), None);
        assert_eq!(made_manual("a: b: c\n"), None);
    }
}
