//! A file, and the documents in it. Markdown holds one; `opencode.json` holds one for each command.

mod edits;
mod embedded;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use embedded::Embedded;
pub(crate) use embedded::SourceMap;
use skill_lsp_syntax::{Edit, Span};

use crate::catalog::Entry;
use crate::files::ReadError;
use crate::harness::opencode::OpenCode;
use crate::place::{Place, Role};
use crate::{Document, Workspace};

pub struct SourceFile<'a> {
    pub workspace: &'a Workspace,
    pub path: &'a Path,
    pub text: &'a str,
    pub place: Arc<Place>,
    waits_for_index: bool,
    embedded: OnceLock<Vec<Embedded>>,
}

impl<'a> SourceFile<'a> {
    /// `None` for a file that is none of our business.
    pub fn new(workspace: &'a Workspace, path: &'a Path, text: &'a str) -> Option<Self> {
        Some(Self::at(workspace, path, text, workspace.place(path)?))
    }

    pub fn at(workspace: &'a Workspace, path: &'a Path, text: &'a str, place: Place) -> Self {
        let place = Arc::new(place);
        Self { workspace, path, text, place, waits_for_index: true, embedded: OnceLock::new() }
    }

    /// The file that `document` is the whole of.
    pub(crate) fn of(document: &Document<'a>) -> Self {
        let Document { workspace, path, text, waits_for_index, .. } = *document;
        Self { waits_for_index, ..Self::at(workspace, path, text, (*document.place).clone()) }
    }

    /// The same file after an edit.
    pub(crate) fn with_text(&self, text: &'a str) -> Self {
        Self { text, place: self.place.clone(), embedded: OnceLock::new(), ..*self }
    }

    /// Makes do with the last catalog, or none, so that the work depends on this file alone.
    pub fn without_waiting(self) -> Self {
        Self { waits_for_index: false, ..self }
    }

    /// The file itself, then the documents embedded in it, each as its author meant it.
    pub fn documents(&self) -> impl Iterator<Item = Document<'_>> {
        std::iter::once(self.whole()).chain(self.embedded().iter().map(|part| self.open(part)))
    }

    /// The file as one document.
    pub fn whole(&self) -> Document<'_> {
        self.document(self.text, &self.place, None)
    }

    /// The innermost document at an offset of the file, and the offset within that document.
    pub fn document_at(&self, offset: usize) -> (Document<'_>, usize) {
        let inner = |part| Some((part, Embedded::offset_of(part, offset)?));
        match self.embedded().iter().find_map(inner) {
            Some((part, offset)) => (self.open(part), offset),
            None => (self.whole(), offset),
        }
    }

    fn embedded(&self) -> &[Embedded] {
        self.embedded.get_or_init(|| match self.place.role {
            Role::HarnessConfig => embedded::commands(self),
            _ => Vec::new(),
        })
    }

    fn open<'s>(&'s self, part: &'s Embedded) -> Document<'s> {
        self.document(&part.text, &part.place, Some(&part.map))
    }

    fn document<'s>(
        &'s self,
        text: &'s str,
        place: &Arc<Place>,
        origin: Option<&'s SourceMap>,
    ) -> Document<'s> {
        let mut document =
            Document::new(self.workspace, self.path, text, place.clone()).read_as_meant();
        document.origin = origin;
        document.waits_for_index = self.waits_for_index;
        document
    }
}

impl Entry {
    /// Reads the definition, from its own file or from the configuration file that holds it.
    pub fn with_document<T>(
        &self,
        workspace: &Workspace,
        read: impl FnOnce(&Document<'_>) -> T,
    ) -> Result<T, ReadError> {
        let text = workspace.files().read(&self.path)?;
        let is_embedded = self.path.extension().is_some_and(|it| it == "json" || it == "jsonc");
        let role = if is_embedded { Role::HarnessConfig } else { self.place.role };
        let file = SourceFile::at(
            workspace,
            &self.path,
            &text,
            Place { role, ..Place::clone(&self.place) },
        );
        let namesakes = file.embedded().iter().filter(|part| part.place.id == self.place.id);
        // On one line, `command` and `commands` may both have the name.
        let generation = OpenCode::of(self.place.session.harness);
        let is_weaker =
            |part: &Embedded| generation.is_some_and(|it| it.stronger_section != part.map.section);
        let part =
            namesakes.rev().min_by_key(|part| (part.map.line.abs_diff(self.line), is_weaker(part)));
        Ok(read(&part.map_or_else(|| file.whole(), |part| file.open(part))))
    }
}

impl Document<'_> {
    /// Whether it is a command inside a configuration file.
    pub fn is_embedded(&self) -> bool {
        self.origin.is_some()
    }

    /// The line of its file on which it starts, from 0.
    pub fn first_line(&self) -> usize {
        self.origin.map_or(0, |map| map.line)
    }

    /// Where a span of this document lies in its file.
    pub fn file_span(&self, span: Span) -> Span {
        self.origin.map_or(span, |map| map.file_span(span))
    }

    /// An edit to this document as an edit to its file, if it can be made there.
    pub fn file_edit(&self, edit: Edit) -> Option<Edit> {
        match self.origin {
            Some(map) => edits::in_json(self.text, map, &edit),
            None => Some(edit),
        }
    }
}
