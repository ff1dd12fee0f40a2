use skill_lsp_syntax::template::PlaceholderKind;
use skill_lsp_syntax::{Edit, Span};

use super::argument_zero_as_name::written_names;
use crate::arguments::name_positions;
use crate::intent::digits::Meaning;
use crate::intent::words::{Around, words};
use crate::place::Role;
use crate::rules::rule;
use crate::wording::{code, nth_argument};
use crate::{Document, Finding, Fix};

rule! {
    /// Arguments are counted from the wrong number for this harness.
    ///
    /// ## Why it matters
    /// Claude Code counts from `$0`, so `$1` is the second argument. The first is then lost, and
    /// the last placeholder stays as text. OpenCode counts from `$1`: V2 leaves `$0` as text, and
    /// V1 replaces it by the word `undefined` or by the last argument.
    ///
    /// ## Example
    /// ```md
    /// ---
    /// argument-hint: <issue>
    /// ---
    /// Fix issue $1.
    /// ```
    /// Write instead:
    /// ```md
    /// ---
    /// argument-hint: <issue>
    /// ---
    /// Fix issue $0.
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: each placeholder gets another argument. Both fixes change the whole file at once,
    /// and leave prices and the `$1` of awk, SQL and shell functions alone.
    ///
    /// ## Exceptions
    /// A file that skips its first argument on purpose.
    "argument-off-by-one", Warning, Role::Skill | Role::Command
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    if doc.fills_arguments() {
        findings.extend(match doc.facts().first_position {
            0 => counted_from_one(doc),
            _ => counted_from_zero(doc),
        });
    }
}

/// Whether the author wrote `$1` for the first argument, where that is `$0`.
pub(super) fn is_counted_from_one(doc: &Document<'_>) -> bool {
    let uses = doc.numbered_arguments();
    let numbers = || uses.clone().map(|(_, number)| number);
    let (Some(lowest), Some(highest)) = (numbers().min(), numbers().max()) else { return false };
    let mut placeholders = doc.template().placeholders.iter();
    if lowest == 0 || placeholders.any(|it| it.kind == PlaceholderKind::Named(0)) {
        return false;
    }
    let hinted = doc.hint().positions.len().max(doc.argument_names().len());
    if hinted > 0 && highest == hinted {
        return true;
    }
    // Whoever writes `$ARGUMENTS[1]` has most likely read how it counts.
    let mut ones = uses.clone().filter(|&(span, number)| number == 1 && span.len() == 2).take(8);
    ones.clone().next().is_some() && !ones.any(|(span, _)| is_called_second(doc, span))
}

fn is_called_second(doc: &Document<'_>, span: Span) -> bool {
    let around = Around::new(doc.text, span);
    let is_named = |position| {
        let name = doc.position_name(position).filter(|name| !name.starts_with('-'));
        name.and_then(|name| words(name).next())
            .is_some_and(|it| around.has_word(&it.to_lowercase()))
    };
    let is_first = around.has_word("first") || is_named(0) || around.after.contains("$2");
    !is_first && (around.has_word("second") || is_named(1) && doc.uses_all_arguments())
}

fn counted_from_one(doc: &Document<'_>) -> Option<Finding> {
    is_counted_from_one(doc).then_some(())?;
    let (span, number) = doc.numbered_arguments().min_by_key(|&(span, number)| (number, span))?;
    let meant = match doc.position_name(number - 1) {
        Some(name) => code(name),
        None => format!("the {}", nth_argument(number - 1)),
    };
    let message = format!(
        "Claude Code counts arguments from `$0`, so {} is the {}, not {meant}, and no placeholder gets the first. \
         Renumber from `$0`, or name the arguments.",
        code(span.text(doc.text)),
        nth_argument(number),
    );
    let renumbered = renumbered(doc, |number| number - 1).chain(written_names(doc));
    let named = name_positions(doc, 1).map(|edits| Fix::unsafe_("Name the arguments", edits));
    Some(Finding::new(span, message).fix(Fix::unsafe_("Renumber from `$0`", renumbered)).fix(named))
}

fn counted_from_zero(doc: &Document<'_>) -> Option<Finding> {
    let zero = doc.digits().iter().find(|it| it.number == 0 && it.meaning == Meaning::Argument)?;
    let message = format!(
        "{} counts arguments from `$1`, so `$0` is not the first argument. Renumber from `$1`.",
        doc.facts().product,
    );
    let fix = Fix::unsafe_("Renumber from `$1`", renumbered(doc, |number| number + 1));
    Some(Finding::new(zero.span, message).fix(fix))
}

fn renumbered(doc: &Document<'_>, shift: fn(usize) -> usize) -> impl Iterator<Item = Edit> {
    doc.numbered_arguments().map(move |(span, number)| {
        let is_bracket = span.text(doc.text).ends_with(']');
        let number = shift(number);
        Edit::replace(
            span,
            if is_bracket { format!("$ARGUMENTS[{number}]") } else { format!("${number}") },
        )
    })
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet, check_titled_fix};

    const HINT: &str = "---\nargument-hint: <old-tag> <new-tag>\n";

    #[test]
    fn reports_once_at_the_lowest_number() {
        let text = format!("{HINT}---\nUp to $2 from «$1», and $1 again");
        check(&RULE, &text, &["warning: `$1` is the second argument, not `old-tag`"]);
        check(&RULE, "```sh\ngh issue view «$1»\n```", &["warning: not the first argument"]);
        check(&RULE, &format!("{HINT}---\nTo «$ARGUMENTS[2]»"), &["third argument, not `new-tag`"]);
    }

    #[test]
    fn fixes_touch_only_arguments() {
        let rest = "It costs $1. Run `awk '$1 > 2'`.";
        let before = format!("{HINT}---\nFrom $1 to $2.\n{rest}");
        check_fix(&RULE, &before, &format!("{HINT}---\nFrom $0 to $1.\n{rest}"));
        let named =
            format!("{HINT}arguments: [old_tag, new_tag]\n---\nFrom $old_tag to $new_tag.\n{rest}");
        check_titled_fix(&RULE, "Name", &before, &named);
    }

    #[test]
    fn a_zero_that_meant_the_name_does_not_become_the_first_argument() {
        check_fix(&RULE, "Usage: $0 FILE\nRead $1", "Usage: /demo FILE\nRead $0");
    }

    #[test]
    fn opencode_counts_from_one() {
        let command = |body| format!("//- .opencode/commands/a.md\n{body}");
        check(
            &RULE,
            &command("Copy «$0» to $1"),
            &["warning: OpenCode counts arguments from `$1`"],
        );
        check_fix(&RULE, &command("Copy $0 to $1"), &command("Copy $1 to $2"));
        check_quiet(&RULE, &command("Copy $1 to $2"));
    }

    #[test]
    fn quiet_when_the_count_is_right() {
        check_quiet(&RULE, &format!("{HINT}---\nFrom $0 to $1"));
        check_quiet(&RULE, &format!("{HINT}---\nCompare $ARGUMENTS.\nThe new one is $1."));
        check_quiet(&RULE, "---\narguments: [from]\n---\nFrom $from to $1");
        check_quiet(&RULE, r"Write \$1 for $ARGUMENTS");
    }
}
