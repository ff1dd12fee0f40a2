//! Faults that show only beside other files.

mod accidental_definition;
mod broken_reference;
mod description_over_budget;
mod paths_hide_skill;
mod rename;
mod shadowed_name;
mod unavailable_skill;
mod undiscovered_file;
mod unknown_agent;
mod unusable_name;

use std::path::Path;

use super::Group;
use crate::Document;
use crate::wording::code;

pub(super) static GROUP: Group = Group {
    title: "Names and files",
    rules: &[
        &shadowed_name::RULE,
        &undiscovered_file::RULE,
        &accidental_definition::RULE,
        &unusable_name::RULE,
        &paths_hide_skill::RULE,
        &description_over_budget::RULE,
        &unavailable_skill::RULE,
        &unknown_agent::RULE,
        &broken_reference::RULE,
    ],
};

/// A path for a message: from the document's project, or else from the home folder.
fn shown(doc: &Document<'_>, path: &Path) -> String {
    let (cwd, home) = (&*doc.place.session.cwd, doc.workspace.environment().home.as_deref());
    let in_project = path.strip_prefix(cwd).ok().filter(|_| home != Some(cwd)).map(Path::to_owned);
    let in_home = || Some(Path::new("~").join(path.strip_prefix(home?).ok()?));
    let short = in_project.or_else(in_home).unwrap_or_else(|| path.into());
    code(&short.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}
