//! The values that OpenCode refuses, and what each costs. Loading and rules both read these.

use std::fmt;

use skill_lsp_syntax::Span;
use skill_lsp_syntax::yaml::{Field, Value};

use super::OpenCode;
use super::config::Section;
use crate::Document;
use crate::place::Role;
use crate::wording::{code, count, visible};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    pub span: Span,
    pub problem: Problem,
    pub effect: Effect,
}

/// The worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effect {
    BreaksProject,
    /// The definition, or the configuration file, is skipped in silence.
    Dropped,
    /// The command loads, and fails when it is run.
    RunFails,
    /// Only the value is lost.
    Ignored,
}

impl Effect {
    /// Whether the definition does not load.
    pub fn is_fatal(self) -> bool {
        self <= Self::Dropped
    }
}

/// Displayed as a clause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Problem {
    WrongType { key: String, found: &'static str, expected: Type },
    NoName,
    ModelWithoutProvider(String),
    ModelVariant(String),
    Syntax(String),
    NoTemplate(String),
    MissingFiles { first: String, others: usize },
    PermissionList,
    UnknownAction(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Text,
    Boolean,
    Object,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WrongType { key, found, expected } => {
                let expected = match expected {
                    Type::Text => "text",
                    Type::Boolean => "`true` or `false`",
                    Type::Object => "an object",
                };
                write!(f, "{} is {found} and must be {expected}", code(key))
            }
            Self::NoName => f.write_str("it has no `name`"),
            Self::ModelWithoutProvider(model) => {
                write!(f, "the model {} is not of the form `provider/model`", code(model))
            }
            Self::ModelVariant(model) => write!(f, "the model {} has a `#variant`", code(model)),
            Self::Syntax(error) => write!(f, "the JSON is not valid ({})", visible(error)),
            Self::NoTemplate(name) => write!(f, "the command {} has no `template`", code(name)),
            Self::MissingFiles { first, others: 0 } => write!(f, "{} does not exist", code(first)),
            Self::MissingFiles { first, others } => {
                write!(f, "{} and {} do not exist", code(first), count(*others, "other file"))
            }
            Self::PermissionList => f.write_str("`permissions` is a key of V2"),
            Self::UnknownAction(action) => {
                write!(f, "{} is not `allow`, `ask` or `deny`", code(action))
            }
        }
    }
}

/// The fields of a command that are checked. Each generation can read the other's schema.
const OLD_SCHEMA: &[(&str, Type)] = &[
    ("description", Type::Text),
    ("agent", Type::Text),
    ("model", Type::Text),
    ("variant", Type::Text),
    ("subtask", Type::Boolean),
];
const NEW_SCHEMA: &[(&str, Type)] = &[
    ("description", Type::Text),
    ("agent", Type::Text),
    ("model", Type::Text),
    ("subtask", Type::Boolean),
    ("subagent", Type::Boolean),
];
const SKILL_SCHEMA: &[(&str, Type)] = &[("name", Type::Text), ("description", Type::Text)];

impl OpenCode {
    /// The key whose schema a command is held to. Markdown is held to the generation's own.
    pub(crate) fn section_of(&self, document: &Document<'_>) -> Section {
        document.origin.map_or(self.stronger_section, |origin| origin.section)
    }

    /// What an invalid command under this key costs.
    pub(super) fn cost_of_invalid(&self, section: Section) -> Effect {
        if self.is_strict && section == Section::Singular {
            Effect::BreaksProject
        } else {
            Effect::Dropped
        }
    }
}

/// What `generation` makes of the fields of a skill or command.
pub(crate) fn in_fields(generation: &OpenCode, document: &Document<'_>) -> Vec<Fault> {
    let (fields, section) = (document.fields(), generation.section_of(document));
    let (schema, effect) = match (document.place.role, section) {
        (Role::Skill, _) => (SKILL_SCHEMA, Effect::Dropped),
        (_, Section::Singular) => (OLD_SCHEMA, generation.cost_of_invalid(section)),
        (_, Section::Plural) => (NEW_SCHEMA, Effect::Dropped),
    };
    let mistyped = schema.iter().filter_map(|&(key, expected)| {
        let field = fields.get(key)?;
        let is_model_object = section == Section::Plural
            && key == "model"
            && matches!(field.value.value, Value::Map(_));
        let is_read = key != "subagent" || generation.facts.field(key).is_some();
        wrong_type(document.text, field, expected, effect).filter(|_| is_read && !is_model_object)
    });
    let mut faults: Vec<_> = mistyped.collect();
    if document.place.role != Role::Skill {
        faults.extend(fields.get("model").and_then(|model| in_model(generation, section, model)));
    } else if generation.named_by_field && fields.get("name").is_none() {
        faults.push(Fault { span: document.title_span(), problem: Problem::NoName, effect });
    }
    faults
}

pub(super) fn wrong_type(
    text: &str,
    field: &Field,
    expected: Type,
    effect: Effect,
) -> Option<Fault> {
    let (actual, found) = match &field.value.value {
        Value::String(_) => match super::js_yaml::older_type(text, field.value.span) {
            Some(found) => (None, found),
            None => (Some(Type::Text), "text"),
        },
        Value::Bool(_) => (Some(Type::Boolean), "a boolean"),
        Value::Map(_) => (Some(Type::Object), "a map"),
        Value::Null => (None, "empty"),
        Value::Number(_) => (None, "a number"),
        Value::List(_) => (None, "a list"),
    };
    let is_blank = field.value.span.text(text).trim().is_empty();
    (actual != Some(expected)).then(|| Fault {
        span: if is_blank { field.key_span } else { field.value.span },
        problem: Problem::WrongType { key: field.key.clone(), found, expected },
        effect,
    })
}

fn in_model(generation: &OpenCode, section: Section, field: &Field) -> Option<Fault> {
    let model = field.value.as_str().filter(|model| !model.contains("{env:"))?;
    let has_provider = model
        .split_once('/')
        .is_some_and(|(provider, name)| !provider.is_empty() && !name.is_empty());
    let (problem, effect) = match section {
        Section::Plural if has_provider => return None,
        Section::Plural => (Problem::ModelWithoutProvider(model.to_owned()), Effect::Dropped),
        Section::Singular => {
            let problem = match (has_provider, model.contains('#')) {
                (true, true) => Problem::ModelVariant(model.to_owned()),
                (false, _) if !model.is_empty() => Problem::ModelWithoutProvider(model.to_owned()),
                _ => return None,
            };
            (problem, if generation.is_strict { Effect::RunFails } else { Effect::Ignored })
        }
    };
    Some(Fault { span: field.value.span, problem, effect })
}
