//! The `${CLAUDE_…}` variables.

use std::path::Path;

use crate::Document;
use crate::harness::{Applies, FieldSpec, Values};

const fn variable(key: &'static str, applies: Applies, doc: &'static str) -> FieldSpec {
    FieldSpec { key, applies, values: Values::Text, doc }
}

pub(super) const VARIABLES: &[FieldSpec] = &[
    variable("CLAUDE_SKILL_DIR", Applies::Skills, "The folder that holds this `SKILL.md`."),
    variable(
        "CLAUDE_PROJECT_DIR",
        Applies::Everywhere,
        "The folder where Claude Code was started, which need not be the repository's root.",
    ),
    variable("CLAUDE_SESSION_ID", Applies::Everywhere, "The session's UUID."),
    variable(
        "CLAUDE_EFFORT",
        Applies::Everywhere,
        "The `effort` field, or else the session's effort level.",
    ),
    variable("CLAUDE_PLUGIN_ROOT", Applies::Plugins, "The plugin's folder."),
    variable(
        "CLAUDE_PLUGIN_DATA",
        Applies::Plugins,
        "A folder for the plugin's data, kept across updates.",
    ),
];

/// What `${name}` is replaced by in this document, if anything.
pub(super) fn value(document: &Document<'_>, name: &str) -> Option<String> {
    let place = &document.place;
    document.facts().variable(name).filter(|variable| variable.applies_to(place))?;
    let shown = |path: &Path| document.workspace.environment().platform.slashed(path);
    Some(match name {
        "CLAUDE_SKILL_DIR" => shown(document.folder()),
        "CLAUDE_PROJECT_DIR" => shown(&place.session.cwd),
        "CLAUDE_SESSION_ID" => "<session-id>".to_owned(),
        "CLAUDE_EFFORT" => effort(document),
        "CLAUDE_PLUGIN_ROOT" => shown(&place.plugin.as_ref()?.root),
        _ => {
            let personal =
                document.workspace.environment().personal_dir("CLAUDE_CONFIG_DIR", ".claude")?;
            shown(&personal.join(format!("plugins/data/{}-inline", place.plugin.as_ref()?.name)))
        }
    })
}

fn effort(document: &Document<'_>) -> String {
    let written =
        document.field("effort").and_then(|field| field.value.as_str()).map(str::to_lowercase);
    let levels = document.facts().field("effort").map(|field| field.values);
    let is_level = |level: &String| matches!(levels, Some(Values::OneOf(levels)) if levels.contains(&level.as_str()));
    written.filter(is_level).unwrap_or_else(|| "medium".to_owned())
}

/// `text` with each available variable replaced.
pub(super) fn substitute(document: &Document<'_>, text: &str) -> String {
    let present = VARIABLES.iter().filter(|variable| text.contains(variable.key));
    present.fold(text.to_owned(), |text, variable| match value(document, variable.key) {
        Some(value) => text.replace(&format!("${{{}}}", variable.key), &value),
        None => text,
    })
}
