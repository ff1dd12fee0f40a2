use skill_lsp_syntax::outline::line_ending;
use skill_lsp_syntax::yaml::Value;
use skill_lsp_syntax::{Edit, Span, line_around};

use crate::harness::codex::policy;
use crate::place::Role;
use crate::rules::rule;
use crate::targets::{Reader, titles};
use crate::wording::list;
use crate::{Document, Finding, Fix, Target};

rule! {
    /// A skill is meant for the user alone, but another target's model can start it.
    ///
    /// ## Why it matters
    /// Codex, OpenCode V1 and Gemini CLI ignore `disable-model-invocation`. Codex needs
    /// `allow_implicit_invocation: false` in the skill's `agents/openai.yaml`, which in turn means
    /// nothing to the others. OpenCode V1 needs a `permission.skill` rule.
    ///
    /// ## Example
    /// ```md
    /// //- .agents/skills/wipe/SKILL.md
    /// ---
    /// description: Wipe the staging database.
    /// disable-model-invocation: true
    /// ---
    /// ```
    /// Write instead:
    /// ```md
    /// //- .agents/skills/wipe/SKILL.md
    /// ---
    /// description: Wipe the staging database.
    /// disable-model-invocation: true
    /// ---
    /// //- .agents/skills/wipe/agents/openai.yaml
    /// policy:
    ///   allow_implicit_invocation: false
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: the model is no longer offered the skill. The sentence in the body is a request to
    /// the model, not a lock; it is the only way for Gemini CLI.
    ///
    /// ## Exceptions
    /// A skill that has that sentence is not reported. It is `info` while the target does not read
    /// the skill's folder and is not a configured target.
    "lost-guard", Warning, Role::Skill
}

const SENTENCE: &str = "Follow this skill only if the user asked for it by name.";

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let mut readers: Vec<_> =
        super::codex_itself(doc).into_iter().chain(doc.readers().iter().copied()).collect();
    readers.retain(|reader| reader.target != Target::AgentSkills);
    if readers.is_empty() {
        return;
    }
    let Some((span, guard)) = written_guard(doc) else { return };
    readers.retain(|reader| !is_guarded(doc, reader.target));
    if readers.is_empty() || doc.body().text(doc.text).contains(SENTENCE) {
        return;
    }
    let mut remedies: Vec<_> = readers.iter().map(|reader| remedy(reader.target)).collect();
    remedies.dedup();
    let message = format!(
        "{guard} is ignored by {}, so the model there can start this skill by itself. Add {}.",
        titles(&readers),
        list(remedies, "and"),
    );
    let finding =
        Finding::new(span, message).loud_if(readers.iter().any(Reader::minds_losing_the_file));
    let mut fixes: Vec<_> =
        readers.iter().filter_map(|reader| switch(doc, reader.target)).collect();
    fixes.dedup();
    findings.push(fixes.into_iter().fold(finding, Finding::fix).fix(sentence(doc)));
}

/// Where the author says that the skill is manual, and what to call that.
fn written_guard(doc: &Document<'_>) -> Option<(Span, &'static str)> {
    if let Some(field) = doc.guard_field() {
        return Some((
            Span::new(field.key_span.start, field.value.span.end),
            "`disable-model-invocation`",
        ));
    }
    let misplaced = policy::setting(doc.fields(), "policy", policy::SWITCH);
    if let Some(field) = misplaced.filter(|field| field.value.value == Value::Bool(false)) {
        return Some((field.key_span, "`policy` in the frontmatter"));
    }
    let summary = doc.summary();
    if let Some(line) = summary.guard_line {
        return Some((doc.lines().line(line), "This setting"));
    }
    let has_policy = super::is_codex_skill(doc) && summary.identity.hidden_from_model;
    has_policy.then(|| (doc.title_span(), "The policy in `agents/openai.yaml`"))
}

fn is_guarded(doc: &Document<'_>, target: Target) -> bool {
    (doc.guard_field().is_some() && target.profile().honours_guard_field)
        || target.harness().is_some_and(|harness| {
            let there = doc.read_by(harness);
            there.is_kept_from_model() || there.summary().identity.rejected.is_some()
        })
}

