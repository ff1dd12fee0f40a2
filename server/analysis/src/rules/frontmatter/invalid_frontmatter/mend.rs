//! Why one key's lines are not valid YAML, and the edits that make them so.

use skill_lsp_syntax::outline::{Entry, line_ending, quoted};
use skill_lsp_syntax::yaml;
use skill_lsp_syntax::{Edit, Span, line_around};

use super::PROSE;
use crate::Document;
use crate::wording::code;

pub(super) struct Flaw {
    pub span: Span,
    /// A sentence without its full stop.
    pub cause: String,
    /// Likewise. It is also the title of the fix.
    pub remedy: &'static str,
    /// Empty where only the author knows what was meant.
    pub edits: Vec<Edit>,
}

/// The flaws of the first few keys that do not parse on their own.
pub(super) fn flaws(doc: &Document<'_>) -> Vec<Flaw> {
    let text = doc.text;
    let uses_anchor = |entry: &Entry| {
        let mut words = entry.value.text(text).split_whitespace().take(50);
        let above = &text[..entry.lines.start];
        words.any(|word| {
            word.len() > 1 && word.starts_with('*') && above.contains(&format!("&{}", &word[1..]))
        })
    };
    let broken = doc.outline().entries.iter().filter(|entry| !is_pair(entry.lines.text(text)));
    broken.take(8).filter(|entry| !uses_anchor(entry)).map(|entry| flaw(doc, entry)).collect()
}

fn is_pair(lines: &str) -> bool {
    yaml::parse(lines, Span::new(0, lines.len())).is_ok_and(|node| !node.is_scalar())
}

fn flaw(doc: &Document<'_>, entry: &Entry) -> Flaw {
    let text = doc.text;
    glued_value(text, entry)
        .or_else(|| glued_key(doc, entry))
        .or_else(|| unindented(text, entry))
        .or_else(|| nested(text, entry))
        .unwrap_or_else(|| unquoted(text, entry))
}

fn glued_value(text: &str, entry: &Entry) -> Option<Flaw> {
    let glued = text[..entry.value.start].ends_with(':')
        && !text[entry.value.start..].starts_with([' ', '\t', '\r', '\n']);
    let space = entry.value.text(text).chars().next().filter(|c| c.is_whitespace());
    glued.then(|| Flaw {
        span: line_around(text, entry.key.start),
        cause: format!(
            "The colon after {} has no plain space after it",
            code(entry.key.text(text))
        ),
        remedy: "Put a space after the colon",
        edits: vec![Edit::replace(
            Span::at(entry.value.start, space.map_or(0, char::len_utf8)),
            " ",
        )],
    })
}

/// `version: 1.0description: …`
pub(super) fn glued_key(doc: &Document<'_>, entry: &Entry) -> Option<Flaw> {
    let text = doc.text;
    let (word, _) =
        entry.value.text(text).split_once(": ").filter(|(word, _)| !word.contains(' '))?;
    let key = doc.facts().fields.iter().map(|spec| spec.key).find(|key| {
        let is_glued = |before: &str| {
            !before.is_empty() && (key.len() > 8 || !before.ends_with(char::is_alphabetic))
        };
        word.strip_suffix(key).is_some_and(is_glued) && doc.outline().entry(text, key).is_none()
    })?;
    let span = Span::at(entry.value.start + word.len() - key.len(), key.len());
    let rest = Span::new(span.end + 2, entry.value.end);
    let mut edits = vec![Edit::insert(span.start, line_ending(text))];
    if !is_pair(&text[span.start..rest.end]) {
        edits.push(Edit::replace(rest, quoted(&meant(rest.text(text)))));
    }
    let cause = format!("`{key}` is on the same line as {}", code(entry.key.text(text)));
    Some(Flaw { span, cause, remedy: "Start a new line before the key", edits })
}

fn unindented(text: &str, entry: &Entry) -> Option<Flaw> {
    let written = entry.value.text(text);
    let is_list = written.starts_with(['\r', '\n']);
    let is_flush = |line: &&str| {
        !(line.is_empty()
            || line.starts_with([' ', '\t', '#'])
            || is_list && line.starts_with("- "))
    };
    let flush: Vec<_> =
        written.lines().skip(1).filter(is_flush).map(|line| Span::of_slice(line, text)).collect();
    let span = *flush.first()?;
    let first_line = written.lines().next().unwrap_or_default();
    let goes_on = PROSE.contains(&entry.key.text(text))
        || first_line.contains(' ')
        || first_line.starts_with(['|', '>', '[', '{', '"', '\'']);
    let is_closed =
        first_line.starts_with(['[', '{', '"', '\'']) && is_pair(&format!("k: {first_line}"));
    if is_closed || !(goes_on || is_list) {
        let cause = "This line is not `key: value`".to_owned();
        return Some(Flaw { span, cause, remedy: "Complete it or remove it", edits: Vec::new() });
    }
    let cause = format!("This line continues {} but is not indented", code(entry.key.text(text)));
    let edits: Vec<_> = flush.iter().map(|line| Edit::insert(line.start, "  ")).collect();
    Some(if mends(text, entry, &edits) {
        Flaw { span, cause, remedy: "Indent the line", edits }
    } else {
        Flaw {
            span,
            cause,
            remedy: "Join the lines and quote the value",
            edits: vec![quote(text, entry.value)],
        }
    })
}

