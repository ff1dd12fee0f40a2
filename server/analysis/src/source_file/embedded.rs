//! A command in `opencode.json`, spelt out as the Markdown file that would mean the same.
//!
//! Rules and editor features then need no code for JSON. The opening `---` stands for the
//! command's name, each field for its member, and the body for the decoded `template`.

use std::sync::Arc;

use skill_lsp_syntax::yaml::{Field, Fields, Node, Value};
use skill_lsp_syntax::{LineIndex, Span, js, json};

use super::SourceFile;
use crate::files::MAX_FILE_BYTES;
use crate::harness::opencode::config::{self, Section};
use crate::harness::{Header, Status};
use crate::place::{Place, Role};

pub(super) struct Embedded {
    pub text: String,
    pub place: Arc<Place>,
    pub map: SourceMap,
}

/// Maps an embedded document back to its file.
pub(crate) struct SourceMap {
    /// The key that the command stands under.
    pub section: Section,
    pub header: Header,
    pub(super) line: usize,
    pub(super) file: Arc<str>,
    /// The command's object in the file.
    pub(super) object: Node,
    /// They cover the document, in its order.
    pieces: Vec<Piece>,
}

#[derive(Clone, Copy)]
struct Piece {
    text: Span,
    file: Span,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Copied,
    /// An escape or a name. It stands for its span of the file as a whole.
    Translated,
    /// The text of a `{file:…}`.
    Included,
    /// Markers and line breaks, which the file lacks.
    Filler,
}

pub(super) fn commands(file: &SourceFile<'_>) -> Vec<Embedded> {
    let Some(root) = json::parse(file.text).root else { return Vec::new() };
    let (source, lines) = (Arc::<str>::from(file.text), LineIndex::new(file.text));
    let mut room = MAX_FILE_BYTES;
    let mut include = |target: &str| {
        let path = config::included_path(file.workspace, file.path, target);
        let text = file.workspace.files().read(&path).ok()?;
        room = room.checked_sub(text.len())?;
        Some(text)
    };
    let embed = |(section, command): (Section, &Field)| {
        let template = config::template(command)?;
        let place = Place { role: Role::Command, id: command.key.clone(), ..(*file.place).clone() };
        let map = SourceMap {
            section,
            header: Header { status: Status::Parsed, ..Header::default() },
            line: lines.line_of(command.key_span.start),
            file: source.clone(),
            object: command.value.clone(),
            pieces: Vec::new(),
        };
        let mut embedded = Embedded { text: String::new(), place: Arc::new(place), map };
        embedded.push_header(file.text, command, template);
        embedded.push_body(file.text, json::inside_quotes(template.value.span), &mut include);
        Some(embedded)
    };
    config::commands(&root).filter_map(embed).collect()
}

/// Whether a member of a command becomes a field. In JSON a `name` renames nothing.
pub(super) fn is_field(key: &str) -> bool {
    let is_plain = !key.is_empty() && key.chars().all(|c| js::is_word(c) || c == '-');
    is_plain && key != "template" && key != "name"
}

impl Embedded {
    fn push(&mut self, text: &str, file: Span, kind: Kind) -> Span {
        let span = Span::at(self.text.len(), text.len());
        self.text.push_str(text);
        self.map.pieces.push(Piece { text: span, file, kind });
        span
    }

    fn push_after(&mut self, filler: &str, previous: Span) {
        self.push(filler, Span::at(previous.end, 0), Kind::Filler);
    }

    /// Text with a line break or an escape in it is respelt, so that the header is valid YAML.
    fn push_as(&mut self, spelling: &str, source: &str, span: Span) -> Span {
        let kind = if spelling == span.text(source) { Kind::Copied } else { Kind::Translated };
        self.push(spelling, span, kind)
    }

    fn push_header(&mut self, source: &str, command: &Field, template: &Field) {
        let name = json::inside_quotes(command.key_span);
        let opener = self.push("---", name, Kind::Translated);
        self.push_after("\n", name);
        for member in json::members(&command.value).iter().filter(|it| is_field(&it.key)) {
            let (key, value) = (json::inside_quotes(member.key_span), member.value.span);
            let key_span = self.push_as(&member.key, source, key);
            self.push_after(": ", key);
            let span = self.push_as(&value.text(source).replace(['\r', '\n'], " "), source, value);
            self.push_after("\n", value);
            let value = relocated(&member.value, span);
            self.map.header.fields.0.push(Field { key: member.key.clone(), key_span, value });
        }
        self.map.header.yaml = Some(Span::new(opener.end + 1, self.text.len()));
        self.push("---\n", json::inside_quotes(template.key_span), Kind::Translated);
        self.map.header.body_start = self.text.len();
    }

