//! Files that were plainly meant as a skill or command, in a place where none loads.

use std::path::{Path, PathBuf};

use super::{Role, SKILL_FILE, Slot, is_folder_notes, markdown_stem, parts_below};
use crate::Workspace;
use crate::files::{name_of, parent_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// `skill.md`.
    LetterCase,
    /// `skills/a/a.md`.
    FileName,
    /// `skills/a.md`.
    NoFolder,
    /// `skills/group/a/SKILL.md`.
    Grouped,
    /// `commands/a.mdx`.
    Extension,
    /// `.claude/command/a.md`, `.claude/a/SKILL.md`.
    FolderName,
    /// `.claude-plugin/commands/a.md`.
    BesideManifest,
    /// A plugin's `commands/a.md`, where its manifest names other commands.
    NotInManifest,
    /// `.agents/commands/a.md`.
    NoCommands,
    /// `.codex/prompts/a.md`.
    OldPrompt,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Misplaced {
    pub fault: Fault,
    /// Where the file would load.
    pub belongs: PathBuf,
}

impl Misplaced {
    /// The rule that the file breaks, as a clause.
    pub fn reason(&self) -> &'static str {
        match self.fault {
            Fault::LetterCase => "where file names are case-sensitive, only `SKILL.md` is a skill",
            Fault::FileName => "a skill's file must be named `SKILL.md`",
            Fault::NoFolder => "a skill is a folder of its own with a `SKILL.md` in it",
            Fault::Grouped => "skills are looked for only one folder below `skills/`",
            Fault::Extension => "a command's file must end in `.md`",
            Fault::FolderName => "only `skills/` and `commands/` are read, in that spelling",
            Fault::BesideManifest => "only the manifest is read in `.claude-plugin/`",
            Fault::NotInManifest => "the `commands` in the plugin's manifest replace `commands/`",
            Fault::NoCommands => "no harness reads commands from this folder",
            Fault::OldPrompt => {
                "prompt files are not read from a project, and Codex dropped them altogether in 0.117.0"
            }
        }
    }
}

impl Slot {
    /// Keeps an earlier fault, which is nearer to the file.
    pub(super) fn misplaced(self, fault: Fault, belongs: PathBuf) -> Self {
        Self { misplaced: self.misplaced.or(Some(Misplaced { fault, belongs })), ..self }
    }
}

/// How far below `skills/` a harness looks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    OneFolder,
    Any,
}

/// The skill that a file below `found_in` is, or was meant as. It would load below `skills`.
pub(super) fn skill(
    workspace: &Workspace,
    path: &Path,
    found_in: &Path,
    skills: &Path,
    depth: Depth,
) -> Option<Slot> {
    let (name, folder) = (name_of(path), parent_of(path)?);
    let folders = parts_below(found_in, folder)?;
    let levels = folders.len();
    if name == SKILL_FILE && (levels == 1 || depth == Depth::Any) {
        return Some(Slot::new(Role::Skill, name_of(folder)));
    }
    // Claude Code keeps the skills of an account in `synced/`.
    if folders.first() == Some(&"synced") || is_in_a_skill(workspace, path, found_in) {
        return None;
    }
    // A `SKILL.md` directly in `skills/` is an index, and the rest are its pages.
    if !name.eq_ignore_ascii_case(SKILL_FILE) && holds_skill(workspace, found_in) {
        return None;
    }
    let stem = markdown_stem(name)?;
    let is_skill_file = stem.eq_ignore_ascii_case("skill");
    let (id, fault) = match levels {
        0 if is_skill_file => ("my-skill", Fault::NoFolder),
        0 if is_folder_notes(name) || name.starts_with(['_', '.']) => return None,
        0 => (stem.trim_end_matches(".skill"), Fault::NoFolder),
        _ if name == SKILL_FILE => (name_of(folder), Fault::Grouped),
        _ if name.eq_ignore_ascii_case(SKILL_FILE) => (name_of(folder), Fault::LetterCase),
        _ if is_skill_file => (name_of(folder), Fault::FileName),
        1 if !describes_itself(workspace, path) => return None,
        1 if stem == name_of(folder)
            || stem.eq_ignore_ascii_case("skills")
            || is_folder_notes(name) =>
        {
            (name_of(folder), Fault::FileName)
        }
        1 => (stem, Fault::NoFolder),
        _ => return None,
    };
    Some(Slot::new(Role::Skill, id).misplaced(fault, skills.join(id).join(SKILL_FILE)))
}

/// Whether `path` is a supporting file of a skill below `top`.
pub(super) fn is_in_a_skill(workspace: &Workspace, path: &Path, top: &Path) -> bool {
    let is_skill_file = name_of(path) == SKILL_FILE;
    let mut folders = path.ancestors().skip(1).take_while(|folder| *folder != top);
    if is_skill_file {
        folders.next();
    }
    folders.any(|folder| holds_skill(workspace, folder))
}

/// By the listing, since `skill.md` answers to `SKILL.md` on some file systems.
pub(super) fn holds_skill(workspace: &Workspace, folder: &Path) -> bool {
    let entries = workspace.files().list(folder);
    entries.binary_search_by(|entry| (*entry.name).cmp(SKILL_FILE)).is_ok()
}

/// The command that a file below `commands` is, or was meant as.
pub(super) fn command(path: &Path, commands: &Path, separator: &str) -> Option<Slot> {
    let mut parts = parts_below(commands, path)?;
    let name = parts.pop()?;
    if parts.contains(&"node_modules") {
        return None;
    }
    let stem = markdown_stem(name)?;
    // Claude Code, which joins with `:`, takes a folder with a `SKILL.md` for one skill.
    let is_skill = separator == ":" && name.eq_ignore_ascii_case(SKILL_FILE);
    if !is_skill {
        parts.push(stem);
    } else if parts.is_empty() {
        parts.push(name_of(commands));
    }
    let slot = Slot::new(if is_skill { Role::Skill } else { Role::Command }, parts.join(separator));
    if name.ends_with(".md") {
        Some(slot)
    } else {
        (!is_folder_notes(name))
            .then(|| slot.misplaced(Fault::Extension, path.with_extension("md")))
    }
}

/// The lines of a file's frontmatter, roughly: enough to tell a definition from notes.
pub(super) fn header_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim_end);
    let has_header = lines.next() == Some("---");
    lines.take_while(move |line| has_header && *line != "---")
}

pub(super) fn describes_itself(workspace: &Workspace, path: &Path) -> bool {
    let text = workspace.files().read(path).unwrap_or_default();
    ["name:", "description:"]
        .iter()
        .all(|key| header_lines(&text).any(|line| line.starts_with(key)))
}
