//! Asking the harness what it would make of an edited text.

use skill_lsp_syntax::Edit;
use skill_lsp_syntax::yaml::{Field, Fields};

use crate::harness::Values;
use crate::{Document, Fix};

/// The fields that the harness reads in `text`, if it can parse them.
pub(super) fn fields_in(doc: &Document<'_>, text: &str) -> Option<Fields> {
    let trial = Document::new(doc.workspace, doc.path, text, doc.place.clone());
    let header = trial.header();
    (header.is_intact() && !header.fields.0.is_empty()).then(|| header.fields.clone())
}

pub(super) fn fields_after<'e>(
    doc: &Document<'_>,
    edits: impl IntoIterator<Item = &'e Edit>,
) -> Option<Fields> {
    fields_in(doc, &Edit::apply_all(doc.text, edits))
}

/// A fix, if the harness reads the frontmatter after it. It is safe if only texts change.
pub(super) fn proven_fix(doc: &Document<'_>, title: &str, edits: Vec<Edit>) -> Option<Fix> {
    let after = fields_after(doc, &edits).filter(|_| !edits.is_empty())?;
    let is_harmless = |field: &Field| {
        let before = doc.header().fields.get(&field.key);
        doc.facts().field(&field.key).is_none_or(|spec| spec.values == Values::Text)
            || field.key == "metadata"
            || before.is_some_and(|old| old.value.to_js_string() == field.value.to_js_string())
    };
    Some(Fix { safe: after.0.iter().all(is_harmless), ..Fix::safe(title, edits) })
}
