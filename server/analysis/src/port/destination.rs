//! What the port becomes, and where its harness will look for it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::source::Source;
use crate::harness::codex::mentions;
use crate::harness::opencode::OpenCode;
use crate::harness::{Facts, HarnessId};
use crate::place::{Place, Role, SKILL_FILE, Scope, Session};
use crate::wording::visible;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    /// A command stays a command, and a skill a skill.
    ClaudeCode,
    ClaudeSkill,
    /// A skill becomes a command if it is manual-only, or has placeholders or injections.
    OpenCode,
    OpenCodeV2,
    Codex,
}

impl Destination {
    pub const ALL: [Self; 5] =
        [Self::ClaudeCode, Self::ClaudeSkill, Self::OpenCode, Self::OpenCodeV2, Self::Codex];

    /// As on the command line.
    pub fn name(self) -> &'static str {
        if self == Self::ClaudeSkill { "claude-skill" } else { self.harness().facts().name }
    }

    pub(super) fn harness(self) -> HarnessId {
        match self {
            Self::ClaudeCode | Self::ClaudeSkill => HarnessId::ClaudeCode,
            Self::OpenCode => HarnessId::OpenCode,
            Self::OpenCodeV2 => HarnessId::OpenCodeV2,
            Self::Codex => HarnessId::Codex,
        }
    }

    fn role(self, source: &Source<'_>) -> Role {
        match self {
            Self::ClaudeSkill | Self::Codex => Role::Skill,
            Self::OpenCode | Self::OpenCodeV2 if source.is_manual || source.is_template() => {
                Role::Command
            }
            _ => source.document.place.role,
        }
    }
}

/// How a harness spells placeholders and injections.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    Claude,
    OpenCode,
    /// It has none, so the model is told in words.
    Words,
}

impl Syntax {
    pub fn of(harness: HarnessId) -> Self {
        match harness {
            HarnessId::ClaudeCode => Self::Claude,
            HarnessId::OpenCode | HarnessId::OpenCodeV2 => Self::OpenCode,
            HarnessId::Codex => Self::Words,
        }
    }
}

pub(super) struct Home {
    /// The project's folder, or else the harness's personal one.
    pub top: PathBuf,
    pub path: PathBuf,
    pub place: Arc<Place>,
}

impl Home {
    pub fn of(source: &Source<'_>, to: Destination) -> Result<Self, String> {
        let (from, harness, role) = (&source.document, to.harness(), to.role(source));
        let is_same = Syntax::of(from.facts().id) == Syntax::of(harness) && from.place.role == role;
        if is_same && from.misplacement().is_none() {
            return Err(format!("it is a {} for {} already", role.noun(), harness.facts().title));
        }
        let parts = name_parts(source, harness, role)?;
        let (top, folder, session, scope) = harness_folder(source, harness)?;
        let (path, id) = match role {
            Role::Skill => {
                (folder.join("skills").join(parts.join("-")).join(SKILL_FILE), parts.join("-"))
            }
            _ => {
                // Two spellings side by side would hide each other's commands.
                let singular = Some(folder.join("command")).filter(|it| {
                    OpenCode::of(harness).is_some() && from.workspace.files().is_folder(it)
                });
                let file =
                    singular.unwrap_or(folder.join("commands")).join(parts.join("/") + ".md");
                (file, parts.join(if harness == HarnessId::ClaudeCode { ":" } else { "/" }))
            }
        };
        Ok(Self { top, path, place: Arc::new(Place { session, role, scope, id, plugin: None }) })
    }

    pub fn facts(&self) -> &'static Facts {
        self.place.session.harness.facts()
    }

    pub fn syntax(&self) -> Syntax {
        Syntax::of(self.place.session.harness)
    }

    /// False for an OpenCode command, which the model cannot start anyway.
    pub fn takes_guard_field(&self) -> bool {
        self.place.role == Role::Skill || self.syntax() == Syntax::Claude
    }

    /// `path` as a command that runs in the project would name it.
    pub fn shown(&self, path: &Path) -> String {
        let project = Some(&self.top).filter(|_| self.place.scope == Scope::Project);
        let path = project.and_then(|top| path.strip_prefix(top).ok()).unwrap_or(path);
        if path.as_os_str().is_empty() {
            ".".to_owned()
        } else {
            visible(&path.to_string_lossy()).into_owned()
        }
    }
}

/// The name that the user knows it by, in parts that are safe in a path.
fn name_parts(source: &Source<'_>, harness: HarnessId, role: Role) -> Result<Vec<String>, String> {
    let from = &source.document;
    let label = from.summary().identity.label.as_deref();
    let parts =
        match label.filter(|_| from.facts().id != HarnessId::ClaudeCode && !source.is_old_prompt) {
            Some(label) => label.split(['/', ':']).collect(),
            None => from.name_parts(),
        };
    let is_safe = |c: char| c.is_alphanumeric() || "-_.".contains(c);
    let safe = |part: &&str| part.replace(|c| !is_safe(c), "-").trim_matches(['.', '-']).to_owned();
    let parts: Vec<_> = parts.iter().map(safe).filter(|part| !part.is_empty()).collect();
    let joined = parts.join("-");
    if role == Role::Skill && harness == HarnessId::Codex && !mentions::can_be_mentioned(&joined) {
        return Ok(vec![mentions::spellable(&joined).unwrap_or(joined)]);
    }
    if parts.is_empty() { Err("its name cannot be a file's name".to_owned()) } else { Ok(parts) }
}

/// The top, the folder that holds `skills/` and `commands/`, and what loads them.
fn harness_folder(
    source: &Source<'_>,
    harness: HarnessId,
) -> Result<(PathBuf, PathBuf, Session, Scope), String> {
    let (workspace, place) = (source.document.workspace, &source.document.place);
    let (environment, cwd) = (workspace.environment(), &place.session.cwd);
    let (in_project, personal) = match Syntax::of(harness) {
        Syntax::Claude => (".claude", environment.personal_dir("CLAUDE_CONFIG_DIR", ".claude")),
        Syntax::OpenCode => (
            ".opencode",
            environment.personal_dir("XDG_CONFIG_HOME", ".config").map(|it| it.join("opencode")),
        ),
        Syntax::Words => (".agents", environment.home.as_ref().map(|home| home.join(".agents"))),
    };
    let project = match place.scope {
        Scope::Personal | Scope::Managed => {
            let folder = personal.ok_or("the home folder is not known")?;
            return Ok((folder.clone(), folder, Session::new(harness, cwd), Scope::Personal));
        }
        Scope::Project => cwd.clone(),
        Scope::Plugin | Scope::Collection => workspace.repository(cwd).unwrap_or(cwd.clone()),
    };
    Ok((
        project.to_path_buf(),
        project.join(in_project),
        Session::new(harness, &project),
        Scope::Project,
    ))
}
