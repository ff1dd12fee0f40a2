//! Whether a target finds a file that lies in another's folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Target;
use super::profile::Folders;
use crate::files::{inside, name_of, parent_of};
use crate::place::{Role, SKILL_FILE, Scope};
use crate::{Document, Workspace};

pub(super) enum Route {
    /// Through a link, or in a folder that several agents have agreed on.
    Shared,
    /// Only because the target reads Claude Code's folders too.
    Borrowed,
    /// It finds another file of that name instead.
    OwnCopy,
    /// The author linked the file itself, and the target follows only links to folders.
    SkippedLink,
    None,
}

/// One of a target's folders that exists.
struct Root {
    path: PathBuf,
    real: PathBuf,
    role: Role,
    target: Target,
}

/// Where the file's session starts, and the top of its repository.
pub(super) fn project_folders<'d>(document: &'d Document<'_>) -> &'d [Arc<Path>] {
    struct ProjectFolders(Vec<Arc<Path>>);
    &document
        .memo(|| {
            let cwd = &document.place.session.cwd;
            let top = document.workspace.repository(cwd).filter(|top| top != cwd);
            let is_home = |folder: &Arc<Path>| {
                document.workspace.environment().home.as_deref() == Some(folder)
            };
            ProjectFolders(
                [cwd.clone()].into_iter().chain(top).filter(|folder| !is_home(folder)).collect(),
            )
        })
        .0
}

pub(super) fn to(document: &Document<'_>, target: Target) -> Route {
    let workspace = document.workspace;
    let all: &Vec<Arc<Vec<Root>>> = document.memo(|| {
        if document.place.scope == Scope::Personal {
            workspace.environment().home.iter().map(|home| roots_in(workspace, home)).collect()
        } else {
            project_folders(document).iter().map(|top| roots_in(workspace, top)).collect()
        }
    });
    let mut roots: Vec<_> =
        all.iter().flat_map(|roots| &**roots).filter(|root| root.target == target).collect();
    roots.sort_by_key(|root| root.role != document.place.role);
    roots.into_iter().find_map(|root| through(document, root)).unwrap_or(Route::None)
}

fn through(document: &Document<'_>, root: &Root) -> Option<Route> {
    let files = document.workspace.files();
    let reaches = |path: &Path, top: &Path| {
        let depth = inside(top, path).map(|below| below.iter().count());
        root.role == document.place.role && depth.is_some_and(|depth| reads_at(root, depth))
    };
    if reaches(document.path, &root.path) {
        let is_borrowed = parent_of(&root.path).map(name_of) == Some(".claude");
        return Some(if is_borrowed { Route::Borrowed } else { Route::Shared });
    }
    let real = files.canonical(document.path);
    if real.as_ref().is_some_and(|real| reaches(real, &root.real)) {
        return Some(Route::Shared);
    }
    let namesake = namesakes(document, root).into_iter().find(|path| files.is_file(path))?;
    let siblings = files.list(namesake.parent()?);
    let is_link = siblings.iter().any(|it| it.is_link && *it.name == *name_of(&namesake));
    Some(match files.canonical(&namesake) == real {
        true if is_link && root.target == Target::Codex => Route::SkippedLink,
        true => Route::Shared,
        false => Route::OwnCopy,
    })
}

/// Whether the target reads a file that is `depth` names below its folder.
fn reads_at(root: &Root, depth: usize) -> bool {
    match root.role {
        Role::Skill => depth == 2 || root.target.profile().reads_groups,
        _ => depth == 1 || root.target != Target::Copilot,
    }
}

/// The paths that a copy of the file would have below `root`.
fn namesakes(document: &Document<'_>, root: &Root) -> Vec<PathBuf> {
    let parts = document.name_parts();
    match root.role {
        Role::Skill => vec![root.path.join(parts.join("-")).join(SKILL_FILE)],
        _ => ["/", "-"].map(|separator| root.path.join(parts.join(separator) + ".md")).into(),
    }
}

fn roots_in(workspace: &Workspace, top: &Path) -> Arc<Vec<Root>> {
    let is_home = workspace.environment().home.as_deref() == Some(top);
    let roots = move |target: Target, role: Role, folders: &Folders| {
        let folders = if is_home { folders.personal } else { folders.project };
        folders.iter().filter_map(move |folder| {
            let path = top.join(folder);
            Some(Root { real: workspace.files().canonical(&path)?, path, role, target })
        })
    };
    workspace.memo(top, || {
        let both_kinds = |target: Target| {
            let profile = target.profile();
            roots(target, Role::Skill, &profile.skills).chain(roots(
                target,
                Role::Command,
                &profile.commands,
            ))
        };
        Target::ALL.into_iter().flat_map(both_kinds).collect()
    })
}

impl Document<'_> {
    /// Whether a link in the target's own folder leads to the file.
    pub(crate) fn is_linked_for(&self, target: Target) -> bool {
        matches!(to(self, target), Route::Shared)
    }

    /// The name that its path gives it, without a plugin's prefix: `["git", "sync"]` for `git/sync.md`.
    pub(crate) fn name_parts(&self) -> Vec<&str> {
        let prefixes = usize::from(self.place.plugin.is_some());
        self.place.id.split([':', '/']).skip(prefixes).collect()
    }
}
