//! Splitting off the frontmatter, parsing it, and the reasons for which a skill is left out.

use skill_lsp_syntax::yaml::{Dialect, Error, Fields, Value};
use skill_lsp_syntax::{Edit, Span};

use super::shape::{self, Keys, Shape};
use super::tabs;
use crate::Document;
use crate::harness::{Header, Status};

/// In code points.
const LONGEST_NAME: usize = 64;

const KEYS: Keys = &[
    ("name", Shape::Text),
    ("description", Shape::Text),
    ("metadata", Shape::Map(&[("short-description", Shape::Text)])),
];

pub(super) fn header(text: &str) -> Header {
    let Some((yaml, body_start)) = split(text) else { return Header::default() };
    let (status, fields) = parse(text, yaml);
    Header { status, yaml: Some(yaml), fields, body_start }
}

/// The YAML and the start of the body. A marker may be indented, but a BOM is not white space.
fn split(text: &str) -> Option<(Span, usize)> {
    let is_marker = |line: &&str| line.trim() == "---";
    let mut lines = text.split_inclusive('\n');
    let opener = lines.next().filter(is_marker)?;
    let closer = Span::of_slice(lines.find(is_marker)?, text);
    (opener.len() < closer.start).then_some((Span::new(opener.len(), closer.start), closer.end))
}

/// A wrong type sets off the repair too. One that remains is left for [`rejection`] to find.
fn parse(text: &str, yaml: Span) -> (Status, Fields) {
    let (cause, mistyped) = match fields(text, yaml, &[]) {
        Ok(fields) => match shape::mismatch(&fields, KEYS) {
            Some(wrong) => (Error { span: wrong.span, message: wrong.message() }, Some(fields)),
            None => return (Status::Parsed, fields),
        },
        Err(error) => (error, None),
    };
    let quoted = suspect_values(text, yaml);
    let quote =
        |&value: &Span| Edit::replace(value, format!("'{}'", value.text(text).replace('\'', "''")));
    let edits: Vec<_> = quoted.iter().map(quote).collect();
    let repaired = fields(text, yaml, &edits);
    match (repaired, mistyped) {
        (Ok(fields), _) if shape::mismatch(&fields, KEYS).is_none() => {
            (Status::Repaired { cause, quoted }, fields)
        }
        (_, Some(fields)) => (Status::Parsed, fields),
        (_, None) => (Status::Rejected(cause), Fields::default()),
    }
}

/// The mapping that `text[yaml]` is after `edits`.
pub(super) fn fields(text: &str, yaml: Span, edits: &[Edit]) -> Result<Fields, Error> {
    let root = tabs::refuse(text, yaml, Dialect::Classic.parse_edited(text, yaml, edits)?)?;
    match root.value {
        Value::Map(_) | Value::Null => Ok(root.into_fields()),
        _ => Err(Error { span: root.span, message: "expected `key: value` lines".to_owned() }),
    }
}

/// The values that the repair puts in quotes, at any depth, healthy or not.
fn suspect_values(text: &str, yaml: Span) -> Vec<Span> {
    let mut block_indent = None;
    let suspects = yaml.text(text).lines().filter_map(|line| {
        let indent = line.len() - line.trim_start().len();
        if line.trim().is_empty() || block_indent.is_some_and(|outer| indent > outer) {
            return None;
        }
        let value = value_of(line);
        block_indent = value.filter(|value| value.starts_with(['|', '>'])).map(|_| indent);
        value.filter(|value| is_suspect(value))
    });
    suspects.map(|value| Span::of_slice(value, text)).collect()
}

/// What follows the first colon, without a comment.
fn value_of(line: &str) -> Option<&str> {
    let (_, rest) =
        line.split_once(':').filter(|(_, rest)| rest.starts_with(char::is_whitespace))?;
    let comment =
        rest.match_indices('#').find(|&(at, _)| rest[..at].ends_with(char::is_whitespace));
    Some(rest[..comment.map_or(rest.len(), |(at, _)| at)].trim())
}

fn is_suspect(value: &str) -> bool {
    let has_colon = || value.split(':').skip(1).any(|after| after.starts_with(char::is_whitespace));
    let is_invalid = || Dialect::Classic.parse(value, Span::new(0, value.len())).is_err();
    !value.starts_with(['\'', '"', '|', '>'])
        && (has_colon() || (value.starts_with(['[', '{', '@', '`']) && is_invalid()))
}

/// Why Codex leaves a skill out.
pub(super) fn rejection(document: &Document<'_>) -> Option<String> {
    let Header { status, fields, .. } = document.header();
    let text = |key| shape::text_of(&fields.get(key)?.value, document.text);
    match status {
        Status::Absent => {
            Some("it does not start with frontmatter that has a `description`".into())
        }
        Status::Rejected(error) => Some(format!("its YAML is invalid: {}", error.message)),
        _ => shape::mismatch(fields, KEYS).map(|wrong| wrong.message()).or_else(|| {
            if text("name").is_some_and(|name| name.chars().count() > LONGEST_NAME) {
                Some(format!("`name` is longer than {LONGEST_NAME} characters"))
            } else {
                text("description").is_none().then(|| "it has no `description`".into())
            }
        }),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_repaired_value_keeps_its_place() {
        let text = "---\r\ndescription: Use when: it's late # note\r\n---\r\nBody";
        let header = header(text);
        let value = &header.fields.get("description").unwrap().value;
        assert_eq!(value.as_str(), Some("Use when: it's late"));
        assert_eq!(value.span.text(text), "Use when: it's late");
        assert_eq!(&text[header.body_start..], "Body");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn spans_lie_in_the_text(yaml in "(name|metadata|: |:|\r?\n| |é|#|'|\\[|\\]|\\{|@|\\||- ){0,16}") {
            let text = format!("---\n{yaml}\n---\n");
            let header = header(&text);
            let mut spans: Vec<_> = header.fields.0.iter().map(|field| field.value.span).collect();
            if let Status::Rejected(error) = header.status {
                spans.push(error.span);
            }
            prop_assert!(spans.iter().all(|span| text.get(span.range()).is_some()));
        }
    }
}
