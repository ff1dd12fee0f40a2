//! Turns reports from the disk into what really changed, and how far that reaches.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use skill_lsp_analysis::Impact;

use super::Touch;
use super::watcher::Watcher;
use crate::lsp::Server;
use crate::lsp::observed::Difference;

#[derive(Default)]
pub struct Changes {
    differences: BTreeMap<PathBuf, Difference>,
}

impl Changes {
    pub fn add(&mut self, path: PathBuf, difference: Difference) {
        let known = self.differences.entry(path).or_insert(difference);
        *known = difference.max(*known);
    }

    /// Looks again at everything that these reports cast doubt on.
    pub fn investigate(
        &mut self,
        server: &Server,
        watcher: &mut Watcher,
        touched: BTreeSet<(PathBuf, Touch)>,
    ) {
        let disk = &server.files.disk;
        let mut suspects = BTreeSet::new();
        let mut moved = Vec::new();
        for (path, touch) in touched {
            // Two writes within one tick of the clock leave the same stamp.
            if touch == Touch::Written && disk.was_read(&path) && !server.files.is_open(&path) {
                self.add(path.clone(), Difference::Contents);
            }
            if touch == Touch::Unknown {
                moved.push(path.clone());
            }
            suspects.insert(path);
        }
        if suspects.is_empty() {
            return;
        }
        moved.extend(disk.aliases(&Vec::from_iter(suspects.iter().cloned())));
        for path in moved {
            watcher.renew_below(&path);
            suspects.extend(disk.below(&path));
            // A client may report a file and not the new folders that lead to it.
            suspects.extend(path.ancestors().skip(1).map(PathBuf::from));
        }
        self.verify(server, suspects);
    }

    /// Watches what was looked at lately, and finds what changed before the watch began.
    pub fn secure(&mut self, server: &Server, watcher: &mut Watcher) {
        let disk = &server.files.disk;
        let mut fresh = disk.take_fresh();
        fresh.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        fresh.dedup();
        let listed = fresh.iter().map(PathBuf::as_path).filter(|path| disk.was_listed(path));
        watcher.watch(fresh.iter().filter_map(|path| path.parent()).chain(listed));
        self.verify(server, fresh);
    }

    pub fn verify(&mut self, server: &Server, paths: impl IntoIterator<Item = PathBuf>) {
        for path in paths {
            match server.files.disk.verify(&path) {
                // The buffer is what counts.
                Some(Difference::Contents) if server.files.is_open(&path) => {}
                Some(difference) => self.add(path, difference),
                None => {}
            }
        }
    }

    /// Whether a walk of the workspace folders could now find other files.
    pub fn alter_the_tree(&self, server: &Server) -> bool {
        let roots = server.folders();
        self.differences.iter().any(|(path, &difference)| {
            let is_near = roots.iter().any(|root| path.starts_with(root) || root.starts_with(path));
            let is_edit =
                difference == Difference::Contents && path.extension().is_some_and(|it| it == "md");
            (is_near && !is_edit) || path.ends_with("skill-lsp.toml")
        })
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.differences.keys().map(PathBuf::as_path)
    }

    /// Tells the workspace, and says how far the changes reach. `None` if there are none.
    pub fn commit(&self, server: &Server) -> Option<Impact> {
        let impact_of = |(path, difference): (&PathBuf, &Difference)| {
            let is_edit = *difference == Difference::Contents && server.is_summarized(path);
            let text = is_edit.then(|| server.workspace.files().read(path).ok()).flatten();
            text.map_or(Impact::Findings, |text| server.workspace.edited(path, &text))
        };
        let impact = self.differences.iter().map(impact_of).max()?;
        server.files.stand_down_saved();
        // A new entry in a folder does not change the files that were there.
        let replaced =
            self.differences.iter().filter(|(_, difference)| **difference != Difference::Entries);
        server.workspace.changed(&replaced.map(|(path, _)| path.as_path()).collect::<Vec<_>>());
        Some(impact)
    }
}
