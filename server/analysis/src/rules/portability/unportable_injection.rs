use skill_lsp_syntax::Span;
use skill_lsp_syntax::template::{Form, Injection, Skipped, Template};

use super::comparison::{Change, readings};
use crate::place::Role;
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding};

rule! {
    /// An injected command does not run for another target, or text runs there as a command.
    ///
    /// ## Why it matters
    /// Codex and OpenCode V2 run nothing in a skill, and OpenCode has no ```` ```! ```` fence: the
    /// model gets the command instead of its output. Where OpenCode does run commands, it runs every
    /// `` !`…` `` unasked, even the prose between `` `panic!` `` and the next code span.
    ///
    /// ## Example
    /// ```md
    /// //- .agents/skills/review/SKILL.md
    /// ---
    /// description: Review the changes.
    /// ---
    /// Changes: !`git diff`
    /// ```
    /// Write instead:
    /// ```md
    /// //- .agents/skills/review/SKILL.md
    /// ---
    /// description: Review the changes.
    /// ---
    /// First run `git diff` and read its output.
    /// ```
    ///
    /// ## Exceptions
    /// An injection in a code block is taken to be a sample. It is `info` where the target finds
    /// the file by chance, or where a comment in the command addresses the target.
    "unportable-injection", Warning
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    if !readings(doc).is_empty() {
        findings.extend(not_run(doc));
        findings.extend(newly_run(doc));
    }
}

fn runs_in(template: &Template, injection: &Injection) -> bool {
    let all = &template.injections;
    let found = all.binary_search_by_key(&injection.span.start, |it| it.span.start);
    found.is_ok_and(|index| all[index].is_live())
}

fn not_run(doc: &Document<'_>) -> Option<Finding> {
    let is_codex = super::is_codex_skill(doc);
    let meant: Vec<_> = (doc.template().injections.iter())
        .filter(|it| it.is_live() || (is_codex && it.skipped == Some(Skipped::Unavailable)))
        .filter(|it| it.form == Form::Fence || !doc.markdown().is_in_code(it.bang()))
        .collect();
    let change = Change::find(doc, |reading| {
        meant.iter().filter(|it| !runs_in(&reading.template, it)).map(|it| it.span).collect()
    })?;
    let message = format!(
        "This command is not run in {}: the model gets its text instead of its output. Tell the model to run it.",
        change.whom(),
    );
    let is_foreseen = change.spans[0].text(doc.text).contains(&format!("# {}", change.whom()));
    Some(change.finding(doc, message).loud_if(!is_foreseen))
}

fn newly_run(doc: &Document<'_>) -> Option<Finding> {
    let is_codex = super::is_codex_skill(doc);
    // In a Codex skill, the ones that it lists were written as injections.
    let is_new = |it: &&Injection| {
        let own = &doc.template().injections;
        let is_listed = || own.binary_search_by_key(&it.span.start, |own| own.span.start).is_ok();
        if is_codex { !is_listed() } else { !runs_in(doc.template(), it) }
    };
    let change = Change::find(doc, |reading| {
        reading.template.live_injections().filter(is_new).map(|it| it.span).collect()
    })?;
    let first = change.spans[0];
    let message = format!(
        "This is text to {}, but {} runs {} in a shell when the user types the name. Keep the `!` and the backtick apart.",
        doc.facts().title,
        change.whom(),
        code(Span::new(first.start + 1, first.end).text(doc.text).trim_matches(['`', '!']).trim()),
    );
    Some(change.finding(doc, message).loud_if(doc.place.role == Role::Command))
}

#[cfg(test)]
mod tests {
    use super::super::skill_for;
    use super::RULE;
    use crate::fixture::{check, check_quiet};

    #[test]
    fn commands_that_stop_running() {
        let codex = "//- .agents/skills/a/SKILL.md\n---\ndescription: d\n---\n«!`date`» and !`pwd`";
        check(&RULE, codex, &["warning: not run in Codex"]);
        check(
            &RULE,
            &skill_for("opencode", "---\n«```!\ndate\n```»"),
            &["warning: in OpenCode V1"],
        );
        let foreseen = skill_for("codex", "---\n«```!\n# Codex: run this yourself\ndate\n```»");
        check(&RULE, &foreseen, &["info: not run in Codex"]);
        let by_chance =
            "//- .claude/skills/a/SKILL.md\n---\nname: a\n---\n«!`date`»\n//- opencode.json\n{}";
        check(&RULE, by_chance, &["info: in OpenCode V2"]);
    }

    #[test]
    fn prose_that_starts_to_run() {
        check(
            &RULE,
            &skill_for("opencode", "---\nUse `warn«!` over `»dbg`."),
            &["runs `over` in a shell"],
        );
    }

    #[test]
    fn quiet_for_samples_and_for_commands_that_still_run() {
        check_quiet(&RULE, &skill_for("opencode", "---\n!`date`"));
        check_quiet(
            &RULE,
            &skill_for("codex", "---\n```md\n!`date`\n```\nUse `warn!` over `dbg`."),
        );
    }
}
