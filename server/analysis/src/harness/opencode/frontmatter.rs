//! Frontmatter as gray-matter and js-yaml read it, with OpenCode's one repair.

use skill_lsp_syntax::yaml::{Error, Fields};
use skill_lsp_syntax::{Edit, Span, js, outline};

use super::OpenCode;
use super::js_yaml::parse;
use crate::Document;
use crate::harness::{Header, Status};

/// What may follow the opening `---`. gray-matter takes it for the name of a format.
const FORMATS: [&str; 6] = ["", "yaml", "yml", "json", "js", "javascript"];

pub(super) fn header(generation: &OpenCode, document: &Document<'_>) -> Header {
    if let Some(origin) = document.origin {
        return origin.header.clone();
    }
    let (text, start) = (document.text, outline::after_bom(document.text));
    let Some((yaml, body_start)) = split(text, start) else {
        return Header { body_start: start, ..Header::default() };
    };
    let (status, fields) = read(generation, text, start, yaml);
    let header = Header { status, yaml: Some(yaml), fields, body_start };
    if header.is_intact() { header } else { Header { body_start: start, ..header } }
}

fn read(generation: &OpenCode, text: &str, start: usize, yaml: Span) -> (Status, Fields) {
    let after_opener = &text[start + "---".len()..yaml.start];
    let cause = match known_format(text, after_opener, yaml).and_then(|()| parse(text, yaml, &[])) {
        Ok(fields) => return (Status::Parsed, fields),
        Err(cause) => cause,
    };
    let has_markers = matches!(after_opener, "\n" | "\r\n") && yaml.end < text.len();
    let is_tried = has_markers && (start == 0 || generation.repairs_after_bom);
    let quoted = if is_tried { values_with_colons(text, yaml) } else { Vec::new() };
    if quoted.is_empty() {
        // Joining the lines again drops their carriage returns, which counts as a change too.
        let is_changed = is_tried && yaml.text(text).trim_end().contains("\r\n");
        let loads = generation.keeps_unparsed_files && !is_changed;
        let status = if loads { Status::Dropped(cause) } else { Status::Rejected(cause) };
        return (status, Fields::default());
    }
    let literal = |&value: &Span| Edit::replace(value, format!(" |-\n  {}", value.text(text)));
    match parse(text, yaml, &quoted.iter().map(literal).collect::<Vec<_>>()) {
        Ok(fields) => (Status::Repaired { cause, quoted }, fields),
        Err(error) => (Status::Rejected(error), Fields::default()),
    }
}

fn known_format(text: &str, after_opener: &str, yaml: Span) -> Result<(), Error> {
    let format = js::trim(after_opener);
    let is_known = FORMATS.iter().any(|known| known.eq_ignore_ascii_case(format));
    if is_known || js::trim(yaml.text(text)).is_empty() {
        return Ok(());
    }
    Err(Error {
        span: Span::of_slice(format, text),
        message: "text follows the opening `---`".into(),
    })
}

/// The YAML, and where the body starts. Any `---` that starts a line closes the YAML.
fn split(text: &str, start: usize) -> Option<(Span, usize)> {
    let rest = text[start..].strip_prefix("---").filter(|rest| !rest.starts_with('-'))?;
    let after_opener = text.len() - rest.len();
    let opener_end = rest.find('\n').map_or(text.len(), |at| after_opener + at + 1);
    let Some(closer) = memchr::memmem::find(rest.as_bytes(), b"\n---") else {
        return Some((Span::new(opener_end, text.len()), text.len()));
    };
    let body = &rest[closer + "\n---".len()..];
    let body = body.strip_prefix('\r').unwrap_or(body);
    let body = body.strip_prefix('\n').unwrap_or(body);
    Some((Span::new(opener_end, after_opener + closer + 1), text.len() - body.len()))
}

/// The values that the repair makes literal. A key with a hyphen is never repaired.
fn values_with_colons(text: &str, yaml: Span) -> Vec<Span> {
    let value = |line: &str| {
        let (key, value) = line.split_once(':')?;
        let (key, value) = (js::trim_end(key), js::trim(value));
        let is_key = key.starts_with(|c: char| !c.is_ascii_digit()) && key.chars().all(js::is_word);
        let is_repaired = is_key && value.contains(':') && !value.starts_with(['"', '\'']);
        is_repaired.then(|| Span::of_slice(value, text))
    };
    yaml.text(text).lines().filter_map(value).collect()
}
