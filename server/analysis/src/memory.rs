//! Files held in memory, for tests and fuzzers.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::FileSystem;
use crate::files::{DirEntry, EntryKind, ReadError, name_of, normalize};

/// The text of each file, by its path.
pub struct Memory(pub BTreeMap<PathBuf, Arc<str>>);

impl FileSystem for Memory {
    fn read(&self, path: &Path) -> Result<Arc<str>, ReadError> {
        self.0.get(path).cloned().ok_or(ReadError::Io(io::ErrorKind::NotFound.into()))
    }

    fn list(&self, folder: &Path) -> Arc<[DirEntry]> {
        let children = self
            .0
            .keys()
            .filter_map(|path| path.ancestors().find(|path| path.parent() == Some(folder)));
        let kinds: BTreeMap<_, _> =
            children.map(|path| (name_of(path), self.kind(path).unwrap())).collect();
        kinds
            .into_iter()
            .map(|(name, kind)| DirEntry { name: name.into(), kind, is_link: false })
            .collect()
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        let path = normalize(path);
        let file = self.0.keys().find(|file| file.starts_with(&path))?;
        Some(if *file == path { EntryKind::File } else { EntryKind::Folder })
    }

    fn canonical(&self, path: &Path) -> Option<PathBuf> {
        self.kind(path).map(|_| normalize(path))
    }
}
