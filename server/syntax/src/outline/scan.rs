//! Finding the markers and the keys, line by line.

use super::{Entry, Outline, after_bom};
use crate::Span;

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
        let outline = Self::from(text, opener.span.end);
        let is_proper = opener.span.start == after_bom(text) && opener.text.trim_end() == "---";
        let mut below = lines(text, opener.span.end).filter(|line| !line.is_blank());
        let starts_like_yaml =
            below.find(|line| !line.text.starts_with('#')).map(Line::has_usual_key);
        let is_frontmatter = match (is_proper, outline.closer) {
            (true, Some(_)) => true,
            (true, None) => starts_like_yaml != Some(false),
            (false, closer) => closer.is_some() && starts_like_yaml == Some(true),
        };
        let opener = Some(Span::of_slice(opener.text.trim(), text));
        if is_frontmatter { Self { opener, ..outline } } else { Self::default() }
    }

    /// The keys at the very top of a file that has no opener.
    pub fn without_opener(text: &str) -> Option<Self> {
        let first = lines(text, after_bom(text)).find(|line| !line.is_blank())?;
        first.has_usual_key().then(|| Self::from(text, first.span.start))
    }

    fn from(text: &str, start: usize) -> Self {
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

/// The first `---` line, if only blank lines, comments and headings are above it.
fn opener(text: &str) -> Option<Line<'_>> {
    let mut in_comment = false;
    let first = lines(text, after_bom(text)).take(100).find(|line| {
        let content = line.text.trim();
        let is_comment = in_comment || content.starts_with("<!--");
        in_comment = is_comment && !content.contains("-->");
        !(is_comment
            || content.is_empty()
            || content.starts_with(['#', '\u{feff}']) && !content.ends_with("---")
            || content.starts_with("//"))
    })?;
    first.text.trim_start_matches(crate::js::is_space).starts_with("---").then_some(first)
}

/// The lines of the frontmatter that starts at `start`, and its closer.
fn block(text: &str, start: usize) -> (Vec<Line<'_>>, Option<Span>) {
    let mut block: Vec<Line<'_>> = Vec::with_capacity(16);
    // Where the body starts if the closer was forgotten, and whether prose has followed.
    let (mut body, mut prose) = (None, false);
    let mut in_block_scalar = false;
    for line in lines(text, start) {
        let after_blank = block.last().is_some_and(|last| last.is_blank());
        if line.text.trim_start().starts_with("---") && !(in_block_scalar && line.indent() > 0) {
            let has_heading =
                || block[body.unwrap_or(0)..].iter().any(|line| line.text.starts_with('#'));
            if prose
                && !block.iter().all(|line| line.key().is_none())
                && (after_blank || has_heading())
            {
                break;
            }
            let dashes = line.text.trim_start().bytes().take_while(|&b| b == b'-').count();
            let indent = line.text.len() - line.text.trim_start().len();
            return (block, Some(Span::at(line.span.start + indent, dashes)));
        }
        if line.indent() == 0 && !line.is_blank() {
            if prose
                && line.text.starts_with("```")
                && block[body.unwrap_or(0)].text.starts_with('#')
            {
                break;
            } else if line.has_usual_key() {
                (body, prose) = (None, false);
                in_block_scalar =
                    line.key().is_some_and(|(_, value)| value.starts_with(['|', '>']));
            } else if body.is_some() || after_blank || line.text.starts_with('#') {
                body.get_or_insert(block.len());
                prose |= !line.text.starts_with('#') && line.key().is_none();
            }
        }
        block.push(line);
    }
    block.truncate(body.unwrap_or(block.len()));
    while block.pop_if(|line| line.is_blank()).is_some() {}
    // Claude Code takes `key: value---` for a closer.
    let Some(last) = block.last_mut().filter(|last| last.text.trim_end().ends_with("---")) else {
        return (block, None);
    };
    last.text = &last.text[..last.text.trim_end().len() - 3];
    last.span.end = last.span.start + last.text.len();
    let closer = Span::at(last.span.end, 3);
    (block, Some(closer))
}

fn entries(text: &str, block: &[Line<'_>]) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::with_capacity(8);
    let mut top_level = usize::MAX;
    for line in block.iter().filter(|line| !line.is_blank() && !line.text.starts_with('#')) {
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