fn remedy(target: Target) -> &'static str {
    match target {
        Target::Codex => {
            "`allow_implicit_invocation: false` under `policy:` in `agents/openai.yaml`"
        }
        Target::OpenCode => "a `permission.skill` rule that denies it",
        _ if target.profile().honours_guard_field => "`disable-model-invocation: true`",
        _ => "a sentence that tells the model to wait for the user",
    }
}

fn switch(doc: &Document<'_>, target: Target) -> Option<Fix> {
    let reads_field = target.profile().honours_guard_field;
    let harness = if reads_field { Target::ClaudeCode } else { target }.harness()?;
    harness.harness().guard(&doc.read_by(harness))
}

fn sentence(doc: &Document<'_>) -> Fix {
    let (eol, body) = (line_ending(doc.text), doc.body().text(doc.text));
    let at = match body.find(|c: char| !c.is_whitespace()) {
        Some(first) => line_around(doc.text, doc.body().start + first).start.max(doc.body().start),
        None => doc.text.len(),
    };
    let lead = if at == 0 || doc.text[..at].ends_with('\n') { "" } else { eol };
    let edit = Edit::insert(at, format!("{lead}{SENTENCE} Otherwise stop.{eol}{eol}"));
    Fix::unsafe_("Add a guard sentence to the body", [edit]).by_choice()
}

#[cfg(test)]
mod tests {
    use super::super::skill_for;
    use super::{RULE, SENTENCE};
    use crate::fixture::{check, check_fix, check_quiet, check_titled_fix};

    const MANUAL: &str = "description: d\n«disable-model-invocation: true»\n---\nWipe it.";
    const POLICY: &str =
        "skills/a/agents/openai.yaml\npolicy:\n  allow_implicit_invocation: false\n";

    fn found_with(sign: &str) -> String {
        format!("//- .claude/skills/a/SKILL.md\n---\nname: a\n{MANUAL}\n//- {sign}\n{{}}")
    }

    #[test]
    fn the_severity_follows_the_evidence() {
        check(
            &RULE,
            &format!("//- .agents/skills/a/SKILL.md\n---\n{MANUAL}"),
            &["warning: ignored by Codex"],
        );
        check(
            &RULE,
            &skill_for("gemini cursor codex", MANUAL),
            &["warning: by Codex and Gemini CLI,"],
        );
        check(&RULE, &found_with("opencode.json"), &["warning: by OpenCode V1,"]);
        check(&RULE, &found_with(".codex/hooks.json"), &["info: by Codex"]);
    }

    #[test]
    fn each_fix_ends_the_finding() {
        let codex = skill_for("codex", MANUAL);
        check_fix(&RULE, &codex, &format!("{codex}//- .claude/{POLICY}"));

        let opencode = skill_for("opencode", MANUAL);
        let rule =
            "{\n  \"permission\": {\n    \"skill\": {\n      \"a\": \"deny\"\n    }\n  }\n}\n";
        check_fix(&RULE, &opencode, &format!("{opencode}//- opencode.json\n{rule}"));

        let asked = codex.replace("Wipe", &format!("{SENTENCE} Otherwise stop.\n\nWipe"));
        check_titled_fix(&RULE, "sentence", &codex, &asked);
    }

    #[test]
    fn codex_policy_is_lost_on_the_others() {
        let skill = |fields: &str| {
            format!(
                "//- .agents/skills/a/SKILL.md\n---\nname: «a»\ndescription: d\n{fields}---\n//- .agents/{POLICY}\
                 //- skill-lsp.toml\ntargets = ['claude-code', 'copilot']"
            )
        };
        check(&RULE, &skill(""), &["by Claude Code and Copilot CLI"]);
        check_fix(&RULE, &skill(""), &skill("disable-model-invocation: true\n"));
    }

    #[test]
    fn a_policy_in_the_frontmatter_guards_nothing() {
        let skill = "//- .agents/skills/a/SKILL.md\n---\ndescription: d\npolicy:\n  «allow_implicit_invocation»: false\n---\n";
        check(&RULE, skill, &["warning: `policy` in the frontmatter is ignored by Codex"]);
    }

    #[test]
    fn quiet_where_the_guard_holds() {
        check_quiet(&RULE, &skill_for("claude-code opencode-v2 copilot agent-skills", MANUAL));
        check_quiet(&RULE, &found_with(".agents/skills/a/SKILL.md"));
        check_quiet(&RULE, &skill_for("codex", &MANUAL.replace("true", "false")));
    }
}
