//! Files and folders: after `@`, in a link, and after a variable that names a folder.

use std::path::{Path, PathBuf};

use skill_lsp_syntax::Span;

use super::{Completion, CompletionKind, Cursor};
use crate::Document;
use crate::files::{EntryKind, normalize};
use crate::place::Role;

pub(super) fn complete(cursor: Cursor<'_>) -> Vec<Completion> {
    let document = cursor.document;
    let (lead, typed) = cursor.word(|c| !c.is_whitespace() && !"@(){}<>`\"'".contains(c));
    let written = typed.text(document.text);
    if let Some(folder) = variable_folder(document, lead) {
        let relative = written.strip_prefix('/');
        return relative.map_or(Vec::new(), |relative| entries(cursor, &folder, relative));
    }
    if lead.ends_with("](") || lead.ends_with("](<") {
        let mut found = entries(cursor, document.folder(), written);
        for link in found.iter_mut().filter(|_| lead.ends_with('(')) {
            link.edit.text = link.edit.text.replace(' ', "%20");
        }
        return found;
    }
    match lead.strip_suffix('@') {
        Some(lead) if !lead.ends_with(|c: char| c.is_alphanumeric()) => {
            attachments(cursor, written)
        }
        _ => Vec::new(),
    }
}

/// The folder that a variable at the end of `lead` stands for.
fn variable_folder(document: &Document<'_>, lead: &str) -> Option<PathBuf> {
    let variable = &lead[lead.strip_suffix('}')?.rfind("${")?..];
    let probe = Document::new(document.workspace, document.path, variable, document.place.clone());
    let invocation = crate::render::Invocation::typed("");
    let substitution = crate::ide::substitution::Substitution::of(&probe, &invocation)?;
    let folder = PathBuf::from(substitution.value(Span::at(0, variable.len()))?);
    folder.is_absolute().then_some(folder)
}

/// `@` reads from the project, so a skill's own files are written with the way there.
fn attachments(cursor: Cursor<'_>, written: &str) -> Vec<Completion> {
    let document = cursor.document;
    let base = &crate::references::attachment_base(document);
    let mut found = Vec::new();
    if let Some(way) = way_to_skill(document, base).filter(|_| !written.contains('/')) {
        found.extend(entries(cursor, document.folder(), written).into_iter().map(|own| {
            let text = format!("{way}/{}", own.label);
            own.detail(&text).inserting(text)
        }));
    }
    found.extend(entries(cursor, base, written));
    found
}

fn way_to_skill(document: &Document<'_>, base: &Path) -> Option<String> {
    const VARIABLE: &str = "${CLAUDE_SKILL_DIR}";
    if document.place.role != Role::Skill || document.folder() == base {
        return None;
    }
    let relative = || Some(document.folder().strip_prefix(base).ok()?.to_str()?.replace('\\', "/"));
    variable_folder(document, VARIABLE).map(|_| VARIABLE.to_owned()).or_else(relative)
}

/// What can end the path `written`, which starts in `base`.
fn entries(cursor: Cursor<'_>, base: &Path, written: &str) -> Vec<Completion> {
    let (folders, name) = written.split_at(written.rfind('/').map_or(0, |slash| slash + 1));
    if folders.starts_with('/') || folders.contains(':') {
        return Vec::new();
    }
    let (document, typed) = (cursor.document, cursor.last(name.len()));
    let folder = normalize(&base.join(folders.replace("%20", " ")));
    let listed = document.workspace.files().list(&folder);
    let shown = listed.iter().filter(|entry| {
        (name.starts_with('.') || !entry.name.starts_with('.'))
            && folder.join(&*entry.name) != document.path
    });
    shown
        .filter_map(|entry| match entry.kind {
            EntryKind::File => Some(Completion::new(&*entry.name, CompletionKind::File, typed)),
            EntryKind::Folder => Some(Completion {
                continues: true,
                ..Completion::new(format!("{}/", entry.name), CompletionKind::Folder, typed)
            }),
            EntryKind::Other => None,
        })
        .collect()
}
