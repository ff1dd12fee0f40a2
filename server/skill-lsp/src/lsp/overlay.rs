//! The disk, with the editor's buffers laid over it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::DashMap;
use skill_lsp_analysis::FileSystem;
use skill_lsp_analysis::files::{DirEntry, EntryKind, ReadError};

use super::buffer::Buffer;
use crate::disk::Disk;

#[derive(Default)]
pub struct Overlay {
    disk: Disk, // PENDING
    buffers: DashMap<PathBuf, Buffer>,
}

impl Overlay {
    pub fn open(&self, path: PathBuf, buffer: Buffer) {
        self.buffers.insert(path, buffer);
    }

    pub fn edit(&self, path: &Path, edit: impl FnOnce(&mut Buffer)) -> bool {
        self.buffers.get_mut(path).map(|mut buffer| edit(&mut buffer)).is_some()
    }

    pub fn close(&self, path: &Path) {
        self.buffers.remove(path);
    }

    pub fn buffer<T>(&self, path: &Path, read: impl FnOnce(&Buffer) -> T) -> Option<T> {
        self.buffers.get(path).map(|buffer| read(&buffer))
    }

    pub fn open_paths(&self) -> Vec<PathBuf> {
        self.buffers.iter().map(|buffer| buffer.key().clone()).collect()
    }
}

impl FileSystem for Overlay {
    fn read(&self, path: &Path) -> Result<Arc<str>, ReadError> {
        self.buffer(path, Buffer::text).map_or_else(|| self.disk.read(path), Ok)
    }

    fn list(&self, folder: &Path) -> Arc<[DirEntry]> {
        self.disk.list(folder)
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        self.disk.kind(path)
    }

    fn canonical(&self, path: &Path) -> Option<PathBuf> {
        self.disk.canonical(path)
    }
}
