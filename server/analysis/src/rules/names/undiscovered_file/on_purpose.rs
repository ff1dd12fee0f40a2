//! Signs that the author knows that a file does not load.

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::Document;
use crate::files::name_of;
use crate::harness::claude::plugins;
use crate::place::{Fault, Misplaced, SKILL_FILE};

pub(super) fn may_be(doc: &Document<'_>, misplaced: &Misplaced) -> bool {
    if misplaced.fault == Fault::NotInManifest {
        return name_of(doc.folder()) != "commands";
    }
    let Some(skills) = misplaced.belongs.ancestors().nth(2) else { return false };
    let group = doc.path.ancestors().find(|folder| folder.parent() == Some(skills));
    match misplaced.fault {
        Fault::NoFolder => doc.outline().opener.is_none() && has_skills(doc, skills),
        Fault::Grouped => {
            is_put_away(doc, misplaced)
                || group
                    .is_some_and(|group| is_passed_over(doc, group) || is_pointed_into(doc, group))
        }
        _ => false,
    }
}

fn has_skills(doc: &Document<'_>, skills: &Path) -> bool {
    struct HasSkills(bool);
    let files = doc.workspace.files();
    let is_skill = |name: &str| files.is_file(&skills.join(name).join(SKILL_FILE));
    let find = || HasSkills(files.list(skills).iter().any(|entry| is_skill(&entry.name)));
    doc.workspace.memo(skills, find).0
}

fn is_put_away(doc: &Document<'_>, misplaced: &Misplaced) -> bool {
    const WORDS: [&str; 11] = [
        "archive",
        "backup",
        "deprecated",
        "disabled",
        "draft",
        "example",
        "legacy",
        "old",
        "progress",
        "template",
        "vendor",
    ];
    let is_shelf = |name: &str| {
        let mut words = name.split(['-', '_', '.', ' ']).map(|word| word.to_ascii_lowercase());
        name.starts_with(['.', '_'])
            || words.any(|word| {
                WORDS
                    .iter()
                    .any(|shelf| word.strip_prefix(shelf).is_some_and(|rest| rest.len() <= 1))
            })
    };
    let groups = doc
        .folder()
        .ancestors()
        .skip(1)
        .take_while(|folder| !misplaced.belongs.starts_with(folder));
    groups.map(name_of).any(is_shelf)
}

/// Whether a plugin's manifest picks skills from other groups, and none from this one.
fn is_passed_over(doc: &Document<'_>, group: &Path) -> bool {
    let manifests = plugins::around(doc.workspace, group);
    let listed = manifests.iter().flat_map(|manifest| &manifest.skills);
    let mut picked = listed.filter(|path| Some(path.as_path()) != group.parent()).peekable();
    picked.peek().is_some() && picked.all(|path| !path.starts_with(group))
}

/// Whether a skill or command that loads sends the model into the group, to read its files.
fn is_pointed_into(doc: &Document<'_>, group: &Path) -> bool {
    struct NamedGroups(FxHashSet<String>);
    let Some((catalog, skills)) = doc.catalog().zip(group.parent()) else { return false };
    let named = doc.workspace.memo(skills, || {
        let mut groups = FxHashSet::default();
        for entry in &catalog.entries {
            let text = doc.workspace.files().read(&entry.path).unwrap_or_default();
            let paths = text.split("skills/").skip(1).filter_map(|rest| rest.split_once('/'));
            groups.extend(paths.map(|(group, _)| group.to_owned()));
        }
        NamedGroups(groups)
    });
    named.0.contains(name_of(group))
}
