//! Finds our files in a tree.

mod filter;

use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use skill_lsp_analysis::Workspace;
use skill_lsp_analysis::files::{EntryKind, child};
use skill_lsp_analysis::place::Place;

use crate::disk;
use filter::Filter;
pub use filter::is_harness_folder;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Leaves out what is excluded, what Git ignores unless a harness loads it, and caches.
    Project,
    /// The same, but goes no deeper once it has entered this many folders.
    Bounded(usize),
    /// Whatever the tree says about itself.
    Everything,
}

#[derive(Default)]
pub struct Tree {
    /// In the order of their paths. A file that has several paths is listed once.
    pub files: Vec<(PathBuf, Place)>,
    /// The folders that were entered, the shallowest first.
    pub folders: Vec<PathBuf>,
    pub unreadable: Vec<(PathBuf, io::Error)>,
    /// Links with the name of one of our files that lead nowhere. Harnesses skip them.
    pub broken_links: Vec<PathBuf>,
    pub is_cut_short: bool,
}

type Folder = (PathBuf, Filter);

/// What one folder holds.
#[derive(Default)]
struct Contents {
    files: Vec<(PathBuf, Place)>,
    linked_files: Vec<(PathBuf, Place)>,
    folders: Vec<Folder>,
    linked_folders: Vec<Folder>,
}

pub fn walk(workspace: &Workspace, root: &Path, reach: Reach) -> Tree {
    let mut walker = Walker { workspace, reach, tree: Tree::default(), found: Contents::default() };
    walker.descend((root.into(), Filter::at_root(workspace, root, reach)));
    walker.tree.files = std::mem::take(&mut walker.found.files);
    walker.follow_links(root);
    walker.tree.files.sort_unstable_by(|a, b| a.0.as_os_str().cmp(b.0.as_os_str()));
    walker.tree
}

struct Walker<'w> {
    workspace: &'w Workspace,
    reach: Reach,
    tree: Tree,
    found: Contents,
}

impl Walker<'_> {
    /// Level by level, without following links.
    fn descend(&mut self, top: Folder) {
        let mut level = vec![top];
        while !level.is_empty() {
            if matches!(self.reach, Reach::Bounded(most) if self.tree.folders.len() > most) {
                self.tree.is_cut_short = true;
                return;
            }
            let read: Vec<_> = level.par_iter().map(|folder| self.read(folder)).collect();
            for ((folder, _), contents) in std::mem::take(&mut level).into_iter().zip(read) {
                match contents {
                    Ok(contents) => {
                        level.extend(contents.folders);
                        self.found.files.extend(contents.files);
                        self.found.linked_files.extend(contents.linked_files);
                        self.found.linked_folders.extend(contents.linked_folders);
                        self.tree.folders.push(folder);
                    }
                    Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                    Err(error) => self.tree.unreadable.push((folder, error)),
                }
            }
        }
    }

    fn read(&self, (folder, filter): &Folder) -> io::Result<Contents> {
        // Harnesses list their own folders too, so those listings are worth sharing.
        let shared = filter.is_loaded().then(|| self.workspace.files().list(folder));
        let entries =
            shared.filter(|entries| !entries.is_empty()).map_or_else(|| disk::list(folder), Ok)?;
        let mut contents = Contents::default();
        let Some(filter) = filter.inside(self.workspace, folder, &entries) else {
            return Ok(contents);
        };
        for entry in entries.iter() {
            let path = child(folder, &entry.name);
            if entry.kind == EntryKind::Folder {
                let list = if entry.is_link {
                    &mut contents.linked_folders
                } else {
                    &mut contents.folders
                };
                list.extend(
                    filter.enter(self.workspace, &path, entry.is_link).map(|filter| (path, filter)),
                );
            } else if let Some(place) =
                self.workspace.place(&path).filter(|_| filter.keeps_file(&path))
            {
                let list =
                    if entry.is_link { &mut contents.linked_files } else { &mut contents.files };
                list.push((path, place));
            }
        }
        Ok(contents)
    }

    /// Adds the files that only a link leads to.
    fn follow_links(&mut self, root: &Path) {
        let mut entered = FxHashSet::default();
        while !self.found.linked_folders.is_empty() {
            for (link, filter) in std::mem::take(&mut self.found.linked_folders) {
                let from = link.parent().and_then(disk::canonical).unwrap_or_default();
                if disk::canonical(&link)
                    .is_some_and(|to| !from.starts_with(&to) && entered.insert(to))
                {
                    self.descend((link, filter));
                }
            }
        }
        let Contents { mut files, linked_files, .. } = std::mem::take(&mut self.found);
        files.extend(linked_files);
        if !files.is_empty() {
            let real_root = disk::canonical(root).unwrap_or_default();
            let direct =
                self.tree.files.iter().filter_map(|(path, _)| path.strip_prefix(root).ok());
            let mut seen: FxHashSet<_> = direct.map(|path| real_root.join(path)).collect();
            for (path, place) in files {
                match disk::canonical(&path).map(|real| seen.insert(real)) {
                    Some(true) => self.tree.files.push((path, place)),
                    Some(false) => {}
                    None => self.tree.broken_links.push(path),
                }
            }
        }
    }
}
