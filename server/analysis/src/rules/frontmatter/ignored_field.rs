use skill_lsp_syntax::yaml::{Field, Value};

use super::{removal, whole};
use crate::harness::claude::fields::is_valid_name;
use crate::harness::{Applies, FieldSpec};
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding, Fix, Severity};

rule! {
    /// A known field does nothing in this file.
    ///
    /// ## Why it matters
    /// Claude Code reads `agent` only with `context: fork`; without it the body runs in the main
    /// conversation. It ignores `paths` in command files and plugins, and `name` in a command file
    /// outside a plugin.
    ///
    /// ## Example
    /// ```md
    /// ---
    /// agent: Explore
    /// ---
    /// ```
    /// Write instead:
    /// ```md
    /// ---
    /// agent: Explore
    /// context: fork
    /// ---
    /// ```
    ///
    /// ## Fix safety
    /// Adding `context: fork` is unsafe: the subagent does not see the conversation.
    ///
    /// ## Exceptions
    /// A `name` that repeats the file's name is harmless and not reported.
    "ignored-field", Warning
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    for spec in doc.facts().fields {
        let Some(field) =
            doc.fields().get(spec.key).filter(|field| field.value.value != Value::Null)
        else {
            continue;
        };
        findings.extend(match spec.key {
            "name" if spec.applies == Applies::SkillsAndPlugins => name(doc, spec, field),
            "paths" if !spec.applies_to(&doc.place) => Some(paths(doc, field)),
            "agent" | "background" => without_fork(doc, field),
            _ => None,
        });
    }
}

fn name(doc: &Document<'_>, spec: &FieldSpec, field: &Field) -> Option<Finding> {
    let (name, id) = (field.value.as_str()?, &doc.place.id);
    let (reason, severity) = match (spec.applies_to(&doc.place), is_valid_name(name)) {
        (true, true) => return None,
        (false, true) if name == id || id.ends_with(&format!(":{name}")) => return None,
        (false, true) => ("`name` in a command file", Severity::Info),
        (false, false) => ("`name` in a command file", Severity::Hint),
        (true, false) => {
            ("a `name` that is empty, too long, or holds a space, `<` or `>`", Severity::Hint)
        }
    };
    let message = format!(
        "{} ignores {reason}. This one is started as {}.",
        doc.facts().title,
        code(&doc.invocation())
    );
    Some(Finding::new(field.value.span, message).at_most(severity))
}

fn paths(doc: &Document<'_>, field: &Field) -> Finding {
    let place = if doc.place.plugin.is_some() { "a plugin" } else { "a command file" };
    let message = format!(
        "{} ignores `paths` in {place}, so this is offered whatever files are touched. Say in the description where it applies.",
        doc.facts().title
    );
    Finding::new(field.key_span, message).fix(removal(doc, "paths").map(Fix::by_choice))
}

fn without_fork(doc: &Document<'_>, field: &Field) -> Option<Finding> {
    doc.facts().field("context")?;
    // A misspelt `fork` is `invalid-value`.
    let context =
        doc.fields().get("context").map(|context| context.value.to_js_string().to_lowercase());
    if context.as_ref().is_some_and(|text| text.starts_with("fork"))
        || field.value.is_one_of(&["false"])
    {
        return None;
    }
    let message = format!(
        "{} reads `{}` only with `context: fork`, so this runs in the main conversation. Add that, or remove the field.",
        doc.facts().title,
        field.key
    );
    let fork = context.is_none().then(|| {
        Fix::unsafe_("Add `context: fork`", [doc.outline().set(doc.text, "context", "fork")])
            .by_choice()
    });
    let finding = Finding::new(whole(field), message).loud_if(field.key == "agent");
    Some(finding.fix(fork).fix(removal(doc, &field.key).map(Fix::by_choice)))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    #[test]
    fn reports_fields_without_effect() {
        check(
            &RULE,
            "---\nname: «other»\n«paths»: src\n«agent: Plan»\n---\n",
            &["info: started as `/demo`", "warning: in a command file", "warning: only with"],
        );
        check_fix(&RULE, "---\nagent: Plan\n---\n", "---\nagent: Plan\ncontext: fork\n---\n");
    }

    #[test]
    fn quiet_where_they_work_or_change_nothing() {
        check_quiet(&RULE, "---\nname: demo\ncontext: fork\nagent: Plan\n---\n");
        check_quiet(&RULE, "//- .claude/skills/a/SKILL.md\n---\nname: b\npaths: src\n---\n");
    }
}
