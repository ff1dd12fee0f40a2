//! Files below a harness's own folder, such as `.claude`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::misplaced::{self, Depth, Fault};
use super::{Location, Role, SKILL_FILE, Scope, Session, Slot};
use super::{collection, is_folder_notes, markdown_stem, parts_below, plugin};
use crate::Workspace;
use crate::files::{folders_above, name_of, parent_of};
use crate::harness::{HarnessId, opencode};

pub(super) struct Root<'p> {
    folder: &'p Path,
    /// The folder directly below it that leads to the file.
    section: &'p Path,
    harness: HarnessId,
    scope: Scope,
}

const SECTIONS: [&str; 6] = ["skills", "skill", "commands", "command", "agents", "prompts"];

/// The harnesses' folders that are not in a project.
struct FixedRoots(Vec<(PathBuf, HarnessId, Scope)>);

fn fixed_roots(workspace: &Workspace) -> Arc<FixedRoots> {
    workspace.memo(Path::new(""), || {
        let environment = workspace.environment();
        let in_home = |name| Some(environment.home.as_ref()?.join(name));
        let config = environment.personal_dir("XDG_CONFIG_HOME", ".config");
        let personal = [
            (environment.personal_dir("CLAUDE_CONFIG_DIR", ".claude"), HarnessId::ClaudeCode),
            (config.map(|config| config.join("opencode")), HarnessId::OpenCode),
            (environment.variable("OPENCODE_CONFIG_DIR").map(PathBuf::from), HarnessId::OpenCode),
            (in_home(".opencode"), HarnessId::OpenCode),
            (environment.personal_dir("CODEX_HOME", ".codex"), HarnessId::Codex),
            (in_home(".agents"), HarnessId::Codex),
        ];
        let managed =
            (environment.managed_dir.join(".claude"), HarnessId::ClaudeCode, Scope::Managed);
        let personal = personal
            .into_iter()
            .filter_map(|(folder, harness)| Some((folder?, harness, Scope::Personal)));
        let tidy =
            |(root, harness, scope): (PathBuf, _, _)| (root.components().collect(), harness, scope);
        FixedRoots(personal.chain([managed]).map(tidy).collect())
    })
}

fn owner(fixed: &FixedRoots, folder: &Path) -> Option<(HarnessId, Scope)> {
    let is_folder =
        |root: &Path| root.as_os_str().len() == folder.as_os_str().len() && root == folder;
    if let Some((_, harness, scope)) = fixed.0.iter().find(|(root, ..)| is_folder(root)) {
        return Some((*harness, *scope));
    }
    match name_of(folder) {
        ".claude" => Some((HarnessId::ClaudeCode, Scope::Project)),
        ".opencode" => Some((HarnessId::OpenCode, Scope::Project)),
        ".codex" | ".agents" => Some((HarnessId::Codex, Scope::Project)),
        _ => Some((collection::dotfiles_owner(folder)?, Scope::Collection)),
    }
}

/// The innermost harness folder that has a say over `path`. It has none over its `plugins/`, say.
pub(super) fn above<'p>(workspace: &Workspace, path: &'p Path) -> Option<Root<'p>> {
    let fixed = fixed_roots(workspace);
    let stray_skill = parent_of(path).filter(|_| name_of(path) == SKILL_FILE);
    let is_section = |section: &&Path| {
        let name = name_of(section);
        SECTIONS.iter().any(|known| name.eq_ignore_ascii_case(known))
            || Some(section.as_os_str()) == stray_skill.map(Path::as_os_str)
    };
    folders_above(path).filter(is_section).find_map(|section| {
        let folder = parent_of(section)?;
        let (harness, scope) = owner(&fixed, folder)?;
        Some(Root { folder, section, harness, scope })
    })
}

pub(super) fn opencode_config(workspace: &Workspace, folder: &Path, name: &str) -> Location {
    let (session, scope) = match owner(&fixed_roots(workspace), folder) {
        Some((HarnessId::OpenCode, scope)) => {
            (session(workspace, HarnessId::OpenCode, folder, scope), scope)
        }
        _ => (start(workspace, HarnessId::OpenCode, folder), Scope::Project),
    };
    Slot::new(Role::HarnessConfig, name).within(session, scope)
}

/// The session in which the files of the harness folder `root` are judged.
fn session(workspace: &Workspace, harness: HarnessId, root: &Path, scope: Scope) -> Session {
    let parent = parent_of(root).unwrap_or(root);
    match scope {
        Scope::Collection => collection::session(workspace, harness, root),
        Scope::Project => start(workspace, harness, parent),
        _ => start(workspace, harness, workspace.environment().home.as_deref().unwrap_or(parent)),
    }
}

/// A session in `cwd`, of the generation of OpenCode that is used there.
pub(super) fn start(workspace: &Workspace, harness: HarnessId, cwd: &Path) -> Session {
    let generation = (harness == HarnessId::OpenCode).then(|| opencode::generation(workspace, cwd));
    Session::new(generation.flatten().unwrap_or(harness), cwd)
}