fn mends(text: &str, entry: &Entry, edits: &[Edit]) -> bool {
    yaml::Dialect::Modern.parse_edited(text, entry.lines, edits).is_ok()
}

/// A list, a map or a block of text below its key.
fn nested(text: &str, entry: &Entry) -> Option<Flaw> {
    let written = entry.value.text(text);
    let first_line = written.lines().next()?.trim_end();
    let indicators = first_line.strip_prefix(['|', '>']);
    let is_block =
        indicators.is_some_and(|rest| rest.chars().all(|c| c.is_ascii_digit() || "+-".contains(c)));
    let is_flow = matches!(first_line, "[" | "{");
    if !(is_block || is_flow || first_line.is_empty() || first_line.starts_with("# ")) {
        return None;
    }
    let error = yaml::parse(text, entry.lines).err()?;
    let below = || written.lines().skip(1).filter(|line| !line.trim().is_empty());
    let indents =
        || below().map(|line| Span::of_slice(&line[..line.len() - line.trim_start().len()], text));
    let tabs = indents().filter(|indent| indent.text(text).contains('\t'));
    let tabs = tabs.map(|indent| Edit::replace(indent, indent.text(text).replace('\t', "  ")));
    let even = indents().filter(|_| is_block).map(|indent| Edit::replace(indent, "  "));
    let values = below().filter(|_| !is_block && !is_flow).filter_map(|line| {
        let item = line.trim().trim_start_matches("- ");
        let pair = item.split_once(": ").filter(|(key, _)| !key.contains([' ', '"', '\'']));
        let value = pair.map_or(item, |(_, value)| value);
        let is_broken = yaml::parse(line.trim(), Span::new(0, line.trim().len())).is_err();
        is_broken.then(|| quote(text, Span::of_slice(value, text)))
    });
    let remedies = [
        ("Indent with spaces", tabs.collect()),
        ("Indent the lines evenly", even.collect()),
        ("Quote the value", values.collect()),
    ];
    let (remedy, edits): (_, Vec<_>) = remedies
        .into_iter()
        .find(|(_, edits): &(_, Vec<_>)| mends(text, entry, edits))
        .unwrap_or(("Check its indentation and quotes", Vec::new()));
    let at = error.span.start.min(entry.value.end);
    let cause = format!("{} is not valid YAML ({})", code(entry.key.text(text)), error.message);
    Some(Flaw { span: line_around(text, at), cause, remedy, edits })
}

fn unquoted(text: &str, entry: &Entry) -> Flaw {
    let (written, key) = (entry.value.text(text), code(entry.key.text(text)));
    let first = written.chars().next().unwrap_or_default();
    let (cause, remedy) = match (first, written.matches(first).count(), written.ends_with(first)) {
        ('"' | '\'', 1, _) => {
            (format!("The quote that opens {key} is never closed"), "Close the quote")
        }
        ('\'', _, true) => {
            (format!("An apostrophe ends the single-quoted {key} early"), "Use double quotes")
        }
        ('"', 2, true) if written.contains('\\') => (
            format!("A backslash in the double-quoted {key} is no YAML escape"),
            "Quote the value anew",
        ),
        ('"' | '\'', ..) => {
            (format!("Text follows the closing quote in {key}"), "Quote the whole value")
        }
        _ if "[]{}*&!|>%@`-?".contains(first) => (
            format!("{key} starts with {}, which is syntax in YAML", code(&written[..1])),
            "Quote the value",
        ),
        _ if written.contains(": ") || written.lines().any(|line| line.ends_with(':')) => {
            (format!("YAML takes a colon in the unquoted {key} for another key"), "Quote the value")
        }
        _ if written.contains(" #") => {
            (format!("A `#` starts a comment in the middle of {key}"), "Quote the value")
        }
        _ => (format!("{key} is not valid YAML"), "Quote the value"),
    };
    // `[Read, Grep` is meant as a list, and quoting it would grant nothing.
    if first == '[' && !written.contains(']') && !PROSE.contains(&entry.key.text(text)) {
        let cause = format!("The bracket that opens {key} is never closed");
        let edits = vec![Edit::insert(entry.value.end, "]")];
        return Flaw { span: entry.value, cause, remedy: "Close the bracket", edits };
    }
    Flaw { span: entry.value, cause, remedy, edits: vec![quote(text, entry.value)] }
}

/// Makes one quoted string of all the text in `span`.
pub(super) fn quote(text: &str, span: Span) -> Edit {
    let space = if text[..span.start].ends_with(':') { " " } else { "" };
    Edit::replace(span, format!("{space}{}", quoted(&meant(span.text(text)))))
}

/// The text on one line, without the quotes that were to surround all of it.
fn meant(written: &str) -> String {
    let lines: Vec<_> = written.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let text = lines.join(" ");
    let Some(quote) = text.chars().next().filter(|c| matches!(c, '"' | '\'')) else { return text };
    // In `"a" and "b"` the first quote inside closes a word. In `"say "hi""` it opens one.
    let closes_early =
        |inner: &str| inner.split('"').nth(1).is_some_and(|next| next.starts_with([' ', ',']));
    let inner = match text[1..].strip_suffix(quote) {
        Some(inner) if quote == '\'' || !closes_early(inner) => inner,
        None if !text[1..].contains(quote) => &text[1..],
        _ => return text,
    };
    inner.replace(if quote == '"' { "\\\"" } else { "''" }, &quote.to_string())
}
