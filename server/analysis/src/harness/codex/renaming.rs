//! Where Codex's configuration names skills.

use serde::Deserialize;
use skill_lsp_syntax::Span;
use toml::Spanned;

use super::config;
use crate::Workspace;
use crate::harness::SettingsFile;

pub(super) fn settings_files(workspace: &Workspace) -> Vec<SettingsFile> {
    let path = config::home(workspace).map(|home| home.join("config.toml"));
    Vec::from_iter(path.map(|path| SettingsFile { path, is_managed: false, skill_names }))
}

/// The `name` of each `[[skills.config]]`.
fn skill_names(text: &str) -> Vec<Span> {
    #[derive(Deserialize)]
    struct Config {
        skills: Skills,
    }
    #[derive(Deserialize)]
    struct Skills {
        config: Vec<Switch>,
    }
    #[derive(Deserialize)]
    struct Switch {
        name: Option<Spanned<String>>,
    }
    let switches = toml::from_str(text).map_or(Vec::new(), |file: Config| file.skills.config);
    let names = switches.into_iter().filter_map(|switch| switch.name);
    names.map(|name| Span::of_slice(text[name.span()].trim_matches(['"', '\'']), text)).collect()
}
