//! Files kept to be copied or installed somewhere else: collections and dotfiles.

use std::path::Path;
use std::sync::Arc;

use super::foreign::is_another_agents;
use super::misplaced::{self, Fault, header_lines, is_in_a_skill};
use super::{Location, Plugin, Role, SKILL_FILE, Scope, Session, Slot, is_folder_notes, root};
use crate::Workspace;
use crate::files::{EntryKind, name_of};
use crate::harness::HarnessId;

/// How many folders are searched, upward, for signs of what a collection is for.
const REACH: usize = 3;

/// The harness whose folder this is in a dotfiles repository, as `dot_claude` is Claude Code's.
pub(super) fn dotfiles_owner(folder: &Path) -> Option<HarnessId> {
    fn undotted(folder: &Path) -> Option<&str> {
        let name = ["private_", "exact_"]
            .iter()
            .fold(name_of(folder), |name, attribute| name.strip_prefix(attribute).unwrap_or(name));
        ["dot_", "dot-"].iter().find_map(|dot| name.strip_prefix(dot))
    }
    let is_config =
        |folder: &Path| name_of(folder) == ".config" || undotted(folder) == Some("config");
    match undotted(folder) {
        Some("claude") => Some(HarnessId::ClaudeCode),
        Some("opencode") => Some(HarnessId::OpenCode),
        Some("codex" | "agents") => Some(HarnessId::Codex),
        _ => (name_of(folder) == "opencode" && is_config(folder.parent()?))
            .then_some(HarnessId::OpenCode),
    }
}

/// Whether a collection is installed as a whole, as a harness's folder.
pub(crate) fn is_dotfiles(folder: &Path) -> bool {
    dotfiles_owner(folder).is_some()
}

pub(super) fn session(workspace: &Workspace, harness: HarnessId, folder: &Path) -> Session {
    let cwd = folder.parent().filter(|_| is_dotfiles(folder)).unwrap_or(folder);
    let collection = Plugin { root: folder.into(), name: String::new() };
    Session { plugin: Some(Arc::new(collection)), ..root::start(workspace, harness, cwd) }
}

pub(super) fn locate(workspace: &Workspace, path: &Path) -> Option<Location> {
    skill(workspace, path).or_else(|| command(workspace, path))
}

pub(super) fn skill(workspace: &Workspace, path: &Path) -> Option<Location> {
    let (name, folder) = (name_of(path), path.parent()?);
    if !name.eq_ignore_ascii_case(SKILL_FILE) {
        return None;
    }
    let siblings = folder.parent().unwrap_or(folder);
    let mut slot = Slot::new(Role::Skill, name_of(folder));
    if name != SKILL_FILE {
        // `docs/skill.md` is a page about skills. One without frontmatter is some other tool's.
        if name_of(siblings) != "skills"
            || is_in_a_skill(workspace, path, siblings)
            || !misplaced::describes_itself(workspace, path)
        {
            return None;
        }
        slot = slot.misplaced(Fault::LetterCase, folder.join(SKILL_FILE));
    }
    let top = match name_of(siblings) {
        "skills" => siblings.parent()?,
        _ if workspace.files().kind(&folder.join(".git")).is_some() => folder,
        _ => siblings,
    };
    let has_policy = || workspace.files().is_file(&folder.join("agents/openai.yaml"));
    let harness = shown_harness(workspace, top)
        .unwrap_or_else(|| if has_policy() { HarnessId::Codex } else { HarnessId::ClaudeCode });
    Some(slot.within(session(workspace, harness, top), Scope::Collection))
}

fn command(workspace: &Workspace, path: &Path) -> Option<Location> {
    if is_folder_notes(name_of(path)) || !name_of(path).ends_with(".md") {
        return None;
    }
    let is_commands =
        |folder: &&Path| matches!(name_of(folder), "commands" | "command" | "slash-commands");
    let commands = path.ancestors().skip(1).find(is_commands)?;
    let top = commands.parent()?;
    struct Owner(Option<HarnessId>);
    let harness = workspace.memo(commands, || Owner(owner_of_commands(workspace, commands))).0?;
    let separator = match harness {
        HarnessId::ClaudeCode => ":",
        HarnessId::OpenCode | HarnessId::OpenCodeV2 => "/",
        HarnessId::Codex => return None,
    };
    let slot = misplaced::command(path, commands, separator)?;
    Some(slot.within(session(workspace, harness, top), Scope::Collection))
}

/// `folder` and the few above it, within its repository.
fn nearby<'p>(workspace: &Workspace, folder: &'p Path) -> impl Iterator<Item = &'p Path> {
    let (repository, home) = (workspace.repository(folder), workspace.environment().home.clone());
    folder.ancestors().take(REACH).take_while(move |folder| {
        repository.as_ref().is_none_or(|top| folder.starts_with(top))
            && home.as_deref() != Some(folder)
    })
}

