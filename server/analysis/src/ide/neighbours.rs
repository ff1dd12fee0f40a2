//! The files in which references are sought.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::symbol::sessions;
use crate::files::{EntryKind, name_of};
use crate::place::{Place, Role, SKILL_FILE};
use crate::{SourceFile, Workspace};

/// A project's standing instructions, which often say when to use which skill.
const INSTRUCTIONS: [&str; 4] = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"];

/// Enough for `references/forms.md`, and never a walk through a whole repository.
const SUPPORT_DEPTH: usize = 2;

/// Visits each file once, however many links it has: `file`, what loads beside it, `other_files`,
/// the project's instructions, and the supporting Markdown of `subject` if that is a skill.
pub(super) fn each(
    file: &SourceFile<'_>,
    subject: &Path,
    other_files: &[PathBuf],
    mut visit: impl FnMut(&SourceFile<'_>),
) {
    visit(file);
    let workspace = file.workspace;
    let catalogs = Vec::from_iter(sessions(&file.whole()).iter().map(|it| workspace.catalog(it)));
    let loaded = catalogs.iter().flat_map(|catalog| {
        let agents = catalog.agents.iter().filter_map(|agent| agent.path.as_ref());
        catalog.entries.iter().map(|entry| &entry.path).chain(agents)
    });
    let mut prose = Vec::from_iter(INSTRUCTIONS.map(|name| file.place.session.cwd.join(name)));
    if let Some(folder) = subject.parent().filter(|_| name_of(subject) == SKILL_FILE) {
        prose.extend(markdown_in(workspace, folder, SUPPORT_DEPTH));
    }
    // Like a subagent's prompt, it names skills and is none itself.
    let as_prose = Place { role: Role::Subagent, ..Place::clone(&file.place) };
    let placed = loaded.chain(other_files).map(|path| (path, None));
    let real = |path: &Path| workspace.files().canonical(path).unwrap_or_else(|| path.to_owned());
    let mut seen = FxHashSet::from_iter([real(file.path)]);
    // Most paths come several times, and resolving one costs far more than remembering it.
    let mut spellings = FxHashSet::default();
    for (path, fallback) in placed.chain(prose.iter().map(|path| (path, Some(&as_prose)))) {
        if spellings.insert(path.as_os_str())
            && seen.insert(real(path))
            && let Ok(text) = workspace.files().read(path)
            && let Some(place) = workspace.place(path).or_else(|| fallback.cloned())
        {
            visit(&SourceFile::at(workspace, path, &text, place));
        }
    }
}

fn markdown_in(workspace: &Workspace, folder: &Path, depth: usize) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in workspace.files().list(folder).iter().filter(|entry| !entry.is_link) {
        let path = folder.join(&*entry.name);
        match entry.kind {
            EntryKind::File if entry.name.ends_with(".md") => found.push(path),
            EntryKind::Folder if depth > 1 => {
                found.extend(markdown_in(workspace, &path, depth - 1))
            }
            _ => {}
        }
    }
    found
}
