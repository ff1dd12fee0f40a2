use skill_lsp_syntax::template::{Injection, Skipped};
use skill_lsp_syntax::{Edit, Span};

use crate::intent::samples::{is_stand_in, looks_like_command, teaches_syntax};
use crate::intent::words::Around;
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding, Fix};

rule! {
    /// An inline command directly follows another character, so it is not run.
    ///
    /// ## Why it matters
    /// Claude Code runs `` !`command` `` only at the start of a line or after whitespace.
    /// Anywhere else the model gets the command's text instead of its output, with no error.
    ///
    /// ## Example
    /// ```md
    /// Branch:!`git branch --show-current`
    /// ```
    /// Write instead:
    /// ```md
    /// Branch: !`git branch --show-current`
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: the command starts to run, and the space stays in the prompt. Where a space
    /// would split a path or a `KEY=value`, have the command print the whole of it.
    ///
    /// ## Exceptions
    /// A `!` in a code span, as in `dbg!`, or after a backslash in a sentence is taken to be text.
    "glued-injection", Warning
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    for injection in &doc.template().injections {
        let Some((before, remedy, fix)) = glue(doc, injection) else { continue };
        let message = format!(
            "{} will not run this command, because its `!` follows {}. {remedy}.",
            doc.facts().title,
            code(&before.to_string()),
        );
        findings.push(Finding::new(injection.span, message).fix(fix));
    }
}

/// The character in the way of a command that was meant to run, and what to do about it.
fn glue(doc: &Document<'_>, injection: &Injection) -> Option<(char, &'static str, Fix)> {
    let (skipped, bang) = (injection.skipped?, injection.bang());
    let previous = Span::at(bang.checked_sub(1)?, 1);
    let stands_alone = || {
        Around::new(doc.text, previous).follows_label()
            && looks_like_command(injection.command.text(doc.text))
            && !doc.markdown().is_in_code_block(bang)
            && !teaches_syntax(doc)
    };
    // Elsewhere a backslash is how a sample is kept from running.
    let starts_line = || {
        Around::new(doc.text, previous).before.is_empty()
            && !is_stand_in(injection.command.text(doc.text))
            && !doc.markdown().is_in_comment(bang)
    };
    let is_wrapped =
        doc.text[..bang].ends_with('`') && doc.text[injection.span.end..].starts_with('`');
    match skipped {
        Skipped::GluedTo('\\') => (starts_line() && stands_alone()).then(|| {
            let fix = Fix::unsafe_("Remove the backslash", [Edit::delete(previous)]);
            ('\\', "To run it, remove the backslash", fix.by_choice())
        }),
        Skipped::InCodeSpan if is_wrapped => stands_alone().then(|| {
            let edits = [previous, Span::at(injection.span.end, 1)].map(Edit::delete);
            ('`', "Remove the outer backticks", Fix::unsafe_("Remove the outer backticks", edits))
        }),
        Skipped::GluedTo(before) if !doc.markdown().is_in_code(bang) => {
            let fix = Fix::unsafe_("Put a space before `!`", [Edit::insert(bang, " ")]);
            Some((before, "Put it after whitespace or on a line of its own", fix))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    #[test]
    fn reports_each_glued_command() {
        check(
            &RULE,
            "Date:«!`date`» Folder：«!`pwd`» User: !`whoami`",
            &["warning: follows `:`", "follows `：`"],
        );
    }

    #[test]
    fn fix_inserts_a_space() {
        check_fix(&RULE, "Date:!`date`", "Date: !`date`");
    }

    #[test]
    fn a_wrapped_or_escaped_command_after_a_label_was_meant() {
        check_fix(&RULE, "**Date:** `!`date``", "**Date:** !`date`");
        check_fix(&RULE, r"\!`git status`", "!`git status`");
    }

    #[test]
    fn quiet_when_the_command_runs() {
        check_quiet(&RULE, "!`date`\r\n!`pwd`\t!`whoami`");
    }

    #[test]
    fn quiet_when_no_command_was_meant() {
        check_quiet(&RULE, "Prefer `warn!` to `dbg!` in libraries.");
        check_quiet(&RULE, r"To show the date, write \!`date`.");
    }

    #[test]
    fn quiet_on_a_defused_sample() {
        check_quiet(&RULE, "Example: \\!`ls`\n\n\\!`command`\n\n<!--\n\\!`ls`\n-->");
    }
}
