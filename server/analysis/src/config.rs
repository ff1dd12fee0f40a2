//! `skill-lsp.toml`, and the same keys from an editor or the command line.

mod keys;
mod patterns;
mod reader;
#[cfg(test)]
mod tests;
mod toml_tree;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

pub use keys::PERMISSION_MODES;
pub(crate) use patterns::Patterns;
pub use reader::Problem;

use crate::files::{name_of, parent_of};
use crate::place::SKILL_FILE;
use crate::rules::Rule;
use crate::{Severity, Target, Workspace};

pub const FILE_NAME: &str = "skill-lsp.toml";

#[derive(Clone, Debug, Default)]
pub struct Config {
    /// Empty: taken from what is in the repository.
    pub targets: Vec<Target>,
    pub permission_mode: Option<String>,
    pub known_keys: Vec<String>,
    pub known_tools: Vec<String>,
    pub known_models: Vec<String>,
    pub(crate) is_isolated: bool,
    /// Among a workspace's overrides: the rules were asked for by name, so none is off.
    pub runs_every_rule: bool,
    pub(crate) levels: BTreeMap<&'static str, Level>,
    pub(crate) exclude: Vec<Patterns>,
    /// The `[[overrides]]`, of which a later one wins.
    pub(crate) sections: Vec<(Patterns, Config)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    Off,
    At(Severity),
}

impl Config {
    /// Overrides under which no `skill-lsp.toml` is read.
    pub fn isolated() -> Self {
        Self { is_isolated: true, ..Self::default() }
    }

    /// Leaves out what these patterns name below `folder`.
    pub fn exclude(&mut self, folder: &Path, patterns: &[String]) -> Result<(), ignore::Error> {
        self.exclude.push(Patterns::new(Some(folder), patterns.iter().map(String::as_str))?);
        Ok(())
    }

    /// Whether this file or folder is left unchecked.
    pub fn excludes(&self, path: &Path) -> bool {
        self.exclude.iter().any(|patterns| patterns.matches(path))
    }

    pub(crate) fn runs(&self, rule: &Rule) -> bool {
        self.runs_every_rule || self.levels.get(rule.name) != Some(&Level::Off)
    }

    /// The severity that all of a rule's findings take, if one is set.
    pub(crate) fn severity(&self, rule: &Rule) -> Option<Severity> {
        match self.levels.get(rule.name)? {
            Level::At(severity) => Some(*severity),
            Level::Off => None,
        }
    }

    /// Puts `stronger` over this. Lists of names and exclusions add up.
    pub fn overlay(&mut self, stronger: &Self) {
        self.overlay_values(stronger);
        self.exclude.extend_from_slice(&stronger.exclude);
        self.sections.extend_from_slice(&stronger.sections);
    }

    fn overlay_values(&mut self, stronger: &Self) {
        if !stronger.targets.is_empty() {
            self.targets.clone_from(&stronger.targets);
        }
        self.permission_mode = stronger.permission_mode.clone().or(self.permission_mode.take());
        self.known_keys.extend_from_slice(&stronger.known_keys);
        self.known_tools.extend_from_slice(&stronger.known_tools);
        self.known_models.extend_from_slice(&stronger.known_models);
        self.runs_every_rule |= stronger.runs_every_rule;
        self.levels.extend(&stronger.levels);
    }

    /// Takes what `stronger` says about one file.
    fn overlay_for(&mut self, path: &Path, stronger: &Self, workspace: &Workspace) {
        let anchored = |patterns: &Patterns| patterns.anchored(|| workspace.projects());
        self.overlay_values(stronger);
        self.exclude.extend(stronger.exclude.iter().map(anchored));
        for (patterns, section) in &stronger.sections {
            if anchored(patterns).matches(path) {
                self.overlay_values(section);
            }
        }
    }
}

/// The `skill-lsp.toml` nearest to a folder.
struct Nearest(Option<(Arc<Path>, Config)>);

impl Workspace {
    /// The configuration for a file.
    pub fn config(&self, path: &Path) -> Arc<Config> {
        let mut config = Config::default();
        if let Some((_, in_file)) = &self.nearest_config(path).0 {
            config.overlay_for(path, in_file, self);
        }
        config.overlay_for(path, &self.overrides.read().unwrap(), self);
        Arc::new(config)
    }

    /// The `skill-lsp.toml` that applies to a file.
    pub fn config_file(&self, path: &Path) -> Option<Arc<Path>> {
        self.nearest_config(path).0.as_ref().map(|(file, _)| file.clone())
    }

    fn nearest_config(&self, path: &Path) -> Arc<Nearest> {
        let is_isolated = self.overrides.read().unwrap().is_isolated;
        let Some(folder) = parent_of(path).filter(|_| !is_isolated) else {
            return Arc::new(Nearest(None));
        };
        // A skill's folder is listed anyway, and there can be thousands.
        let has_file = || self.files().list(folder).iter().any(|entry| &*entry.name == FILE_NAME);
        if name_of(path) == SKILL_FILE && !has_file() {
            return self.nearest_config(folder);
        }
        let find = || {
            let file = folder.join(FILE_NAME);
            if !self.files().is_file(&file) {
                return self.nearest_config(folder);
            }
            // Checking the file itself says why it cannot be read, and what is wrong in it.
            let (config, _) =
                Config::from_toml(&self.files().read(&file).unwrap_or_default(), folder);
            Arc::new(Nearest(Some((file.into(), config))))
        };
        Arc::clone(&*self.memo(folder, find))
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
