//! Walks the workspace folders on a thread of its own, so that a huge tree holds up nothing else.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use skill_lsp_analysis::Workspace;

use super::Event;
use crate::disk::Disk;
use crate::lsp::Server;
use crate::walk::{Reach, walk};

const MOST_FOLDERS: usize = 100_000;
/// In each workspace folder. Watches are scarce, and shared with the user's other programs.
const MOST_WATCHED_FOLDERS: usize = 2_000;

pub struct Found {
    pub files: BTreeSet<PathBuf>,
    /// Where new files are likeliest to appear.
    pub folders: Vec<PathBuf>,
    /// What was left out, and why.
    pub remarks: Vec<String>,
    pub started: SystemTime,
    pub took: Duration,
}

/// Sends `Event::Found` when it is done.
pub fn start(server: &Server, delay: Duration) {
    let server = server.clone();
    tokio::task::spawn_blocking(move || {
        std::thread::sleep(delay);
        let started = SystemTime::now();
        let mut found = Found {
            files: BTreeSet::new(),
            folders: Vec::new(),
            remarks: Vec::new(),
            started,
            took: Duration::ZERO,
        };
        _ = catch_unwind(AssertUnwindSafe(|| find(&server, &mut found)));
        found.took = started.elapsed().unwrap_or_default();
        server.index.send(Event::Found(found));
    });
}

fn find(server: &Server, found: &mut Found) {
    // A workspace of its own, so that the server neither remembers nor watches unrelated folders.
    let workspace =
        Workspace::new(Arc::new(Disk::default()), server.workspace.environment().clone());
    workspace.override_config(server.workspace.config_overrides());
    for root in server.folders() {
        let tree = walk(&workspace, &root, Reach::Bounded(MOST_FOLDERS));
        found.files.extend(tree.files.into_iter().map(|(path, _)| path));
        found.folders.extend(tree.folders.into_iter().take(MOST_WATCHED_FOLDERS));
        let skipped = tree
            .unreadable
            .iter()
            .map(|(folder, error)| format!("Skipped {}: {error}", folder.display()));
        found.remarks.extend(skipped);
        found.remarks.extend(tree.is_cut_short.then(|| {
            format!("{} has over {MOST_FOLDERS} folders. Files in the deepest are checked once they are opened.", root.display())
        }));
    }
}
