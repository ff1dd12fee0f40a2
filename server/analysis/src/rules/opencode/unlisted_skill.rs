use crate::files::name_of;
use crate::harness::opencode::OpenCode;
use crate::place::Role;
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding};

rule! {
    /// A skill has no `description`, so OpenCode never tells the model about it.
    ///
    /// ## Why it matters
    /// Unlike Claude Code, OpenCode takes no description from the body. The skill loads, and only
    /// the user can start it. V2 also makes a skill of every Markdown file directly in `skills/`,
    /// a `README.md` included.
    ///
    /// ## Example
    /// ```md
    /// //- .opencode/skills/changelog/SKILL.md
    /// ---
    /// name: changelog
    /// ---
    /// ```
    /// Write instead:
    /// ```md
    /// //- .opencode/skills/changelog/SKILL.md
    /// ---
    /// name: changelog
    /// description: Update the changelog. Use after a user-facing change.
    /// ---
    /// ```
    ///
    /// ## Exceptions
    /// Leaving the description out is one way to keep a skill from the model. Say so with
    /// `disable-model-invocation: true`, and this rule is quiet.
    "unlisted-skill", Warning, Role::Skill
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    if OpenCode::of(doc.place.session.harness).is_none()
        || doc.fields().get("description").is_some()
    {
        return;
    }
    let is_manual =
        doc.fields().get("disable-model-invocation").is_some_and(|it| it.value.is_truthy());
    if is_manual || doc.summary().identity.rejected.is_some() {
        return;
    }
    let is_flat = name_of(doc.path) != "SKILL.md";
    let message = if is_flat {
        format!(
            "{} loads this file as the skill {}, which the model is not told about. Add a `description`, or move the file if it is no skill.",
            doc.facts().title,
            code(&doc.invocation()),
        )
    } else {
        "OpenCode does not tell the model about a skill without a `description`. Add one that says when to use it.".to_owned()
    };
    findings.push(Finding::new(doc.title_span(), message).loud_if(!is_flat));
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_quiet};

    const SKILL: &str = "//- .opencode/skills/a/SKILL.md\n";

    #[test]
    fn a_description_is_needed() {
        check(
            &RULE,
            &format!("{SKILL}---\nname: «a»\n---\n"),
            &["warning: does not tell the model"],
        );
    }

    #[test]
    fn v2_makes_a_skill_of_a_readme() {
        let source =
            "//- .opencode/skills/README.md\n«# Skills»\n//- opencode.json\n{\"agents\": {}}";
        check(&RULE, source, &["info: the skill `@README`"]);
    }

    #[test]
    fn quiet_when_manual_or_not_loaded_at_all() {
        check_quiet(&RULE, &format!("{SKILL}---\nname: a\ndisable-model-invocation: true\n---\n"));
        check_quiet(&RULE, &format!("{SKILL}No frontmatter"));
    }
}
