//! The disk, with a record of every answer that it gave, to tell later which ones no longer hold.
//!
//! The analysis says nothing about which files it depends on. This record is that list, so the
//! server watches exactly what was looked at, including files that were looked for and not found.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::hash::BuildHasher;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, RwLock};

use rustc_hash::FxBuildHasher;
use skill_lsp_analysis::files::{DirEntry, EntryKind, normalize};

use crate::disk;

/// Holds a path only if it holds its parent, as a folder.
#[derive(Default)]
pub struct Observed {
    seen: RwLock<BTreeMap<OsString, Seen>>,
    /// Seen, but perhaps before anything was watching.
    fresh: Mutex<Vec<PathBuf>>,
}

#[derive(Clone, Default)]
struct Seen {
    kind: Option<EntryKind>,
    /// A thin pointer, as there is a record for every file and few are links.
    link: Option<Arc<PathBuf>>,
    /// Neither it nor any folder above it is a link.
    is_direct: bool,
    /// Stands for the contents.
    stamp: u64,
    was_read: bool,
    listing: Option<Arc<[DirEntry]>>,
}

impl Seen {
    fn look(path: &Path) -> Self {
        let own = fs::symlink_metadata(path).ok();
        let is_link = own.as_ref().is_some_and(fs::Metadata::is_symlink);
        let dangling = || Some(normalize(&path.parent()?.join(fs::read_link(path).ok()?)));
        let link = is_link.then(|| disk::canonical(path).or_else(dangling)).flatten();
        let metadata = if is_link { fs::metadata(path).ok() } else { own };
        Self {
            kind: metadata.as_ref().map(|metadata| disk::kind_of(metadata.file_type())),
            link: link.map(Arc::new),
            stamp: metadata.as_ref().map_or(0, stamp),
            ..Self::default()
        }
    }
}

