use skill_lsp_syntax::Edit;
use skill_lsp_syntax::outline::line_ending;
use skill_lsp_syntax::shell::{self, Construct, Operator, RedirectKind, Script, Step, Word};
use skill_lsp_syntax::template::Form;

use super::failure::{self, Failure, NOT_INSTALLED, Often};
use super::grants;
use super::injected::{self, Injected};
use crate::harness::claude::permission::{self, Access, Assumed, Obstacle};
use crate::place::Scope;
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding, Fix};

rule! {
    /// An injected command exits non-zero in ordinary use, which aborts the whole invocation.
    ///
    /// ## Why it matters
    /// Claude Code sends nothing to the model if any injected command fails, and `2>/dev/null`
    /// hides only the message. A failing test or a missing tool is often just what the prompt was
    /// written for. Status 1 is forgiven only where the very last command is one such as `grep`,
    /// `diff`, `git diff`, `find` or `test`, so `test -f a && cat a` aborts.
    ///
    /// ## Example
    /// ```md
    /// Linter: !`which hadolint`
    /// ```
    /// Write instead:
    /// ```md
    /// Linter: !`which hadolint || true`
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: the prompt is sent where it was not before. After a here-document the fix is a last
    /// line `true`, as the permission check refuses text after the marker. If a rule covered the
    /// exact text, the fix adds one that covers the new text.
    ///
    /// ## Exceptions
    /// A failure that seldom happens, as of `git diff HEAD` before the first commit, is `info`,
    /// once for each cause in a file. To stop on purpose, end the command with `|| exit 1`.
    "injection-may-fail", Warning
}

/// A way in which one step fails.
struct Risk {
    step: usize,
    failure: Failure,
    is_ordinary: bool,
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let mut noted = Vec::new();
    for injected in injected::all(doc) {
        let (script, sample) = (shell::parse(&injected.sample), &injected.sample);
        if !script.is_understood || !doc.harness().aborts_on_exit(sample, 2) {
            continue;
        }
        let mut risks = risks(doc, &script, sample);
        risks.retain(|risk| doc.harness().aborts_on_exit(sample, risk.failure.status));
        let Some(risk) = risks.iter().min_by_key(|risk| !risk.is_ordinary) else { continue };
        let written = injected.script(doc);
        let Some(step) = written.steps.get(risk.step).filter(|_| !injected.is_sample(doc)) else {
            continue;
        };
        if !risk.is_ordinary {
            if noted.contains(&risk.failure.when) {
                continue;
            }
            noted.push(risk.failure.when);
        }
        let command = step.command.map_or(step.span, |index| written.commands[index].span());
        let message = format!(
            "{} exits non-zero {}, and then {} aborts the whole invocation. Append `|| true`, or `|| echo` with a note for the model.",
            code(injected.in_document(command).text(doc.text)),
            risk.failure.when,
            doc.facts().title,
        );
        let is_inline = injected.injection.form == Form::Inline;
        let span =
            if is_inline { injected.injection.span } else { injected.in_document(step.span) };
        findings.push(
            Finding::new(span, message)
                .loud_if(risk.is_ordinary)
                .fix(fallback(doc, injected, &written)),
        );
    }
}

/// The failures that would become the status of the whole text.
fn risks(doc: &Document<'_>, script: &Script, text: &str) -> Vec<Risk> {
    let start = script.steps.iter().rposition(|step| step.after == Operator::Sequence).unwrap_or(0);
    let steps: Vec<_> = script.steps.iter().enumerate().skip(start).collect();
    let every_stage_counts = text.contains("pipefail");
    let mut risks: Vec<Risk> = Vec::new();
    for pipeline in steps.chunk_by(|_, (_, next)| next.after == Operator::Pipe) {
        let counted = if every_stage_counts { pipeline } else { &pipeline[pipeline.len() - 1..] };
        let own = counted.iter().flat_map(|&(index, step)| step_risks(doc, script, index, step));
        if pipeline[0].1.after != Operator::Or {
            risks.extend(own);
        } else if let Some(reached) = risks.iter().map(|risk| risk.is_ordinary).max() {
            // Of several tools for one job, one is usually there.
            let stays_ordinary = |risk: &Risk| reached && risk.failure.when != NOT_INSTALLED;
            risks = own
                .map(|risk| Risk { is_ordinary: risk.is_ordinary && stays_ordinary(&risk), ..risk })
                .collect();
        }
    }
    risks
}

fn step_risks(doc: &Document<'_>, script: &Script, index: usize, step: &Step) -> Vec<Risk> {
    let Some(command) = step.command.map(|index| &script.commands[index]) else {
        return Vec::new();
    };
    let call = permission::program(command);
    let is_silenced = script.redirects.iter().any(|redirect| {
        step.span.covers(redirect.span)
            && redirect.kind == RedirectKind::Write
            && redirect.target.value == "/dev/null"
    });
    let hidden =
        Failure { often: Often::Seldom, status: 1, when: "on the errors that `/dev/null` hides" };
    let mut failures: Vec<_> =
        failure::of(call).into_iter().chain(missing_file(doc, call, is_silenced)).collect();
    if failures.is_empty()
        && is_silenced
        && !permission::listed("true : echo printf", command.name())
    {
        failures.push(hidden);
    }
    let least = if is_silenced { Often::IfSilenced } else { Often::Ordinarily };
    failures
        .into_iter()
        .map(|failure| Risk { step: index, failure, is_ordinary: failure.often >= least })
        .collect()
}

