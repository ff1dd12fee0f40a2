use skill_lsp_syntax::template::{
    Form, Injection, Placeholder, PlaceholderKind, claude_placeholders,
};
use skill_lsp_syntax::{Edit, Span};

use crate::harness::HarnessId;
use crate::harness::opencode::OpenCode;
use crate::place::Role;
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding, Fix};

rule! {
    /// An OpenCode file uses a placeholder or injection that only Claude Code has.
    ///
    /// ## Why it matters
    /// OpenCode knows `$ARGUMENTS`, `$1`, `$2`… and `` !`command` ``. A fence that opens with `!`,
    /// a name declared under `arguments` and `${CLAUDE_SKILL_DIR}` reach the model as text.
    /// `$ARGUMENTS[0]` becomes everything that was typed, followed by `[0]`.
    ///
    /// ## Example
    /// ```md
    /// //- .opencode/commands/move.md
    /// Move $ARGUMENTS[0] to $ARGUMENTS[1].
    /// ```
    /// Write instead:
    /// ```md
    /// //- .opencode/commands/move.md
    /// Move $1 to $2.
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: arguments are put in, and commands start to run without asking.
    ///
    /// ## Exceptions
    /// A file that teaches Claude Code's syntax. In a code sample it is only `info`.
    "claude-only-syntax", Warning
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    if OpenCode::of(doc.place.session.harness).is_none() {
        return;
    }
    let template = doc.template();
    let fences = template.injections.iter().filter(|it| it.form == Form::Fence);
    findings.extend(fences.filter_map(|it| fence(doc, it)));
    let mut variables =
        template.placeholders.iter().filter(|it| it.kind == PlaceholderKind::Variable);
    findings.extend(variables.next().map(|it| variable(doc, it)));
    if doc.place.role == Role::Command {
        findings.extend(arguments(doc));
    }
}

fn fence(doc: &Document<'_>, fence: &Injection) -> Option<Finding> {
    let block = doc.markdown().code_at(fence.span.start).filter(|it| it.is_block())?;
    doc.text[block.span.start..fence.span.start].trim().is_empty().then_some(())?;
    let command = fence.command.text(doc.text);
    let is_command = doc.place.role == Role::Command;
    let remedy =
        if is_command { "Write it as `` !`command` ``." } else { "Tell the model to run it." };
    let fix = (is_command && !command.contains('`')).then(|| {
        Fix::unsafe_("Make it a shell block", [Edit::replace(fence.span, format!("!`{command}`"))])
    });
    let message = format!(
        "OpenCode does not run a fence that opens with `!`; the model gets it as text. {remedy}"
    );
    Some(Finding::new(fence.span, message).fix(fix))
}

/// Only the first is reported, as they share one cause.
fn variable(doc: &Document<'_>, variable: &Placeholder) -> Finding {
    let Span { start, end } = variable.span;
    let rest = doc.text[end..].split(|c: char| c.is_whitespace() || "`'\")".contains(c)).next();
    let path = rest.and_then(|rest| rest.strip_prefix('/')).filter(|path| !path.is_empty());
    let is_beside =
        path.is_some_and(|path| doc.workspace.files().is_file(&doc.folder().join(path)));
    let is_run = doc.template().live_injections().any(|it| it.span.contains(start));
    let base = match doc.place.role {
        Role::Skill => "the skill's folder, which the model is told",
        _ => "the project",
    };
    let message = format!(
        "OpenCode does not replace {}. Write paths relative to {base}.",
        code(variable.span.text(doc.text)),
    );
    Finding::new(variable.span, message).loud_if(is_beside || is_run)
}

/// The placeholders that Claude Code would find, and OpenCode lacks.
fn arguments(doc: &Document<'_>) -> Vec<Finding> {
    let is_indexed = |it: &Placeholder| doc.text[it.span.end..].starts_with('[');
    if doc.fields().get("arguments").is_none()
        && !doc.template().placeholders.iter().any(is_indexed)
    {
        return Vec::new();
    }
    let claude = doc.read_by(HarnessId::ClaudeCode);
    let names: Vec<_> = claude.argument_names().iter().map(|it| it.name.as_str()).collect();
    let finding = |placeholder: Placeholder| {
        let written = code(placeholder.span.text(doc.text));
        let (position, effect) = match placeholder.kind {
            PlaceholderKind::Bracket(at) => {
                (at, "becomes all of the arguments, followed by the brackets")
            }
            PlaceholderKind::Named(at) => (at, "stays as it is, because arguments have no names"),
            _ => return None,
        };
        let own = format!("${}", position.saturating_add(doc.facts().first_position));
        let fix = Fix::unsafe_(format!("Write `{own}`"), [Edit::replace(placeholder.span, &own)]);
        let finding = Finding::new(
            placeholder.span,
            format!("In OpenCode {written} {effect}. Write `{own}`."),
        );
        Some(finding.loud_if(!doc.markdown().is_in_code_block(placeholder.span.start)).fix(fix))
    };
    claude_placeholders::find(doc.text, doc.body().start, &names)
        .into_iter()
        .filter_map(finding)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    fn command(text: &str) -> String {
        format!("//- .opencode/commands/a.md\n{text}\n")
    }

    #[test]
    fn a_fence_becomes_a_shell_block() {
        check(&RULE, &command("«```!\ndate\n```»"), &["warning: does not run a fence"]);
        check_fix(&RULE, &command("```!\ndate\npwd\n```"), &command("!`date\npwd`"));
        check_quiet(&RULE, &command("````md\n```!\ndate\n```\n````"));
    }

    #[test]
    fn arguments_get_numbers() {
        let source = command("---\narguments: [from, to]\n---\n«$to» «$ARGUMENTS[0]» $other");
        check(&RULE, &source, &["Write `$2`", "followed by the brackets. Write `$1`"]);
    }

    #[test]
    fn fixes_reach_into_json() {
        let config = |template| {
            format!(
                "//- opencode.json\n{{\"command\": {{\"a\": {{\"template\": \"{template}\"}}}}}}"
            )
        };
        check(&RULE, &config(r#"\"é\"\n«$ARGUMENTS[1]»"#), &["Write `$2`"]);
        check_fix(&RULE, &config(r#"```!\necho \"a\"\n```"#), &config(r#"!`echo \"a\"`"#));
    }

    #[test]
    fn a_variable_is_loud_where_it_is_needed() {
        let skill = "//- .opencode/skills/a/SKILL.md\nRun `«${CLAUDE_SKILL_DIR}»/go.sh`\n";
        check(&RULE, skill, &["info: does not replace"]);
        check(
            &RULE,
            &format!("{skill}//- .opencode/skills/a/go.sh\n"),
            &["warning: the skill's folder"],
        );
    }
}
