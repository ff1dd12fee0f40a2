//! The rules in force for one document, from its `allowed-tools` and from the settings.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::tool_rule::{self, CommandPattern, PathPattern, ToolRule};
use crate::Document;
use crate::files::{name_of, normalize};
use crate::harness::claude::settings::{Mode, Settings, Source, Sourced};
use crate::harness::claude::variables;
use crate::place::Scope;
use crate::wording::code;

#[derive(Debug)]
pub(crate) struct Rule {
    /// As written.
    pub text: String,
    /// `None` for the frontmatter.
    pub source: Option<Arc<Source>>,
    pub(super) subject: Subject,
}

#[derive(Debug)]
pub(super) enum Subject {
    Command(CommandPattern),
    Read(PathPattern),
    Edit(PathPattern),
}

impl Rule {
    /// `None` for a rule that has no bearing on injected commands.
    fn new(document: &Document<'_>, text: &str, source: Option<&Arc<Source>>) -> Option<Self> {
        let rule = ToolRule::parse(text);
        let substituted = rule.pattern.filter(|pattern| source.is_none() && pattern.contains("${"));
        let substituted = substituted.map(|pattern| variables::substitute(document, pattern));
        let pattern = substituted.as_deref().or(rule.pattern);
        let path = || {
            let (cwd, home) =
                (&*document.place.session.cwd, &document.workspace.environment().home);
            PathPattern::new(pattern?, cwd, source.map_or(cwd, |file| &file.root), home.as_deref())
        };
        let subject = match rule.tool {
            "Bash" => Subject::Command(CommandPattern::new(pattern)),
            "Read" => Subject::Read(path()?),
            "Edit" => Subject::Edit(path()?),
            _ => return None,
        };
        Some(Self { text: text.to_owned(), source: source.cloned(), subject })
    }

    /// The rules that `list` would make in the frontmatter.
    pub(super) fn granted(document: &Document<'_>, list: &str) -> impl Iterator<Item = Self> {
        tool_rule::split(list).filter_map(|text| Self::new(document, text, None))
    }

    pub fn command_pattern(&self) -> Option<&CommandPattern> {
        match &self.subject {
            Subject::Command(pattern) => Some(pattern),
            _ => None,
        }
    }

    /// "`Bash(ls)` in `allowed-tools`".
    pub fn describe(&self) -> String {
        let place = self.source.as_ref().map_or("`allowed-tools`".to_owned(), |source| {
            let owner = match source.scope {
                Scope::Managed => "the",
                Scope::Personal => "your own",
                _ => "the project's",
            };
            format!("{owner} {}", code(name_of(&source.path)))
        });
        format!("{} in {place}", code(&self.text))
    }
}

/// What the settings contribute. It outlives keystrokes.
#[derive(Default)]
pub(super) struct Configured {
    pub allow: Vec<Rule>,
    pub ask: Vec<Rule>,
    pub deny: Vec<Rule>,
    /// The folders that commands may name.
    pub folders: Vec<(PathBuf, Option<bool>)>,
}

pub(super) struct Policy {
    pub granted: Vec<Rule>,
    pub configured: Arc<Configured>,
    pub mode: Mode,
    /// Whether rules outside the managed settings are void.
    pub is_locked: bool,
}

impl Policy {
    pub fn of<'d>(document: &'d Document<'_>) -> &'d Self {
        document.memo(|| {
            let session = &document.place.session;
            let settings = Settings::of(document.workspace, session);
            let lists =
                document.field("allowed-tools").map(|field| tool_rule::strings(&field.value));
            let granted =
                lists.into_iter().flatten().flat_map(|(list, _)| Rule::granted(document, list));
            Self {
                granted: granted.collect(),
                configured: document
                    .workspace
                    .memo(&session.cwd, || configured(document, &settings)),
                mode: settings.mode(document),
                is_locked: settings.managed_rules_only,
            }
        })
    }

    /// Whether some rule or folder counts only if the folder is trusted, which is not on record.
    pub fn hangs_on_trust(&self) -> bool {
        let Configured { allow, folders, .. } = &*self.configured;
        allow.iter().any(|rule| rule.source.as_ref().is_some_and(|file| file.trusted.is_none()))
            || folders.iter().any(|(_, trusted)| trusted.is_none())
    }
}

fn configured(document: &Document<'_>, settings: &Settings) -> Configured {
    let rules = |list: &[Sourced<String>]| {
        list.iter()
            .filter_map(|rule| Rule::new(document, &rule.value, Some(&rule.source)))
            .collect()
    };
    let (cwd, environment) = (&document.place.session.cwd, document.workspace.environment());
    let started = std::iter::once(cwd.to_path_buf()).chain(environment.add_dirs.iter().cloned());
    let added = settings
        .additional_directories
        .iter()
        .filter_map(|folder| Some((resolve(document, cwd, &folder.value)?, folder.source.trusted)));
    let folders = started.map(|folder| (folder, Some(true))).chain(added);
    Configured {
        allow: rules(&settings.allow),
        ask: rules(&settings.ask),
        deny: rules(&settings.deny),
        folders: folders.map(|(folder, trusted)| (real_path(document, &folder), trusted)).collect(),
    }
}

/// Where `path` leads from `cwd`. `None` if it starts at a home folder that we do not know.
pub(super) fn resolve(document: &Document<'_>, cwd: &Path, path: &str) -> Option<PathBuf> {
    let below_home = path.strip_prefix('~').or_else(|| path.strip_prefix("$HOME"));
    Some(normalize(&match below_home {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => {
            document.workspace.environment().home.as_ref()?.join(rest.trim_start_matches('/'))
        }
        Some(_) => return None,
        None => cwd.join(path),
    }))
}

/// `path` with the links resolved in as much of it as exists.
pub(super) fn real_path(document: &Document<'_>, path: &Path) -> PathBuf {
    struct Real(PathBuf);
    let real = document.workspace.memo(path, || {
        let resolved = path.ancestors().find_map(|existing| {
            Some(
                document
                    .workspace
                    .files()
                    .canonical(existing)?
                    .join(path.strip_prefix(existing).ok()?),
            )
        });
        Real(resolved.unwrap_or_else(|| path.to_owned()))
    });
    real.0.clone()
}
