use skill_lsp_syntax::{Edit, shell};

use super::grants;
use super::injected::{self, Injected};
use crate::harness::claude::permission::tool_rule::CommandPattern;
use crate::harness::claude::permission::{self, Assumed, Obstacle};
use crate::harness::{Grant, Permission};
use crate::place::Scope;
use crate::rules::rule;
use crate::wording::{code, list};
use crate::{Document, Finding, Fix, Severity};

rule! {
    /// The permission check refuses an injected command.
    ///
    /// ## Why it matters
    /// An injected command never prompts. Unless it is read-only, or `allowed-tools` or the
    /// settings cover each of its parts, Claude Code aborts the whole invocation. In auto mode it
    /// leaves the command to the model instead. `|| true` does not help.
    ///
    /// Some things are refused even under a rule such as `Bash(git *)`: `$(…)` and variables,
    /// groups in parentheses, `find -exec`, `>` without an `Edit(…)` rule, and reading outside the
    /// project without a `Read(…)` rule. The folder of a personal skill or a plugin is outside.
    ///
    /// It is an error where no setting of the user's can help: a control character in the command,
    /// or a deny rule of the project's.
    ///
    /// ## Example
    /// ```md
    /// Open issues: !`gh issue list`
    /// ```
    /// Write instead:
    /// ```md
    /// ---
    /// allowed-tools: Bash(gh issue list)
    /// ---
    /// Open issues: !`gh issue list`
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: the command starts to run, and the model may run it too while the skill is active.
    ///
    /// ## Exceptions
    /// Nothing is reported where the answer is unknown, as when it hangs on whether the folder is
    /// trusted. In auto mode, set in the settings or as `permission-mode`, the finding is `info`.
    "injection-not-allowed", Error
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    findings.extend(injected::all(doc).iter().filter_map(|injected| refusal(doc, injected)));
}

fn refusal(doc: &Document<'_>, injected: &Injected) -> Option<Finding> {
    let (written, sample) = (injected.written(doc), &injected.sample);
    let verdict = doc.harness().verdict(doc, sample);
    let is_refused = verdict.permission == Permission::Refused;
    let lives_outside = !matches!(doc.place.scope, Scope::Project | Scope::Collection);
    let installed = grants::own_folder(doc, written).filter(|_| lives_outside || !is_refused);
    let is_checked =
        verdict.permission == Permission::Allowed && verdict.granted_by != Some(Grant::Unchecked);
    (is_refused || (is_checked && installed.is_some())).then_some(())?;

    let assumed = Assumed { installed, trusted: true, ..Assumed::default() };
    let obstacle =
        permission::obstacles(doc, sample, assumed).into_iter().find(Obstacle::is_certain)?;
    if is_unreplaced_variable(doc, &obstacle)
        || injected.is_sample(doc)
        || program_is_typed(doc, injected, &obstacle)
    {
        return None;
    }
    let rules = grants::missing(doc, written, sample, assumed).filter(|rules| !rules.is_empty());
    let when = match (is_refused, lives_outside) {
        (true, _) => "",
        (false, true) => "Once this is installed, ",
        (false, false) => "If this moves to the personal folder or a plugin, ",
    };
    let message = format!(
        "{when}{} will refuse this command, because {}. {} {}",
        doc.facts().title,
        reason(doc, injected, &obstacle),
        consequence(doc, &obstacle),
        advice(written, &obstacle, rules.as_deref()),
    );
    let grant = rules.and_then(|rules| {
        let title =
            format!("Add {} to `allowed-tools`", list(rules.iter().map(|rule| code(rule)), "and"));
        Some(Fix::unsafe_(title, [grants::add(doc, &rules)?]))
    });
    let is_likely = (is_refused || lives_outside)
        && !verdict.left_to_model
        && !hangs_on_arguments(doc, injected, &obstacle);
    let finding = Finding::new(injected.injection.span, message)
        .at_most(severity(doc, &obstacle))
        .loud_if(is_likely);
    let finding = finding.fix(colon_as_true(doc, injected, &obstacle)).fix(grant);
    Some(match obstacle {
        Obstacle::Denied { file, .. } | Obstacle::Asked { file, .. } => {
            finding.related(file, 0, "The rule is in this file.")
        }
        _ => finding,
    })
}

/// `unknown-variable` has the remedy for that.
fn is_unreplaced_variable(doc: &Document<'_>, obstacle: &Obstacle) -> bool {
    let Obstacle::Construct { what, .. } = obstacle else { return false };
    doc.facts()
        .variables
        .iter()
        .any(|spec| what.ends_with(&format!("variable `${{{}}}`", spec.key)))
}

fn severity(doc: &Document<'_>, obstacle: &Obstacle) -> Severity {
    match obstacle {
        Obstacle::ControlCharacter(_) | Obstacle::Denied { scope: Scope::Managed, .. } => {
            Severity::Error
        }
        Obstacle::Denied { scope: Scope::Project, .. } if doc.place.scope == Scope::Project => {
            Severity::Error
        }
        _ => Severity::Warning,
    }
}

