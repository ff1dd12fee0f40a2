use super::rename;
use crate::harness::HarnessId;
use crate::harness::claude::discovery::{can_be_typed, id_fault};
use crate::place::Scope;
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding, Severity};

rule! {
    /// The name of the file or folder keeps a skill or command from loading, or from being typed.
    ///
    /// ## Why it matters
    /// Claude Code takes the name from the path. It skips a name with `<`, `>` or an invisible
    /// character, one over 256 characters, and the reserved `synced` and `anthropic-skills`. A name
    /// with a space loads, but what follows the space is taken for arguments.
    ///
    /// ## Example
    /// ```md
    /// //- .claude/commands/fix issue.md
    /// Fix the issue.
    /// ```
    /// Write instead:
    /// ```md
    /// //- .claude/commands/fix-issue.md
    /// Fix the issue.
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe, and offered only in editors: the name changes, and the file may start to load.
    ///
    /// ## Exceptions
    /// A space is not reported where a `name` field gives another way in, or where only the model
    /// may invoke the skill.
    "unusable-name", Error
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let (id, noun) = (&doc.place.id, doc.place.role.noun());
    // A space in a plugin's name loses the whole plugin, which is `undiscovered-file`.
    let is_plugin_lost = doc.place.plugin.as_ref().is_some_and(|it| it.name.contains(' '));
    if doc.facts().id != HarnessId::ClaudeCode || is_plugin_lost {
        return;
    }
    let finding = if let Some(fault) = id_fault(id, &doc.place) {
        Finding::new(
            doc.title_span(),
            format!("Claude Code does not load the {noun} {}: {fault}. Rename it.", code(id)),
        )
    } else if !can_be_typed(id)
        && doc.summary().identity.label.is_none()
        && !doc.summary().identity.hidden_from_user
    {
        let message = format!(
            "{} cannot be typed: Claude Code takes what follows the space for arguments. Rename it.",
            code(&doc.invocation())
        );
        Finding::new(doc.title_span(), message).at_most(Severity::Warning)
    } else {
        return;
    };
    let slug = rename::slug(rename::own_part(doc));
    let name = if id_fault(&slug, &doc.place).is_some() { format!("my-{slug}") } else { slug };
    let fix = rename::to(doc, &name)
        .filter(|_| id.ends_with(rename::own_part(doc)) && id_fault(&name, &doc.place).is_none());
    findings.push(finding.loud_if(doc.place.scope != Scope::Collection).fix(fix));
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    #[test]
    fn names_that_do_not_load_or_cannot_be_typed() {
        check(&RULE, "//- .claude/skills/<name>/SKILL.md\n«A»", &["error: `<` or `>`"]);
        check(&RULE, "//- .claude/skills/synced/SKILL.md\n«A»", &["error: reserved"]);
        check(&RULE, "//- .claude/commands/a\u{200b}b.md\n«A»", &[r"`a\u{200b}b`"]);
        check(&RULE, "//- .claude/commands/a b.md\n«A»", &["warning: `/a b` cannot be typed"]);
    }

    #[test]
    fn fix_renames() {
        check_fix(
            &RULE,
            "//- .claude/commands/Fix Issue.md\nA",
            "//- .claude/commands/fix-issue.md\nA",
        );
    }

    #[test]
    fn quiet_where_the_plugins_name_is_the_cause() {
        check_quiet(
            &RULE,
            "//- commands/a.md\n//- .claude-plugin/plugin.json\n{\"name\": \"My Kit\"}",
        );
    }

    #[test]
    fn quiet_where_the_name_works() {
        check_quiet(&RULE, "//- .claude/skills/a b/SKILL.md\n---\nname: ab\n---\n");
        check_quiet(&RULE, "//- .claude/commands/synced.md\n//- .claude/commands/日本語.md\n");
    }
}
