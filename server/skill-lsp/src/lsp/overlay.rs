//! The disk, with the editor's buffers laid over it.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;
use skill_lsp_analysis::FileSystem;
use skill_lsp_analysis::files::{DirEntry, EntryKind, MAX_FILE_BYTES, ReadError, normalize};

use super::buffer::Buffer;
use super::observed::Observed;
use crate::disk;

#[derive(Default)]
pub struct Overlay {
    pub disk: Observed,
    buffers: DashMap<PathBuf, Buffer, FxBuildHasher>,
    /// Buffers that count as files though the disk has none. The buffer of a file that was deleted
    /// behind the editor's back is not among them until it is edited again.
    unsaved: RwLock<BTreeSet<PathBuf>>,
}

impl Overlay {
    pub fn open(&self, path: PathBuf, buffer: Buffer) {
        self.buffers.insert(path, buffer);
    }

    /// False if the file is not open.
    pub fn edit(&self, path: &Path, edit: impl FnOnce(&mut Buffer)) -> bool {
        self.buffers.get_mut(path).map(|mut buffer| edit(&mut buffer)).is_some()
    }

    pub fn close(&self, path: &Path) -> Option<Buffer> {
        self.buffers.remove(path).map(|(_, buffer)| buffer)
    }

    pub fn buffer<T>(&self, path: &Path, read: impl FnOnce(&Buffer) -> T) -> Option<T> {
        self.buffers.get(path).map(|buffer| read(&buffer))
    }

    pub fn is_open(&self, path: &Path) -> bool {
        self.buffers.contains_key(path)
    }

    pub fn open_paths(&self) -> Vec<PathBuf> {
        self.buffers.iter().map(|buffer| buffer.key().clone()).collect()
    }

    /// Lets a buffer stand in for a missing file. True if it did not before.
    pub fn stand_in(&self, path: &Path) -> bool {
        self.disk.kind(path).is_none() && self.unsaved.write().unwrap().insert(path.into())
    }

    /// True if the buffer did stand in.
    pub fn stand_down(&self, path: &Path) -> bool {
        self.unsaved.write().unwrap().remove(path)
    }

    pub fn stand_down_saved(&self) {
        self.unsaved.write().unwrap().retain(|path| !path.exists());
    }

    /// Whether anything may depend on the text of this open file.
    pub fn is_used(&self, path: &Path) -> bool {
        // Nothing is recorded below a folder that does not exist.
        self.disk.was_read(path)
            || (!self.disk.depends_on(path) && self.unsaved_kind(path).is_some())
    }

    fn unsaved_kind(&self, path: &Path) -> Option<EntryKind> {
        let unsaved = self.unsaved.read().unwrap();
        let file = unsaved.iter().find(|file| file.starts_with(path))?;
        Some(if file == path { EntryKind::File } else { EntryKind::Folder })
    }
}

/// One spelling for each path, so that it can be found again when the disk reports a change.
fn plain(path: &Path) -> std::borrow::Cow<'_, Path> {
    let parts =
        path.as_os_str().as_encoded_bytes().split(|&byte| std::path::is_separator(byte.into()));
    let is_plain = cfg!(unix) && parts.skip(1).all(|part| !matches!(part, b"" | b"." | b".."));
    if is_plain {
        return path.into();
    }
    // `..` leaves the folder that a link leads to, not the link's own.
    let climb = path.ancestors().find(|it| it.ends_with(".."));
    let resolved = climb.and_then(|climb| {
        let real = disk::canonical(climb)?;
        (Some(&real) != disk::canonical(&normalize(climb)).as_ref())
            .then(|| real.join(path.strip_prefix(climb).unwrap_or(path)))
    });
    normalize(resolved.as_deref().unwrap_or(path)).into()
}

impl FileSystem for Overlay {
    fn read(&self, path: &Path) -> Result<Arc<str>, ReadError> {
        let path = &*plain(path);
        if self.disk.will_read(path).or_else(|| self.unsaved_kind(path)).is_none() {
            return Err(ReadError::Io(io::ErrorKind::NotFound.into()));
        }
        match self.buffer(path, Buffer::text) {
            Some(text) if text.len() > MAX_FILE_BYTES => Err(ReadError::TooLarge),
            Some(text) => Ok(text),
            None => disk::read(path),
        }
    }

    fn is_utf8(&self, path: &Path) -> bool {
        disk::is_utf8(path)
    }

    fn list(&self, folder: &Path) -> Arc<[DirEntry]> {
        let folder = &*plain(folder);
        let mut entries = self.disk.list(folder);
        for file in self.unsaved.read().unwrap().iter() {
            let Some(child) = file.ancestors().find(|it| it.parent() == Some(folder)) else {
                continue;
            };
            let name = skill_lsp_analysis::files::name_of(child);
            if let Err(index) = entries.binary_search_by(|entry| (*entry.name).cmp(name)) {
                let kind = if child == file { EntryKind::File } else { EntryKind::Folder };
                let mut more = entries.to_vec();
                more.insert(index, DirEntry { name: name.into(), kind, is_link: false });
                entries = more.into();
            }
        }
        entries
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        let path = &*plain(path);
        self.disk.kind(path).or_else(|| self.unsaved_kind(path))
    }

    fn canonical(&self, path: &Path) -> Option<PathBuf> {
        let path = &*plain(path);
        self.kind(path)?;
        // Other systems also correct the letter case.
        if cfg!(target_os = "linux") && self.disk.is_direct(path) {
            return Some(path.into());
        }
        path.ancestors().find_map(|existing| {
            Some(normalize(&disk::canonical(existing)?.join(path.strip_prefix(existing).ok()?)))
        })
    }
}
