//! Where js-yaml 3, which reads OpenCode's frontmatter, departs from the YAML specification.

use std::sync::LazyLock;

use regex_lite::Regex;
use skill_lsp_syntax::yaml::{Dialect, Error, Fields, Node, Value};
use skill_lsp_syntax::{Edit, Span};

/// Each costs another parse.
const MOST_EMPTY_ITEMS: usize = 8;

/// The fields of `text[yaml]` after `edits`.
pub(super) fn parse(text: &str, yaml: Span, edits: &[Edit]) -> Result<Fields, Error> {
    let parsed = Dialect::Classic.parse_edited(text, yaml, edits);
    let root = parsed.or_else(|error| leniently(text, yaml, edits, &error).ok_or(error))?;
    let mut fields = root.into_fields();
    if let Some(field) = fields.repeated() {
        return Err(Error { span: field.key_span, message: "duplicated mapping key".into() });
    }
    for field in &mut fields.0 {
        if let Some(value) = with_trailing_spaces(field.value.span.text(text)) {
            field.value.value = value;
        }
    }
    Ok(fields)
}

/// It skips the tabs that indent a line, and takes `[a, , b]` to hold a null.
fn leniently(text: &str, yaml: Span, edits: &[Edit], error: &Error) -> Option<Node> {
    let tabs = yaml.text(text).lines().filter(|line| line.starts_with('\t')).map(|line| {
        Edit::delete(Span::of_slice(&line[..line.len() - line.trim_start().len()], text))
    });
    let mut all: Vec<_> = edits.iter().cloned().chain(tabs).collect();
    if all.len() == edits.len() {
        all.push(empty_item(text, error, &all)?);
    }
    for _ in 0..MOST_EMPTY_ITEMS {
        match Dialect::Classic.parse_edited(text, yaml, &all) {
            Ok(root) => return Some(root),
            Err(error) => all.push(empty_item(text, &error, &all)?),
        }
    }
    None
}

fn empty_item(text: &str, error: &Error, edits: &[Edit]) -> Option<Edit> {
    let (before, after) = text.split_at(error.span.start);
    let is_empty = after.starts_with(',') && before.trim_end().ends_with(['[', ',']);
    let is_free = !edits.iter().any(|edit| edit.span.contains(before.len()));
    (is_empty && is_free).then(|| Edit::insert(before.len(), "~"))
}

/// In quotes, it keeps the spaces before a line break.
fn with_trailing_spaces(written: &str) -> Option<Value> {
    const GUARD: &str = "\u{f8ff}";
    written.strip_prefix(['"', '\'']).filter(|rest| rest.contains('\n'))?;
    let guarded = written.lines().map(|line| {
        let has_spaces = line.ends_with([' ', '\t']) && !line.trim().is_empty();
        format!("{line}{}\n", if has_spaces { GUARD } else { "" })
    });
    let guarded: String = guarded.collect();
    let node = Dialect::Classic.parse(&guarded, Span::at(0, guarded.len())).ok()?;
    Some(Value::String(node.as_str()?.replace(GUARD, "")))
}

/// What it takes an unquoted `2026-01-05`, `1_000`, `0b11` or `12:30` for, which are text elsewhere.
pub(super) fn older_type(text: &str, value: Span) -> Option<&'static str> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        let forms = [
            r"0b[01_]+|0x[\da-fA-F_]+|0[0-7_]+",
            r"[1-9][\d_]*(:[0-5]?\d)+|\d[\d_]*(:[0-5]?\d)+\.[\d_]*",
            r"(0|[1-9][\d_]*)(\.[\d_]*)?([eE][-+]?\d+)?",
        ];
        Regex::new(&format!("^[-+]?({})$", forms.join("|"))).expect("the pattern is valid")
    });
    let written = value.text(text);
    written.strip_prefix(|c: char| c.is_ascii_digit() || matches!(c, '-' | '+'))?;
    if text[..value.start].trim_end().ends_with("!!str") {
        return None;
    }
    let shape = written.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte });
    if shape.eq(*b"0000-00-00") {
        return Some("a date");
    }
    (NUMBER.is_match(written) && !written.ends_with('_')).then_some("a number")
}
