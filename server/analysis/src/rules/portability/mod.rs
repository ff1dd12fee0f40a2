//! What silently changes when another agent reads the same file.

mod comparison;
mod flaws;
mod lost_guard;
mod two_names;
mod unportable_frontmatter;
mod unportable_injection;
mod unportable_placeholder;
mod unread_folder;

use skill_lsp_syntax::template::Placeholder;

use super::Group;
use crate::Document;
use crate::harness::HarnessId;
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

/// Whether a `$` and a digit go on as a sum of money does: `$1M`, `$2.50`, `$1/month`.
pub(super) fn is_amount(doc: &Document<'_>, placeholder: &Placeholder) -> bool {
    let rest = &doc.text[placeholder.span.end..];
    let is_digit = |c: char| c.is_ascii_digit();
    rest.starts_with(['K', 'k', 'M', 'B', '–', '+'])
        || rest.strip_prefix(['.', ',', '-']).is_some_and(|rest| rest.starts_with(is_digit))
        || ["/mo", "/yr", "/year", "/day", "/h", "/user", "/seat"]
            .iter()
            .any(|it| rest.starts_with(it))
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
