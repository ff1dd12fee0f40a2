use skill_lsp_syntax::Edit;
use skill_lsp_syntax::template::{Placeholder, PlaceholderKind};

use crate::harness::opencode::OpenCode;
use crate::place::Role;
use crate::rules::rule;
use crate::{Document, Finding, Fix};

rule! {
    /// A position in an OpenCode command takes every argument, or free text that quotes will split.
    ///
    /// ## Why it matters
    /// The highest position takes the rest of the arguments. They are split at quotes first, so
    /// `don't stop` arrives as `don t stop`. `$ARGUMENTS` keeps what was typed.
    ///
    /// ## Example
    /// ```md
    /// //- .opencode/commands/ask.md
    /// Answer this question: $1
    /// ```
    /// Write instead:
    /// ```md
    /// //- .opencode/commands/ask.md
    /// Answer this question: $ARGUMENTS
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: quotes that the user types then stay in the prompt.
    ///
    /// ## Exceptions
    /// A command that is only ever given one word, such as an issue's number. Several positions
    /// are reported only where `argument-hint` asks for free text.
    "greedy-position", Info, Role::Command
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    if OpenCode::of(doc.place.session.harness).is_none() {
        return;
    }
    let is_position = |it: &&Placeholder| matches!(it.kind, PlaceholderKind::Digit(_));
    let positions: Vec<_> = doc.template().placeholders.iter().filter(is_position).collect();
    let Some(first) = positions.first() else { return };
    if doc.markdown().is_in_code(first.span.start) {
        return;
    }
    if positions.iter().any(|it| it.kind != PlaceholderKind::Digit(1)) {
        let message = "OpenCode splits arguments at quotes, so an apostrophe in the text that is asked for is lost, \
                       or shifts the positions. Use `$ARGUMENTS` for the text as typed.";
        return findings
            .extend(doc.hint().takes_free_text().then(|| Finding::new(first.span, message)));
    }
    let message = "OpenCode gives `$1` every argument, as it is the highest position here, and drops quotes and apostrophes. \
                   Use `$ARGUMENTS` for the text as typed, or add `$2` to take the rest.";
    let edits = positions.iter().map(|it| Edit::replace(it.span, "$ARGUMENTS"));
    findings.push(
        Finding::new(first.span, message).fix(Fix::unsafe_("Use `$ARGUMENTS`", edits).by_choice()),
    );
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    const COMMAND: &str = "//- .opencode/commands/a.md\n";

    #[test]
    fn a_lone_position_takes_everything() {
        check(&RULE, &format!("{COMMAND}Fix «$1», then close $1"), &["info: every argument"]);
        check_fix(&RULE, &format!("{COMMAND}$1 $1"), &format!("{COMMAND}$ARGUMENTS $ARGUMENTS"));
    }

    #[test]
    fn free_text_is_split_at_apostrophes() {
        let source =
            format!("{COMMAND}---\nargument-hint: <file> <message>\n---\nIn «$1», write $2");
        check(&RULE, &source, &["info: an apostrophe"]);
    }

    #[test]
    fn quiet_with_more_positions_and_in_code() {
        check_quiet(&RULE, &format!("{COMMAND}Move $1 to $2"));
        check_quiet(&RULE, &format!("{COMMAND}`awk '{{print $1}}'`"));
    }
}
