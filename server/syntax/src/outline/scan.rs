//! Finding the markers and the keys, line by line.

use super::{Entry, Outline, after_bom};
use crate::{Span, js};

#[derive(Clone, Copy)]
struct Line<'a> {
    /// Without the line ending.
    text: &'a str,
    /// With it.
    span: Span,
}

fn lines(text: &str, mut start: usize) -> impl Iterator<Item = Line<'_>> {
    std::iter::from_fn(move || {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let ending = if rest[length..].starts_with("\r\n") { 2 } else { 1 };
        let span = Span::at(start, rest.len().min(length + ending));
        start = span.end;
        Some(Line { text: &rest[..length], span })
    })
}

impl<'a> Line<'a> {
    fn is_blank(self) -> bool {
        self.text.trim_start().is_empty()
    }

    /// Neither a comment nor the `...` that ends a document.
    fn has_content(self) -> bool {
        let is_end = self.text.split([' ', '\t']).next() == Some("...");
        !self.is_blank() && !self.text.starts_with('#') && !is_end
    }

    fn indent(self) -> usize {
        self.text.len() - self.text.trim_start_matches([' ', '\t']).len()
    }

    /// The key that it starts with, and what follows the colon.
    fn key(self) -> Option<(&'a str, &'a str)> {
        let (key, rest) = self.text.trim_start().split_once(':')?;
        let key = key.trim_end();
        let unquoted = |quote| key.strip_prefix(quote)?.strip_suffix(quote);
        let key = unquoted('"').or_else(|| unquoted('\'')).unwrap_or(key);
        let is_name = key.starts_with(|c: char| c.is_alphanumeric() || "_$".contains(c))
            && key.chars().all(|c| c.is_alphanumeric() || "-_$./ ".contains(c));
        let spaced = rest.is_empty() || rest.starts_with([' ', '\t']);
        let glued = is_usual_key(key) && !rest.starts_with("//");
        (is_name && (spaced || glued)).then(|| (key, rest.trim_matches([' ', '\t'])))
    }

    fn has_usual_key(self) -> bool {
        self.key().is_some_and(|(key, _)| is_usual_key(key))
    }
}

/// Tells `allowed-tools` from the `Note` or `Use when` of a sentence.
fn is_usual_key(key: &str) -> bool {
    key.starts_with(|c: char| c.is_ascii_lowercase()) && !key.contains(' ')
}

impl Outline {
    pub fn parse(text: &str) -> Self {
        let Some(opener) = opener(text) else { return Self::default() };
        let outline = Self::starting_at(text, opener.span.end);
        let is_proper = opener.span.start == after_bom(text) && opener.text.trim_end() == "---";
        let mut below = lines(text, opener.span.end).filter(|line| !line.is_blank());
        let starts_like_yaml =
            below.find(|line| !line.text.starts_with('#')).map(Line::has_usual_key);
        let is_frontmatter = match (is_proper, outline.closer) {
            (true, Some(_)) => true,
            (true, None) => starts_like_yaml != Some(false),
            (false, closer) => closer.is_some() && starts_like_yaml == Some(true),
        };
        let opener = Some(Span::of_slice(js::trim(opener.text), text));
        if is_frontmatter { Self { opener, ..outline } } else { Self::default() }
    }

    /// The keys at the very top of a file that has no opener.
    pub fn without_opener(text: &str) -> Option<Self> {
        let first = lines(text, after_bom(text)).find(|line| !line.is_blank())?;
        first.has_usual_key().then(|| Self::starting_at(text, first.span.start))
    }

    fn starting_at(text: &str, start: usize) -> Self {
        let (block, closer) = block(text, start);
        let end = block.last().map_or(start, |line| line.span.end);
        let after = |closer: Span| match lines(text, closer.end).next() {
            Some(rest) if rest.is_blank() => rest.span.end,
            _ => closer.end,
        };
        Self {
            opener: None,
            closer,
            entries: entries(text, &block),
            body_start: closer.map_or(end, after),
        }
    }
}

