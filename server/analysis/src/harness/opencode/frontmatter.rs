//! Frontmatter as gray-matter and js-yaml read it, with OpenCode's one repair.

use skill_lsp_syntax::yaml::{Dialect, Error, Fields, Node};
use skill_lsp_syntax::{Edit, Span, js};

use super::OpenCode;
use crate::Document;
use crate::harness::{Header, Status};
use crate::place::Role;

pub(super) fn header(generation: &OpenCode, document: &Document<'_>) -> Header {
    if let Some(origin) = document.origin {
        return origin.header.clone();
    }
    let text = document.text;
    let start = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
    let without_fields =
        |status, yaml| Header { status, yaml, body_start: start, ..Header::default() };
    let Some((yaml, body_start)) =
        split(text, start).filter(|_| document.place.role != Role::HarnessConfig)
    else {
        return without_fields(Status::Absent, None);
    };
    let intact = |status, fields| Header { status, yaml: Some(yaml), fields, body_start };
    let cause = match fields(Dialect::Classic.parse(text, yaml)) {
        Ok(fields) => return intact(Status::Parsed, fields),
        Err(cause) => cause,
    };

    let has_markers = yaml.end < text.len() && yaml.start - start <= "---\r\n".len();
    let is_tried = has_markers && (start == 0 || generation.repairs_after_bom);
    let quoted = if is_tried { values_with_colons(text, yaml) } else { Vec::new() };
    if quoted.is_empty() {
        // Joining the lines again drops their carriage returns, which counts as a change too.
        let is_changed = is_tried && yaml.text(text).trim_end().contains("\r\n");
        let loads = generation.keeps_unparsed_files && !is_changed;
        let status = if loads { Status::Dropped(cause) } else { Status::Rejected(cause) };
        return without_fields(status, Some(yaml));
    }
    let literal = |&value: &Span| Edit::replace(value, format!(" |-\n  {}", value.text(text)));
    let edits: Vec<_> = quoted.iter().map(literal).collect();
    match fields(Dialect::Classic.parse_edited(text, yaml, &edits)) {
        Ok(fields) => intact(Status::Repaired { cause, quoted }, fields),
        Err(error) => without_fields(Status::Rejected(error), Some(yaml)),
    }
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

fn fields(parsed: Result<Node, Error>) -> Result<Fields, Error> {
    let fields = parsed?.into_fields();
    match fields.repeated() {
        Some(field) => {
            Err(Error { span: field.key_span, message: "duplicated mapping key".into() })
        }
        None => Ok(fields),
    }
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
