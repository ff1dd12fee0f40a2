//! The files that go with a skill.

use std::path::PathBuf;

use super::destination::{Home, Syntax};
use super::source::Source;
use super::{Notes, Port};
use crate::files::{EntryKind, name_of};
use crate::harness::codex::policy;
use crate::place::{Role, SKILL_FILE};
use crate::wording::{code, thousands};

const MOST_ENTRIES: usize = 2000;

pub(super) fn add(source: &Source<'_>, home: &Home, port: &mut Port) -> Result<(), String> {
    let (document, folder) = (&source.document, home.path.parent().unwrap_or(&home.top));
    // A skill that is a single file has its neighbours' folder.
    let has_folder = document.place.role == Role::Skill
        && name_of(document.path).eq_ignore_ascii_case(SKILL_FILE);
    let files = if has_folder { files_of(source, &mut port.notes)? } else { Vec::new() };
    if home.place.role == Role::Skill {
        let copy = |file: &PathBuf| {
            Some((file.clone(), folder.join(file.strip_prefix(document.folder()).ok()?)))
        };
        port.copies = files.iter().filter_map(copy).collect();
    } else if files.iter().any(|file| !file.ends_with(policy::FILE)) {
        let sentence = format!(
            "A command has no folder of its own. Make its relative links point into {}.",
            code(&home.shown(document.folder())),
        );
        port.notes.lose("supporting files", sentence);
    }
    if source.is_manual && home.syntax() == Syntax::Words {
        let path = folder.join(policy::FILE);
        let original =
            port.copies.iter().position(|(_, to)| *to == path).map(|it| port.copies.remove(it).0);
        let old = original.map(|from| document.workspace.files().read(&from)).transpose();
        let text = old.ok().and_then(|old| policy::made_manual(&old.unwrap_or_default()));
        let broken =
            || format!("its `{}` has a mistake that would undo the invocation guard", policy::FILE);
        port.files.push((path, text.ok_or_else(broken)?));
        port.notes.change(format!("`{}` keeps it from Codex's model.", policy::FILE));
    }
    Ok(())
}

/// Links are left behind, since they may lead anywhere.
fn files_of(source: &Source<'_>, notes: &mut Notes) -> Result<Vec<PathBuf>, String> {
    let document = &source.document;
    let (mut files, mut folders, mut seen) = (Vec::new(), vec![document.folder().to_owned()], 0);
    while let Some(folder) = folders.pop() {
        for entry in document.workspace.files().list(&folder).iter() {
            let path = folder.join(&*entry.name);
            let is_generated =
                matches!(&*entry.name, ".git" | "node_modules" | "__pycache__" | ".venv");
            match entry.kind {
                _ if is_generated || path == document.path => {}
                EntryKind::File if !entry.is_link => files.push(path),
                EntryKind::Folder if !entry.is_link => folders.push(path),
                _ => {
                    let name = code(&entry.name);
                    notes.lose(
                        &name,
                        format!("{name} is a link or a special file, and is not copied."),
                    );
                }
            }
            seen += 1;
            if seen > MOST_ENTRIES {
                return Err(format!(
                    "its folder holds more than {} files",
                    thousands(MOST_ENTRIES)
                ));
            }
        }
    }
    files.sort();
    Ok(files)
}
