//! The user's `config.toml`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use crate::Workspace;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Config {
    project_root_markers: Option<Vec<String>>,
    features: Features,
    skills: Skills,
}

#[derive(Default, Deserialize)]
struct Features {
    omit_skill_descriptions: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Skills {
    config: Vec<Switch>,
}

#[derive(Deserialize)]
struct Switch {
    path: Option<PathBuf>,
    name: Option<String>,
    enabled: bool,
}

pub(super) fn home(workspace: &Workspace) -> Option<PathBuf> {
    workspace.environment().personal_dir("CODEX_HOME", ".codex")
}

impl Config {
    pub fn load(workspace: &Workspace) -> Arc<Self> {
        let Some(path) = home(workspace).map(|home| home.join("config.toml")) else {
            return Arc::default();
        };
        workspace.memo(&path, || {
            let files = workspace.files();
            let parsed = files.read(&path).ok().and_then(|text| toml::from_str(&text).ok());
            let mut config: Self = parsed.unwrap_or_default();
            for switch in &mut config.skills.config {
                switch.path = switch.path.as_ref().and_then(|path| files.canonical(path));
            }
            config
        })
    }

    pub fn is_project_root(&self, workspace: &Workspace, folder: &Path) -> bool {
        let has = |marker: &str| workspace.files().kind(&folder.join(marker)).is_some();
        match &self.project_root_markers {
            Some(markers) => markers.iter().any(|marker| has(marker)),
            None => has(".git"),
        }
    }

    pub fn lists_descriptions(&self) -> bool {
        self.features.omit_skill_descriptions == Some(false)
    }

    /// `path` is canonical. The last matching switch decides.
    pub fn enables(&self, name: &str, path: &Path) -> bool {
        let matches = |switch: &&Switch| {
            switch.path.as_deref() == Some(path) || switch.name.as_deref() == Some(name)
        };
        self.skills.config.iter().rfind(matches).is_none_or(|switch| switch.enabled)
    }
}
