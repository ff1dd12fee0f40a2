//! Changes files so that nothing is lost: atomically, within bounds, and never over newer text.

use std::fs;
use std::io::Write;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use skill_lsp_analysis::files::name_of;
use tempfile::NamedTempFile;

use crate::disk;

/// Writes only below the paths that it was given, with links resolved.
pub struct Writer {
    roots: Vec<PathBuf>,
}

impl Writer {
    pub fn within<'p>(roots: impl IntoIterator<Item = &'p Path>) -> Self {
        Self { roots: roots.into_iter().filter_map(resolved).collect() }
    }

    /// Where a write to `path` would land, unless that is out of bounds.
    pub fn target(&self, path: &Path) -> Result<PathBuf> {
        let target = resolved(path).context("its folder cannot be found")?;
        let inside = self.roots.iter().any(|root| target.starts_with(root));
        ensure!(inside, "it leads to {}, outside the paths that were given", target.display());
        Ok(target)
    }

    /// Replaces `old` by `new`. A link to the file, its permissions and its owner stay.
    pub fn replace(&self, path: &Path, old: &str, new: &str) -> Result<()> {
        let target = self.target(path)?;
        let metadata = fs::metadata(&target)?;
        ensure!(!metadata.permissions().readonly(), "it is read-only");
        let mut draft = draft(&target)?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and only root needs to.
            _ = fchown(draft.as_file(), Some(metadata.uid()), Some(metadata.gid()));
        }
        draft.as_file().set_permissions(metadata.permissions())?;
        // Only now, so that a private file's text is never open to others.
        draft.write_all(new.as_bytes())?;
        // Or a power cut could leave an empty file under the old name.
        draft.as_file().sync_data()?;
        let current = String::from_utf8(fs::read(&target)?).context("it is not valid UTF-8")?;
        ensure!(current == old, "it changed while it was being fixed");
        draft.persist(target)?;
        Ok(())
    }

    pub fn create(&self, path: &Path, text: &str) -> Result<()> {
        let target = self.vacancy(path)?;
        let mut draft = draft(&target)?;
        draft.write_all(text.as_bytes())?;
        draft.persist_noclobber(target)?;
        Ok(())
    }

    /// Byte for byte, with its permissions.
    pub fn copy(&self, from: &Path, to: &Path) -> Result<()> {
        let target = self.vacancy(to)?;
        let draft = draft(&target)?;
        fs::copy(from, &draft)?;
        draft.persist_noclobber(target)?;
        Ok(())
    }

    pub fn rename(&self, from: &Path, to: &Path) -> Result<()> {
        self.target(from)?;
        let to = if is_respelling(from, to) { to.into() } else { self.vacancy(to)? };
        Ok(fs::rename(from, to)?)
    }

    fn vacancy(&self, path: &Path) -> Result<PathBuf> {
        let target = self.target(path)?;
        ensure!(path.symlink_metadata().is_err(), "{} exists already", path.display());
        fs::create_dir_all(target.parent().unwrap_or(&target))?;
        Ok(target)
    }
}

/// Whether `to` is a free name but for letter case. On macOS and Windows `from` answers to it.
fn is_respelling(from: &Path, to: &Path) -> bool {
    let (Some(folder), name) = (to.parent(), name_of(to)) else { return false };
    from.parent() == Some(folder)
        && name_of(from).eq_ignore_ascii_case(name)
        && disk::list(folder).is_ok_and(|entries| entries.iter().all(|entry| &*entry.name != name))
}

/// `path` with the links in its existing part resolved. `None` if the rest climbs out of that.
fn resolved(path: &Path) -> Option<PathBuf> {
    let (mut real, rest) = path.ancestors().find_map(|existing| {
        Some((existing.canonicalize().ok()?, path.strip_prefix(existing).ok()?))
    })?;
    real.extend(rest);
    rest.components().all(|part| part != Component::ParentDir).then_some(real)
}

/// A temporary file beside `target`, with the permissions that a new file gets.
fn draft(target: &Path) -> Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    Ok(tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?)
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn replacing_keeps_links_and_permissions() {
        let root = tempfile::tempdir().unwrap();
        let (file, link) = (root.path().join("a.md"), root.path().join("link.md"));
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o750)).unwrap();
        symlink(&file, &link).unwrap();
        Writer::within([root.path()]).replace(&link, "old", "new").unwrap();
        assert_eq!(fs::read_to_string(&file).unwrap(), "new");
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o750);
        assert!(link.is_symlink());
    }

    #[test]
    fn nothing_is_overwritten() {
        let root = tempfile::tempdir().unwrap();
        let (file, other) = (root.path().join("a.md"), root.path().join("b.md"));
        fs::write(&file, "newer").unwrap();
        fs::write(&other, "other").unwrap();
        let writer = Writer::within([root.path()]);
        assert!(writer.replace(&file, "old", "new").unwrap_err().to_string().contains("changed"));
        assert!(writer.create(&file, "new").is_err());
        assert!(writer.rename(&other, &file).is_err());
        assert_eq!(fs::read_to_string(&file).unwrap(), "newer");
        assert_eq!(fs::read_dir(root.path()).unwrap().count(), 2);
    }

    #[test]
    fn only_a_free_name_is_a_respelling() {
        let root = tempfile::tempdir().unwrap();
        let [small, capital, other] =
            ["skill.md", "SKILL.md", "b.md"].map(|it| root.path().join(it));
        fs::write(&small, "").unwrap();
        assert!(is_respelling(&small, &capital));
        assert!(!is_respelling(&capital, &small) && !is_respelling(&small, &other));
    }

    #[test]
    fn links_do_not_lead_out_of_bounds() {
        let (root, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        symlink(outside.path(), root.path().join("link")).unwrap();
        let climbing = Path::new("new/../..").join(outside.path().file_name().unwrap());
        for folder in [Path::new("link/new"), &climbing] {
            let path = root.path().join(folder).join("a.md");
            assert!(Writer::within([root.path()]).create(&path, "").is_err());
        }
        assert_eq!(fs::read_dir(outside.path()).unwrap().count(), 0);
    }
}
