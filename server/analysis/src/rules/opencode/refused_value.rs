use skill_lsp_syntax::yaml::{Field, Value};
use skill_lsp_syntax::{Edit, outline};

use super::audience::Audience;
use crate::harness::opencode::faults::{self, Fault, Problem, Type};
use crate::harness::opencode::flag;
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding, Fix};

rule! {
    /// OpenCode refuses a field's value, or a skill without `name`.
    ///
    /// ## Why it matters
    /// OpenCode checks the type of each field that it knows. In V1, one command with an empty
    /// `description:`, a `[bracketed]` one or `subtask: yes` stops the whole project from opening;
    /// V2 skips the command without a word. Both skip such a skill, and V1 also skips a skill
    /// that has no `name`.
    ///
    /// A `model` must be `provider/model`. With Claude Code's `sonnet` or `inherit`, the command
    /// fails in V1 and does not load in V2. Only V2 takes a `#variant`.
    ///
    /// ## Example
    /// ```md
    /// //- .opencode/commands/notes.md
    /// ---
    /// description: [draft]
    /// model: sonnet
    /// ---
    /// Write the release notes.
    /// ```
    /// Write instead:
    /// ```md
    /// //- .opencode/commands/notes.md
    /// ---
    /// description: "[draft]"
    /// model: anthropic/claude-sonnet-4-6
    /// ---
    /// Write the release notes.
    /// ```
    ///
    /// ## Fix safety
    /// Quoting a value, removing an empty key and adding `name` are safe. Changing `model` is
    /// unsafe, as another model then runs the command.
    ///
    /// ## Exceptions
    /// Where the project's generation is not known, the message says which one is affected. Name
    /// yours under `targets` in `skill-lsp.toml`: `opencode` or `opencode-v2`.
    "refused-value", Error
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let Some(audience) = Audience::of(doc) else { return };
    findings.extend(audience.report(
        |generation| {
            let mut faults = faults::in_fields(generation, doc);
            // For a file that does not load where it is, `undiscovered-file` comes first.
            faults.retain(|fault| fault.problem != Problem::NoName || doc.misplacement().is_none());
            faults
        },
        |_| format!("this {}", doc.place.role.noun()),
        |fault, finding| advise(doc, fault, finding),
    ));
}

fn advise(doc: &Document<'_>, fault: &Fault, finding: Finding) -> Finding {
    let set_model = |model: &str| {
        Fix::unsafe_(
            format!("Use {}", code(model)),
            [Edit::replace(fault.span, outline::scalar(model))],
        )
    };
    match &fault.problem {
        Problem::WrongType { key, expected, .. } => match doc.fields().get(key) {
            Some(field) => retype(doc, field, *expected, finding),
            None => finding,
        },
        Problem::NoName => {
            let name = outline::scalar(&doc.place.id);
            let edit = doc.outline().set(doc.text, "name", &name);
            let line = code(&format!("name: {name}"));
            finding
                .with_remedy(&format!("Add {line} to the frontmatter."))
                .fix(Fix::safe(format!("Add {line}"), [edit]))
        }
        Problem::ModelWithoutProvider(model) => finding
            .with_remedy(
                "Give one that `opencode models` lists, or remove `model` to use the session's.",
            )
            .fix(model.starts_with("claude-").then(|| set_model(&format!("anthropic/{model}"))))
            .fix(remove(doc, "model").map(|edit| Fix::unsafe_("Remove `model`", [edit]))),
        Problem::ModelVariant(model) => finding
            .with_remedy("Only V2 reads one, in Markdown and under `commands`.")
            .fix(model.split_once('#').map(|(model, _)| set_model(model))),
        _ => finding,
    }
}

