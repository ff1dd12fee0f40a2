//! Asks the system to report changes in folders.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use notify::event::ModifyKind;
use notify::{
    Config, ErrorKind, EventKind, EventKindMask, PathOp, RecommendedWatcher, Watcher as _,
};
use skill_lsp_analysis::Platform;

use super::{Event, Touch};
use crate::lsp::Server;
use crate::lsp::observed::below;
use crate::walk::is_harness_folder;

pub struct Watcher {
    server: Server,
    system: Option<RecommendedWatcher>,
    /// Folders, each with whether its subfolders are covered too.
    watched: BTreeMap<OsString, bool>,
    /// Some folder has no watch, so changes must be polled for.
    pub falls_short: bool,
}

impl Watcher {
    pub fn new(server: Server) -> Self {
        let listener = server.clone();
        let config =
            Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        let system = RecommendedWatcher::new(move |event| forward(&listener, event), config);
        let mut watcher =
            Self { server, system: None, watched: BTreeMap::new(), falls_short: false };
        match system {
            Ok(system) => watcher.system = Some(system),
            Err(error) => watcher.fall_short(&error.to_string(), "max_user_instances"),
        }
        watcher
    }

    pub fn watch<'p>(&mut self, folders: impl IntoIterator<Item = &'p Path>) {
        let (platform, roots) =
            (self.server.workspace.environment().platform, self.server.folders());
        let is_top =
            |it: &Path| roots.iter().any(|root| root == it) || self.server.files.disk.is_link(it);
        let mut operations = Vec::new();
        for folder in folders {
            let (top, is_deep) = anchor(folder, platform, is_top);
            if self.watched.get(top.as_os_str()).is_none_or(|&was_deep| is_deep && !was_deep) {
                self.watched.insert(top.into(), is_deep);
                operations.push(if is_deep {
                    PathOp::watch_recursive(top)
                } else {
                    PathOp::watch_non_recursive(top)
                });
            }
        }
        self.apply(operations);
    }

    /// Watches follow a folder when it moves, and end when it goes. This ties them to paths again.
    pub fn renew_below(&mut self, path: &Path) {
        let folders = below(&self.watched, path);
        folders.iter().for_each(|folder| _ = self.watched.remove(folder.as_os_str()));
        self.apply(folders.iter().map(PathOp::unwatch).collect());
        self.watch(folders.iter().map(PathBuf::as_path).filter(|folder| folder.is_dir()));
    }

    fn apply(&mut self, mut operations: Vec<PathOp>) {
        // In pieces, because each failure hands the rest back to be sent again.
        let size = if cfg!(target_os = "linux") { 64 } else { usize::MAX };
        while let Some(system) = self.system.as_mut().filter(|_| !operations.is_empty()) {
            let piece = operations.split_off(operations.len().saturating_sub(size));
            let Err(failure) = system.update_paths(piece) else { continue };
            operations.extend(failure.remaining);
            match (failure.source.kind, failure.origin) {
                (ErrorKind::MaxFilesWatch, _) => {
                    return self.fall_short(
                        "the system's limit on watches is reached",
                        "max_user_watches",
                    );
                }
                (ErrorKind::PathNotFound, Some(gone)) => {
                    _ = self.watched.remove(gone.as_path().as_os_str())
                }
                // What cannot be read need not be watched.
                _ => {}
            }
        }
    }

    fn fall_short(&mut self, cause: &str, setting: &str) {
        if !std::mem::replace(&mut self.falls_short, true) {
            let cure = match self.server.workspace.environment().platform {
                Platform::Linux => format!(" To cure that, raise fs.inotify.{setting}."),
                _ => String::new(),
            };
            self.server.warn(format!("skill-lsp cannot watch for changes on disk: {cause}. It will notice them a few seconds late.{cure}"));
        }
    }
}

/// The folder to watch for changes in `folder`, and whether with all that is below it.
///
/// Linux needs a watch for each folder anyway. Elsewhere one watch covers a tree, many are slow,
/// and on Windows each keeps the folders above it from being renamed.
fn anchor(folder: &Path, platform: Platform, is_top: impl Fn(&Path) -> bool) -> (&Path, bool) {
    if platform == Platform::Linux {
        return (folder, false);
    }
    let top = folder.ancestors().find(|it| is_top(it));
    let top = top.or_else(|| folder.ancestors().filter(|it| is_harness_folder(it)).last());
    (top.unwrap_or(folder), top.is_some())
}

/// Runs on the watcher's own thread, and wakes the indexer only for what may matter.
fn forward(server: &Server, event: notify::Result<notify::Event>) {
    let Ok(event) = event else { return };
    if event.need_rescan() {
        return server.index.send(Event::Blind);
    }
    let touch = match event.kind {
        EventKind::Access(_) => return,
        EventKind::Modify(ModifyKind::Data(_) | ModifyKind::Any) => Touch::Written,
        _ => Touch::Unknown,
    };
    for path in event.paths {
        let may_hold_files = touch == Touch::Unknown || path.ends_with(".gitignore");
        if server.files.disk.depends_on(&path) || (may_hold_files && server.is_in_workspace(&path))
        {
            server.index.send(Event::Touched(path, touch));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_watch_covers_a_tree_except_on_linux() {
        for (platform, folder, top, is_deep) in [
            (Platform::Linux, "/project/.claude/skills/a", "/project/.claude/skills/a", false),
            (Platform::Windows, "/project/.claude/skills/a", "/project", true),
            (Platform::MacOs, "/home/.claude/skills/a", "/home/.claude", true),
            (Platform::MacOs, "/home", "/home", false),
        ] {
            let found = anchor(Path::new(folder), platform, |it| it == Path::new("/project"));
            assert_eq!(found, (Path::new(top), is_deep));
        }
    }
}
