use skill_lsp_syntax::yaml::{Node, Value};
use skill_lsp_syntax::{Edit, Span, js};

use crate::place::{Role, Scope};
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding, Fix};

rule! {
    /// A hook's command uses a variable that is replaced only in the body.
    ///
    /// ## Why it matters
    /// The shell that runs a hook has no `CLAUDE_SKILL_DIR`, `CLAUDE_SESSION_ID` or `ARGUMENTS`, so
    /// they are empty, and `${CLAUDE_SKILL_DIR}/check.sh` is `/check.sh`. It does have
    /// `CLAUDE_PROJECT_DIR`, and `CLAUDE_PLUGIN_ROOT`: the plugin's folder, or else the skill's.
    ///
    /// ## Example
    /// ```md
    /// //- .claude/skills/edit/SKILL.md
    /// ---
    /// hooks:
    ///   Stop:
    ///     - hooks:
    ///         - type: command
    ///           command: sh ${CLAUDE_SKILL_DIR}/check.sh
    /// ---
    /// ```
    /// Write instead:
    /// ```md
    /// //- .claude/skills/edit/SKILL.md
    /// ---
    /// hooks:
    ///   Stop:
    ///     - hooks:
    ///         - type: command
    ///           command: sh ${CLAUDE_PROJECT_DIR}/.claude/skills/edit/check.sh
    /// ---
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: the hook's script starts to run.
    ///
    /// ## Exceptions
    /// A variable with a default, as in `${CLAUDE_SKILL_DIR:-.}`, is not reported. A command that
    /// first tests whether its script exists is `info`, once in a file.
    "variable-in-hook", Warning
}

const SKILL_DIR: &str = "CLAUDE_SKILL_DIR";
const BODY_ONLY: [&str; 3] = [SKILL_DIR, "CLAUDE_SESSION_ID", "ARGUMENTS"];
/// A command with one of these looks for its script in several places.
const PROBES: [&str; 6] = ["[ -f ", "[ -x ", "[ -e ", "test -f ", "test -x ", "Test-Path"];

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let Some(hooks) = doc.field("hooks") else { return };
    let mut spans = Vec::new();
    commands(&hooks.value, &mut spans);
    spans.sort();
    spans.dedup();
    for command in spans {
        let written = command.text(doc.text);
        let is_probed = PROBES.iter().any(|probe| written.contains(probe));
        for (at, _) in written.match_indices('$') {
            let Some((name, length)) = body_variable(&written[at + 1..]) else { continue };
            let span = Span::at(command.start + at, 1 + length);
            let path = (name == SKILL_DIR).then(|| skill_folder(doc)).flatten();
            let advice = path.as_ref().map(|path| format!(" Write {}.", code(path)));
            let message = format!(
                "{} does not replace {} in a hook's command, so it is empty there.{}",
                doc.facts().title,
                code(span.text(doc.text)),
                advice.unwrap_or_default()
            );
            let fix = path.map(|path| {
                Fix::unsafe_(format!("Write {}", code(&path)), [Edit::replace(span, path)])
            });
            if !is_probed || findings.is_empty() {
                findings.push(Finding::new(span, message).loud_if(!is_probed).fix(fix));
            }
        }
    }
}

fn commands(node: &Node, spans: &mut Vec<Span>) {
    match &node.value {
        Value::List(items) => items.iter().for_each(|item| commands(item, spans)),
        Value::Map(fields) => {
            spans.extend(fields.get("command").map(|field| field.value.span));
            fields.0.iter().for_each(|field| commands(&field.value, spans));
        }
        _ => {}
    }
}

/// The variable that the text after a `$` starts with, and its length with any braces.
fn body_variable(text: &str) -> Option<(&'static str, usize)> {
    BODY_ONLY.into_iter().find_map(|name| match text.strip_prefix('{') {
        Some(inner) => inner.strip_prefix(name)?.starts_with('}').then_some((name, name.len() + 2)),
        None => (!text.strip_prefix(name)?.starts_with(js::is_word)).then_some((name, name.len())),
    })
}

/// The skill's folder, in variables that a hook has.
fn skill_folder(doc: &Document<'_>) -> Option<String> {
    let place = &doc.place;
    let (variable, root) = match &place.plugin {
        _ if place.role != Role::Skill => return None,
        Some(plugin) => ("${CLAUDE_PLUGIN_ROOT}", plugin.root.as_path()),
        None if place.scope == Scope::Project => ("${CLAUDE_PROJECT_DIR}", &*place.session.cwd),
        None => ("${CLAUDE_PLUGIN_ROOT}", doc.folder()),
    };
    let mut parts = doc.folder().strip_prefix(root).ok()?.iter().map(|part| part.to_string_lossy());
    // Other characters would need quoting for both YAML and the shell.
    let is_plain = |part: &str| part.chars().all(|c| c.is_alphanumeric() || "._-".contains(c));
    parts.try_fold(variable.to_owned(), |path, part| {
        is_plain(&part).then(|| format!("{path}/{part}"))
    })
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    fn skill(command: &str) -> String {
        format!(
            "//- .claude/skills/a/SKILL.md\n---\nhooks:\n  Stop:\n  - hooks:\n    - command: {command}\n---\n"
        )
    }

    #[test]
    fn reports_variables_of_the_body() {
        check(
            &RULE,
            &skill("«${CLAUDE_SKILL_DIR}»/x «$ARGUMENTS»"),
            &["CLAUDE_PROJECT_DIR", "empty"],
        );
        check_fix(
            &RULE,
            &skill("$CLAUDE_SKILL_DIR/x"),
            &skill("${CLAUDE_PROJECT_DIR}/.claude/skills/a/x"),
        );
    }

    #[test]
    fn a_command_that_probes_gets_one_note() {
        let command = "S=«$CLAUDE_SKILL_DIR»/x; [ -f $S ] || S=~/x; $S $CLAUDE_SKILL_DIR";
        check(&RULE, &skill(command), &["info: empty"]);
    }

    #[test]
    fn quiet_on_variables_that_have_a_value() {
        check_quiet(
            &RULE,
            &skill("${CLAUDE_SKILL_DIR:-.}/x $CLAUDE_PROJECT_DIR ${CLAUDE_PLUGIN_ROOT}"),
        );
    }
}
