//! What a path says about a file: which harness reads it, as what, and under which name.

mod collection;
mod foreign;
mod misplaced;
mod plugin;
mod root;
mod specimen;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use collection::is_dotfiles;
pub use misplaced::{Fault, Misplaced};
use serde::Serialize;

use crate::files::{inside, name_of, parent_of};
use crate::harness::HarnessId;
use crate::{Document, Workspace};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Skill,
    Command,
    /// A Claude Code subagent, which may name skills.
    Subagent,
    /// `opencode.json` or `opencode.jsonc`.
    HarnessConfig,
    /// A skill's `agents/openai.yaml`.
    SkillPolicy,
    /// `skill-lsp.toml`.
    OwnConfig,
}

impl Role {
    pub fn is_definition(self) -> bool {
        matches!(self, Self::Skill | Self::Command)
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Skill => "skill",
            Self::Command => "command",
            Self::Subagent => "subagent",
            Self::HarnessConfig | Self::SkillPolicy | Self::OwnConfig => "configuration file",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    Managed,
    Personal,
    Project,
    Plugin,
    /// Kept to be copied or installed somewhere else.
    Collection,
}

impl Scope {
    pub fn name(self) -> &'static str {
        match self {
            Self::Managed => "managed",
            Self::Personal => "personal",
            Self::Project => "project",
            Self::Plugin => "plugin",
            Self::Collection => "collection",
        }
    }
}

/// A harness, started in a folder.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Session {
    pub harness: HarnessId,
    pub cwd: Arc<Path>,
    /// A plugin under development, loaded besides the installed ones, or a collection.
    pub plugin: Option<Arc<Plugin>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Plugin {
    pub root: PathBuf,
    /// Empty for a collection, whose names get no prefix.
    pub name: String,
}

impl Session {
    pub fn new(harness: HarnessId, cwd: &Path) -> Self {
        Self { harness, cwd: cwd.into(), plugin: None }
    }

    /// The folder of the collection that is judged on its own in this session.
    pub fn collection(&self) -> Option<&Path> {
        self.plugin.as_ref().filter(|plugin| plugin.name.is_empty()).map(|plugin| &*plugin.root)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The session in which the file is judged.
    pub session: Session,
    pub role: Role,
    pub scope: Scope,
    /// The name that the path gives it, with a plugin's prefix.
    pub id: String,
    /// The plugin that it belongs to.
    pub plugin: Option<Arc<Plugin>>,
}

pub(crate) const SKILL_FILE: &str = "SKILL.md";

/// A place, and what is wrong with it.
struct Location {
    place: Place,
    misplaced: Option<Misplaced>,
}

/// What a file is within the folder that it was found under.
struct Slot {
    role: Role,
    id: String,
    misplaced: Option<Misplaced>,
}

impl Slot {
    fn new(role: Role, id: impl Into<String>) -> Self {
        Self { role, id: id.into(), misplaced: None }
    }

    fn within(self, session: Session, scope: Scope) -> Location {
        let plugin = session.plugin.clone().filter(|_| scope == Scope::Plugin);
        let place = Place { session, role: self.role, scope, id: self.id, plugin };
        Location { place, misplaced: self.misplaced }
    }
}

impl Document<'_> {
    /// `path` for a reader: from the document's project, or else from the home folder.
    pub(crate) fn short_path(&self, path: &Path) -> String {
        let (cwd, home) = (&*self.place.session.cwd, self.workspace.environment().home.as_deref());
        let repository = self.workspace.repository(cwd);
        let mut tops = [Some(cwd), repository.as_deref()]
            .into_iter()
            .flatten()
            .filter(|top| home != Some(top));
        let in_project = tops.find_map(|top| {
            let way_up: PathBuf = cwd.strip_prefix(top).ok()?.iter().map(|_| "..").collect();
            Some(way_up.join(path.strip_prefix(top).ok()?))
        });
        let in_home = || Some(Path::new("~").join(path.strip_prefix(home?).ok()?));
        let short = in_project.or_else(in_home).unwrap_or_else(|| path.into());
        short.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }
}

impl Workspace {
    /// `None` for a file that is none of our business.
    pub fn place(&self, path: &Path) -> Option<Place> {
        locate(self, path).map(|location| location.place)
    }

    /// Why nothing loads a file that was plainly meant as a skill or command, and where it belongs.
    pub fn misplacement(&self, path: &Path) -> Option<Misplaced> {
        locate(self, path)?.misplaced
    }

    /// The nearest folder with a `.git`, from `folder` upward.
    pub fn repository(&self, folder: &Path) -> Option<Arc<Path>> {
        struct Repository(Option<Arc<Path>>);
        let find = || match self.files().kind(&folder.join(".git")) {
            Some(_) => Some(folder.into()),
            None => self.repository(folder.parent()?),
        };
        self.memo(folder, || Repository(find())).0.clone()
    }
}

fn locate(workspace: &Workspace, path: &Path) -> Option<Location> {
    let (name, folder) = (name_of(path), parent_of(path)?);
    match name {
        crate::config::FILE_NAME => {
            let session = Session::new(HarnessId::ClaudeCode, folder);
            Some(Slot::new(Role::OwnConfig, name).within(session, Scope::Project))
        }
        "opencode.json" | "opencode.jsonc" => Some(root::opencode_config(workspace, folder, name)),
        "openai.yaml" | "openai.yml" => skill_policy(workspace, folder),
        _ if markdown_stem(name).is_some() => match root::above(workspace, path) {
            Some(root) => root.locate(workspace, path),
            None => plugin::locate(workspace, path).or_else(|| collection::locate(workspace, path)),
        },
        _ => None,
    }
}

/// Codex reads it in `agents/`. Beside `SKILL.md` it is a slip that its rules report.
fn skill_policy(workspace: &Workspace, folder: &Path) -> Option<Location> {
    let skill =
        if name_of(folder) == "agents" { folder.parent()? } else { folder }.join(SKILL_FILE);
    if !workspace.files().is_file(&skill) {
        return None;
    }
    let mut place = Place { role: Role::SkillPolicy, ..workspace.place(&skill)? };
    place.session.harness = HarnessId::Codex;
    Some(Location { place, misplaced: None })
}

/// A file's name without any of Markdown's extensions.
fn markdown_stem(name: &str) -> Option<&str> {
    let (stem, extension) = name.rsplit_once('.')?;
    ["md", "mdx", "markdown"]
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
        .then_some(stem)
}

/// Whether a file of this name is written for readers of the folder, as a `README.md` is.
pub(crate) fn is_folder_notes(name: &str) -> bool {
    const NOTES: [&str; 6] = ["AGENTS", "CHANGELOG", "CLAUDE", "CONTRIBUTING", "INDEX", "LICENSE"];
    let stem = name.split('.').next().unwrap_or(name);
    NOTES.contains(&stem) || stem.eq_ignore_ascii_case("readme") || stem.starts_with("README")
}

/// The parts of `path` below `folder`.
fn parts_below<'p>(folder: &Path, path: &'p Path) -> Option<Vec<&'p str>> {
    inside(folder, path)?.iter().map(|part| part.to_str()).collect()
}