fn stamp(metadata: &fs::Metadata) -> u64 {
    #[cfg(unix)]
    let identity = {
        use std::os::unix::fs::MetadataExt;
        (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
    };
    #[cfg(not(unix))]
    let identity = metadata.created().ok();
    FxBuildHasher.hash_one((metadata.len(), metadata.modified().ok(), identity))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difference {
    /// A file that was read has other contents.
    Contents,
    /// A folder that was listed has other entries.
    Entries,
    /// It came, went, or is now something else.
    Existence,
}

impl Observed {
    fn get<T>(&self, path: &Path, read: impl FnOnce(&Seen) -> T) -> Option<T> {
        self.seen.read().unwrap().get(path.as_os_str()).map(read)
    }

    fn update(&self, path: &Path, change: impl FnOnce(&mut Seen)) {
        self.seen.write().unwrap().get_mut(path.as_os_str()).map(change);
        self.note_fresh(path);
    }

    fn note_fresh(&self, path: &Path) {
        let mut fresh = self.fresh.lock().unwrap();
        if fresh.last().is_none_or(|last| last.as_os_str() != path.as_os_str()) {
            fresh.push(path.into());
        }
    }

    pub fn kind(&self, path: &Path) -> Option<EntryKind> {
        if let Some(kind) = self.get(path, |seen| seen.kind) {
            return kind;
        }
        // From the top down, and without recursion: a link in a file can name any path.
        let unknown = path.ancestors().take_while(|it| self.get(it, |_| ()).is_none());
        let unknown: Vec<_> = unknown.collect();
        let mut kind = match unknown.last()?.parent() {
            Some(known) => self.get(known, |seen| seen.kind)?,
            None => Some(EntryKind::Folder),
        };
        for path in unknown.into_iter().rev() {
            kind.filter(|&above| above == EntryKind::Folder)?;
            kind = self.observe(path);
        }
        kind
    }

    fn observe(&self, path: &Path) -> Option<EntryKind> {
        let mut seen = Seen::look(path);
        seen.is_direct = seen.link.is_none() && path.parent().is_none_or(|it| self.is_direct(it));
        let (kind, link) = (seen.kind, seen.link.clone());
        self.seen.write().unwrap().entry(path.into()).or_insert(seen);
        self.note_fresh(path);
        // A change to the target is reported in the target's folder.
        link.inspect(|target| _ = self.kind(target));
        kind
    }

    pub fn list(&self, folder: &Path) -> Arc<[DirEntry]> {
        if self.kind(folder) != Some(EntryKind::Folder) {
            return Arc::default();
        }
        self.get(folder, |seen| seen.listing.clone()).flatten().unwrap_or_else(|| {
            let listing = disk::list(folder).unwrap_or_default();
            self.update(folder, |seen| _ = seen.listing.get_or_insert(listing.clone()));
            listing
        })
    }

    /// Takes note that the contents of a file are about to be used, and says what it is.
    pub fn will_read(&self, path: &Path) -> Option<EntryKind> {
        let kind = self.kind(path);
        if self.get(path, |seen| seen.was_read) == Some(false) {
            let stamp = Seen::look(path).stamp;
            self.update(path, |seen| (seen.was_read, seen.stamp) = (true, stamp));
        }
        kind
    }

    pub fn was_read(&self, path: &Path) -> bool {
        self.get(path, |seen| seen.was_read) == Some(true)
    }

    pub fn was_listed(&self, path: &Path) -> bool {
        self.get(path, |seen| seen.listing.is_some()) == Some(true)
    }

    pub fn is_link(&self, path: &Path) -> bool {
        self.get(path, |seen| seen.link.is_some()) == Some(true)
    }

    pub fn is_direct(&self, path: &Path) -> bool {
        self.get(path, |seen| seen.is_direct) == Some(true)
    }

    /// Whether a change to `path` could make any answer untrue.
    pub fn depends_on(&self, path: &Path) -> bool {
        self.get(path, |_| ()).is_some() || path.parent().is_some_and(|it| self.was_listed(it))
    }

    pub fn has_fresh(&self) -> bool {
        !self.fresh.lock().unwrap().is_empty()
    }

    pub fn take_fresh(&self) -> Vec<PathBuf> {
        std::mem::take(&mut self.fresh.lock().unwrap())
    }

    /// The recorded paths at and below `top`. An empty `top` is above everything.
    pub fn below(&self, top: &Path) -> Vec<PathBuf> {
        below(&self.seen.read().unwrap(), top)
    }

    /// The recorded paths that lead to any of `targets` through a link.
    pub fn aliases(&self, targets: &[PathBuf]) -> Vec<PathBuf> {
        let seen = self.seen.read().unwrap();
        let links =
            seen.iter().filter_map(|(path, seen)| Some((Path::new(path), seen.link.as_deref()?)));
        let aliases = links.flat_map(|(link, to)| {
            targets.iter().filter_map(move |target| match target.strip_prefix(to) {
                Ok(rest) => Some(normalize(&link.join(rest))),
                Err(_) => to.starts_with(target).then(|| link.into()),
            })
        });
        aliases.collect()
    }

    /// Looks at a recorded path again, and brings the record up to date.
    pub fn verify(&self, path: &Path) -> Option<Difference> {
        let (old, new) = (self.get(path, Seen::clone)?, Seen::look(path));
        if (old.kind, &old.link) != (new.kind, &new.link) {
            let mut seen = self.seen.write().unwrap();
            below(&seen, path).iter().for_each(|path| _ = seen.remove(path.as_os_str()));
            return Some(Difference::Existence);
        }
        if let Some(listing) = old.listing {
            let now = disk::list(path).unwrap_or_default();
            return (now != listing).then(|| {
                self.update(path, |seen| seen.listing = Some(now));
                Difference::Entries
            });
        }
        (old.was_read && old.kind == Some(EntryKind::File) && old.stamp != new.stamp).then(|| {
            self.update(path, |seen| seen.stamp = new.stamp);
            Difference::Contents
        })
    }

    pub fn len(&self) -> usize {
        self.seen.read().unwrap().len()
    }

    /// Drops the records of missing files. Everything that was derived from them must be redone.
    pub fn forget_missing(&self) {
        self.seen.write().unwrap().retain(|_, seen| seen.kind.is_some());
    }
}

pub fn below<T>(map: &BTreeMap<OsString, T>, top: &Path) -> Vec<PathBuf> {
    let from = map.range::<OsStr, _>((Bound::Included(top.as_os_str()), Bound::Unbounded));
    let alike = from
        .map(|(path, _)| path)
        .take_while(|path| path.as_encoded_bytes().starts_with(top.as_os_str().as_encoded_bytes()));
    alike.map(Path::new).filter(|path| path.starts_with(top)).map(PathBuf::from).collect()
}
