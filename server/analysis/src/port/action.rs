//! Ports as fixes, for editors.

use super::{Destination, Port, port};
use crate::files::name_of;
use crate::harness::opencode;
use crate::place::Role;
use crate::wording::{code, list};
use crate::{Document, FileChange, Fix};

/// An edit to the workspace carries all its text, so a larger skill is left to the command line.
const MOST_COPIES: usize = 64;

/// Every port that can be made of a document. Each title names what does not carry over.
pub fn ports(document: &Document<'_>) -> Vec<Fix> {
    let generation = opencode::generation(document.workspace, &document.place.session.cwd);
    let is_offered = |to: &Destination| match to {
        Destination::ClaudeSkill => document.place.role != Role::Skill,
        Destination::OpenCode => generation.is_none_or(|known| known == to.harness()),
        Destination::OpenCodeV2 => generation == Some(to.harness()),
        Destination::ClaudeCode | Destination::Codex => true,
    };
    Destination::ALL.into_iter().filter(is_offered).filter_map(|to| to.fix(document)).collect()
}

impl Destination {
    /// The port as a fix that creates its files. `None` if it cannot be made.
    pub(crate) fn fix(self, document: &Document<'_>) -> Option<Fix> {
        let Port { kind, mut files, copies, notes, .. } =
            port(document, self).ok().filter(|port| port.copies.len() <= MOST_COPIES)?;
        let mut lost: Vec<_> = notes.lost.into_iter().map(|(what, _)| what).collect();
        for (from, to) in copies {
            let text = document.workspace.files().read(&from).ok();
            match text.filter(|text| !text.contains(['\0', char::REPLACEMENT_CHARACTER])) {
                Some(text) => files.push((to, text.to_string())),
                None => lost.push(code(name_of(&from))),
            }
        }
        if files.iter().any(|(_, text)| text.starts_with("#!")) {
            lost.push("its scripts' execute permission".to_owned());
        }
        let losses =
            if lost.is_empty() { String::new() } else { format!(" (loses {})", list(lost, "and")) };
        let creations = files.into_iter().map(|(path, text)| FileChange::Create { path, text });
        Some(
            creations
                .fold(Fix::unsafe_(format!("Port to {kind}{losses}"), []).by_choice(), Fix::with),
        )
    }
}
