//! Giving a manual skill back to the model.

use skill_lsp_syntax::Edit;
use skill_lsp_syntax::yaml::Value;

use super::policy::{self, FILE, SWITCH};
use crate::{Document, FileChange, Fix};

pub(super) fn unguard(document: &Document<'_>) -> Option<Fix> {
    let path = document.folder().join(FILE);
    let fields = policy::parse(&document.workspace.files().read(&path).ok()?).ok()?;
    let switch = &policy::setting(&fields, "policy", SWITCH)?.value;
    let edits = vec![Edit::replace(switch.span, "true")];
    let fix =
        Fix::unsafe_(format!("Set `{SWITCH}: true`"), []).with(FileChange::Edit { path, edits });
    (switch.value == Value::Bool(false)).then_some(fix)
}
