use skill_lsp_syntax::yaml::Field;
use skill_lsp_syntax::{Edit, js};

use super::audience::Audience;
use crate::harness::Harness;
use crate::harness::opencode::OpenCode;
use crate::harness::opencode::config::Section;
use crate::place::Role;
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding, Fix};

rule! {
    /// OpenCode does not read a field that is meant to change how a skill or command runs.
    ///
    /// ## Why it matters
    /// OpenCode ignores unknown keys without a word. The costly one is `disable-model-invocation`:
    /// V1 offers the skill to the model all the same, unless a `permission.skill` rule in
    /// `opencode.json` denies it. V1 also knows `subagent` only as `subtask`, and neither
    /// generation takes tools or permissions from a skill or command.
    ///
    /// ## Example
    /// ```md
    /// //- .opencode/skills/deploy/SKILL.md
    /// ---
    /// name: deploy
    /// description: Deploy to production
    /// disable-model-invocation: true
    /// ---
    /// ```
    /// Add a rule, which both generations honour:
    /// ```md
    /// //- .opencode/skills/deploy/SKILL.md
    /// ---
    /// name: deploy
    /// description: Deploy to production
    /// disable-model-invocation: true
    /// ---
    /// //- opencode.json
    /// { "permission": { "skill": { "deploy": "deny" } } }
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: the field starts to have its effect. The user can still invoke a denied skill.
    ///
    /// ## Exceptions
    /// Keys of your own, and harmless ones such as `argument-hint`, are not reported.
    "unread-field", Warning
}

const SET_ON_AGENT: &str = "Tools and permissions come from the agent and from `opencode.json`.";
const ONLY_COMMANDS: &str = "A skill runs in the session that loads it; only a command can choose.";

/// Keys that no generation reads in this kind of file, with what to do instead.
const UNREAD: &[(&str, Role, &str)] = &[
    ("allowed-tools", Role::Command, SET_ON_AGENT),
    ("tools", Role::Command, SET_ON_AGENT),
    ("permission", Role::Command, SET_ON_AGENT),
    ("context", Role::Command, "For a child session, write `subtask: true`."),
    ("template", Role::Command, "The prompt is the text below the frontmatter."),
    ("allowed-tools", Role::Skill, SET_ON_AGENT),
    ("agent", Role::Skill, ONLY_COMMANDS),
    ("model", Role::Skill, ONLY_COMMANDS),
    ("subtask", Role::Skill, ONLY_COMMANDS),
    ("context", Role::Skill, ONLY_COMMANDS),
];

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let Some(audience) = Audience::of(doc) else { return };
    for field in &doc.fields().0 {
        findings.extend(match (field.key.as_str(), doc.place.role) {
            ("disable-model-invocation", Role::Skill) => lost_guard(doc, field),
            ("subagent", Role::Command) => lost_subagent(doc, audience, field),
            _ => unread(doc, field),
        });
    }
}

fn unread(doc: &Document<'_>, field: &Field) -> Option<Finding> {
    let is_this =
        |(key, role, _): &&(&str, Role, &str)| *key == field.key && *role == doc.place.role;
    let (key, role, remedy) = UNREAD.iter().find(is_this)?;
    if *key == "context" && field.value.as_str() != Some("fork") {
        return None;
    }
    let loses_prompt = *key == "template" && js::trim(doc.body().text(doc.text)).is_empty();
    let message = format!("OpenCode ignores {} in a {}. {remedy}", code(key), role.noun());
    Some(Finding::new(field.key_span, message).loud_if(loses_prompt))
}

fn lost_guard(doc: &Document<'_>, field: &Field) -> Option<Finding> {
    if doc.field(&field.key).is_some() || !field.value.is_truthy() {
        return None;
    }
    doc.catalog()?.entries_in(doc.path).find(|entry| entry.model_invocable)?;
    let message = format!(
        "{} ignores `disable-model-invocation`, so the model can start this skill by itself. Deny it under `permission.skill` in `opencode.json`.",
        doc.facts().title,
    );
    Some(Finding::new(field.key_span, message).fix(doc.harness().guard(doc)))
}

fn lost_subagent(doc: &Document<'_>, audience: Audience, field: &Field) -> Option<Finding> {
    let ignores = |it: &OpenCode| {
        it.facts().field(&field.key).is_none() || it.section_of(doc) == Section::Singular
    };
    if !audience.any(ignores) || doc.fields().get("subtask").is_some() {
        return None;
    }
    let message =
        format!("{} ignores `subagent` here. Both generations read `subtask`.", doc.facts().title);
    let fix = Fix::unsafe_("Rename to `subtask`", [Edit::replace(field.key_span, "subtask")]);
    Some(Finding::new(field.key_span, message).loud_if(audience.all(ignores)).fix(fix))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    const MANUAL: &str = "//- .opencode/skills/a/SKILL.md\n---\nname: a\ndescription: d\n«disable-model-invocation»: true\n---\n";

    #[test]
    fn v1_needs_a_permission_rule() {
        check(&RULE, MANUAL, &["warning: OpenCode V1 ignores `disable-model-invocation`"]);
        check_fix(
            &RULE,
            &format!("{MANUAL}//- opencode.json\n{{}}"),
            &format!(
                "{MANUAL}//- opencode.json\n{{\"permission\": {{ \"skill\": {{ \"a\": \"deny\" }} }}}}"
            ),
        );
        check_quiet(&RULE, &format!("{MANUAL}//- opencode.json\n{{\"agents\": {{}}}}"));
    }

    #[test]
    fn subagent_needs_v2_and_its_schema() {
        let config = |key| {
            format!(
                "//- opencode.json\n{{\"command\": {{\"a\": {{\"template\": \"T\", \"{key}\": true}}}}}}"
            )
        };
        check(&RULE, &config("«subagent»"), &["warning: ignores `subagent`"]);
        check_fix(&RULE, &config("subagent"), &config("subtask"));
        check(
            &RULE,
            "//- .opencode/commands/a.md\n---\n«subagent»: true\n---\nT",
            &["info: OpenCode V1"],
        );
    }

    #[test]
    fn other_keys_are_worth_knowing() {
        let command = "//- .opencode/commands/a.md\n---\nargument-hint: x\ncontext: web\n«allowed-tools»: Read\n«template»: T\n---\n";
        check(
            &RULE,
            command,
            &["info: come from the agent", "warning: text below the frontmatter"],
        );
    }
}
