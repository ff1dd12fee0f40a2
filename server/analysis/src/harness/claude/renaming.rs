//! Where Claude Code's settings name skills.

use skill_lsp_syntax::{Span, json};

use super::{plugins, settings};
use crate::Workspace;
use crate::harness::SettingsFile;
use crate::place::{Place, Scope};

pub(super) fn settings_files(workspace: &Workspace, place: &Place) -> Vec<SettingsFile> {
    let sources = settings::sources(workspace, &place.session.cwd).into_iter();
    let settings = sources.map(|source| (source.path, source.scope == Scope::Managed));
    // Manifests name no skill, but they may hold the path to one.
    let manifests = place.plugin.iter().flat_map(|plugin| {
        ["plugin.json", "marketplace.json"]
            .map(|name| (plugin.root.join(plugins::FOLDER).join(name), false))
    });
    let file = |(path, is_managed)| SettingsFile { path, is_managed, skill_names };
    settings.chain(manifests).map(file).collect()
}

/// The keys of `skillOverrides`, and the names in `Skill(…)` rules.
fn skill_names(text: &str) -> Vec<Span> {
    let Some(root) = json::parse(text).root else { return Vec::new() };
    let overrides = json::find(&root, &["skillOverrides"]).map(|it| json::members(&it.value));
    let overridden =
        overrides.unwrap_or_default().iter().map(|it| json::inside_quotes(it.key_span));
    let lists = ["allow", "ask", "deny"].map(|key| json::find(&root, &["permissions", key]));
    let rules = lists.into_iter().flatten().flat_map(|list| json::items(&list.value));
    let ruled = rules.filter_map(|rule| {
        let inside = rule.span.text(text).strip_prefix("\"Skill(")?.strip_suffix(")\"")?;
        let name = inside.strip_suffix(" *").or(inside.strip_suffix(":*")).unwrap_or(inside);
        Some(Span::of_slice(name.trim_start_matches('/'), text))
    });
    overridden.chain(ruled).collect()
}
