//! The frontmatter keys, and what their values mean.

use super::{frontmatter, policy, shape};
use crate::Document;
use crate::harness::{Applies, FieldSpec, Identity, Summary, Values};
use crate::place::Role;

pub(super) const FIELDS: &[FieldSpec] = &[
    FieldSpec {
        key: "name",
        applies: Applies::Skills,
        values: Values::Text,
        doc: "What the user types after `$`. At most 64 characters; without it, the folder's name.\n\n\
              By default Codex tells the model only the name and path of each skill, so the name \
              has to say what the skill is for.",
    },
    FieldSpec {
        key: "description",
        applies: Applies::Skills,
        values: Values::Text,
        doc: "What the skill does and when to use it. Required: Codex leaves out a skill that has \
              none.\n\nThe model is shown its first 1,024 characters, and only if `config.toml` sets \
              `omit_skill_descriptions = false` under `[features]`.",
    },
    FieldSpec {
        key: "metadata",
        applies: Applies::Skills,
        values: Values::Map,
        doc: "A map for your own data. Codex reads `short-description` from it for its menu, and \
              leaves the skill out if this is not a map.",
    },
];

pub(super) fn summarize(document: &Document<'_>) -> Summary {
    let text = |key| shape::text_of(&document.fields().get(key)?.value, document.text);
    let description = text("description");
    let is_skill = document.place.role == Role::Skill;
    Summary {
        identity: Identity {
            rejected: frontmatter::rejection(document).filter(|_| is_skill),
            label: text("name"),
            has_description: description.is_some(),
            hidden_from_model: !is_skill
                || policy::of_skill(document.workspace, document.folder()).is_manual,
            ..Identity::default()
        },
        description: description.unwrap_or_default(),
        ..Summary::default()
    }
}