fn missing_file(doc: &Document<'_>, call: &[Word], is_silenced: bool) -> Option<Failure> {
    let (Access::Read, files) = permission::file_words(call) else { return None };
    let exists = |word: &&Word| {
        let is_here = doc.place.scope == Scope::Project || word.value.starts_with('/');
        word.value == "."
            || word.value.contains("${")
            || (is_here
                && doc.workspace.files().kind(&doc.place.session.cwd.join(&word.value)).is_some())
    };
    let status = match call.first()?.value.as_str() {
        "git" => return None,
        "cat" | "head" | "tail" | "wc" | "find" | "stat" => 1,
        _ => 2,
    };
    let often = if files.iter().all(exists) { Often::Seldom } else { Often::IfSilenced };
    let is_worth_saying = !files.is_empty() && (is_silenced || often == Often::IfSilenced);
    is_worth_saying.then_some(Failure { often, status, when: "when a file is missing" })
}

/// Before a trailing comment or `;`, and before a here-document's body where that is permitted.
fn fallback(doc: &Document<'_>, injected: &Injected, written: &Script) -> Option<Fix> {
    let last = written.steps.last().filter(|_| written.is_understood)?;
    let mut edit = Edit::insert(injected.in_document(last.span).end, " || true");
    let mut title = "Append `|| true`";
    if written
        .constructs
        .iter()
        .any(|(construct, _)| matches!(construct, Construct::HereDocument { .. }))
    {
        let sample = doc.sample_command(&injected.injection, std::slice::from_ref(&edit));
        let is_construct = |obstacle: &Obstacle| matches!(obstacle, Obstacle::Construct { .. });
        if permission::obstacles(doc, &sample, Assumed::default()).iter().any(is_construct) {
            edit = Edit::insert(
                injected.injection.command.end,
                format!("{}true", line_ending(doc.text)),
            );
            title = "End with a line `true`";
        }
    }
    Some(Fix::unsafe_(title, grants::keeping_permission(doc, injected, vec![edit])?))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    #[test]
    fn warns_of_ordinary_failures() {
        for (command, words) in [
            ("npm test", "`npm test` exits non-zero when a test fails"),
            ("uv run pytest -q 2>&1", "a test fails"),
            ("pnpm run lint:js", "finds a problem"),
            ("command -v jq", "not installed"),
            ("jq -e .a b.json", "missing, null or false"),
            ("test -f a && cat a", "`test -f a` exits"),
            ("cat a 2>/dev/null", "a file is missing"),
            ("grep a b 2>/dev/null", "a file is missing"),
            ("pgrep a || pgrep b", "`pgrep b`"),
            ("git log '@{u}..'", "upstream"),
        ] {
            check(&RULE, &format!("«!`{command}`»"), &[&format!("warning: {words}")]);
        }
        check(&RULE, "```!\nwhich a\n«pgrep b»\n```", &["warning: `pgrep b`"]);
    }

    #[test]
    fn seldom_failures_are_info() {
        check(
            &RULE,
            "«!`git diff HEAD`» «!`gh pr diff`»",
            &["info: first commit", "info: no pull request"],
        );
        check(&RULE, "«!`git log -1`» !`git show`", &["info: first commit"]);
        check(&RULE, "«!`which a || which b`»", &["info: `which b`"]);
        check(&RULE, "«!`cat a 2>/dev/null`»\n//- a\n", &["info: a file is missing"]);
    }

    #[test]
    fn quiet_when_the_status_is_handled() {
        check_quiet(
            &RULE,
            "!`npm test | tail` !`which a || echo no` !`npm test; true` !`ls | grep a`",
        );
        check_quiet(
            &RULE,
            "!`[ -f a ] && cat a || true` !`npm test || exit 1` !`git status` !`cat a`\n//- a\n",
        );
        check_quiet(&RULE, "!`git describe --always` !`find a 2>/dev/null` !`gh pr view $0`");
        check_quiet(&RULE, "//- .opencode/commands/a.md\n!`npm test`");
    }

    #[test]
    fn the_fallback_goes_where_it_works() {
        check_fix(&RULE, "!`which $0 2>&1; # é`", "!`which $0 2>&1 || true; # é`");
        check_fix(
            &RULE,
            "```!\r\nls\r\nwhich a\r\n# b\r\n```",
            "```!\r\nls\r\nwhich a || true\r\n# b\r\n```",
        );
        let body = "```!\njq -e .a <<'E'\n{}\nE\n```";
        check_fix(&RULE, body, &body.replace("\nE\n", "\nE\ntrue\n"));
        let granted = format!("---\nallowed-tools: Bash\n---\n{body}");
        check_fix(&RULE, &granted, &granted.replace("'E'", "'E' || true"));
    }

    #[test]
    fn the_fix_keeps_the_command_permitted() {
        check_fix(
            &RULE,
            "---\nallowed-tools: Bash(npm test 2>&1)\n---\n!`npm test 2>&1`",
            "---\nallowed-tools: Bash(npm test 2>&1) Bash(npm test)\n---\n!`npm test 2>&1 || true`",
        );
    }
}
