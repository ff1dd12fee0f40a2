use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding, Fix};

rule! {
    /// A skill that is meant to be typed has `paths`, so it is missing from the menu.
    ///
    /// ## Why it matters
    /// In Claude Code a skill with `paths` does not exist until the model has read or written a
    /// matching file. Until then it is not in the menu, and typing its name runs nothing.
    ///
    /// ## Example
    /// ```md
    /// //- .claude/skills/new-page/SKILL.md
    /// ---
    /// description: Add a page to the manual
    /// disable-model-invocation: true
    /// paths: docs/**
    /// ---
    /// Add the page.
    /// ```
    /// Write instead:
    /// ```md
    /// //- .claude/skills/new-page/SKILL.md
    /// ---
    /// description: Add a page to the manual
    /// disable-model-invocation: true
    /// ---
    /// Add the page.
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: the skill is then offered in every session.
    ///
    /// ## Exceptions
    /// A skill counts as meant to be typed if it is manual-only, has an `argument-hint`, or says
    /// `user-invocable: true`. If the model may invoke it too, the finding is `info`.
    "paths-hide-skill", Warning
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let Some(paths) = doc.field("paths") else { return };
    let (summary, identity) = (doc.summary(), &doc.summary().identity);
    let is_for_typing = identity.hidden_from_model
        || !summary.argument_hint.is_empty()
        || doc.field("user-invocable").is_some();
    if !identity.conditional || identity.hidden_from_user || !is_for_typing {
        return;
    }
    let message = format!(
        "{} is not in the menu and cannot be typed until the model has touched a file that matches `paths`. Remove `paths` if people are to start it.",
        code(&doc.invocation()),
    );
    let fix =
        doc.outline().remove(doc.text, "paths").map(|edit| Fix::unsafe_("Remove `paths`", [edit]));
    findings
        .push(Finding::new(paths.key_span, message).loud_if(identity.hidden_from_model).fix(fix));
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    fn skill(fields: &str) -> String {
        format!("//- .claude/skills/a/SKILL.md\n---\n{fields}\n---\n")
    }

    #[test]
    fn reports_skills_that_are_meant_to_be_typed() {
        check(
            &RULE,
            &skill("disable-model-invocation: true\n«paths»: src/**"),
            &["warning: `/a` is not in the menu"],
        );
        check(&RULE, &skill("argument-hint: file\n«paths»: src/**"), &["info: cannot be typed"]);
    }

    #[test]
    fn fix_removes_the_key() {
        check_fix(
            &RULE,
            &skill("paths:\n  - src/**\nargument-hint: file"),
            &skill("argument-hint: file"),
        );
    }

    #[test]
    fn quiet_for_background_knowledge_and_where_paths_does_nothing() {
        check_quiet(&RULE, &skill("paths: src/**"));
        check_quiet(&RULE, &skill("argument-hint: file\npaths: '**'"));
        check_quiet(&RULE, "---\nargument-hint: file\npaths: src/**\n---\n");
    }
}
