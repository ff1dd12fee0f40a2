use skill_lsp_syntax::Edit;
use skill_lsp_syntax::template::{Form, Injection};

use crate::intent::samples::{Sample, sample};
use crate::place::Role;
use crate::rules::rule;
use crate::rules::shell::injected;
use crate::wording::code;
use crate::{Document, Finding, Fix};

rule! {
    /// A sample of an injection really runs.
    ///
    /// ## Why it matters
    /// Harnesses find injections in the raw text, so a code block or an HTML comment does not stop
    /// one. It runs at every invocation, and in Claude Code aborts it if it is refused or fails.
    /// OpenCode also takes the end of a code span such as `panic!` for the start of one, and runs the
    /// text up to the next backtick.
    ///
    /// ## Example
    /// ```md
    /// <!-- Cleaned: !`make clean` -->
    /// ```
    /// Write instead:
    /// ```md
    /// <!-- Cleaned: \!`make clean` -->
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: the command no longer runs, and the model sees the backslash or space that stops it.
    ///
    /// ## Exceptions
    /// An injection in a block that only fences its output is taken to be meant.
    "accidental-injection", Warning, Role::Skill | Role::Command
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let live = injected::all(doc).iter().map(|it| it.injection);
    let samples: Vec<_> = live.filter_map(|it| Some((it, sample(doc, &it)?))).collect();
    let share_block = |a: &Injection, b: &Injection| {
        doc.markdown().code_at(a.bang()).is_some_and(|it| it.span.contains(b.bang()))
    };
    for group in samples.chunk_by(|(a, _), (b, _)| share_block(a, b)) {
        let (first, sample) = group[0];
        let place = match sample {
            Sample::InCodeBlock => "although it is in a code block",
            Sample::InCodeSpan => "although its `!` is in a code span",
            Sample::InComment => "although it is in a comment",
            Sample::StandIn | Sample::Labelled => "although it looks like a sample",
        };
        let when = if doc.fills_arguments() {
            "at every invocation"
        } else {
            "when the user types the skill's name"
        };
        let (remedy, _) = defused(doc, &first);
        let message = format!(
            "{} runs {} {when}, {place}. If it is only text, put {remedy}, or move the sample to a supporting file.",
            doc.filled_by(),
            code(first.command.text(doc.text)),
        );
        let edits = group.iter().map(|(injection, _)| defused(doc, injection).1);
        let fix = Fix::unsafe_("Keep it from running", edits);
        let is_certain = doc.fills_arguments() && sample != Sample::Labelled;
        findings.push(Finding::new(first.span, message).loud_if(is_certain).fix(fix));
    }
}

fn defused(doc: &Document<'_>, injection: &Injection) -> (&'static str, Edit) {
    if doc.facts().backslash_escapes || injection.form == Form::Fence {
        ("a backslash before the `!`", Edit::insert(injection.bang(), "\\"))
    } else {
        ("a space after the `!`", Edit::insert(injection.bang() + 1, " "))
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    #[test]
    fn samples_run() {
        check(&RULE, "```md\nA: «!`date`»\nB: !`pwd`\n```", &["warning: in a code block"]);
        check(&RULE, "For example:\n\n```\n«!`date`»\n```", &["in a code block"]);
        check(&RULE, "````md\n«```!\ndate\n```»\n````", &["in a code block"]);
        check(&RULE, "Write `` «!`date`» ``.", &["in a code span"]);
        check(
            &RULE,
            "<!-- «!`date`» -->",
            &["in a comment. If it is only text, put a backslash before the `!`, or move"],
        );
        check(&RULE, "The syntax is «!`command`».", &["like a sample"]);
    }

    #[test]
    fn a_sentence_about_the_syntax_holds_a_sample() {
        check(
            &RULE,
            "To get shell output, write «!`rm -r out`» there.",
            &["warning: like a sample"],
        );
        check(&RULE, "Inject it like this: «!`npm test`»", &["warning: like a sample"]);
        check(&RULE, "Example: «!`npm test`»", &["info: like a sample"]);
        check_quiet(&RULE, "Write !`date` in the log. Commit style example: !`git log -1`");
    }

    #[test]
    fn fix_defuses_the_whole_block() {
        check_fix(&RULE, "```md\n!`date`\n!`pwd`\n```", "```md\n\\!`date`\n\\!`pwd`\n```");
        check_fix(&RULE, "````md\n```!\ndate\n```\n````", "````md\n```\\!\ndate\n```\n````");
    }

    #[test]
    fn opencode_runs_the_text_between_two_spans() {
        let command = |body| format!("//- .opencode/commands/a.md\n{body}");
        check(&RULE, &command("Use `dbg«!` or `»log`"), &["warning: runs `or`"]);
        check_fix(&RULE, &command("Use `dbg!` or `log`"), &command("Use `dbg! ` or `log`"));
    }

    #[test]
    fn quiet_when_it_was_meant() {
        check_quiet(&RULE, "Date: !`date`\n\n```!\npwd\n```\n\nUse `dbg!` or `log`.");
        check_quiet(&RULE, "The changes:\n\n```diff\n!`git diff`\n```");
        check_quiet(&RULE, "Use this format:\n\n```md\nDate: !`date`\n```");
    }
}
