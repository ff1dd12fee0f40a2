//! The real file system.

mod remembered;

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use remembered::Disk;
use skill_lsp_analysis::files::{DirEntry, EntryKind, MAX_FILE_BYTES, ReadError};

pub fn read(path: &Path) -> Result<Arc<str>, ReadError> {
    Ok(String::from_utf8_lossy(&read_bytes(path)?).into())
}

pub fn is_utf8(path: &Path) -> bool {
    !read_bytes(path).is_ok_and(|bytes| str::from_utf8(&bytes).is_err())
}

fn read_bytes(path: &Path) -> Result<Vec<u8>, ReadError> {
    // Opening a FIFO would block, and opening a device can have effects.
    let metadata = fs::metadata(path).map_err(ReadError::Io)?;
    if !metadata.is_file() {
        return Err(ReadError::NotAFile);
    }
    let limit = MAX_FILE_BYTES as u64;
    if metadata.len() > limit {
        return Err(ReadError::TooLarge);
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    // It may have grown since.
    let read = fs::File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
    if read.map_err(ReadError::Io)? > MAX_FILE_BYTES {
        return Err(ReadError::TooLarge);
    }
    Ok(bytes)
}

/// A folder's entries, sorted by name.
pub fn list(folder: &Path) -> io::Result<Arc<[DirEntry]>> {
    let entries = fs::read_dir(folder)?.map_while(Result::ok);
    let mut entries: Vec<_> = entries.filter_map(|entry| describe(&entry)).collect();
    entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    Ok(entries.into())
}

/// Without the `\\?\` of Windows, so that it can be compared with other paths.
pub fn canonical(path: &Path) -> Option<PathBuf> {
    let path = fs::canonicalize(path).ok()?;
    Some(path.to_str().and_then(without_verbatim_prefix).map_or(path, PathBuf::from))
}

fn without_verbatim_prefix(path: &str) -> Option<String> {
    let plain = path.strip_prefix(r"\\?\")?;
    Some(plain.strip_prefix(r"UNC\").map_or(plain.into(), |share| format!(r"\\{share}")))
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

pub fn kind_of(file_type: fs::FileType) -> EntryKind {
    if file_type.is_file() {
        EntryKind::File
    } else if file_type.is_dir() {
        EntryKind::Folder
    } else {
        EntryKind::Other
    }
}

#[cfg(test)]
mod tests {
    use super::without_verbatim_prefix as plain;

    #[test]
    fn windows_paths_are_spelt_as_editors_spell_them() {
        assert_eq!(plain(r"\\?\C:\a").unwrap(), r"C:\a");
        assert_eq!(plain(r"\\?\UNC\host\share\a").unwrap(), r"\\host\share\a");
        assert_eq!(plain("/a"), None);
    }
}
