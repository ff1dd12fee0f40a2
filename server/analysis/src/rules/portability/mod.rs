//! What silently changes when another agent reads the same file.

mod comparison;
mod flaws;
mod lost_guard;
mod two_names;
mod unportable_frontmatter;
mod unportable_injection;
mod unportable_placeholder;
mod unread_folder;

use skill_lsp_syntax::Span;
use skill_lsp_syntax::template::{Placeholder, PlaceholderKind};

use super::Group;
use crate::Document;
use crate::harness::HarnessId;
use crate::intent::digits::Meaning;
use crate::place::Role;
use crate::targets::{Reader, Target};

pub(super) static GROUP: Group = Group {
    title: "Portability",
    rules: &[
        &lost_guard::RULE,
        &two_names::RULE,
        &unportable_frontmatter::RULE,
        &unportable_injection::RULE,
        &unportable_placeholder::RULE,
        &unread_folder::RULE,
    ],
};

/// Claude Code's syntax in such a file has travelled just the same, so these rules cover it.
fn is_codex_skill(doc: &Document<'_>) -> bool {
    doc.facts().id == HarnessId::Codex && doc.place.role == Role::Skill
}

/// Each `$N` that may have been meant as an argument, also where the harness replaces none.
pub(super) fn possible_arguments(doc: &Document<'_>) -> Vec<Span> {
    let is_digit = |it: &Placeholder| matches!(it.kind, PlaceholderKind::Digit(_));
    let spans = |doc: &Document<'_>| {
        let digits = doc.digits().iter();
        digits
            .filter(|it| matches!(it.meaning, Meaning::Argument | Meaning::Unsure))
            .map(|it| it.span)
            .collect()
    };
    match doc.template().placeholders.iter().any(is_digit) {
        false => Vec::new(),
        true if doc.fills_arguments() => spans(doc),
        true => spans(&doc.read_by(HarnessId::ClaudeCode)),
    }
}

/// Codex as a reader of its own skill.
fn codex_itself(doc: &Document<'_>) -> Option<Reader> {
    (is_codex_skill(doc) && doc.may_target(Target::Codex)).then(|| Reader::certain(Target::Codex))
}

/// A skill in `.claude/skills/a` with this much after its name, for the given targets.
#[cfg(test)]
fn skill_for(targets: &str, rest: &str) -> String {
    format!(
        "//- .claude/skills/a/SKILL.md\n---\nname: a\n{rest}\n//- skill-lsp.toml\ntargets = {:?}\n",
        targets.split(' ').collect::<Vec<_>>(),
    )
}
