//! From the parser's events to a tree.

use granit_parser::{ErrorKind, Event, Parser, ScalarKind, ScanError, StrInput};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Dialect, Error, Field, Fields, Node, Value, dialect, scalars};
use crate::Span;

const DEEPEST: usize = 64;
pub(super) const TOO_DEEP: &str = "it is nested more than 64 levels deep";

/// What all aliases together may copy, counted in nodes and bytes of text.
const MOST_COPIED: usize = 200_000;
pub(super) const TOO_MANY_COPIES: &str = "its aliases expand to more than 200,000 characters";

pub(super) fn build(text: &str, span: Span, dialect: Dialect, masked: bool) -> Result<Node, Error> {
    let source = span.text(text);
    // The library takes a NUL for the end of its input.
    if let Some(at) = memchr::memchr(0, source.as_bytes()) {
        return Err(error(Span::at(span.start + at, 1), "it holds a NUL character"));
    }
    let options = granit_parser::options! {
        strict_indentation: dialect == Dialect::Modern,
        bom_inside_document_as_content: true,
        emit_comments: false,
        simple_key_max_lookahead: 4096,
    };
    let parser = Parser::new_from_str_with_options(source, options);
    let anchors = FxHashMap::default();
    let read_to = span.start;
    Builder { text, span, parser, dialect, masked, anchors, anchored: 0, copied: 0, read_to }
        .document()
}

fn error(span: Span, message: &str) -> Error {
    Error { span, message: message.to_owned() }
}

struct Builder<'a> {
    text: &'a str,
    span: Span,
    parser: Parser<'a, StrInput<'a>>,
    dialect: Dialect,
    masked: bool,
    /// `None` for a node that was too large to keep.
    anchors: FxHashMap<usize, Option<Node>>,
    anchored: usize,
    copied: usize,
    /// The end of the last scalar or alias.
    read_to: usize,
}

impl<'a> Builder<'a> {
    fn document(mut self) -> Result<Node, Error> {
        let mut root = None;
        loop {
            let (event, span) = self.next()?;
            match event {
                Event::StreamEnd { .. } => break,
                _ if !event.is_node() => {}
                _ if root.is_some() => return Err(error(span, "a second document starts here")),
                _ => root = Some(self.node(event, span, 0)?),
            }
        }
        Ok(root.unwrap_or(Node { span: Span::at(self.span.start, 0), value: Value::Null }))
    }

