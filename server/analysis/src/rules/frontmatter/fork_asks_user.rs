use memchr::memmem;
use skill_lsp_syntax::{Span, line_around};

use super::{is_fork, removal};
use crate::intent::words::has_word;
use crate::rules::rule;
use crate::{Document, Finding, Fix};

rule! {
    /// A forked skill is told to ask the user, which it cannot do.
    ///
    /// ## Why it matters
    /// With `context: fork` the body runs in a subagent, and Claude Code does not give a subagent
    /// the `AskUserQuestion` tool.
    ///
    /// ## Example
    /// ```md
    /// ---
    /// context: fork
    /// ---
    /// Use AskUserQuestion to pick the branches to delete.
    /// ```
    /// Write instead:
    /// ```md
    /// Use AskUserQuestion to pick the branches to delete.
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: it then runs in the main conversation.
    ///
    /// ## Exceptions
    /// A sentence that says not to ask is skipped. One that asks without naming the tool is `info`.
    "fork-asks-user", Warning
}

const TOOL: &str = "AskUserQuestion";
const NEGATIONS: &[&str] =
    &["not", "never", "no", "cannot", "can't", "don't", "without", "unavailable"];

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    if !is_fork(doc) {
        return;
    }
    let body = doc.body();
    let request = [TOOL, "Ask the user", "ask the user"].into_iter().find_map(|words| {
        let found = memmem::find_iter(body.text(doc.text).as_bytes(), words).take(50);
        found
            .map(|at| Span::at(body.start + at, words.len()))
            .find(|&span| !is_negated(doc.text, span))
    });
    let Some(span) = request else { return };
    let message = format!(
        "A forked {} cannot ask the user: {} gives it no `{TOOL}` tool. Remove `context: fork`, or take the answer as an argument.",
        doc.place.role.noun(),
        doc.facts().title
    );
    let fix = removal(doc, "context").map(Fix::by_choice);
    // A body that speaks of its own fork has most likely planned for this.
    let is_certain = span.text(doc.text) == TOOL && !has_word(body.text(doc.text), "fork forked");
    findings.push(Finding::new(span, message).loud_if(is_certain).fix(fix));
}

/// Whether a negation is within a few words.
fn is_negated(text: &str, span: Span) -> bool {
    let line = line_around(text, span.start);
    let before = text[line.start..span.start].rsplit(['.', ',', ';']).next().unwrap_or_default();
    let after = text[span.end..line.end].split(['.', ',', ';']).next().unwrap_or_default();
    let near = before.split_whitespace().rev().take(5).chain(after.split_whitespace().take(4));
    near.map(|word| word.trim_matches(|c: char| !c.is_alphabetic()))
        .any(|word| NEGATIONS.iter().any(|negation| word.eq_ignore_ascii_case(negation)))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_quiet};

    #[test]
    fn reports_the_first_request() {
        check(
            &RULE,
            "---\ncontext: fork\n---\nIf not set, use «AskUserQuestion». AskUserQuestion.",
            &["warning: cannot ask"],
        );
        check(&RULE, "---\ncontext: fork\n---\nThen «ask the user».", &["info: cannot ask"]);
        check(
            &RULE,
            "---\ncontext: fork\n---\nTry «AskUserQuestion». A fork may lack it.",
            &["info: cannot ask"],
        );
    }

    #[test]
    fn quiet_inline_or_when_told_not_to_ask() {
        check_quiet(&RULE, "Use AskUserQuestion.");
        check_quiet(
            &RULE,
            "---\ncontext: fork\n---\nDo **not** use `AskUserQuestion`. Never ask the user.",
        );
    }
}