/// The model's reason, in the words of the file rather than with sample values and full paths.
fn reason(doc: &Document<'_>, injected: &Injected, obstacle: &Obstacle) -> String {
    let written = injected.written(doc);
    match obstacle {
        Obstacle::Uncovered(index) => {
            let script = shell::parse(&injected.sample);
            let part = script.commands[*index].span().text(&injected.sample);
            obstacle.reason(written) + &near_miss(doc, part).unwrap_or_default()
        }
        Obstacle::Path { access, written: named, path } => {
            let script = injected.script(doc);
            let mut words = script.commands.iter().flat_map(|command| &command.words);
            let word = words.find(|word| permission::with_variables(doc, &word.value) == *named);
            let named = word.map_or(named, |word| &word.value).clone();
            Obstacle::Path { access: *access, written: named, path: path.clone() }.reason(written)
        }
        _ => obstacle.reason(written),
    }
}

/// Why a rule that seems to cover `part` does not.
fn near_miss(doc: &Document<'_>, part: &str) -> Option<String> {
    let unquoted = |text: &str| text.replace(['"', '\''], "");
    permission::granted(doc).find_map(|(rule, pattern)| {
        let stem = pattern.text().trim_end_matches([' ', '*']);
        let why = match (part.strip_prefix(stem), pattern) {
            _ if stem.is_empty() => return None,
            (Some(rest), CommandPattern::Exact(_)) if rest.starts_with(' ') => {
                "allows no further arguments"
            }
            (Some(rest), _) if rest.starts_with(':') => "needs a space after its last word",
            (None, _) if unquoted(part).starts_with(&unquoted(stem)) => "has different quotes",
            _ => return None,
        };
        Some(format!(" ({} {why})", code(&rule.text)))
    })
}

fn consequence(doc: &Document<'_>, obstacle: &Obstacle) -> &'static str {
    match obstacle {
        Obstacle::ControlCharacter(_) | Obstacle::Denied { .. } => {
            "The whole invocation aborts, in auto mode too."
        }
        _ if permission::aborts_in_auto_mode(doc) => {
            "An injection never prompts: the invocation aborts, and in a fork that sets `agent` it does so in auto mode too."
        }
        _ => {
            "An injection never prompts: the invocation aborts, or in auto mode the command is left to the model."
        }
    }
}

fn advice(written: &str, obstacle: &Obstacle, rules: Option<&[String]>) -> String {
    const SIMPLER: &str = "Use a simpler command, or move it into a bundled script and allow that.";
    match (obstacle, rules) {
        (Obstacle::ControlCharacter(_), _) => "Remove the character.".to_owned(),
        (Obstacle::Denied { .. } | Obstacle::Asked { .. }, _) => {
            "`allowed-tools` cannot override that rule: change it, or use another command."
                .to_owned()
        }
        (Obstacle::Construct { what, .. }, _) => {
            let shortcut = if what.contains("git merge-base") {
                " `git diff main...HEAD` and `git log main..HEAD` need no `merge-base`."
            } else if written.contains("@{") && what.contains("braces") {
                " Put the range in single quotes."
            } else {
                ""
            };
            format!("No prefix rule permits that.{shortcut} {SIMPLER}")
        }
        (_, Some(rules)) => {
            format!("Add {} to `allowed-tools`.", list(rules.iter().map(|rule| code(rule)), "and"))
        }
        (_, None) => SIMPLER.to_owned(),
    }
}

/// What is written before the first argument in the uncovered part, if it takes any.
fn before_arguments<'d>(
    doc: &Document<'d>,
    injected: &Injected,
    obstacle: &Obstacle,
) -> Option<&'d str> {
    let Obstacle::Uncovered(index) = obstacle else { return None };
    let part = injected.in_document(injected.script(doc).commands.get(*index)?.span());
    let first = injected.arguments(doc).find(|argument| part.covers(argument.span))?;
    Some(doc.text[part.start..first.span.start].trim_end_matches(['"', '\'']))
}

fn program_is_typed(doc: &Document<'_>, injected: &Injected, obstacle: &Obstacle) -> bool {
    before_arguments(doc, injected, obstacle) == Some("")
}

/// Whether other arguments than our sample may well be allowed.
fn hangs_on_arguments(doc: &Document<'_>, injected: &Injected, obstacle: &Obstacle) -> bool {
    before_arguments(doc, injected, obstacle).is_some_and(|start| {
        let start = permission::with_variables(doc, start);
        let continues = |pattern: &CommandPattern| {
            pattern.text().starts_with(&start) && !pattern.text().contains('$')
        };
        permission::granted(doc).any(|(_, pattern)| continues(pattern))
            || doc.harness().verdict(doc, start.trim_end()).granted_by == Some(Grant::ReadOnly)
    })
}

fn colon_as_true(doc: &Document<'_>, injected: &Injected, obstacle: &Obstacle) -> Option<Fix> {
    let Obstacle::Uncovered(index) = obstacle else { return None };
    let span = injected.in_document(injected.script(doc).commands.get(*index)?.span());
    (span.text(doc.text) == ":")
        .then(|| Fix::unsafe_("Write `true`, which needs no rule", [Edit::replace(span, "true")]))
}

#[cfg(test)]
mod tests;
