//! `skill-lsp.toml`, and the same keys from an editor or the command line.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use crate::Workspace;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Config {
    /// Empty: taken from what is in the repository.
    pub targets: Vec<crate::Target>,
    pub permission_mode: Option<String>,
    pub known_keys: Vec<String>,
    pub known_tools: Vec<String>,
    pub known_models: Vec<String>,
}

impl Config {
    pub fn from_json(value: &serde_json::Value) -> Result<Self, String> {
        Self::deserialize(value).map_err(|error| error.to_string()) // PENDING
    }

    /// Whether tree-wide checks skip this file or folder.
    pub fn excludes(&self, _path: &Path) -> bool {
        false // PENDING
    }
}

impl Workspace {
    /// The configuration for a file.
    pub fn config(&self, _path: &Path) -> Arc<Config> {
        Arc::new(self.overrides.read().unwrap().clone()) // PENDING
    }

    pub fn config_overrides(&self) -> Config {
        self.overrides.read().unwrap().clone()
    }

    /// Sets the editor's or the command line's options, which beat those in files.
    pub fn override_config(&self, config: Config) {
        *self.overrides.write().unwrap() = config;
        self.changed(&[]);
    }
}
