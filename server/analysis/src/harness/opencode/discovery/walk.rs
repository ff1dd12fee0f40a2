//! Finding the files below a folder.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::Layout;
use super::sources::FOREIGN_FOLDERS;
use crate::Workspace;
use crate::catalog::Skipped;
use crate::files::{EntryKind, child, folders_above, inside, name_of, parent_of};
use crate::wording::code;

const SKILL_FILE: &str = "SKILL.md";

/// Every file below `root`, in the folders that `enters` admits. A link is followed only once.
pub fn files(workspace: &Workspace, root: &Path, enters: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let disk = workspace.files();
    let (mut files, mut folders) = (Vec::new(), vec![root.to_owned()]);
    let mut followed = FxHashSet::default();
    while let Some(folder) = folders.pop() {
        let mut is_new = |link: &Path| {
            let target = disk.canonical(link).unwrap_or_default();
            let leads_up = disk.canonical(&folder).is_some_and(|real| real.starts_with(&target));
            !leads_up && followed.insert(target)
        };
        for entry in disk.list(&folder).iter() {
            let path = child(&folder, &entry.name);
            match entry.kind {
                EntryKind::File => files.push(path),
                EntryKind::Folder if enters(&entry.name) && (!entry.is_link || is_new(&path)) => {
                    folders.push(path)
                }
                _ => {}
            }
        }
    }
    files
}

/// The Markdown files below each of `sections` of a folder, each with its name, as in `team/review`.
pub fn markdown_files(
    workspace: &Workspace,
    folder: &Path,
    sections: &[&str],
) -> Vec<(String, PathBuf)> {
    let mut found = Vec::new();
    for root in sections.iter().map(|section| folder.join(section)) {
        let from = found.len();
        found.extend(files(workspace, &root, |_| true).into_iter().filter_map(|path| {
            let below = path.strip_prefix(&root).ok()?.to_str()?.strip_suffix(".md")?;
            Some((below.replace(std::path::MAIN_SEPARATOR, "/"), path))
        }));
        found[from..].sort_unstable();
    }
    found
}

/// The skills below `root`, each with the name that its path gives it.
pub(super) fn skills(
    layout: &Layout,
    workspace: &Workspace,
    root: &Path,
    skipped: &mut Vec<Skipped>,
) -> Vec<(String, PathBuf)> {
    let mut files =
        files(workspace, root, |name| name != ".git" && !layout.skipped_folders.contains(&name));
    files.retain(|path| {
        name_of(path) == SKILL_FILE || (layout.flat_skills && parent_of(path) == Some(root))
    });
    files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    let skill_folders: FxHashSet<_> = files
        .iter()
        .filter(|path| name_of(path) == SKILL_FILE)
        .filter_map(|path| parent_of(path))
        .collect();
    let mut found = Vec::new();
    for path in &files {
        let name = match name_of(path) {
            SKILL_FILE => parent_of(path).map(name_of),
            flat => flat.strip_suffix(".md"),
        };
        let Some(name) = name.map(str::to_owned) else { continue };
        match why_skipped(layout, root, path, &skill_folders) {
            Some(why) => skipped.push(Skipped { name, ..why }),
            None => found.push((name, path.clone())),
        }
    }
    found
}

fn why_skipped(
    layout: &Layout,
    root: &Path,
    path: &Path,
    skill_folders: &FxHashSet<&Path>,
) -> Option<Skipped> {
    let skip = |reason: String, cause, is_fault| {
        Some(Skipped { name: String::new(), path: path.to_owned(), reason, cause, is_fault })
    };
    let depth = inside(root, path)?.components().count() - 1;
    let is_foreign =
        parent_of(root).is_some_and(|folder| FOREIGN_FOLDERS.contains(&name_of(folder)));
    let hidden = folders_above(path).take(depth).map(name_of).find(|name| name.starts_with('.'));
    if let Some(hidden) = hidden.filter(|_| !(is_foreign && layout.hidden_folders_elsewhere)) {
        return skip(format!("it is in the hidden folder {}", code(hidden)), None, false);
    }
    let own = usize::from(name_of(path) == SKILL_FILE);
    let above = folders_above(path).take(depth + 1).skip(own);
    if let Some(outer) =
        above.filter(|folder| layout.stops_at_skill && skill_folders.contains(folder)).last()
    {
        let reason = format!(
            "the search stops at {}, which has a `SKILL.md` of its own",
            code(name_of(outer))
        );
        // Inside another skill it is more likely a sample than a skill.
        return skip(reason, Some(outer.join(SKILL_FILE)), outer == root && own == 1);
    }
    if depth > layout.skill_depth {
        return skip(format!("it is more than {} folders down", layout.skill_depth), None, true);
    }
    None
}
