//! The flags that beat `skill-lsp.toml`.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use skill_lsp_analysis::Target;
use skill_lsp_analysis::config::{Config, PERMISSION_MODES};
use skill_lsp_syntax::LineIndex;

use crate::cli::Context;

#[derive(clap::Args)]
#[command(next_help_heading = "Configuration (beats skill-lsp.toml)")]
pub struct Flags {
    /// The agents that the files must work in [default: those that the repository shows]
    #[arg(long, value_name = "HARNESS", value_delimiter = ',', value_parser = target_parser())]
    target: Vec<Target>,
    /// The Claude Code permission mode to assume [default: from its settings]
    #[arg(long, value_name = "MODE", value_parser = PERMISSION_MODES)]
    permission_mode: Option<String>,
    /// Also leave out these files and folders, written as in .gitignore
    #[arg(long, alias = "extend-exclude", value_name = "PATTERNS", value_delimiter = ',')]
    exclude: Vec<String>,
    /// One setting, as in 'rules.glued-injection = "error"', or a file to use in place of
    /// skill-lsp.toml (repeatable)
    #[arg(long, value_name = "TOML|FILE")]
    config: Vec<String>,
    /// Read no skill-lsp.toml
    #[arg(long)]
    isolated: bool,
}

fn target_parser() -> impl TypedValueParser<Value = Target> {
    PossibleValuesParser::new(Target::ALL.map(Target::name)).try_map(|name| name.parse::<Target>())
}

impl Flags {
    pub fn config(&self, roots: &[PathBuf], context: &Context) -> Result<Config> {
        let is_file = |option: &&String| !option.contains('=') || Path::new(option).is_file();
        let (files, settings): (Vec<_>, Vec<_>) = self.config.iter().partition(is_file);
        let mut config =
            if self.isolated || !files.is_empty() { Config::isolated() } else { Config::default() };
        for file in files {
            let path = context.absolute(Path::new(file));
            let text = context
                .workspace
                .files()
                .read(&path)
                .with_context(|| format!("cannot read {file}"))?;
            config.overlay(&parse(&text, &context.cwd, |line| format!("{file}:{line}"))?);
        }
        for setting in settings {
            config.overlay(&parse(setting, &context.cwd, |_| format!("--config {setting}"))?);
        }
        let mut flags = Config::default();
        flags.targets.clone_from(&self.target);
        flags.permission_mode.clone_from(&self.permission_mode);
        let outside = roots.iter().filter(|root| !root.starts_with(&context.cwd));
        for folder in outside.chain([&context.cwd]).filter(|_| !self.exclude.is_empty()) {
            flags.exclude(folder, &self.exclude).context("--exclude")?;
        }
        config.overlay(&flags);
        Ok(config)
    }
}

/// What was asked for on the command line must be right, or the check does not start.
fn parse(text: &str, folder: &Path, place: impl Fn(usize) -> String) -> Result<Config> {
    let (config, problems) = Config::from_toml(text, folder);
    if let Some(problem) = problems.iter().min_by_key(|problem| problem.span) {
        bail!(
            "{}: {}",
            place(LineIndex::new(text).line_of(problem.span.start) + 1),
            problem.message
        );
    }
    Ok(config)
}
