//! The thread that does whatever grows with the workspace: it finds files, follows the disk,
//! builds catalogs, and re-checks what a change may have affected.

mod announce;
mod batch;
mod changes;
mod finder;
mod watcher;
mod worker;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Mutex, RwLock};

use skill_lsp_analysis::Impact;
use skill_lsp_analysis::place::Session;
use tokio::sync::oneshot;

use super::{STACK_BYTES, Server};

pub enum Event {
    /// The workspace folders or the editor's settings changed.
    Reconfigured,
    OpenedOrClosed(PathBuf),
    /// An open definition changed in a way that others can see.
    Edited(Impact),
    /// A file has other text, though the disk did not change.
    Rewritten(PathBuf),
    /// A buffer began or ceased to stand in for a file.
    Appeared(PathBuf),
    Touched(PathBuf, Touch),
    /// Anything may have changed: the system dropped reports, or makes none.
    Blind,
    Found(finder::Found),
    /// Something was answered without these catalogs.
    Wanted(Vec<Session>),
    /// These files' diagnostics have probably changed.
    Stale(Vec<PathBuf>),
    Awaited(Stage, oneshot::Sender<()>),
}

/// What happened to a path on disk.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Touch {
    Written,
    /// Perhaps created, removed or renamed.
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Walking,
    /// Every file in the workspace folders is known.
    Walked,
    /// Every one has been checked.
    Checked,
}

/// The indexer as other threads see it.
pub struct Index {
    events: Sender<Event>,
    /// Until the thread starts and takes it.
    inbox: Mutex<Option<Receiver<Event>>>,
    /// Our files in the workspace folders.
    files: RwLock<BTreeSet<PathBuf>>,
}

impl Default for Index {
    fn default() -> Self {
        let (events, inbox) = channel();
        Self { events, inbox: Mutex::new(Some(inbox)), files: RwLock::default() }
    }
}

impl Index {
    pub fn send(&self, event: Event) {
        _ = self.events.send(event);
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.files.read().unwrap().contains(path)
    }

    /// Waits until the indexer has taken in all that was sent so far, and has come this far.
    pub async fn reach(&self, stage: Stage) {
        let (done, wait) = oneshot::channel();
        self.send(Event::Awaited(stage, done));
        _ = wait.await;
    }
}

impl Server {
    pub(super) fn start_indexer(&self) {
        let Some(inbox) = self.index.inbox.lock().unwrap().take() else { return };
        let (server, runtime) = (self.clone(), tokio::runtime::Handle::current());
        let thread = std::thread::Builder::new().name("indexer".into()).stack_size(STACK_BYTES);
        let started = thread.spawn(move || {
            let _context = runtime.enter();
            worker::run(server, &inbox);
        });
        if let Err(error) = started {
            self.warn(format!(
                "skill-lsp checks only open files: it cannot start a thread ({error})."
            ));
        }
    }

    /// Waits until the workspace folders have been walked.
    pub async fn indexed(&self) {
        self.index.reach(Stage::Walked).await;
    }

    /// Our files that are open or lie in the workspace folders.
    pub fn known_files(&self) -> Vec<PathBuf> {
        let mut files = self.index.files.read().unwrap().clone();
        files.extend(self.own_open_files());
        files.into_iter().collect()
    }

    fn own_open_files(&self) -> Vec<PathBuf> {
        let mut open = self.files.open_paths();
        open.retain(|path| self.workspace.place(path).is_some());
        open
    }
}
