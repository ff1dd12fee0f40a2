//! A file as a handler sees it: the analysis's view, with the client's way of counting positions.

use std::cell::{Cell, OnceCell};
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use skill_lsp_analysis::SourceFile;
use skill_lsp_analysis::files::MAX_FILE_BYTES;
use skill_lsp_analysis::place::Place;
use skill_lsp_syntax::{Edit, LineColumn, LineIndex, Span, Unit};
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::{Location, Position, Range, TextEdit, Uri};

use super::Server;

pub struct File<'a> {
    source: SourceFile<'a>,
    positions: Positions<'a>,
    /// `None` for a file that is not open.
    pub version: Option<i32>,
}

impl<'a> Deref for File<'a> {
    type Target = SourceFile<'a>;

    fn deref(&self) -> &Self::Target {
        &self.source
    }
}

impl File<'_> {
    pub fn position(&self, offset: usize) -> Position {
        self.positions.position(offset)
    }

    pub fn range(&self, span: Span) -> Range {
        self.positions.range(span)
    }

    pub fn text_edits(&self, edits: &[Edit]) -> Vec<TextEdit> {
        self.positions.text_edits(edits)
    }

    /// Clamped to the text.
    pub fn offset(&self, position: Position) -> usize {
        let position =
            LineColumn { line: position.line as usize, column: position.character as usize };
        self.positions.lines().offset(position, self.positions.unit)
    }

    pub fn span(&self, range: Range) -> Span {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        Span::new(start.min(end), start.max(end))
    }
}

pub struct Positions<'a> {
    text: &'a str,
    unit: Unit,
    lines: OnceCell<LineIndex<'a>>,
    /// Counting on from the last answer keeps many positions on one long line linear.
    last: Cell<(usize, Position)>,
}

impl<'a> Positions<'a> {
    pub fn new(text: &'a str, unit: Unit) -> Self {
        Self { text, unit, lines: OnceCell::new(), last: Cell::default() }
    }

    fn lines(&self) -> &LineIndex<'a> {
        self.lines.get_or_init(|| LineIndex::new(self.text))
    }

    fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.lines().line_of(offset);
        let (from, known) = match self.last.get() {
            (from, known) if known.line as usize == line && from <= offset => {
                (from, known.character)
            }
            _ => (self.lines().line(line).start, 0),
        };
        let position =
            Position::new(line as u32, known + self.unit.count(&self.text[from..offset]) as u32);
        self.last.set((offset, position));
        position
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    pub fn text_edits(&self, edits: &[Edit]) -> Vec<TextEdit> {
        edits.iter().map(|edit| TextEdit::new(self.range(edit.span), edit.text.clone())).collect()
    }
}

/// Whether work on a file may stop to read the files around it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Patience {
    None,
    ForIndex,
}

/// A file's text at one moment.
pub struct Snapshot {
    pub text: Arc<str>,
    pub version: Option<i32>,
}

impl Server {
    /// Calls `read` with a file, open or not, unless it is none of our business.
    ///
    /// It never waits for the index: the file sees the last catalog, or none.
    pub fn with_file<T>(&self, uri: &Uri, read: impl FnOnce(&File<'_>) -> Option<T>) -> Option<T> {
        self.with_path(&self.path(uri)?, read)
    }

    pub fn with_path<T>(
        &self,
        path: &Path,
        read: impl FnOnce(&File<'_>) -> Option<T>,
    ) -> Option<T> {
        self.with_path_by(path, Patience::None, read)
    }

    pub(super) fn with_path_by<T>(
        &self,
        path: &Path,
        patience: Patience,
        read: impl FnOnce(&File<'_>) -> Option<T>,
    ) -> Option<T> {
        let place = self.workspace.place(path)?;
        self.with_snapshot(path, place, &self.snapshot(path)?, patience, read)
    }

    /// Like `with_file`, on another thread and with a catalog that is up to date.
    pub async fn with_indexed_file<T: Send + 'static>(
        &self,
        uri: &Uri,
        read: impl FnOnce(&Self, &File<'_>) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(path) = self.path(uri) else { return Ok(None) };
        // Taken now, because the request's positions are in this version.
        let Some(snapshot) = self.snapshot(&path) else { return Ok(None) };
        self.in_background(move |server| {
            let place = server.workspace.place(&path)?;
            server.workspace.catalog(&place.session);
            server.with_snapshot(&path, place, &snapshot, Patience::ForIndex, |file| {
                read(server, file)
            })
        })
        .await
    }

    pub(super) fn snapshot(&self, path: &Path) -> Option<Snapshot> {
        let open = self
            .files
            .buffer(path, |buffer| Snapshot { text: buffer.text(), version: Some(buffer.version) });
        open.or_else(|| {
            Some(Snapshot { text: self.workspace.files().read(path).ok()?, version: None })
        })
    }

    fn with_snapshot<T>(
        &self,
        path: &Path,
        place: Place,
        Snapshot { text, version }: &Snapshot,
        patience: Patience,
        read: impl FnOnce(&File<'_>) -> Option<T>,
    ) -> Option<T> {
        if text.len() > MAX_FILE_BYTES {
            return None;
        }
        let source = SourceFile::at(&self.workspace, path, text, place);
        let source = if patience == Patience::None { source.without_waiting() } else { source };
        read(&File { source, positions: Positions::new(text, self.unit()), version: *version })
    }

    /// Where a span of any file lies, for the client.
    pub fn location(&self, path: &Path, span: Span) -> Option<Location> {
        let text = self.snapshot(path)?.text;
        Some(Location::new(self.uri(path), Positions::new(&text, self.unit()).range(span)))
    }

    /// The start of a line, counted from 0. It reads no file.
    pub fn line_location(&self, path: &Path, line: usize) -> Location {
        let start = Position::new(line as u32, 0);
        Location::new(self.uri(path), Range::new(start, start))
    }
}
