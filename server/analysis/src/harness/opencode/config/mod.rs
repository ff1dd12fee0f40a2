//! `opencode.json` and `opencode.jsonc`.

pub(super) mod deny;
mod faults;
pub(crate) mod permission;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use faults::{faults, is_prompt_file};
use skill_lsp_syntax::json::{self, Parsed};
use skill_lsp_syntax::yaml::{Field, Node};

use crate::files::normalize;
use crate::{Document, Workspace};

/// The weaker first.
pub(super) const FILE_NAMES: [&str; 2] = ["opencode.json", "opencode.jsonc"];

/// The keys that hold commands. Both generations read both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Section {
    /// `command`, with V1's schema.
    Singular,
    /// `commands`, with V2's schema.
    Plural,
}

impl Section {
    const ALL: [Self; 2] = [Self::Singular, Self::Plural];

    pub fn key(self) -> &'static str {
        match self {
            Self::Singular => "command",
            Self::Plural => "commands",
        }
    }
}

pub(crate) struct ConfigFile {
    pub path: PathBuf,
    pub text: Arc<str>,
    pub json: Parsed,
}

impl ConfigFile {
    pub fn new(path: &Path, text: Arc<str>) -> Self {
        Self { path: path.to_owned(), json: json::parse(&text), text }
    }

    /// The file as a document has it, saved or not.
    pub fn of<'d>(document: &'d Document<'_>) -> &'d Self {
        document.memo(|| Self::new(document.path, document.text.into()))
    }

    /// The whole value. A file with a syntax error has none.
    pub fn root(&self) -> Option<&Node> {
        self.json.root.as_ref().filter(|_| self.json.error.is_none())
    }

    pub fn find(&self, keys: &[&str]) -> Option<&Field> {
        json::find(self.root()?, keys)
    }
}

pub(super) fn paths_in(folder: &Path) -> [PathBuf; 2] {
    FILE_NAMES.map(|name| folder.join(name))
}

pub(super) fn load(workspace: &Workspace, path: &Path) -> Option<Arc<ConfigFile>> {
    let read = || Some(Arc::new(ConfigFile::new(path, workspace.files().read(path).ok()?)));
    Option::clone(&workspace.memo(path, read))
}

/// Each member under `command` and `commands`, valid or not.
pub(crate) fn commands(root: &Node) -> impl Iterator<Item = (Section, &Field)> {
    Section::ALL.into_iter().flat_map(|section| {
        let commands = json::find(root, &[section.key()]).map(|it| json::members(&it.value));
        commands.unwrap_or_default().iter().map(move |command| (section, command))
    })
}

/// A command's `template`, if it has one that is text.
pub(crate) fn template(command: &Field) -> Option<&Field> {
    json::find(&command.value, &["template"]).filter(|template| template.value.as_str().is_some())
}

/// The file that `{file:target}` stands for in the configuration file at `config`.
pub(crate) fn included_path(workspace: &Workspace, config: &Path, target: &str) -> PathBuf {
    resolve(workspace, config.parent().unwrap_or(config), target)
}

/// `path` from `base`, or from the home folder if it starts with `~/`.
pub(super) fn resolve(workspace: &Workspace, base: &Path, path: &str) -> PathBuf {
    normalize(&match (path.strip_prefix("~/"), &workspace.environment().home) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => base.join(path),
    })
}
