use skill_lsp_syntax::{Edit, Span};

use super::injected::{self, SHELLS};
use crate::harness::Permission;
use crate::harness::claude::permission::listed;
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding, Fix};

rule! {
    /// A language after a fence's `!` becomes the block's first command.
    ///
    /// ## Why it matters
    /// Everything after the `!` is the script, and bash runs it. So the word `bash` is a command
    /// that needs a rule of its own, and `python` does not make the other lines Python.
    ///
    /// ## Example
    /// ```md
    /// Status: ```!bash
    /// git status```
    /// ```
    /// Write instead:
    /// ```md
    /// Status: ```!
    /// git status```
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: a block that was refused may start to run.
    ///
    /// ## Exceptions
    /// It is `info` where the word names a shell and the block is permitted as it is.
    "fence-language", Warning
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    for injected in injected::all(doc) {
        let Some(span) = injected.language.filter(|_| !injected.is_sample(doc)) else { continue };
        let word = span.text(doc.text);
        let is_refused = doc.harness().verdict(doc, word).permission == Permission::Refused;
        let is_shell = listed(SHELLS, word);
        let effect = match (is_shell, is_refused) {
            (false, _) => ", and bash runs the lines below it. Move them into a script",
            (true, true) => {
                ". No rule covers it, so the invocation aborts, or in auto mode the block is left to the model. Remove the word"
            }
            (true, false) => ". Remove the word",
        };
        let message = format!(
            "{} takes {} for this block's first command, not for its language{effect}.",
            doc.facts().title,
            code(word)
        );
        let removal = Edit::delete(Span::new(injected.injection.bang() + 1, span.end));
        let fix = is_shell.then(|| Fix::unsafe_(format!("Remove {}", code(word)), [removal]));
        findings.push(Finding::new(span, message).loud_if(is_refused || !is_shell).fix(fix));
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    #[test]
    fn reports_the_language() {
        check(
            &RULE,
            "```!«bash»\nls\n```\n```! «python»\nprint(1)\n```",
            &["warning: aborts", "warning: bash runs"],
        );
        check(&RULE, "---\nallowed-tools: Bash\n---\n```!«sh»\nls\n```", &["info: first command"]);
        check_fix(&RULE, "```! bash\r\nls\r\n```", "```!\r\nls\r\n```");
    }

    #[test]
    fn quiet_on_commands() {
        check_quiet(&RULE, "```!ls\npwd\n```\n```!\nbash\nls\n```\n```!bash a.sh\nls\n```");
    }
}
