use skill_lsp_syntax::Edit;
use skill_lsp_syntax::template::Skipped;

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
    /// A `!` in a code span, as in `dbg!`, or after a backslash is taken to be text.
    "glued-injection", Warning
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    for injection in &doc.template().injections {
        let Some(Skipped::GluedTo(before)) = injection.skipped else { continue };
        if before == '\\' || doc.markdown().is_in_code(injection.bang()) {
            continue;
        }
        let message = format!(
            "{} will not run this command, because its `!` follows {}. Put it after whitespace or on a line of its own.",
            doc.facts().title,
            code(&before.to_string()),
        );
        let fix = Fix::unsafe_("Put a space before `!`", [Edit::insert(injection.bang(), " ")]);
        findings.push(Finding::new(injection.span, message).fix(fix));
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
    fn quiet_when_the_command_runs() {
        check_quiet(&RULE, "!`date`\r\n!`pwd`\t!`whoami`");
    }

    #[test]
    fn quiet_when_no_command_was_meant() {
        check_quiet(&RULE, "Prefer `warn!` to `dbg!` in libraries.");
        check_quiet(&RULE, r"To show the date, write \!`date`.");
    }
}
