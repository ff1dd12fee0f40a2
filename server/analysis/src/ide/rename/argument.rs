//! Renaming a named argument.

use skill_lsp_syntax::Edit;
use skill_lsp_syntax::template::PlaceholderKind;

use super::Refusal;
use crate::ide::symbol::{self, Symbol};
use crate::wording::code;
use crate::{Document, Fix};

pub(super) fn name<'d>(document: &'d Document<'_>, position: usize) -> Result<&'d str, Refusal> {
    let declared = document.argument_names().get(position);
    Ok(&declared.ok_or("This argument has no name. Give it one in `arguments` first.")?.name)
}

pub(super) fn rename(document: &Document<'_>, position: usize, new: &str) -> Result<Fix, Refusal> {
    let (old, new) = (name(document, position)?, new.strip_prefix('$').unwrap_or(new));
    let shown = code(&format!("${new}"));
    let is_word = new.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && new.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    if !is_word || new == "ARGUMENTS" {
        return Err(format!(
            "{shown} cannot name an argument. Start with a letter, and use letters, digits, `_` and `-`."
        ));
    }
    if new != old && document.argument_names().iter().any(|other| other.name == new) {
        return Err(format!("Another argument is already named {shown}."));
    }
    let uses = symbol::occurrences_of(document, &Symbol::Argument(position)).into_iter();
    let edits = Vec::from_iter(uses.filter(|it| it.is_name).map(|it| Edit::replace(it.span, new)));

    let text = Edit::apply_all(document.text, &edits);
    let after = Document::new(document.workspace, document.path, &text, document.place.clone())
        .read_as_meant();
    if name(&after, position) != Ok(new) {
        return Err(format!("YAML would not read {} as a name.", code(new)));
    }
    if kinds(&after) != kinds(document) {
        return Err(format!("The text already holds {shown}, which would then be replaced too."));
    }
    Ok(Fix::safe(format!("Rename to {shown}"), edits))
}

fn kinds(document: &Document<'_>) -> Vec<PlaceholderKind> {
    let live = document.template().placeholders.iter().filter(|it| it.is_live());
    live.map(|placeholder| placeholder.kind).collect()
}
