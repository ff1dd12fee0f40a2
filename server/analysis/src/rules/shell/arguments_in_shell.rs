use skill_lsp_syntax::Span;
use skill_lsp_syntax::shell::{Construct, Script};
use skill_lsp_syntax::template::{Placeholder, PlaceholderKind};

use super::injected::{self, Injected};
use crate::harness::Grant;
use crate::harness::claude::permission::listed;
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding};

rule! {
    /// What the user types is pasted into a shell line as it is.
    ///
    /// ## Why it matters
    /// Placeholders are replaced before the shell reads the line, and nothing is escaped. In
    /// `don't`, the apostrophe opens a quote that never closes; after `;` a new command starts.
    /// Double quotes around the placeholder still leave `"`, `$` and backticks live. OpenCode runs
    /// the result without asking.
    ///
    /// ## Example
    /// ```md
    /// Matches: !`git log --oneline --grep $ARGUMENTS`
    /// ```
    /// Write instead:
    /// ```md
    /// Search the commit messages with `git log --grep` for: $ARGUMENTS
    /// ```
    ///
    /// ## Exceptions
    /// It is a warning only where the arguments are evidently free text and have no double quotes.
    /// A here-document with a quoted marker, as in `<<'END'`, is not reported.
    "arguments-in-shell", Warning
}

/// What follows these is free text.
const TAKES_TEXT: &str = "--grep -m --message --title --body --search --query --prompt";

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    for injected in
        injected::all(doc).iter().filter(|injected| injected.arguments(doc).next().is_some())
    {
        let script = injected.script(doc);
        let is_shielded = |argument: &&Placeholder| {
            script.constructs.iter().any(|&(construct, body)| {
                construct == Construct::HereDocument { is_quoted: true }
                    && injected.in_document(body).covers(argument.span)
            })
        };
        let Some(argument) = injected.arguments(doc).find(|argument| !is_shielded(argument)) else {
            continue;
        };
        if injected.is_sample(doc) {
            continue;
        }
        let is_quoted = is_in_double_quotes(injected, &script, argument);
        let harm = if is_quoted {
            "a `\"`, `$` or backtick in it is shell syntax"
        } else {
            "an apostrophe in it is a syntax error and a `;` starts another command"
        };
        let is_unchecked =
            doc.harness().verdict(doc, &injected.sample).granted_by == Some(Grant::Unchecked);
        let message = format!(
            "{} pastes {} into the shell line unescaped, so {harm}{}. Let the model run the command instead, or pass the text in a here-document with a quoted marker.",
            doc.facts().title,
            code(argument.span.text(doc.text)),
            if is_unchecked { ", and the result runs unasked" } else { "" },
        );
        findings.push(
            Finding::new(argument.span, message)
                .loud_if(!is_quoted && is_free_text(doc, injected, argument)),
        );
    }
}

fn is_in_double_quotes(injected: &Injected, script: &Script, argument: &Placeholder) -> bool {
    let here = Span::at(argument.span.start - injected.injection.command.start, 1);
    script.expansions_in(here).first().is_some_and(|expansion| expansion.quoted_with.is_some())
}

fn is_free_text(doc: &Document<'_>, injected: &Injected, argument: &Placeholder) -> bool {
    let before = doc.text[injected.injection.command.start..argument.span.start]
        .trim_end_matches([' ', '=', '\'']);
    argument.kind == PlaceholderKind::All
        && (before.rsplit(' ').next().is_some_and(|word| listed(TAKES_TEXT, word))
            || doc.hint().takes_free_text())
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_quiet};

    #[test]
    fn free_text_without_quotes_is_a_warning() {
        check(&RULE, "!`git log --grep «$ARGUMENTS»`", &["warning: an apostrophe"]);
        check(
            &RULE,
            "---\nargument-hint: <question>\n---\n!`ask '«$ARGUMENTS»'`",
            &["warning: an apostrophe"],
        );
        check(
            &RULE,
            "!`gh pr view «$0» $1` !`git log --grep \"a «$ARGUMENTS»\"`",
            &["info: unescaped", "info: backtick"],
        );
    }

    #[test]
    fn options_are_no_sentence() {
        let options = "---\nargument-hint: '[--prompt <name>]'\n---\n!`start «$ARGUMENTS»`";
        check(&RULE, options, &["info: unescaped"]);
    }

    #[test]
    fn opencode_runs_it_unasked() {
        check(&RULE, "//- .opencode/commands/a.md\n!`ls «$1»`", &["info: runs unasked"]);
    }

    #[test]
    fn quiet_outside_the_shell_line() {
        check_quiet(
            &RULE,
            "$ARGUMENTS !`ls ${CLAUDE_PROJECT_DIR}`\n```!\ncat <<'E'\n$ARGUMENTS\nE\n```",
        );
    }
}