/// The first `---` line, if only blank lines, comments, headings and fences are above it.
fn opener(text: &str) -> Option<Line<'_>> {
    let mut in_comment = false;
    for line in lines(text, after_bom(text)).take(100) {
        let content = js::trim(line.text);
        if in_comment || content.starts_with("<!--") {
            in_comment = !content.contains("-->");
        } else if content.starts_with("---") {
            return Some(line);
        } else if !(content.is_empty()
            || ["#", "//", "```"].iter().any(|mark| content.starts_with(mark)))
        {
            break;
        }
    }
    None
}

/// Lines since the last usual key that would be the body, had the closer been forgotten.
#[derive(Clone, Copy)]
struct Stray {
    first: usize,
    has_heading: bool,
    has_prose: bool,
}

/// The lines of the frontmatter that starts at `start`, and its closer.
fn block(text: &str, start: usize) -> (Vec<Line<'_>>, Option<Span>) {
    let mut block: Vec<Line<'_>> = Vec::with_capacity(16);
    let mut stray: Option<Stray> = None;
    let mut in_block_scalar = false;
    for line in lines(text, start) {
        let after_blank = block.last().is_some_and(|last| last.is_blank());
        let body = stray.filter(|stray| stray.first > 0 && stray.has_prose);
        let content = line.text.trim_start();
        if content.starts_with("---") && !(in_block_scalar && line.indent() > 0) {
            if body.is_some_and(|body| after_blank || body.has_heading) {
                break;
            }
            let dashes = content.len() - content.trim_start_matches('-').len();
            return (block, Some(Span::of_slice(&content[..dashes], text)));
        }
        if content.starts_with("```") && body.is_some_and(|body| body.has_heading) {
            break;
        }
        let is_heading = line.text.starts_with('#');
        if line.indent() > 0 || line.is_blank() {
            // It belongs to whatever is above it.
        } else if let Some((_, value)) = line.key().filter(|(key, _)| is_usual_key(key)) {
            stray = None;
            in_block_scalar = value.starts_with(['|', '>']);
        } else if stray.is_some() || is_heading || (after_blank && !content.starts_with("- ")) {
            let first = block.len();
            let stray = stray.get_or_insert(Stray { first, has_heading: false, has_prose: false });
            stray.has_heading |= is_heading;
            stray.has_prose |= !is_heading && line.key().is_none() && !content.starts_with("- ");
        }
        block.push(line);
    }
    block.truncate(stray.map_or(block.len(), |stray| stray.first));
    while block.pop_if(|line| line.is_blank()).is_some() {}
    let closer = block.last_mut().and_then(take_glued_closer);
    (block, closer)
}

/// Claude Code takes the end of `key: value---` for a closer.
fn take_glued_closer(line: &mut Line<'_>) -> Option<Span> {
    line.text = line.text.trim_end().strip_suffix("---")?;
    line.span.end = line.span.start + line.text.len();
    Some(Span::at(line.span.end, 3))
}

fn entries(text: &str, block: &[Line<'_>]) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::with_capacity(8);
    // Also where the first line is no key that we know: what is indented below it is its own.
    let mut top_level =
        block.iter().find(|line| line.has_content()).map_or(0, |line| line.indent());
    for line in block.iter().filter(|line| line.has_content()) {
        if let Some((key, value)) = (line.indent() <= top_level).then(|| line.key()).flatten() {
            top_level = line.indent();
            let line_end = Span::at(line.span.start + line.text.len(), 0);
            let value = if value.is_empty() { line_end } else { Span::of_slice(value, text) };
            entries.push(Entry { key: Span::of_slice(key, text), value, lines: line.span });
        } else if let Some(entry) = entries.last_mut() {
            entry.value.end = line.span.start + line.text.trim_end().len();
            entry.lines.end = line.span.end;
        }
    }
    entries
}
