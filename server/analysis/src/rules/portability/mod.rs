//! What silently changes when another agent reads the same file.

mod comparison;
mod flaws;
mod lost_guard;
mod unportable_frontmatter;
mod unportable_injection;
mod unportable_placeholder;
mod unread_folder;

use super::Group;
use crate::Document;
use crate::harness::HarnessId;
use crate::place::Role;
use crate::targets::Reader;

pub(super) static GROUP: Group = Group {
    title: "Portability",
    rules: &[
        &lost_guard::RULE,
        &unportable_frontmatter::RULE,
        &unportable_injection::RULE,
        &unportable_placeholder::RULE,
        &unread_folder::RULE,
    ],
};

/// Codex, in its own skills: Claude Code's syntax there has travelled just the same.
fn codex_itself(doc: &Document<'_>) -> Option<Reader> {
    let is_own = doc.facts().id == HarnessId::Codex && doc.place.role == Role::Skill;
    is_own.then(|| Reader::certain(HarnessId::Codex.into()))
}

/// A skill in `.claude/skills/a` with this much after its name, for the given targets.
#[cfg(test)]
fn skill_for(targets: &str, rest: &str) -> String {
    format!(
        "//- .claude/skills/a/SKILL.md\n---\nname: a\n{rest}\n//- skill-lsp.toml\ntargets = {:?}\n",
        targets.split(' ').collect::<Vec<_>>(),
    )
}
