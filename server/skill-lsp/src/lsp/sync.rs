//! Opening, editing and closing documents.

use skill_lsp_analysis::Impact;
use tower_lsp_server::ls_types::{DidChangeTextDocumentParams, TextDocumentItem, Uri};

use super::Server;
use super::buffer::Buffer;
use super::indexer::Event;

impl Server {
    pub(super) fn open(&self, document: TextDocumentItem) {
        let Some(path) = self.path(&document.uri) else { return };
        self.files.open(path.clone(), Buffer::new(document.uri, document.version, &document.text));
        self.unchecked.lock().unwrap().push(path);
    }

    pub(super) fn change(&self, params: DidChangeTextDocumentParams) {
        let Some(path) = self.path(&params.text_document.uri) else { return };
        let was_open = self.files.edit(&path, |buffer| {
            buffer.version = params.text_document.version;
            params.content_changes.iter().for_each(|change| buffer.apply(change, self.unit()));
        });
        let mut unchecked = self.unchecked.lock().unwrap();
        if was_open && !unchecked.contains(&path) {
            unchecked.push(path);
        }
    }

    pub(super) fn close(&self, uri: &Uri) {
        let Some(path) = self.path(uri) else { return };
        self.files.close(&path);
        self.index.send(Event::Closed(path));
    }

    /// The client says that these changed on disk.
    pub(super) fn touched(&self, uris: impl IntoIterator<Item = Uri>) {
        self.index
            .send(Event::Touched(uris.into_iter().filter_map(|uri| self.path(&uri)).collect()));
    }

    /// Checks the latest version of each edited file. Versions that a burst superseded are skipped.
    pub(super) fn catch_up(&self) {
        let unchecked = std::mem::take(&mut *self.unchecked.lock().unwrap());
        for path in unchecked {
            let Some(text) = self.files.buffer(&path, Buffer::text) else { continue };
            if self.workspace.edited(&path, &text) != Impact::File {
                self.index.send(Event::Reconfigured);
            }
            self.with_path(&path, |file| Some(self.workspace.catalog(&file.place.session)));
            self.publish(&path); // PENDING
        }
    }
}
