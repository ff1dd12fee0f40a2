//! OpenCode's JSON, which may hold comments, trailing commas and `{env:…}` or `{file:…}` variables.
//!
//! It is parsed into the same [`Node`]s as YAML. A key's span includes its quotes.

mod edit;
mod string;

use std::borrow::Cow;

pub use edit::{append, member, move_before, remove};
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};
pub use string::{escape, escapes, inside_quotes, quote};

use crate::Span;
use crate::yaml::{Error, Field, Fields, Node, Value};

#[derive(Clone, Debug, Default)]
pub struct Parsed {
    /// Also there after a missing comma.
    pub root: Option<Node>,
    pub error: Option<Error>,
}

const STRICT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub fn parse(text: &str) -> Parsed {
    let masked = with_variables_quoted(text);
    let attempt = |options: &ParseOptions| {
        parse_to_ast(&masked, &CollectOptions::default(), options)
            .map(|parsed| parsed.value.map(node))
    };
    match attempt(&STRICT) {
        Ok(root) => Parsed { root, error: None },
        Err(error) => {
            let Range { start, end } = error.range();
            let span = Span::new(text.floor_char_boundary(start), text.ceil_char_boundary(end));
            Parsed {
                // Callers rely on double quotes around every key and string.
                root: attempt(&ParseOptions { allow_missing_commas: true, ..STRICT })
                    .ok()
                    .flatten(),
                error: Some(Error { span, message: error.kind().to_string() }),
            }
        }
    }
}

/// The members of an object; none for any other value.
pub fn members(node: &Node) -> &[Field] {
    match &node.value {
        Value::Map(fields) => &fields.0,
        _ => &[],
    }
}

/// From a member's key to the end of its value.
pub fn member_span(member: &Field) -> Span {
    Span::new(member.key_span.start, member.value.span.end)
}

/// The items of an array; none for any other value.
pub fn items(node: &Node) -> &[Node] {
    match &node.value {
        Value::List(items) => items,
        _ => &[],
    }
}

/// The member that a path of keys leads to. Of a repeated key, the last.
pub fn find<'n>(node: &'n Node, path: &[&str]) -> Option<&'n Field> {
    let (key, rest) = path.split_first()?;
    let member = members(node).iter().rfind(|member| member.key == *key)?;
    if rest.is_empty() { Some(member) } else { find(&member.value, rest) }
}

/// The spans of each `{kind:value}` in `text`, and of its value.
pub fn variables<'t>(text: &'t str, kind: &'t str) -> impl Iterator<Item = (Span, &'t str)> {
    let mut scanned = 0;
    std::iter::from_fn(move || {
        loop {
            let start = scanned + memchr::memchr(b'{', &text.as_bytes()[scanned..])?;
            scanned = start + 1;
            let Some(rest) = text[scanned..].strip_prefix(kind) else { continue };
            let Some(rest) = rest.strip_prefix(':') else { continue };
            let value = &rest[..rest.find('}')?];
            if !value.is_empty() {
                scanned = Span::of_slice(value, text).end + 1;
                return Some((Span::new(start, scanned), value));
            }
        }
    })
}

/// Variables are replaced before parsing, so one may stand for a whole value. Offsets are kept.
fn with_variables_quoted(text: &str) -> Cow<'_, str> {
    let mut masked = Cow::Borrowed(text);
    for (span, _) in variables(text, "env").chain(variables(text, "file")) {
        let key = text[..span.start].trim_end().strip_suffix(':').map(str::trim_end);
        if key.is_some_and(|key| key.ends_with('"') && !key.ends_with("\\\"")) {
            masked.to_mut().replace_range(span.start..span.start + 1, "\"");
            masked.to_mut().replace_range(span.end - 1..span.end, "\"");
        }
    }
    masked
}

fn span(ranged: &impl Ranged) -> Span {
    Span::new(ranged.start(), ranged.end())
}

fn node(value: ast::Value<'_>) -> Node {
    let field = |member: ast::ObjectProp<'_>| Field {
        key_span: span(&member.name),
        key: member.name.into_string(),
        value: node(member.value),
    };
    Node {
        span: span(&value),
        value: match value {
            ast::Value::NullKeyword(_) => Value::Null,
            ast::Value::BooleanLit(flag) => Value::Bool(flag.value),
            ast::Value::NumberLit(number) => {
                Value::Number(number.value.parse().unwrap_or_default())
            }
            ast::Value::StringLit(string) => Value::String(string.value.into_owned()),
            ast::Value::Array(array) => Value::List(array.elements.into_iter().map(node).collect()),
            ast::Value::Object(object) => {
                Value::Map(Fields(object.properties.into_iter().map(field).collect()))
            }
        },
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn takes_comments_trailing_commas_and_bare_variables() {
        let text = "\u{feff}{ // é\n\"a\": {\"b\": {env:PORT},}, /* c */ }";
        let parsed = parse(text);
        assert_eq!(parsed.error, None);
        let member = find(parsed.root.as_ref().unwrap(), &["a", "b"]).unwrap();
        assert_eq!(member.key_span.text(text), "\"b\"");
        assert_eq!(member.value.span.text(text), "{env:PORT}");
    }

    #[test]
    fn a_missing_comma_is_an_error_that_hides_nothing() {
        let parsed = parse(r#"{"a": 1 "b": 2}"#);
        assert!(parsed.error.is_some());
        assert_eq!(members(&parsed.root.unwrap()).len(), 2);
    }

    #[test]
    fn a_key_without_quotes_gives_no_tree() {
        let parsed = parse(r#"{"command": {a: {"template": "b"}}}"#);
        assert!(parsed.error.is_some() && parsed.root.is_none());
    }

    #[test]
    fn a_line_break_in_a_string_is_an_error() {
        assert!(parse("{\"a\": \"one\ntwo\"}").error.is_some());
    }

    #[test]
    fn deep_nesting_is_an_error() {
        assert!(parse(&"[".repeat(20_000)).error.is_some());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn errors_lie_within_the_text(text in r#"([{}\[\]:,"\\/*é😀u1 \n]|\{env:){0,24}"#) {
            let span = parse(&text).error.map(|error| error.span).unwrap_or_default();
            prop_assert!(text.get(span.range()).is_some());
        }
    }
}
