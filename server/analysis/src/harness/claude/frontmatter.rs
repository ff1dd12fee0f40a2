//! Splitting off the frontmatter, and parsing it in up to three attempts.

use memchr::memmem;
use skill_lsp_syntax::outline::after_bom;
use skill_lsp_syntax::yaml::{self, Dialect, Error, Fields, Node, Value};
use skill_lsp_syntax::{Edit, Span, js, line_around};

use crate::Document;
use crate::harness::{Header, Status};
use crate::place::Role;
use crate::wording::thousands;

/// In UTF-16 units.
const LONGEST_YAML: usize = 65_536;

pub(super) fn header(document: &Document<'_>) -> Header {
    let (text, place) = (document.text, &document.place);
    let (yaml, body_start) = split(text).map_or((None, 0), |(yaml, body)| (Some(yaml), body));
    let largest =
        if place.role == Role::Skill && place.plugin.is_none() { 1_000_000 } else { 1 << 20 };
    let rejected = |message| {
        (Status::Rejected(Error { span: line_around(text, 0), message }), Fields::default())
    };
    let (status, fields) = match yaml {
        _ if text.len() > largest => {
            rejected(format!("it is larger than {} bytes", thousands(largest)))
        }
        Some(yaml) if js::length(yaml.text(text)) > LONGEST_YAML => rejected(format!(
            "its frontmatter is longer than {} characters",
            thousands(LONGEST_YAML)
        )),
        Some(yaml) => parse(text, yaml),
        None => (Status::Absent, Fields::default()),
    };
    Header { status, yaml, fields, body_start }
}

/// The YAML and the start of the body. The closer is the next `---`, even in the middle of a line.
fn split(text: &str) -> Option<(Span, usize)> {
    let rest = text[after_bom(text)..].strip_prefix("---")?;
    let space = &rest[..rest.len() - js::trim_start(rest).len()];
    let rest = &rest[space.rfind('\n')? + 1..];
    let length = memmem::find(rest.as_bytes(), b"---")?;
    let body = js::trim_start(&rest[length + 3..]);
    Some((Span::of_slice(&rest[..length], text), text.len() - body.len()))
}

fn parse(text: &str, yaml: Span) -> (Status, Fields) {
    let cause = match yaml::parse(text, yaml) {
        Ok(root) => return (Status::Parsed, root.into_fields()),
        Err(error) if error.is_limit() => return (Status::Dropped(error), Fields::default()),
        Err(error) => error,
    };
    let attempt = |repair: Repair| {
        let root = Dialect::Modern.parse_edited(text, yaml, &repair.edits).ok()?;
        Some((repair.quoted, root))
    };
    let without_returns = || {
        let repair = yaml.text(text).contains("\r\n").then(|| repair(text, yaml, "\r\n"))?;
        (!repair.quoted.iter().any(|value| is_risky(value.text(text)))).then_some(repair)
    };
    match attempt(repair(text, yaml, "\n")).or_else(|| attempt(without_returns()?)) {
        Some((quoted, root)) => (Status::Repaired { cause, quoted }, root.into_fields()),
        None => (Status::Dropped(cause), Fields::default()),
    }
}

#[derive(Default)]
struct Repair {
    edits: Vec<Edit>,
    quoted: Vec<Span>,
}

/// Rewrites every line that looks suspect, healthy or not. Only `ending` is taken off a line.
fn repair(text: &str, yaml: Span, ending: &str) -> Repair {
    let mut repair = Repair::default();
    for line in yaml.text(text).split_inclusive('\n') {
        let line = line.strip_suffix(ending).or_else(|| line.strip_suffix('\n')).unwrap_or(line);
        let start = Span::of_slice(line, text).start;
        let tabs = line.bytes().take_while(|&b| b == b'\t').count();
        if tabs > 0 {
            repair.edits.push(Edit::replace(Span::at(start, tabs), "  ".repeat(tabs)));
        } else if let Some((key, value)) =
            key_and_value(line).filter(|(_, value)| is_suspect(value))
        {
            let span = Span::of_slice(value, text);
            let escaped = value.replace('\\', r"\\").replace('"', "\\\"");
            repair.edits.push(Edit::replace(Span::new(start + key.len() + 1, span.start), " "));
            repair.edits.push(Edit::replace(span, format!("\"{escaped}\"")));
            repair.quoted.push(span);
        }
    }
    repair
}

/// `^([A-Za-z_-]+):\s+(.+)$`
fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':')?;
    let value = js::trim_start(rest);
    let is_key =
        !key.is_empty() && key.bytes().all(|b| b.is_ascii_alphabetic() || b"_-".contains(&b));
    let is_value = value.len() < rest.len() && !value.contains(['\r', '\u{2028}', '\u{2029}']);
    (is_key && is_value).then_some((key, value))
}

fn is_suspect(value: &str) -> bool {
    let is_special = value.contains(|c| "{}[]*&#!|>%@`".contains(c)) || value.contains(": ");
    is_special
        && match value.chars().next() {
            Some(quote @ ('"' | '\'')) => {
                !value.ends_with(quote) && !matches!(alone(value), Some(Value::String(_)))
            }
            Some('[') => !matches!(alone(value), Some(Value::List(_))),
            _ => true,
        }
}

/// Whether quoting might change what a value means. With CRLF, Claude Code then gives up.
fn is_risky(value: &str) -> bool {
    let value = js::trim_end(value);
    let has_comment = value.split(js::is_space).any(|word| word.starts_with('#'));
    has_comment
        || match value.chars().next() {
            Some('"' | '\'' | '|' | '>' | '&' | '!') => true,
            Some('*') => {
                let name = value[1..].split(|c| c == ',' || js::is_space(c)).next().unwrap_or("");
                !name.is_empty() && name.chars().all(|c| js::is_word(c) || c == '-')
            }
            Some('[') => !value.ends_with(']'),
            Some('{') => {
                !value.contains('}')
                    || (value.ends_with('}') && matches!(alone(value), Some(Value::Map(_))))
            }
            _ => false,
        }
}

fn alone(value: &str) -> Option<Value> {
    yaml::parse(value, Span::new(0, value.len())).ok().map(|Node { value, .. }| value)
}
