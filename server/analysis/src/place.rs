//! What a path says about a file: which harness reads it, as what, and under which name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use crate::Workspace;
use crate::files::name_of;
use crate::harness::HarnessId;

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

/// A harness, started in a folder.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Session {
    pub harness: HarnessId,
    pub cwd: Arc<Path>,
    /// A plugin under development, loaded besides the installed ones.
    pub plugin: Option<Arc<Plugin>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Plugin {
    pub root: PathBuf,
    pub name: String,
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

impl Workspace {
    /// `None` for a file that is none of our business.
    pub fn place(&self, path: &Path) -> Option<Place> {
        // PENDING
        let (root, harness) = path.ancestors().find_map(|folder| match name_of(folder) {
            ".claude" => Some((folder, HarnessId::ClaudeCode)),
            ".opencode" => Some((folder, HarnessId::OpenCode)),
            ".codex" | ".agents" => Some((folder, HarnessId::Codex)),
            _ => None,
        })?;
        let (role, id) = match name_of(path) {
            "SKILL.md" => (Role::Skill, name_of(path.parent()?)),
            name => (Role::Command, name.strip_suffix(".md")?),
        };
        let session = Session { harness, cwd: root.parent()?.into(), plugin: None };
        Some(Place { session, role, scope: Scope::Project, id: id.to_owned(), plugin: None })
    }
}
