//! Giving a denied skill back to the model.

use skill_lsp_syntax::Edit;

use super::config_files;
use crate::place::Role;
use crate::{Document, FileChange, Fix};

/// Only a rule with the skill's own name is changed: a pattern covers others too.
pub(super) fn unguard(document: &Document<'_>) -> Option<Fix> {
    let name = document.summary().identity.label.as_ref().unwrap_or(&document.place.id);
    let files = config_files(document.workspace, &document.place.session);
    let mut rules =
        files.iter().filter_map(|it| Some((it, it.find(&["permission", "skill", name])?)));
    let (file, rule) = rules.next_back().filter(|_| document.place.role == Role::Skill)?;
    let edits = vec![Edit::replace(rule.value.span, "\"allow\"")];
    let change = FileChange::Edit { path: file.path.clone(), edits };
    (rule.value.as_str() == Some("deny")).then(|| Fix::unsafe_("Allow the skill", []).with(change))
}