/// Whose slash commands the folder plainly holds. `None` for a program's source or its manual.
fn owner_of_commands(workspace: &Workspace, commands: &Path) -> Option<HarnessId> {
    const SAMPLE: usize = 8;
    let top = commands.parent().unwrap_or(commands);
    // As `.cursor` is. A repository may well be called `.dotfiles`.
    let is_in_a_project = |parent: &Path| {
        workspace.repository(parent).is_some()
            || workspace.environment().home.as_deref() == Some(parent)
    };
    let is_other_agents = name_of(top).starts_with('.')
        && workspace.repository(top).as_deref() != Some(top)
        && top.parent().is_some_and(is_in_a_project);
    let is_prose = |folder: &Path| {
        matches!(name_of(folder), "doc" | "docs" | "wiki" | "website")
            || workspace.files().is_file(&folder.join(SKILL_FILE))
    };
    let files = workspace.files();
    let markdown_in = |folder: &Path| -> Vec<_> {
        let entries = files.list(folder);
        let names = entries.iter().map(|entry| &*entry.name);
        let names = names.filter(|name| name.ends_with(".md") && !is_folder_notes(name));
        names.take(SAMPLE).map(|name| folder.join(name)).collect()
    };
    // A manual has no commands, and a harness's folder has one place for them.
    let repository = workspace.repository(top);
    let mut within = top.ancestors().take_while(|folder| Some(*folder) != repository.as_deref());
    let is_among_notes = within.any(|folder| match name_of(folder) {
        ".claude" | ".opencode" | ".codex" => true,
        "doc" | "docs" => repository.is_some(),
        _ => false,
    });
    let is_elsewhere = is_other_agents || is_another_agents(top) || is_among_notes;
    if is_elsewhere || nearby(workspace, top).any(is_prose) {
        return None;
    }
    let entries = files.list(commands);
    let folders = entries.iter().filter(|entry| entry.kind == EntryKind::Folder).take(SAMPLE);
    let below = folders.flat_map(|entry| markdown_in(&commands.join(&*entry.name)));
    let sample: Vec<_> = markdown_in(commands).into_iter().chain(below).take(SAMPLE).collect();
    let texts: Vec<_> = sample.iter().filter_map(|path| files.read(path).ok()).collect();
    if texts.iter().filter(|text| looks_like_a_command(text)).count() * 3 < sample.len().max(1) {
        return None;
    }
    // The files' own keys say more than a `CLAUDE.md` for the repository's contributors.
    let has_line = |starts: &[&str]| {
        let mut lines = texts.iter().flat_map(|text| header_lines(text));
        lines.any(|line| starts.iter().any(|start| line.starts_with(start)))
    };
    let is_opencodes = (name_of(commands) == "command" || has_line(&OPENCODE_LINES))
        && !has_line(&["allowed-tools:", "disable-model-invocation:"]);
    let shown = || shown_harness(workspace, top).unwrap_or(HarnessId::ClaudeCode);
    Some(if is_opencodes { HarnessId::OpenCode } else { shown() })
}

const OPENCODE_LINES: [&str; 4] = ["subtask:", "subagent:", "agent: build", "model: anthropic/"];

fn looks_like_a_command(text: &str) -> bool {
    let has_key =
        |keys: &[&str]| header_lines(text).any(|line| keys.iter().any(|key| line.starts_with(key)));
    has_key(&["allowed-tools:", "argument-hint:", "disable-model-invocation:"])
        || (has_key(&["description:"]) && !has_key(&["title:", "sidebar", "slug:", "layout:"]))
        || text.contains("$ARGUMENTS")
}

/// The harness that the names and files around a collection point to, nearest first.
fn shown_harness(workspace: &Workspace, top: &Path) -> Option<HarnessId> {
    const SIGNS: [(HarnessId, &str, &[&str]); 3] = [
        (HarnessId::ClaudeCode, "claude", &[".claude-plugin", ".claude", "CLAUDE.md"]),
        (HarnessId::OpenCode, "opencode", &["opencode.json", "opencode.jsonc", ".opencode"]),
        (HarnessId::Codex, "codex", &[".codex-plugin", ".codex"]),
    ];
    struct Shown(Option<HarnessId>);
    let shown_by = |folder: &Path| {
        let name = name_of(folder).to_ascii_lowercase();
        let named = SIGNS
            .iter()
            .find(|(_, word, _)| name.split(['-', '_', '.', ' ']).any(|part| part == *word));
        let holds = |mark: &&str| workspace.files().kind(&folder.join(mark)).is_some();
        named
            .or_else(|| SIGNS.iter().find(|(.., marks)| marks.iter().any(holds)))
            .map(|sign| sign.0)
    };
    workspace.memo(top, || Shown(nearby(workspace, top).find_map(shown_by))).0
}
