//! A file, and the documents in it. Markdown holds one; `opencode.json` holds one for each command.

use std::path::Path;
use std::sync::Arc;

use skill_lsp_syntax::{Edit, Span};

use crate::place::Place;
use crate::{Document, Workspace};

pub struct SourceFile<'a> {
    pub workspace: &'a Workspace,
    pub path: &'a Path,
    pub text: &'a str,
    pub place: Arc<Place>,
    waits_for_index: bool,
}

impl<'a> SourceFile<'a> {
    /// `None` for a file that is none of our business.
    pub fn new(workspace: &'a Workspace, path: &'a Path, text: &'a str) -> Option<Self> {
        Some(Self::at(workspace, path, text, workspace.place(path)?))
    }

    pub fn at(workspace: &'a Workspace, path: &'a Path, text: &'a str, place: Place) -> Self {
        Self { workspace, path, text, place: Arc::new(place), waits_for_index: true }
    }

    /// Makes do with the last catalog, or none, so that the work depends on this file alone.
    pub fn without_waiting(self) -> Self {
        Self { waits_for_index: false, ..self }
    }

    /// The file itself, then the documents embedded in it, each as its author meant it.
    pub fn documents(&self) -> impl Iterator<Item = Document<'_>> {
        std::iter::once(self.whole()) // PENDING
    }

    /// The file as one document.
    pub fn whole(&self) -> Document<'_> {
        let mut document =
            Document::new(self.workspace, self.path, self.text, self.place.clone()).as_meant();
        document.waits_for_index = self.waits_for_index;
        document
    }

    /// The innermost document at an offset of the file, and the offset within that document.
    pub fn document_at(&self, offset: usize) -> (Document<'_>, usize) {
        (self.whole(), offset) // PENDING
    }
}

impl Document<'_> {
    /// Where a span of this document lies in its file.
    pub fn file_span(&self, span: Span) -> Span {
        span // PENDING
    }

    /// An edit to this document as an edit to its file, if it can be made there.
    pub fn file_edit(&self, edit: Edit) -> Option<Edit> {
        Some(edit) // PENDING
    }
}

/// Maps an embedded document back to its file.
pub(crate) struct SourceMap; // PENDING
