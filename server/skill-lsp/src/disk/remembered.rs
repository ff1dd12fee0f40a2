//! The disk for one run: what was read once is not read again.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;
use skill_lsp_analysis::FileSystem;
use skill_lsp_analysis::files::{DirEntry, EntryKind, ReadError, child, name_of, parent_of};

use super::{canonical, is_utf8, kind_of, list, read};

/// Past this many bytes of text, further files are read each time.
const MOST_KEPT_BYTES: usize = 128 << 20;

type ByPath<T> = DashMap<OsString, T, FxBuildHasher>;

#[derive(Default)]
pub struct Disk {
    listings: ByPath<Arc<[DirEntry]>>,
    real_paths: ByPath<Option<PathBuf>>,
    texts: ByPath<Arc<str>>,
    bytes_read: AtomicUsize,
}

fn known<T: Clone>(map: &ByPath<T>, path: &Path) -> Option<T> {
    map.get(path.as_os_str()).map(|value| value.clone())
}

fn remembered<T: Clone>(map: &ByPath<T>, path: &Path, look: impl FnOnce() -> T) -> T {
    known(map, path).unwrap_or_else(|| {
        let value = look();
        map.entry(path.into()).or_insert(value).clone()
    })
}

impl Disk {
    /// The folder that holds `path`, and what `path` is, if a listing has shown that it is no link.
    fn listed_in<'p>(&self, path: &'p Path) -> Option<(&'p Path, EntryKind)> {
        // A final separator asks for a folder.
        let name = Some(name_of(path))
            .filter(|name| path.as_os_str().as_encoded_bytes().ends_with(name.as_bytes()))?;
        let folder = parent_of(path)?;
        let entries = self.listings.get(folder.as_os_str())?;
        let entry = &entries[entries.binary_search_by(|entry| (*entry.name).cmp(name)).ok()?];
        (!entry.is_link).then_some((folder, entry.kind))
    }
}

impl FileSystem for Disk {
    fn read(&self, path: &Path) -> Result<Arc<str>, ReadError> {
        if let Some(text) = known(&self.texts, path) {
            return Ok(text);
        }
        let text = read(path)?;
        if self.bytes_read.fetch_add(text.len(), Ordering::Relaxed) < MOST_KEPT_BYTES {
            self.texts.insert(path.into(), text.clone());
        }
        Ok(text)
    }

    fn is_utf8(&self, path: &Path) -> bool {
        is_utf8(path)
    }

    fn list(&self, folder: &Path) -> Arc<[DirEntry]> {
        remembered(&self.listings, folder, || list(folder).unwrap_or_default())
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        let listed = self.listed_in(path).map(|(_, kind)| kind);
        listed.or_else(|| Some(kind_of(fs::metadata(path).ok()?.file_type())))
    }

    fn canonical(&self, path: &Path) -> Option<PathBuf> {
        match self.listed_in(path) {
            Some((folder, _)) => Some(child(&self.canonical(folder)?, name_of(path))),
            None => remembered(&self.real_paths, path, || canonical(path)),
        }
    }
}
