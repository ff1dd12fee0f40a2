//! Finds our files in a tree.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use skill_lsp_analysis::Workspace;
use skill_lsp_analysis::files::EntryKind;
use skill_lsp_analysis::place::Place;

/// The files below `root` that have a place, in the order of their paths.
pub fn walk(workspace: &Workspace, root: &Path) -> Vec<(PathBuf, Place)> {
    // PENDING: ignore files, exclusions, linked folders, unreadable folders.
    let entries = workspace.files().list(root);
    let found = entries.par_iter().flat_map_iter(|entry| {
        let path = root.join(&*entry.name);
        match entry.kind {
            EntryKind::Folder
                if entry.is_link || [".git", "node_modules"].contains(&&*entry.name) =>
            {
                Vec::new()
            }
            EntryKind::Folder => walk(workspace, &path),
            _ => workspace.place(&path).map(|place| (path, place)).into_iter().collect(),
        }
    });
    found.collect()
}
