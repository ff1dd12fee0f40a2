use skill_lsp_syntax::Edit;
use skill_lsp_syntax::shell::Operator;

use super::{grants, injected};
use crate::harness::claude::exit::cannot_fail;
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding, Fix};

rule! {
    /// The prompt asks whether a command's output is empty, but it never is.
    ///
    /// ## Why it matters
    /// Claude Code puts `(Bash completed with no output)` in place of empty output. The model may
    /// take that for a result. A word of your own leaves no doubt.
    ///
    /// ## Example
    /// ```md
    /// Changes: !`git status --short`
    /// If that is empty, stop.
    /// ```
    /// Write instead:
    /// ```md
    /// Changes: !`git status --short | grep . || echo none`
    /// If that says none, stop.
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: it changes the prompt, drops blank lines and hides a failure. Reword the test too.
    ///
    /// ## Exceptions
    /// Only the few lines after the command are read.
    "never-empty-output", Info
}

const LOOKAHEAD_BYTES: usize = 240;

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let Some(notice) = doc.harness().empty_output_notice() else { return };
    let all = injected::all(doc);
    for (index, injected) in all.iter().enumerate() {
        let start = injected.injection.span.end;
        let next = all.get(index + 1).map_or(doc.text.len(), |next| next.injection.span.start);
        let after = &doc.text
            [start..doc.text.floor_char_boundary(next.clamp(start, start + LOOKAHEAD_BYTES))];
        if !tests_for_empty(after) || injected.is_sample(doc) {
            continue;
        }
        let script = injected.script(doc);
        let Some(last) = script
            .steps
            .last()
            .filter(|_| !cannot_fail(&injected.sample) || !injected.sample.contains("echo"))
        else {
            continue;
        };
        let message = format!(
            "The text below asks whether this output is empty, but {} puts {} in place of empty output. Have the command print a word to test for.",
            doc.facts().title,
            code(notice),
        );
        let is_one_pipeline = script.constructs.is_empty()
            && script.steps[1..].iter().all(|step| step.after == Operator::Pipe);
        let edit = Edit::insert(injected.in_document(last.span).end, " | grep . || echo none");
        let edits = is_one_pipeline
            .then(|| grants::keeping_permission(doc, injected, vec![edit]))
            .flatten();
        let fix = edits.map(|edits| Fix::unsafe_("Print `none` for empty output", edits));
        findings.push(Finding::new(injected.injection.span, message).fix(fix));
    }
}

/// "If empty", "if the list above is empty" and the like, about something other than the arguments.
fn tests_for_empty(text: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), " empty").any(|at| {
        let sentence = text[..at].rsplit(['.', '\n']).next().unwrap_or("").to_lowercase();
        let is_condition = sentence.split(|c: char| !c.is_alphabetic()).any(|word| word == "if");
        is_condition && !sentence.contains('$') && !sentence.contains("argument")
    })
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    #[test]
    fn reports_a_test_for_empty_output() {
        check(
            &RULE,
            "!`pwd` «!`git status -s`»\n\nIf the list is empty, stop.",
            &["info: (Bash completed"],
        );
        check_fix(
            &RULE,
            "!`git status -s` If empty, stop.",
            "!`git status -s | grep . || echo none` If empty, stop.",
        );
    }

    #[test]
    fn quiet_about_other_things() {
        check_quiet(&RULE, "!`ls` If $ARGUMENTS is empty, ask. Remove empty files.");
        check_quiet(&RULE, "//- .opencode/commands/a.md\n!`ls` If empty, stop.");
    }
}
