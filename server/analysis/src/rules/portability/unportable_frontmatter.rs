use super::flaws;
use crate::harness::Status;
use crate::place::Role;
use crate::rules::rule;
use crate::targets::profile::Flaw;
use crate::targets::{Reader, Target, titles};
use crate::{Document, Finding};

rule! {
    /// The frontmatter works in the file's own harness, but another target rejects the file.
    ///
    /// ## Why it matters
    /// Claude Code repairs invalid YAML and needs no field at all. The others are stricter, and
    /// mostly silent about it: an unquoted `argument-hint: [a] [b]` costs OpenCode and Copilot CLI
    /// the skill, OpenCode V1 needs a `name`, and Codex a `description`. The target `agent-skills`
    /// adds the limits of the Agent Skills specification.
    ///
    /// ## Example
    /// ```md
    /// //- .claude/skills/move/SKILL.md
    /// ---
    /// name: move
    /// description: Move a file.
    /// argument-hint: [from] [to]
    /// ---
    /// //- opencode.json
    /// {}
    /// ```
    /// Write instead:
    /// ```md
    /// //- .claude/skills/move/SKILL.md
    /// ---
    /// name: move
    /// description: Move a file.
    /// argument-hint: "[from] [to]"
    /// ---
    /// //- opencode.json
    /// {}
    /// ```
    ///
    /// ## Fix safety
    /// Safe, except for changing an existing `name`.
    ///
    /// ## Exceptions
    /// It is `info` for Cursor, whose behaviour is only documented, and for Copilot CLI where that
    /// finds the file by chance.
    "unportable-frontmatter", Warning
}

const IN_ANY_FILE: &[Flaw] = &[Flaw::InvalidYaml, Flaw::ListHint];
const IN_SKILLS: &[Flaw] = &[
    Flaw::Bom,
    Flaw::NoFrontmatter,
    Flaw::NoName,
    Flaw::NoDescription,
    Flaw::LongName,
    Flaw::NameCharacters,
    Flaw::NameDiffers,
    Flaw::TextMetadata,
    Flaw::NestedMetadata,
    Flaw::LongCompatibility,
    Flaw::ExtraKey,
];

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let readers = doc.compared_readers();
    if readers.clone().next().is_none() || is_broken_at_home(doc) {
        return;
    }
    let in_skills = IN_SKILLS.iter().filter(|_| doc.place.role == Role::Skill);
    for &flaw in IN_ANY_FILE.iter().chain(in_skills) {
        if flaw != Flaw::InvalidYaml && !readers.clone().any(|reader| reader.refuses(flaw)) {
            continue;
        }
        let Some(found) = flaws::find(doc, flaw) else { continue };
        let refusing: Vec<_> =
            readers.clone().filter(|reader| refuses(doc, reader, flaw)).collect();
        if refusing.is_empty() {
            continue;
        }
        let message =
            format!("{}, because {}. {}.", consequence(doc, &refusing), found.cause, found.advice);
        let is_loud = refusing.iter().any(Reader::minds_losing_the_file);
        findings.push(Finding::new(found.span, message).loud_if(is_loud).fix(found.fix));
    }
}

/// `invalid-frontmatter` comes first.
fn is_broken_at_home(doc: &Document<'_>) -> bool {
    let is_lost = !doc.header().is_intact() && doc.outline().opener.is_some();
    is_lost || doc.summary().identity.rejected.is_some()
}

/// Each harness has a repair of its own.
fn refuses(doc: &Document<'_>, reader: &Reader, flaw: Flaw) -> bool {
    match reader.target.harness().filter(|_| flaw == Flaw::InvalidYaml) {
        Some(harness) => {
            matches!(doc.read_by(harness).header().status, Status::Dropped(_) | Status::Rejected(_))
        }
        None => reader.refuses(flaw),
    }
}

fn consequence(doc: &Document<'_>, refusing: &[Reader]) -> String {
    let keeps_body =
        doc.place.role == Role::Command && refusing.iter().any(|it| it.target == Target::OpenCode);
    let loss = if keeps_body { "command, or its fields," } else { doc.place.role.noun() };
    format!("This {loss} will be rejected by {}", titles(refusing))
}

#[cfg(test)]
mod tests {
    use super::super::skill_for;
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    fn described(targets: &str, fields: &str) -> String {
        skill_for(targets, &format!("description: d\n{fields}\n---"))
    }

    #[test]
    fn each_target_has_its_own_repair() {
        let all = "codex opencode opencode-v2 copilot gemini";
        let hint = described(all, "argument-hint: «[a] [b]»");
        check(&RULE, &hint, &["warning: by OpenCode and Copilot CLI,"]);
        check_fix(&RULE, &hint, &described(all, "argument-hint: \"[a] [b]\""));
        check(&RULE, &described(all, "note: «Use when: late»"), &["by Copilot CLI,"]);
        check(
            &RULE,
            &described(all, "argument-hint: «[a]»"),
            &["by Copilot CLI, because YAML reads"],
        );
        check(
            &RULE,
            &described(all, "a: 1\n«a»: 2"),
            &["by OpenCode and Copilot CLI, because `a` is given twice"],
        );
    }

    #[test]
    fn fields_that_others_need() {
        let nameless = described("opencode codex", "a: 1").replace("---\nname: a\n", "«---»\n");
        check(&RULE, &nameless, &["by OpenCode V1, because it has no `name`"]);
        check_fix(&RULE, &nameless, &nameless.replace("a: 1", "a: 1\nname: a"));
        check(
            &RULE,
            &skill_for("codex", "---").replace("name: a", "name: «a»"),
            &["no `description`"],
        );
        check(&RULE, &described("codex", "metadata: «text»"), &["by Codex"]);
    }

    #[test]
    fn fix_removes_a_byte_order_mark() {
        let plain = described("codex", "a: 1");
        check_fix(&RULE, &plain.replacen("---", "\u{feff}---", 1), &plain);
    }

    #[test]
    fn the_specification_has_limits() {
        let named = |targets, name| described(targets, "license: MIT").replace("name: a", name);
        check(
            &RULE,
            &named("agent-skills cursor", "name: «b»"),
            &["warning: differs from its folder"],
        );
        check(&RULE, &named("cursor", "name: «b»"), &["info: Cursor (by its documentation)"]);
        let capital = named("agent-skills", "name: «A»").replace("skills/a/", "skills/A/");
        check(&RULE, &capital, &["lowercase"]);
        let fields =
            format!("«model»: opus\nmetadata:\n  «a»: [b]\ncompatibility: «{}»", "x".repeat(501));
        check(
            &RULE,
            &described("agent-skills", &fields),
            &["has no `model`", "only text", "longer than 500"],
        );
    }

    #[test]
    fn quiet_when_portable_or_alone() {
        let all = "codex opencode opencode-v2 copilot gemini cursor agent-skills";
        check_quiet(&RULE, &described(all, "metadata:\n  version: 2"));
        check_quiet(&RULE, &described("claude-code", "argument-hint: [a] [b]"));
    }
}
