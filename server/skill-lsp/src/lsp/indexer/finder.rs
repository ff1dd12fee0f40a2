//! Walks the workspace folders on a thread of its own, so that a huge tree holds up nothing else.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use rustc_hash::FxHashSet;
use skill_lsp_analysis::Workspace;

use super::Event;
use super::watcher::Watcher;
use crate::disk::Disk;
use crate::lsp::Server;
use crate::walk::{Reach, is_harness_folder, walk};

const MOST_FOLDERS: usize = 100_000;
/// In each workspace folder. Watches are scarce, and shared with the user's other programs.
const MOST_WATCHED_FOLDERS: usize = 2_000;
/// File times are this coarse on some file systems.
const CLOCK_SLACK: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Finder {
    /// Whether the workspace folders may hold other files than the last walk found.
    pub is_due: bool,
    /// When the walk that is running was started.
    started: Option<SystemTime>,
    last_took: Duration,
    watched_folders: FxHashSet<PathBuf>,
    remarks_made: FxHashSet<String>,
}

#[derive(Default)]
pub struct Found {
    files: BTreeSet<PathBuf>,
    /// Where new files are likeliest to appear.
    folders: FxHashSet<PathBuf>,
    /// What was left out, and why.
    remarks: Vec<String>,
}

impl Finder {
    pub fn is_running(&self) -> bool {
        self.started.is_some()
    }

    pub fn last_took(&self) -> Duration {
        self.last_took
    }

    /// Takes note that something happened at `path`.
    pub fn consider(&mut self, server: &Server, path: &Path) {
        let is_near = path.parent().is_some_and(|parent| self.watched_folders.contains(parent));
        let is_folder = || {
            self.watched_folders.contains(path)
                || ((is_near || is_harness_folder(path)) && path.is_dir())
        };
        let is_ours = || path.is_file() && server.workspace.place(path).is_some();
        let is_walked = server.is_in_workspace(path)
            && !path.iter().any(|part| part == ".git" || part == "node_modules");
        self.is_due = self.is_due
            || (is_walked
                && (path.ends_with(".gitignore")
                    || is_folder()
                    || is_ours() != server.index.contains(path)));
    }

    /// The walk sends `Event::Found` when it is done.
    pub fn start_if_due(&mut self, server: &Server) {
        if self.is_running() || !std::mem::take(&mut self.is_due) {
            return;
        }
        // A tree that keeps changing is walked half of the time at most.
        let (server, rest) = (server.clone(), self.last_took);
        self.started = Some(SystemTime::now() + rest);
        tokio::task::spawn_blocking(move || {
            std::thread::sleep(rest);
            let found = catch_unwind(AssertUnwindSafe(|| find(&server)));
            server.index.send(Event::Found(found.unwrap_or_default()));
        });
    }

    /// Returns the files that came or went.
    pub fn finish(&mut self, server: &Server, watcher: &mut Watcher, found: Found) -> Vec<PathBuf> {
        let started = self.started.take().unwrap_or_else(SystemTime::now);
        self.last_took = started.elapsed().unwrap_or_default();
        // Puts them on record, to notice one that is replaced or does not exist yet.
        server.folders().iter().for_each(|root| _ = server.files.disk.kind(root));
        watcher.watch(found.folders.iter().map(PathBuf::as_path));
        self.is_due |= found.folders.difference(&self.watched_folders).any(|folder| {
            let modified = folder.metadata().and_then(|metadata| metadata.modified());
            modified.is_ok_and(|time| time + CLOCK_SLACK > started)
        });
        self.watched_folders = found.folders;
        let remarks = found.remarks.into_iter().filter(|it| self.remarks_made.insert(it.clone()));
        remarks.for_each(|remark| server.log(remark));

        let mut files = server.index.files.write().unwrap();
        let changed = files.symmetric_difference(&found.files).cloned().collect();
        *files = found.files;
        changed
    }
}

fn find(server: &Server) -> Found {
    // A workspace of its own, so that the server neither remembers nor watches unrelated folders.
    let workspace =
        Workspace::new(Arc::new(Disk::default()), server.workspace.environment().clone());
    workspace.override_config(server.workspace.config_overrides());
    let mut found = Found::default();
    for root in server.folders() {
        let tree = walk(&workspace, &root, Reach::Bounded(MOST_FOLDERS));
        found.files.extend(tree.files.into_iter().map(|(path, _)| path));
        found.folders.extend(tree.folders.into_iter().take(MOST_WATCHED_FOLDERS));
        for (folder, error) in tree.unreadable {
            found.remarks.push(format!("Skipped {}: {error}", folder.display()));
        }
        if tree.is_cut_short {
            let root = root.display();
            found.remarks.push(format!("{root} has over {MOST_FOLDERS} folders. Files in the deepest are checked when opened."));
        }
    }
    found
}