    fn next(&mut self) -> Result<(Event<'a>, Span), Error> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => {
                let (start, end) = (self.offset(&span.start), self.offset(&span.end));
                Ok((event, Span::new(start, end.max(start))))
            }
            Some(Err(failure)) => Err(self.failure(&failure)),
            None => Err(error(Span::at(self.span.end, 0), "it ends too early")),
        }
    }

    fn offset(&self, marker: &granit_parser::Marker) -> usize {
        let offset = self.span.start + marker.byte_offset().unwrap_or_default();
        self.text.floor_char_boundary(offset.min(self.span.end))
    }

    fn failure(&self, failure: &ScanError) -> Error {
        let start = self.offset(failure.marker());
        let span = Span::new(start, self.text.ceil_char_boundary(start + 1).min(self.span.end));
        match failure.kind() {
            ErrorKind::RecursionLimitExceeded => error(span, TOO_DEEP),
            _ => Error { span, message: failure.info() },
        }
    }

    fn node(&mut self, event: Event<'a>, span: Span, depth: usize) -> Result<Node, Error> {
        if depth > DEEPEST {
            return Err(error(span, TOO_DEEP));
        }
        let anchor = event.anchor_id();
        let node = match event {
            Event::Scalar { value, style, tag, .. } => {
                let span = self.scalar_span(span, style.kind());
                let text = if self.masked { dialect::unmask(&value) } else { value.into_owned() };
                let typed = match tag.as_deref().and_then(|tag| tag.core_suffix()) {
                    Some(name) => name != "str",
                    None => style.kind() == ScalarKind::Plain,
                };
                let resolved = typed.then(|| scalars::resolve(&text)).flatten();
                Node { span, value: resolved.unwrap_or(Value::String(text)) }
            }
            Event::SequenceStart { .. } => self.list(span, depth)?,
            Event::MappingStart { .. } => self.map(span, depth)?,
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, span, depth)?,
            _ => return Err(error(span, "a value is missing")),
        };
        if let Some(anchor) = anchor {
            // Anchors within anchors would otherwise keep the same nodes many times over.
            if self.anchored <= MOST_COPIED {
                self.anchored += measure(&node).0;
            }
            self.anchors.insert(anchor, (self.anchored <= MOST_COPIED).then(|| node.clone()));
        }
        Ok(node)
    }

    /// Takes in the `|` or `>` of a block, and leaves out what follows the text.
    fn scalar_span(&mut self, mut span: Span, kind: ScalarKind) -> Span {
        let mut from = self.read_to.min(span.start);
        if matches!(kind, ScalarKind::Literal | ScalarKind::Folded) {
            for line in self.text[from..span.end].split_inclusive('\n') {
                if let Some(at) = line.find(['|', '>', '#']).filter(|&at| &line[at..=at] != "#") {
                    span.start = span.start.min(from + at);
                    break;
                }
                from += line.len();
            }
        } else if kind == ScalarKind::Plain && matches!(span.text(self.text), "" | ":") {
            // A value that is left out sits right after its colon or dash.
            let reach = self.text.ceil_char_boundary(span.end + 1).min(self.span.end);
            let indicator = self.text[from..reach].find([':', '-']);
            span = Span::at(indicator.map_or(span.start, |at| from + at + 1), 0);
        }
        let written = span.text(self.text).trim_end_matches([' ', '\t', '\r', '\n']);
        self.read_to = span.start + written.len();
        Span::at(span.start, written.len())
    }

    fn list(&mut self, mut start: Span, depth: usize) -> Result<Node, Error> {
        // The library starts a list that is not indented after its first dash.
        let before = self.text[self.read_to.min(start.start)..start.start].trim_end();
        if start.is_empty() && before.ends_with('-') && !self.text[start.start..].starts_with('-') {
            start = Span::at(Span::of_slice(before, self.text).end - 1, 0);
        }
        let mut items: Vec<Node> = Vec::new();
        loop {
            let (event, span) = self.next()?;
            if matches!(event, Event::SequenceEnd { .. }) {
                let span = self.extent(start, items.last().map(|item| item.span), span);
                return Ok(Node { span, value: Value::List(items) });
            }
            items.push(self.node(event, span, depth + 1)?);
        }
    }

    fn map(&mut self, start: Span, depth: usize) -> Result<Node, Error> {
        let mut fields: Vec<Field> = Vec::with_capacity(if depth == 0 { 8 } else { 0 });
        loop {
            let (event, span) = self.next()?;
            if matches!(event, Event::MappingEnd { .. }) {
                let span = self.extent(start, fields.last().map(|field| field.value.span), span);
                return Ok(Node { span, value: Value::Map(Fields(merged(fields))) });
            }
            let is_block = start.text(self.text) != "{";
            if self.dialect == Dialect::Modern && is_block && self.is_indented_with_tab(span) {
                return Err(error(span, "a tab cannot indent a key"));
            }
            let key = self.node(event, span, depth + 1)?;
            let (event, span) = self.next()?;
            let value = self.node(event, span, depth + 1)?;
            let key_span = key.span;
            let key = match key.value {
                Value::String(key) => key,
                _ => key.to_js_string().into_owned(),
            };
            fields.push(Field { key, key_span, value });
        }
    }

    /// The library lets a tab pass after a space.
    fn is_indented_with_tab(&self, span: Span) -> bool {
        let before = &self.text[..span.start];
        let line_start = before.trim_end_matches([' ', '\t']);
        line_start.ends_with('\n') && before[line_start.len()..].contains('\t')
    }

    /// A collection reaches to its closing bracket, or else to the end of its last item.
    fn extent(&self, start: Span, last: Option<Span>, end: Span) -> Span {
        let closes =
            matches!((start.text(self.text), end.text(self.text)), ("[", "]") | ("{", "}"));
        let end = if closes { end } else { last.unwrap_or(start) };
        Span::new(start.start, end.end.max(start.start))
    }

    fn alias(&mut self, anchor: usize, span: Span, depth: usize) -> Result<Node, Error> {
        let target =
            self.anchors.get(&anchor).ok_or_else(|| error(span, "an alias holds itself"))?;
        let target = target.as_ref().ok_or_else(|| error(span, TOO_MANY_COPIES))?;
        let (size, height) = measure(target);
        self.copied += size;
        self.read_to = span.end;
        if self.copied > MOST_COPIED {
            Err(error(span, TOO_MANY_COPIES))
        } else if depth + height > DEEPEST {
            Err(error(span, TOO_DEEP))
        } else {
            Ok(Node { span, value: target.value.clone() })
        }
    }
}

/// The size and the height of a tree.
fn measure(node: &Node) -> (usize, usize) {
    let add = |(size, height): (usize, usize), (key, child): (&str, &Node)| {
        let (child_size, child_height) = measure(child);
        (size + key.len() + child_size, height.max(child_height + 1))
    };
    match &node.value {
        Value::String(text) => (1 + text.len(), 0),
        Value::List(items) => items.iter().map(|item| ("", item)).fold((1, 0), add),
        Value::Map(map) => map.0.iter().map(|field| (&*field.key, &field.value)).fold((1, 0), add),
        _ => (1, 0),
    }
}

/// Replaces each `<<` with those fields of its maps that are not set already.
fn merged(fields: Vec<Field>) -> Vec<Field> {
    let is_merge = |field: &Field| {
        field.key == "<<"
            && field.value.items().iter().all(|item| matches!(item.value, Value::Map(_)))
    };
    if !fields.iter().any(is_merge) {
        return fields;
    }
    let (merges, mut fields): (Vec<_>, Vec<_>) = fields.into_iter().partition(is_merge);
    let mut keys: FxHashSet<String> = fields.iter().map(|field| field.key.clone()).collect();
    let maps = merges.iter().flat_map(|merge| merge.value.items());
    let inherited = maps.flat_map(|map| map.clone().into_fields().0);
    fields.extend(inherited.filter(|field| keys.insert(field.key.clone())));
    fields
}