    fn push_body(
        &mut self,
        source: &str,
        inside: Span,
        include: &mut impl FnMut(&str) -> Option<Arc<str>>,
    ) {
        let mut done = inside.start;
        for (variable, target) in json::variables(inside.text(source), "file") {
            let Some(included) = include(target) else { continue };
            let variable = variable.shifted(inside.start);
            self.push_decoded(source, Span::new(done, variable.start));
            self.push(js::trim(&included), variable, Kind::Included);
            done = variable.end;
        }
        self.push_decoded(source, Span::new(done, inside.end));
    }

    fn push_decoded(&mut self, source: &str, span: Span) {
        let mut done = span.start;
        for (escape, meaning) in json::escapes(source, span) {
            self.push(&source[done..escape.start], Span::new(done, escape.start), Kind::Copied);
            self.push(meaning.encode_utf8(&mut [0; 4]), escape, Kind::Translated);
            done = escape.end;
        }
        self.push(&source[done..span.end], Span::new(done, span.end), Kind::Copied);
    }

    /// The document's offset for one of the file, if the command has anything there.
    pub fn offset_of(&self, offset: usize) -> Option<usize> {
        let written = || self.map.pieces.iter().filter(|piece| piece.kind != Kind::Filler);
        let Some(piece) = written().find(|piece| piece.file.contains(offset)) else {
            return Some(written().rfind(|piece| piece.file.end == offset)?.text.end);
        };
        let within = if piece.kind == Kind::Copied { offset - piece.file.start } else { 0 };
        Some(piece.text.start + within)
    }
}

/// `node` at `span`. What is nested in it gets the same span, as no field of a command has parts.
fn relocated(node: &Node, span: Span) -> Node {
    let field = |field: &Field| Field {
        key: field.key.clone(),
        key_span: span,
        value: relocated(&field.value, span),
    };
    let value = match &node.value {
        Value::List(items) => Value::List(items.iter().map(|item| relocated(item, span)).collect()),
        Value::Map(fields) => Value::Map(Fields(fields.0.iter().map(field).collect())),
        scalar => scalar.clone(),
    };
    Node { span, value }
}

impl SourceMap {
    /// The pieces that hold a span's first and last byte.
    fn ends(&self, span: Span) -> (usize, usize) {
        let first = self.pieces.partition_point(|piece| piece.text.start <= span.start) - 1;
        let after = self.pieces.partition_point(|piece| piece.text.start < span.end);
        (first, after.saturating_sub(1).max(first))
    }

    pub(super) fn file_span(&self, span: Span) -> Span {
        let (first, last) = self.ends(span);
        let (first, last) = (self.pieces[first], self.pieces[last]);
        let start = first.file_offset(span.start).unwrap_or(first.file.start);
        let end = last.file_offset(span.end).unwrap_or(last.file.end);
        // The members need not be in the document's order.
        Span::new(start, if end < start { first.file.end } else { end })
    }

    /// Like `file_span`, but only for text that the file itself spells out.
    pub(super) fn editable_span(&self, span: Span) -> Option<Span> {
        let (first, last) = self.ends(span);
        let is_included = |piece: &Piece| piece.kind == Kind::Included && !span.is_empty();
        if self.pieces[first..=last].iter().any(is_included) {
            return None;
        }
        let start = self.pieces[first].file_offset(span.start)?;
        Some(Span::new(start, self.pieces[last].file_offset(span.end)?))
    }
}

impl Piece {
    /// `None` in the middle of a piece that is not a copy.
    fn file_offset(self, offset: usize) -> Option<usize> {
        match offset - self.text.start {
            within if self.kind == Kind::Copied => {
                Some(self.file.start + within.min(self.file.len()))
            }
            0 => Some(self.file.start),
            within => (within == self.text.len()).then_some(self.file.end),
        }
    }
}
