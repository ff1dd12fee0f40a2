//! The frontmatter keys, and what their values mean.

pub(crate) mod models;
mod table;
mod text;

use skill_lsp_syntax::yaml::{Node, Value};
use skill_lsp_syntax::{Unit, js};
pub(super) use table::FIELDS;
pub(crate) use text::clean;

use super::settings::Settings;
use crate::Document;
use crate::harness::{Cut, Identity, Status, Summary};
use crate::place::Role;
use crate::wording::{code, is_hidden};

pub(super) fn summarize(document: &Document<'_>) -> Summary {
    let value = |key| document.field(key).map(|field| &field.value);
    let present = |key| value(key).filter(|node| node.value != Value::Null);
    let description =
        present("description").filter(|node| node.is_scalar()).map(Node::to_js_string);
    let description = description.as_deref().map(js::trim).filter(|text| !text.is_empty());
    let when_to_use =
        present("when_to_use").map(Node::to_js_string).filter(|text| !text.is_empty());
    let name = present("name").map(Node::to_js_string).filter(|name| is_valid_name(name));
    let label_has_colon = name.as_ref().is_some_and(|name| name.contains(':'));
    let label = name.map(|name| match &document.place.plugin {
        Some(plugin) if !name.starts_with(&format!("{}:", plugin.name)) => {
            format!("{}:{name}", plugin.name)
        }
        _ => name.into_owned(),
    });
    let guard = document.field("disable-model-invocation").filter(|field| field.value.is_truthy());
    Summary {
        identity: Identity {
            rejected: rejection(document, label.as_deref()),
            breaks_project: false,
            label,
            label_has_colon,
            has_description: description.is_some(),
            hidden_from_user: value("user-invocable").is_some_and(|node| !node.is_truthy()),
            hidden_from_model: guard.is_some(),
            conditional: path_patterns(document)
                .iter()
                .any(|glob| !matches!(&**glob, "**" | "/**")),
        },
        description: description
            .map_or_else(|| for_model(&fallback_description(document)), for_model),
        when_to_use: when_to_use.as_deref().map(for_model),
        argument_hint: present("argument-hint")
            .map(|node| clean(&in_flow_style(node)))
            .unwrap_or_default(),
        guard_line: guard.map(|field| document.text[..field.key_span.start].matches('\n').count()),
    }
}

pub(super) fn description_cut(document: &Document<'_>) -> Option<Cut> {
    let settings = Settings::of(document.workspace, &document.place.session);
    Some(Cut {
        limit: settings.description_limit.or(document.facts().description_limit)?,
        unit: Unit::Utf16,
        ellipsis: "…",
        consequence: "Claude Code cuts the rest, so the model never sees it".to_owned(),
    })
}

/// Whether Claude Code takes `name` for a label.
pub(crate) fn is_valid_name(name: &str) -> bool {
    (1..=256).contains(&js::length(name))
        && !name.contains(|c| js::is_space(c) || matches!(c, '<' | '>') || is_hidden(c))
}

/// Whether a file with this id or label is left out.
pub(crate) fn is_reserved_name(name: &str) -> bool {
    name.split(':').next() == Some("anthropic-skills")
}

fn rejection(document: &Document<'_>, label: Option<&str>) -> Option<String> {
    match &document.header().status {
        Status::Rejected(error) => Some(error.message.clone()),
        _ => label
            .filter(|label| is_reserved_name(label))
            .map(|label| format!("the name {} is reserved", code(label))),
    }
}

/// The patterns in `paths`, split at commas outside braces. The braces are left in.
pub(crate) fn path_patterns(document: &Document<'_>) -> Vec<String> {
    let items = document.field("paths").map(|field| field.value.items()).unwrap_or_default();
    let patterns = items.iter().filter_map(Node::as_str).flat_map(|patterns| {
        let mut depth = 0;
        patterns.split(move |c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            c == ',' && depth <= 0
        })
    });
    patterns.map(js::trim).filter(|pattern| !pattern.is_empty()).map(str::to_owned).collect()
}

/// `text` as the menu and the listing have it.
pub(crate) fn for_model(text: &str) -> String {
    let text = clean(text);
    if text.contains(['<', '>']) { text.replace('<', "&lt;").replace('>', "&gt;") } else { text }
}

/// The first line of the body, without a heading's marks.
fn fallback_description(document: &Document<'_>) -> String {
    let body = js::trim_start(document.body().text(document.text));
    let line = js::trim_end(body.split('\n').next().unwrap_or_default());
    let title = line.trim_start_matches('#');
    let line = if title.starts_with(js::is_space) { js::trim_start(title) } else { line };
    if line.is_empty() {
        return match (document.place.role, document.place.plugin.is_some()) {
            (Role::Skill, false) => "Skill",
            (Role::Skill, true) => "Plugin skill",
            (_, false) => "Custom command",
            (_, true) => "Plugin command",
        }
        .to_owned();
    }
    if line.encode_utf16().nth(100).is_none() {
        return line.to_owned();
    }
    // Half a surrogate pair is cleaned to a space.
    let kept = char::decode_utf16(line.encode_utf16().take(97)).map(|c| c.unwrap_or(' '));
    kept.chain("...".chars()).collect()
}

/// Claude Code prints a hint that YAML took for a list or map back much as it was written.
fn in_flow_style(node: &Node) -> String {
    match &node.value {
        Value::List(items) => {
            let items = items.iter().map(|item| match item.value {
                Value::Map(_) => pairs(item),
                _ => in_flow_style(item),
            });
            format!("[{}]", items.collect::<Vec<_>>().join(", "))
        }
        Value::Map(_) => format!("{{{}}}", pairs(node)),
        _ => node.to_js_string().into_owned(),
    }
}

fn pairs(map: &Node) -> String {
    let pairs = map.clone().into_fields().0.into_iter().map(|field| match field.value.value {
        Value::Null => field.key,
        _ => format!("{}: {}", field.key, in_flow_style(&field.value)),
    });
    pairs.collect::<Vec<_>>().join(", ")
}