fn retype(doc: &Document<'_>, field: &Field, expected: Type, finding: Finding) -> Finding {
    let (key, value) = (&field.key, &field.value);
    let written = value.span.text(doc.text);
    let replace = |title: String, new: String| Fix::safe(title, [Edit::replace(value.span, new)]);
    if value.value == Value::Null {
        let fix = remove(doc, key).map(|edit| Fix::safe(format!("Remove {}", code(key)), [edit]));
        finding.with_remedy("Give it a value, or remove the key.").fix(fix)
    } else if expected == Type::Boolean {
        let fix = flag(value).map(|flag| replace(format!("Write `{flag}`"), flag.to_string()));
        finding.with_remedy("Write one of the two, without quotes.").fix(fix)
    } else {
        let is_one_line = !doc.text[field.key_span.end..value.span.end].contains('\n');
        let fix = is_one_line.then(|| replace("Quote the value".into(), outline::quoted(written)));
        finding.with_remedy("Write it as one quoted string.").fix(fix)
    }
}

fn remove(doc: &Document<'_>, key: &str) -> Option<Edit> {
    doc.outline().remove(doc.text, key)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    const V1: &str = "//- package.json\n{\"dependencies\": {\"opencode-ai\": \"1\"}}";
    const V2: &str = "//- opencode.json\n{\"agents\": {}}";

    fn command(fields: &str) -> String {
        format!("//- .opencode/commands/a.md\n---\n{fields}\n---\nBody\n")
    }

    #[test]
    fn a_wrong_type_stops_v1() {
        let both = "error: OpenCode V1 will not open the project and OpenCode V2 silently skips this command";
        check(
            &RULE,
            &command("«description»:\nsubtask: «yes»"),
            &[both, "is text and must be `true`"],
        );
        check(&RULE, &command("description: «2026-01-05»"), &["is a date"]);
        check(&RULE, &(command("description: «42»") + V2), &["error: OpenCode V2 silently skips"]);
    }

    #[test]
    fn values_are_retyped() {
        check_fix(
            &RULE,
            &command("description: [a, b] # note"),
            &command("description: \"[a, b]\" # note"),
        );
        check_fix(&RULE, &command("subtask: 'No'"), &command("subtask: false"));
        check_fix(&RULE, &command("agent:\nsubtask: true"), &command("subtask: true"));
    }

    #[test]
    fn a_model_needs_its_provider() {
        check(
            &RULE,
            &command("model: «sonnet»"),
            &["error: V1 fails when this command is run and"],
        );
        check_fix(
            &RULE,
            &command("model: claude-opus-4"),
            &command("model: anthropic/claude-opus-4"),
        );
        check_quiet(&RULE, &command("model: openrouter/qwen/qwen3:free"));
    }

    #[test]
    fn a_variant_depends_on_the_generation() {
        check(&RULE, &command("model: «a/b#high»"), &["info: OpenCode V1 fails"]);
        check(&RULE, &(command("model: «a/b#high»") + V1), &["error: OpenCode V1 fails"]);
        check_quiet(&RULE, &(command("model: a/b#high") + V2));
    }

    #[test]
    fn only_v1_needs_a_name() {
        let skill =
            |fields| format!("//- .opencode/skills/a/SKILL.md\n{fields}description: d\n---\n");
        check(&RULE, &skill("«---»\n"), &["warning: OpenCode V1 silently skips this skill"]);
        check_fix(&RULE, &skill("---\n"), &skill("---\n").replace(": d\n", ": d\nname: a\n"));
        check_quiet(&RULE, &(skill("---\n") + V2));
        check_quiet(&RULE, "//- .opencode/skills/notes.md\nNotes");
    }

    #[test]
    fn commands_in_json_are_checked_and_fixed() {
        let config = |fields| {
            format!(
                "//- opencode.json\n{{\"command\": {{\"a\": {{\"template\": \"T\"{fields}}}}}}}"
            )
        };
        check(&RULE, &config(r#", "model": «"opus"»"#), &["OpenCode V2 ignores this"]);
        check_fix(&RULE, &config(r#", "model": "opus""#), &config(""));
        check_fix(&RULE, &config(r#", "subtask": "true""#), &config(r#", "subtask": true"#));
        check_quiet(&RULE, &config(r#", "model": "{env:MODEL}""#));
    }

    #[test]
    fn quiet_for_other_harnesses() {
        check_quiet(&RULE, "---\ndescription: 42\nmodel: sonnet\n---\n");
    }
}
