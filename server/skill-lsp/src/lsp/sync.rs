//! Opening, editing and closing documents: the path of a keystroke.

use std::path::{Path, PathBuf};
use std::sync::PoisonError;

use skill_lsp_analysis::Impact;

use tower_lsp_server::ls_types::{DidChangeTextDocumentParams, TextDocumentItem, Uri};

use super::Server;
use super::buffer::Buffer;
use super::file::Patience;
use super::indexer::{Event, Touch};
use crate::disk;

/// An open file whose latest version has not been checked.
pub struct Unchecked {
    path: PathBuf,
    just_opened: bool,
    is_edited: bool,
}

impl Server {
    pub(super) fn open(&self, document: TextDocumentItem) {
        let Some(path) = self.path(&document.uri) else { return };
        self.files.open(path.clone(), Buffer::new(document.uri, document.version, &document.text));
        self.publisher.opened(&path);
        let is_edited = self.files.disk.was_read(&path)
            && disk::read(&path).is_ok_and(|saved| *saved != document.text);
        self.unchecked.lock().unwrap().push(Unchecked { path, just_opened: true, is_edited });
    }

    pub(super) fn change(&self, params: DidChangeTextDocumentParams) {
        let Some(path) = self.path(&params.text_document.uri) else { return };
        let was_open = self.files.edit(&path, |buffer| {
            buffer.version = params.text_document.version;
            params.content_changes.iter().for_each(|change| buffer.apply(change, self.unit()));
        });
        let mut unchecked = self.unchecked.lock().unwrap();
        match unchecked.iter_mut().find(|file| file.path == path) {
            Some(file) => file.is_edited = true,
            None if was_open => {
                unchecked.push(Unchecked { path, just_opened: false, is_edited: true })
            }
            None => {}
        }
    }

    pub(super) fn close(&self, uri: &Uri) {
        let Some(path) = self.path(uri) else { return };
        let Some(buffer) = self.files.close(&path) else { return };
        self.unchecked.lock().unwrap().retain(|file| file.path != path);
        if self.files.stand_down(&path) {
            self.index.send(Event::Appeared(path.clone()));
        } else if self.files.disk.was_read(&path) && disk::read(&path).ok() != Some(buffer.text()) {
            self.index.send(Event::Rewritten(path.clone()));
        }
        self.index.send(Event::OpenedOrClosed(path));
    }

    /// The client says that these changed on disk.
    pub(super) fn touched(&self, uris: impl IntoIterator<Item = Uri>) {
        for path in uris.into_iter().filter_map(|uri| self.path(&uri)) {
            self.index.send(Event::Touched(path, Touch::Unknown));
        }
    }

    /// Checks the latest version of each edited file. Versions that a burst superseded are skipped.
    pub(super) fn catch_up(&self) {
        let unchecked = std::mem::take(&mut *self.unchecked.lock().unwrap());
        for Unchecked { path, just_opened, is_edited } in unchecked {
            let is_new = self.files.stand_in(&path);
            if just_opened || !self.terms().pulls {
                self.publish(&path, Patience::None);
            }
            if is_new {
                self.index.send(Event::Appeared(path.clone()));
            } else if is_edited {
                self.spread_edit(&path);
            }
            if just_opened {
                self.index.send(Event::OpenedOrClosed(path));
            }
        }
        self.hand_over();
    }

    /// Tells the indexer about an edit, if it reaches beyond its file.
    fn spread_edit(&self, path: &Path) {
        if self.is_summarized(path) {
            if let Some(impact) = self.summarize_buffer(path) {
                self.index.send(Event::Edited(impact));
            }
        } else if self.files.is_used(path) {
            self.index.send(Event::Rewritten(path.into()));
        }
    }

    /// Renews the summary of an open file, and says how far that reaches if beyond the file.
    pub(super) fn summarize_buffer(&self, path: &Path) -> Option<Impact> {
        // Or a thread with older text could finish last.
        let _turn = self.summarizing.lock().unwrap_or_else(PoisonError::into_inner);
        let text = self.files.buffer(path, Buffer::text)?;
        Some(self.workspace.edited(path, &text)).filter(|&impact| impact != Impact::File)
    }

    /// Whether other files know this one only by its summary.
    pub(super) fn is_summarized(&self, path: &Path) -> bool {
        self.workspace.place(path).is_some_and(|place| place.role.is_definition())
    }

    /// Passes on what answering left for the indexer: catalogs to build, and files to watch.
    pub(super) fn hand_over(&self) {
        let wanted = self.workspace.take_wanted_catalogs();
        if !wanted.is_empty() {
            self.index.send(Event::Wanted(wanted));
        }
        if self.files.disk.has_fresh() {
            self.index.send(Event::Stale(Vec::new()));
        }
    }
}