impl Root<'_> {
    pub(super) fn locate(&self, workspace: &Workspace, path: &Path) -> Option<Location> {
        let session = session(workspace, self.harness, self.folder, self.scope);
        let slot = match session.harness {
            HarnessId::ClaudeCode => self.claude(workspace, path),
            HarnessId::OpenCode | HarnessId::OpenCodeV2 => {
                self.opencode(workspace, path, session.harness)
            }
            HarnessId::Codex => self.codex(workspace, path),
        };
        if slot.as_ref().is_none_or(|slot| slot.misplaced.is_some()) {
            // A folder in `skills/` may be a whole plugin.
            let in_plugin = plugin::locate(workspace, path)
                .filter(|found| found.place.session.cwd.starts_with(self.section));
            if in_plugin.is_some() {
                return in_plugin;
            }
        }
        match slot {
            Some(slot) => Some(slot.within(session, self.scope)),
            None => collection::skill(workspace, path),
        }
    }

    fn claude(&self, workspace: &Workspace, path: &Path) -> Option<Slot> {
        match name_of(self.section) {
            "commands" if self.is_beside_a_skill(workspace, path) => None,
            "commands" => misplaced::command(path, self.section, ":"),
            "agents" => subagent(path),
            name if name.eq_ignore_ascii_case("command")
                || name.eq_ignore_ascii_case("commands") =>
            {
                let belongs =
                    self.folder.join("commands").join(path.strip_prefix(self.section).ok()?);
                Some(self.command(path, ":")?.misplaced(Fault::FolderName, belongs))
            }
            _ => self.skill(workspace, path, Depth::OneFolder),
        }
    }

    /// A `SKILL.md` in a folder below `commands/` makes the files beside it its supporting files.
    fn is_beside_a_skill(&self, workspace: &Workspace, path: &Path) -> bool {
        let folder = path.parent().filter(|folder| *folder != self.section);
        name_of(path) != SKILL_FILE
            && folder.is_some_and(|it| misplaced::holds_skill(workspace, it))
    }

    fn opencode(&self, workspace: &Workspace, path: &Path, harness: HarnessId) -> Option<Slot> {
        let is_flat = path.parent() == Some(self.section) && name_of(path) != SKILL_FILE;
        match name_of(self.section) {
            "commands" | "command" => misplaced::command(path, self.section, "/"),
            "skills" | "skill" if is_flat && harness == HarnessId::OpenCodeV2 => {
                Some(Slot::new(Role::Skill, name_of(path).strip_suffix(".md")?))
            }
            "skills" | "skill" => {
                misplaced::skill(workspace, path, self.section, self.section, Depth::Any)
            }
            _ => self.skill(workspace, path, Depth::Any),
        }
    }

    fn codex(&self, workspace: &Workspace, path: &Path) -> Option<Slot> {
        let fault = match name_of(self.section) {
            "commands" | "command" => Fault::NoCommands,
            "prompts" if !name_of(self.folder).ends_with("agents") => Fault::OldPrompt,
            _ => return self.skill(workspace, path, Depth::Any),
        };
        let slot = self.command(path, "-")?;
        let belongs = match fault {
            Fault::OldPrompt => {
                let shared = (name_of(self.folder) == ".codex")
                    .then(|| self.folder.with_file_name(".agents"));
                shared
                    .as_deref()
                    .unwrap_or(self.folder)
                    .join("skills")
                    .join(&slot.id)
                    .join(SKILL_FILE)
            }
            _ => self
                .folder
                .with_file_name(".claude")
                .join("commands")
                .join(path.strip_prefix(self.section).ok()?),
        };
        Some(slot.misplaced(fault, belongs))
    }

    /// A command in a folder where none loads, so notes there do no harm.
    fn command(&self, path: &Path, separator: &str) -> Option<Slot> {
        misplaced::command(path, self.section, separator)
            .filter(|_| !is_folder_notes(name_of(path)))
    }

    /// A skill, which loads only if the section is `skills`.
    fn skill(&self, workspace: &Workspace, path: &Path, depth: Depth) -> Option<Slot> {
        let section = name_of(self.section);
        if section == "skills" {
            return misplaced::skill(workspace, path, self.section, self.section, depth);
        }
        let skills = self.folder.join("skills");
        let slot = if ["skill", "skills"].iter().any(|known| section.eq_ignore_ascii_case(known)) {
            misplaced::skill(workspace, path, self.section, &skills, depth)?
        } else if parts_below(self.section, path)? == [SKILL_FILE] {
            Slot::new(Role::Skill, section)
        } else {
            return None;
        };
        let belongs = skills.join(&slot.id).join(SKILL_FILE);
        Some(slot.misplaced(Fault::FolderName, belongs))
    }
}

pub(super) fn subagent(path: &Path) -> Option<Slot> {
    let name = name_of(path);
    let is_agent = name.ends_with(".md") && name != SKILL_FILE && !is_folder_notes(name);
    Some(Slot::new(Role::Subagent, markdown_stem(name).filter(|_| is_agent)?))
}
