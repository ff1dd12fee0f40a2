//! The fix that gives a skill or command another name.

use skill_lsp_syntax::{Edit, outline};

use crate::files::name_of;
use crate::place::{Role, SKILL_FILE};
use crate::wording::code;
use crate::{Document, FileChange, Fix};

/// The last part of the document's name: its folder's name, or its file's without `.md`.
pub(super) fn own_part<'d>(doc: &Document<'d>) -> &'d str {
    if has_own_folder(doc) {
        name_of(doc.folder())
    } else {
        name_of(doc.path).trim_end_matches(".md")
    }
}

fn has_own_folder(doc: &Document<'_>) -> bool {
    doc.place.role == Role::Skill && name_of(doc.path).eq_ignore_ascii_case(SKILL_FILE)
}

/// Moves the file or the skill's folder, and keeps a `name` that repeats the old one in step.
pub(super) fn to(doc: &Document<'_>, name: &str) -> Option<Fix> {
    let (from, to) = if has_own_folder(doc) {
        (doc.folder(), doc.folder().with_file_name(name))
    } else {
        (doc.path, doc.path.with_file_name(format!("{name}.md")))
    };
    let is_whole_project = doc.place.session.cwd.starts_with(from);
    if doc.is_embedded() || is_whole_project || doc.workspace.files().kind(&to).is_some() {
        return None;
    }
    let repeats = doc.field("name").filter(|field| field.value.as_str() == Some(own_part(doc)));
    let edit = repeats.map(|field| Edit::replace(field.value.span, outline::scalar(name)));
    let fix = Fix::unsafe_(format!("Rename to {}", code(name)), edit);
    Some(fix.with(FileChange::Move { from: from.into(), to }).by_choice())
}

/// Changes the `name` field alone.
pub(super) fn label_to(doc: &Document<'_>, name: &str) -> Option<Fix> {
    let edit = Edit::replace(doc.field("name")?.value.span, outline::scalar(name));
    Some(Fix::unsafe_(format!("Change `name` to {}", code(name)), [edit]).by_choice())
}

/// `text` in lower case, with a hyphen for each run of anything but letters and digits.
pub(super) fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}
