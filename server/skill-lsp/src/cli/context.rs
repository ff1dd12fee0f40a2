//! What every command starts from: the working directory, and a workspace over the real disk.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use skill_lsp_analysis::catalog::Catalog;
use skill_lsp_analysis::config::Config;
use skill_lsp_analysis::files::normalize;
use skill_lsp_analysis::harness::HarnessId;
use skill_lsp_analysis::place::Session;
use skill_lsp_analysis::wording::list;
use skill_lsp_analysis::{Environment, Platform, Workspace};

use crate::disk::Disk;
use crate::report::shown_path;

#[derive(clap::Args)]
#[command(next_help_heading = "Where harnesses look")]
pub struct Folders {
    /// Claude Code's managed folder [default: the platform's]
    #[arg(long, global = true, value_name = "DIR")]
    managed_dir: Option<PathBuf>,
    /// Load a plugin, like `claude --plugin-dir` (repeatable)
    #[arg(long, global = true, value_name = "DIR")]
    plugin_dir: Vec<PathBuf>,
    /// Add a working folder, like `claude --add-dir` (repeatable)
    #[arg(long, global = true, value_name = "DIR")]
    add_dir: Vec<PathBuf>,
}

impl Folders {
    pub fn environment(&self) -> Result<Environment> {
        let platform = match env::consts::OS {
            "windows" => Platform::Windows,
            "macos" => Platform::MacOs,
            _ => Platform::Linux,
        };
        let variables = env::vars_os().filter_map(|(name, value)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        });
        let absolute = |path: &PathBuf| Ok(normalize(&std::path::absolute(path)?));
        let mut environment = Environment::new(platform, variables);
        if let Some(managed) = &self.managed_dir {
            environment.managed_dir = absolute(managed)?;
        }
        environment.plugin_dirs = self.plugin_dir.iter().map(absolute).collect::<Result<_>>()?;
        environment.add_dirs = self.add_dir.iter().map(absolute).collect::<Result<_>>()?;
        Ok(environment)
    }
}

pub struct Context {
    pub cwd: PathBuf,
    /// Never dropped: the process ends sooner than its tables could be freed.
    pub workspace: &'static Workspace,
}

impl Context {
    pub fn new(folders: &Folders) -> Result<Self> {
        let cwd = env::current_dir().context("cannot find the working directory")?;
        Ok(Self::over_disk(cwd, folders.environment()?))
    }

    /// The same, with nothing remembered about the disk.
    pub fn reloaded(&self) -> Self {
        let reloaded = Self::over_disk(self.cwd.clone(), self.workspace.environment().clone());
        reloaded.workspace.override_config(self.workspace.config_overrides());
        reloaded
    }

    /// The same, blind to every `skill-lsp.toml`.
    pub fn isolated(self) -> Self {
        self.workspace.override_config(Config::isolated());
        self
    }

    fn over_disk(cwd: PathBuf, environment: Environment) -> Self {
        Self {
            cwd,
            workspace: Box::leak(Box::new(Workspace::new(Arc::new(Disk::default()), environment))),
        }
    }

    pub fn absolute(&self, path: &Path) -> PathBuf {
        normalize(&self.cwd.join(path))
    }

    pub fn shown(&self, path: &Path) -> String {
        shown_path(path, &self.cwd)
    }

    /// A harness started in the working directory.
    pub fn session(&self, harness: HarnessId) -> Session {
        Session { harness, cwd: self.cwd.as_path().into(), plugin: None }
    }

    /// A sentence, after a space, that names the harnesses whose catalog has what was missed.
    pub fn other_harnesses(&self, has_it: impl Fn(&Catalog) -> bool) -> String {
        let others = (HarnessId::ALL.into_iter())
            .filter(|&harness| has_it(&self.workspace.catalog(&self.session(harness))))
            .map(|harness| format!("`--harness {}`", harness.facts().name));
        match list(others, "or") {
            flags if flags.is_empty() => flags,
            flags => format!(" Try {flags}."),
        }
    }
}

pub fn harness_parser() -> impl TypedValueParser<Value = HarnessId> {
    PossibleValuesParser::new(["claude-code", "opencode", "opencode-v2", "codex"])
        .try_map(|name| serde_json::from_value(name.into()))
}
