//! Finding each thing in a frontmatter that some target refuses.

use skill_lsp_syntax::outline::{after_bom, quoted, scalar};
use skill_lsp_syntax::yaml::{Field, Value};
use skill_lsp_syntax::{Edit, Span, line_around};

use crate::files::name_of;
use crate::harness::Status;
use crate::targets::profile::Flaw;
use crate::wording::{code, list};
use crate::{Document, Fix};

const LONGEST_NAME: usize = 64;
const LONGEST_COMPATIBILITY: usize = 500;
const SPECIFIED_KEYS: [&str; 6] =
    ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];

pub(super) struct Found {
    pub span: Span,
    /// Follows "because".
    pub cause: String,
    pub advice: &'static str,
    pub fix: Option<Fix>,
}

fn found(span: Span, cause: impl Into<String>, advice: &'static str) -> Found {
    Found { span, cause: cause.into(), advice, fix: None }
}

impl Found {
    fn fix(self, fix: Fix) -> Self {
        Self { fix: Some(fix), ..self }
    }
}

pub(super) fn find(doc: &Document<'_>, flaw: Flaw) -> Option<Found> {
    let field = |key| doc.fields().get(key);
    let text = |key| field(key).and_then(|field| Some((field.value.span, field.value.as_str()?)));
    let is_longer = |key, most| text(key).filter(|(_, text)| text.chars().count() > most);
    let has_header = doc.header().is_intact();
    let lacks = |key| has_header && field(key).is_none_or(is_blank);
    let (first_line, folder) = (line_around(doc.text, 0), name_of(doc.folder()));
    let name_as_folder = || {
        let edit = doc.outline().set(doc.text, "name", &scalar(folder));
        Fix::unsafe_(format!("Set `name` to {}", code(folder)), [edit])
    };
    match flaw {
        Flaw::Bom => (after_bom(doc.text) > 0).then(|| {
            let bom = Span::new(0, after_bom(doc.text));
            found(first_line, "it starts with an invisible byte order mark", "Remove the mark")
                .fix(Fix::safe("Remove the byte order mark", [Edit::delete(bom)]))
        }),
        Flaw::NoFrontmatter => (!has_header).then(|| {
            found(first_line, "it has no frontmatter", "Add one with `name` and `description`")
        }),
        Flaw::InvalidYaml => invalid_yaml(doc),
        Flaw::NoName => lacks("name").then(|| {
            found(first_line, "it has no `name`", "Add one")
                .fix(Fix { safe: true, ..name_as_folder() })
        }),
        Flaw::NoDescription => lacks("description")
            .then(|| found(doc.title_span(), "it has no `description`", "Add one")),
        Flaw::LongName => is_longer("name", LONGEST_NAME).map(|(span, _)| {
            found(span, format!("`name` is longer than {LONGEST_NAME} characters"), "Shorten it")
        }),
        Flaw::NameCharacters => {
            text("name").filter(|(_, name)| !is_specified_name(name)).map(|(span, _)| {
                let advice = "Use lowercase letters and digits, with single hyphens between them";
                found(span, "of the characters in `name`", advice)
            })
        }
        Flaw::NameDiffers => {
            text("name").filter(|(_, name)| name.trim() != folder).map(|(span, _)| {
                found(
                    span,
                    format!("`name` differs from its folder, {}", code(folder)),
                    "Make them equal",
                )
                .fix(name_as_folder().by_choice())
            })
        }
        // `description-too-long` marks the excess.
        Flaw::LongDescription => None,
        Flaw::ListHint => list_hint(doc, field("argument-hint")?),
        Flaw::TextMetadata => {
            let value = &field("metadata")?.value;
            (!matches!(value.value, Value::Map(_)) && !value.span.is_empty()).then(|| {
                found(value.span, "`metadata` is not a map", "Write `key: value` pairs under it")
            })
        }
        Flaw::NestedMetadata => {
            let Value::Map(pairs) = &field("metadata")?.value.value else { return None };
            let nested = pairs.0.iter().find(|pair| !pair.value.is_scalar())?;
            Some(found(nested.key_span, "`metadata` may hold only text", "Flatten this value"))
        }
        Flaw::LongCompatibility => {
            is_longer("compatibility", LONGEST_COMPATIBILITY).map(|(span, _)| {
                let cause =
                    format!("`compatibility` is longer than {LONGEST_COMPATIBILITY} characters");
                found(span, cause, "Shorten it")
            })
        }
        Flaw::ExtraKey => extra_keys(doc),
    }
}

fn is_blank(field: &Field) -> bool {
    field.value.value == Value::Null
        || field.value.as_str().is_some_and(|text| text.trim().is_empty())
}

fn is_specified_name(name: &str) -> bool {
    let is_word = |word: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() && !c.is_uppercase())
    };
    name.trim().split('-').all(is_word)
}

fn invalid_yaml(doc: &Document<'_>) -> Option<Found> {
    let Status::Repaired { cause, quoted: values } = &doc.header().status else {
        let again = doc.fields().repeated()?;
        return Some(found(
            again.key_span,
            format!("{} is given twice", code(&again.key)),
            "Keep one",
        ));
    };
    let line = line_around(doc.text, cause.span.start);
    let span = values.iter().copied().find(|value| line.covers(*value)).unwrap_or(line);
    let cause = format!("this is not valid YAML, which {} repairs", doc.facts().title);
    let found = found(span, cause, "Put the value in quotes");
    let edits: Vec<_> =
        values.iter().map(|&value| Edit::replace(value, quoted(value.text(doc.text)))).collect();
    Some(if edits.is_empty() { found } else { found.fix(Fix::safe("Quote the value", edits)) })
}

fn list_hint(doc: &Document<'_>, hint: &Field) -> Option<Found> {
    let (span, written) = (hint.value.span, hint.value.span.text(doc.text));
    (!hint.value.is_scalar()).then(|| {
        let found = found(span, "YAML reads this `argument-hint` as a list", "Put it in quotes");
        let fix = Fix::safe("Quote the value", [Edit::replace(span, quoted(written))]);
        if written.contains('\n') { found } else { found.fix(fix) }
    })
}

fn extra_keys(doc: &Document<'_>) -> Option<Found> {
    const MOST_SHOWN: usize = 8;
    let extra =
        || doc.fields().0.iter().filter(|field| !SPECIFIED_KEYS.contains(&field.key.as_str()));
    let keys = list(extra().take(MOST_SHOWN).map(|field| code(&field.key)), "or");
    let advice = "Keys of your own can go under `metadata`";
    Some(found(extra().next()?.key_span, format!("the specification has no {keys}"), advice))
}
