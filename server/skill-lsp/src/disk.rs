//! The real file system, with folder listings kept.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;
use skill_lsp_analysis::FileSystem;
use skill_lsp_analysis::files::{DirEntry, EntryKind, MAX_FILE_BYTES, ReadError};

#[derive(Default)]
pub struct Disk {
    listings: DashMap<OsString, Arc<[DirEntry]>, FxBuildHasher>,
}

impl FileSystem for Disk {
    fn read(&self, path: &Path) -> Result<Arc<str>, ReadError> {
        // Opening a FIFO would block.
        let metadata = fs::metadata(path).map_err(ReadError::Io)?;
        if !metadata.is_file() {
            return Err(ReadError::NotAFile);
        }
        if metadata.len() > MAX_FILE_BYTES as u64 {
            return Err(ReadError::TooLarge);
        }
        Ok(String::from_utf8_lossy(&fs::read(path).map_err(ReadError::Io)?).into())
    }

    fn list(&self, folder: &Path) -> Arc<[DirEntry]> {
        let known = self.listings.get(folder.as_os_str()).map(|entries| entries.clone());
        known.unwrap_or_else(|| {
            let mut entries: Vec<_> = fs::read_dir(folder)
                .into_iter()
                .flatten()
                .filter_map(|entry| describe(&entry.ok()?))
                .collect();
            entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
            self.listings.entry(folder.into()).or_insert(entries.into()).clone()
        })
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        Some(kind_of(fs::metadata(path).ok()?.file_type()))
    }

    fn canonical(&self, path: &Path) -> Option<PathBuf> {
        fs::canonicalize(path).ok()
    }
}

fn describe(entry: &fs::DirEntry) -> Option<DirEntry> {
    let own = entry.file_type().ok()?;
    let target = if own.is_symlink() {
        fs::metadata(entry.path()).map_or(own, |target| target.file_type())
    } else {
        own
    };
    Some(DirEntry {
        name: entry.file_name().into_string().ok()?.into(),
        kind: kind_of(target),
        is_link: own.is_symlink(),
    })
}

fn kind_of(file_type: fs::FileType) -> EntryKind {
    if file_type.is_file() {
        EntryKind::File
    } else if file_type.is_dir() {
        EntryKind::Folder
    } else {
        EntryKind::Other
    }
}
