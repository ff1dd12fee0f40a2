//! The analysis's only window on the disk.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

/// Larger files are refused. No harness loads one over 1 MiB.
pub const MAX_FILE_BYTES: usize = 4 << 20;

/// What a path is, after following links.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Folder,
    /// A FIFO, a device, a dangling link and the like.
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DirEntry {
    pub name: Box<str>,
    pub kind: EntryKind,
    pub is_link: bool,
}

#[derive(Debug)]
pub enum ReadError {
    TooLarge,
    NotAFile,
    Io(io::Error),
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => write!(f, "it is over the limit of {} MiB", MAX_FILE_BYTES >> 20),
            Self::NotAFile => f.write_str("it is not a regular file"),
            Self::Io(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for ReadError {}

/// Paths are absolute. Unsaved editor buffers count as files.
pub trait FileSystem: Send + Sync {
    /// The text, decoded lossily as Claude Code does, with its BOM.
    fn read(&self, path: &Path) -> Result<Arc<str>, ReadError>;

    /// False if decoding the file loses bytes. Asked only where its text has a U+FFFD.
    fn is_utf8(&self, path: &Path) -> bool {
        !self.read(path).is_ok_and(|text| text.contains(char::REPLACEMENT_CHARACTER))
    }

    /// A folder's entries, sorted by name; none if it cannot be read.
    fn list(&self, folder: &Path) -> Arc<[DirEntry]>;

    fn kind(&self, path: &Path) -> Option<EntryKind>;

    /// The path with every link resolved, if it exists.
    fn canonical(&self, path: &Path) -> Option<PathBuf>;

    fn is_file(&self, path: &Path) -> bool {
        self.kind(path) == Some(EntryKind::File)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.kind(path) == Some(EntryKind::Folder)
    }
}

/// Resolves `.` and `..` without looking at the disk.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = normal.pop(),
            other => normal.push(other),
        }
    }
    normal
}

/// `join` without spare capacity, for paths that are made by the thousand and kept.
pub fn child(folder: &Path, name: &str) -> PathBuf {
    let mut path = PathBuf::with_capacity(folder.as_os_str().len() + 1 + name.len());
    path.as_mut_os_string().push(folder);
    path.push(name);
    path
}

/// The last part of a path, or `""`.
pub fn name_of(path: &Path) -> &str {
    // `file_name` is several times slower, and needed only for odd endings and on Windows.
    let bytes = path.as_os_str().as_encoded_bytes();
    match &bytes[memchr::memrchr(b'/', bytes).map_or(0, |at| at + 1)..] {
        name if cfg!(unix) && !matches!(name, b"" | b"." | b"..") => str::from_utf8(name).ok(),
        _ => path.file_name().and_then(|name| name.to_str()),
    }
    .unwrap_or("")
}

/// `parent`, which is several times slower, and needed only for odd endings and on Windows.
pub fn parent_of(path: &Path) -> Option<&Path> {
    #[cfg(unix)]
    {
        use std::os::unix::ffi::OsStrExt;
        let bytes = path.as_os_str().as_bytes();
        let (folder, name) = bytes.split_at(memchr::memrchr(b'/', bytes).unwrap_or(0));
        if ![folder, name].iter().any(|part| matches!(part.last(), None | Some(b'/' | b'.'))) {
            return Some(Path::new(std::ffi::OsStr::from_bytes(folder)));
        }
    }
    path.parent()
}

/// The folders that hold `path`, the innermost first.
pub fn folders_above(path: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(parent_of(path), |folder| parent_of(folder))
}

/// `strip_prefix` for paths without `.` or doubled separators, where comparing bytes will do.
pub fn inside<'p>(folder: &Path, path: &'p Path) -> Option<&'p Path> {
    match (folder.to_str(), path.to_str()) {
        (Some(folder), Some(path)) if cfg!(unix) && !folder.is_empty() => {
            let rest = path.strip_prefix(folder.trim_end_matches('/'))?;
            rest.strip_prefix('/').or(rest.is_empty().then_some("")).map(Path::new)
        }
        _ => path.strip_prefix(folder).ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_parent_is_the_standard_one() {
        let parts = ["", "/", "a", ".", "..", "/a", "a./", "//", "/."];
        for path in
            parts.iter().flat_map(|a| parts.map(|b| parts.map(|c| [*a, b, c].concat()))).flatten()
        {
            let path = Path::new(&path);
            assert_eq!(parent_of(path).map(Path::as_os_str), path.parent().map(Path::as_os_str));
        }
    }
}
