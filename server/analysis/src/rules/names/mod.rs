//! Faults that show only beside other files.

mod accidental_definition;
mod broken_reference;
mod description_over_budget;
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
        &description_over_budget::RULE,
        &unavailable_skill::RULE,
        &unknown_agent::RULE,
        &broken_reference::RULE,
    ],
};

fn shown(doc: &Document<'_>, path: &Path) -> String {
    code(&doc.short_path(path))
}
