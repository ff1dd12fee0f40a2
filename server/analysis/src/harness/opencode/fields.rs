//! The keys of commands and skills, and what their values mean.

use skill_lsp_syntax::json;
use skill_lsp_syntax::yaml::{Field, Node};

use super::OpenCode;
use super::faults::{self, Effect};
use crate::Document;
use crate::harness::{Applies, FieldSpec, Identity, Status, Summary, Values};
use crate::place::Role;

const DESCRIPTION: FieldSpec = FieldSpec {
    key: "description",
    applies: Applies::Everywhere,
    values: Values::Text,
    doc: "What it is for. The menu shows a command's. The model picks a skill by its description, \
          and is not told about a skill that has none. It must be text: leave the key out rather \
          than empty.",
};

const AGENT: FieldSpec = FieldSpec {
    key: "agent",
    applies: Applies::Commands,
    values: Values::Agent,
    doc: "The agent that runs the command: `build`, `plan`, `general`, `explore` or one of your \
          own. Letter case counts, and an unknown name makes the command fail. A subagent runs \
          in a child session, unless `subtask` is `false`.",
};

pub(super) const V1: &[FieldSpec] = &[
    FieldSpec {
        key: "name",
        applies: Applies::Everywhere,
        values: Values::Text,
        doc: "What follows `/`. A skill must have one, and is known by it whatever its folder is \
              called. In a command's frontmatter it replaces the file's name.",
    },
    DESCRIPTION,
    AGENT,
    FieldSpec {
        key: "model",
        applies: Applies::Commands,
        values: Values::Model(&[]),
        doc: "The model that runs the command, as `provider/model`; `opencode models` lists them. \
              An alias such as `sonnet`, or a `#variant`, makes the command fail.",
    },
    FieldSpec {
        key: "subtask",
        applies: Applies::Commands,
        values: Values::Boolean,
        doc: "`true` runs the command in a child session, which keeps its work out of the \
              conversation. `false` keeps even a subagent in this session. `yes` and `no` are \
              not booleans here.",
    },
];

pub(super) const V2: &[FieldSpec] = &[
    FieldSpec {
        key: "name",
        applies: Applies::Skills,
        values: Values::Text,
        doc: "A label for display. The skill is mentioned, loaded and permitted by the name of \
              its folder.",
    },
    DESCRIPTION,
    AGENT,
    FieldSpec {
        key: "model",
        applies: Applies::Commands,
        values: Values::Model(&[]),
        doc: "The model that runs the command, as `provider/model` or `provider/model#variant`; \
              `opencode models` lists them. With an alias such as `sonnet` the command does not \
              load.",
    },
    FieldSpec {
        key: "subagent",
        applies: Applies::Commands,
        values: Values::Boolean,
        doc: "`true` runs the command in a child session, which keeps its work out of the \
              conversation. V1 knows it only as `subtask`.",
    },
    FieldSpec {
        key: "subtask",
        applies: Applies::Commands,
        values: Values::Boolean,
        doc: "The older name of `subagent`, which both generations read. `true` runs the command \
              in a child session.",
    },
    FieldSpec {
        key: "disable-model-invocation",
        applies: Applies::Skills,
        values: Values::Boolean,
        doc: "`true` leaves the skill out of the model's list. The user can still mention it with \
              `@`, and the model can still load it by name; `permission.skill` prevents that.",
    },
    FieldSpec {
        key: "metadata",
        applies: Applies::Skills,
        values: Values::Map,
        doc: "Your own keys, and `opencode/autoinvoke`: `false` leaves the skill out of the \
              model's list. It outranks `disable-model-invocation`.",
    },
];

pub(super) fn summarize(generation: &OpenCode, document: &Document<'_>) -> Summary {
    let description = document.field("description").and_then(|field| field.value.as_str());
    let name = document.field("name").filter(|_| generation.named_by_field);
    let guard = guard(document);
    let fatal =
        faults::in_fields(generation, document).into_iter().find(|fault| fault.effect.is_fatal());
    let rejected = match &document.header().status {
        Status::Rejected(error) if document.fields().0.is_empty() => {
            Some(format!("its frontmatter is not valid YAML: {}", error.message))
        }
        _ => fatal.as_ref().map(|fault| fault.problem.to_string()),
    };
    let is_offered = document.place.role == Role::Skill && description.is_some() && guard.is_none();
    Summary {
        identity: Identity {
            rejected,
            breaks_project: fatal.is_some_and(|fault| fault.effect == Effect::BreaksProject),
            label: name.map(|name| name.value.to_js_string().into_owned()),
            has_description: description.is_some(),
            hidden_from_model: !is_offered,
            ..Identity::default()
        },
        description: description.unwrap_or_default().to_owned(),
        guard_line: guard.map(|field| document.text[..field.key_span.start].matches('\n').count()),
        ..Summary::default()
    }
}

/// The field that keeps a skill out of the model's list.
fn guard<'d>(document: &'d Document<'_>) -> Option<&'d Field> {
    let metadata = document.field("metadata");
    let autoinvoke = metadata.and_then(|it| json::find(&it.value, &["opencode/autoinvoke"]));
    match autoinvoke.and_then(|field| flag(&field.value)) {
        Some(is_on) => autoinvoke.filter(|_| !is_on),
        None => document.field("disable-model-invocation").filter(|field| field.value.is_truthy()),
    }
}

/// A value as V2 reads the flags of a skill, which is more leniently than those of a command.
pub(crate) fn flag(value: &Node) -> Option<bool> {
    let is_false = value.is_one_of(&["false", "no", "off", "0"]);
    (is_false || value.is_truthy()).then_some(!is_false)
}
