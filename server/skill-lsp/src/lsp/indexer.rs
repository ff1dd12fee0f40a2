// PENDING
use std::path::PathBuf;

use super::Server;

pub enum Event {
    Reconfigured,
    Closed(PathBuf),
    Touched(Vec<PathBuf>),
}

#[derive(Default)]
pub struct Index;

impl Index {
    pub fn send(&self, _: Event) {}
    pub fn contains(&self, _: &std::path::Path) -> bool {
        false
    }
}

impl Server {
    pub(super) fn start_indexer(&self) {}

    /// Waits until the workspace folders have been walked.
    pub async fn indexed(&self) {}

    /// Our files that are open or lie in the workspace folders.
    pub fn known_files(&self) -> Vec<PathBuf> {
        self.files.open_paths()
    }
}
