use super::{removal, whole};
use crate::harness::claude::fields::path_patterns;
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding, Fix};

rule! {
    /// `paths` hides a skill that is meant to be typed, or can never match.
    ///
    /// ## Why it matters
    /// A skill with `paths` does not exist until the model has read or written a matching file. Till
    /// then it is not in the menu, and typing its name gives "unknown skill". Patterns are relative
    /// to the working directory, and one that starts with `./` matches nothing.
    ///
    /// ## Example
    /// ```md
    /// //- .claude/skills/plan/SKILL.md
    /// ---
    /// disable-model-invocation: true
    /// paths: infra/**
    /// ---
    /// ```
    /// Write instead:
    /// ```md
    /// //- .claude/skills/plan/SKILL.md
    /// ---
    /// disable-model-invocation: true
    /// ---
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: the skill is there from the start.
    ///
    /// ## Exceptions
    /// A skill that the model may start too is `info`, and only if it takes arguments or sets
    /// `user-invocable: true`.
    "hidden-by-paths", Warning
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let Some(field) = doc.field("paths") else { return };
    let (identity, title) = (&doc.summary().identity, doc.facts().title);
    let is_typed =
        ["argument-hint", "arguments", "user-invocable"].iter().any(|key| doc.field(key).is_some());
    if let Some(dotted) = path_patterns(doc).iter().find(|pattern| pattern.starts_with("./")) {
        let message = format!(
            "In {title}, {} matches no file, so it never brings the skill in. Leave out the `./`.",
            code(dotted)
        );
        findings.push(Finding::new(field.value.span, message));
    } else if identity.conditional
        && !identity.hidden_from_user
        && (identity.hidden_from_model || is_typed)
    {
        let message = format!(
            "`paths` keeps this skill out of the menu, and {} unknown, until the model has touched a matching file. Remove `paths` from a skill that is meant to be typed.",
            code(&doc.invocation())
        );
        let finding = Finding::new(whole(field), message).loud_if(identity.hidden_from_model);
        findings.push(finding.fix(removal(doc, "paths").map(Fix::by_choice)));
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    fn skill(yaml: &str) -> String {
        format!("//- .claude/skills/plan/SKILL.md\n---\n{yaml}\n---\n")
    }

    #[test]
    fn reports_a_skill_for_typing() {
        let manual = skill("«paths: infra/**»\ndisable-model-invocation: true");
        check(&RULE, &manual, &["warning: `/plan` unknown"]);
        check_fix(&RULE, &manual, &skill("disable-model-invocation: true"));
        check(&RULE, &skill("«paths: infra/**»\nargument-hint: <a>"), &["info: out of the menu"]);
    }

    #[test]
    fn reports_a_pattern_that_never_matches() {
        check(&RULE, &skill("paths: «lib, ./src/**»"), &["`./src/**` matches no file"]);
    }

    #[test]
    fn quiet_on_a_skill_for_the_model_or_for_all_paths() {
        check_quiet(&RULE, &skill("paths: infra/**"));
        check_quiet(&RULE, &skill("paths: '**'\ndisable-model-invocation: true"));
    }
}
