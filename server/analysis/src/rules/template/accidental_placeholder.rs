use skill_lsp_syntax::{Edit, Span};

use crate::intent::digits::{Digit, Meaning};
use crate::place::Role;
use crate::rules::rule;
use crate::wording::{code, nth_argument};
use crate::{Document, Finding, Fix};

rule! {
    /// A price, or the `$1` of awk, SQL or a script, is replaced by an argument.
    ///
    /// ## Why it matters
    /// Harnesses replace placeholders everywhere, code blocks included. Claude Code does so once
    /// enough words are typed after the name, and spares `$10`, `$1.50` and `awk '{print $1}'`.
    /// OpenCode replaces every `$` and number, by nothing if need be, and has no escape.
    ///
    /// ## Example
    /// ```md
    /// Find the large folders under $ARGUMENTS with `du -s * | awk '$1 > 1000'`.
    /// ```
    /// Write instead:
    /// ```md
    /// Find the large folders under $ARGUMENTS with `du -s * | awk '\$1 > 1000'`.
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: no argument is put there any more. Claude Code removes the backslash; other
    /// harnesses keep it. For OpenCode the fix writes `${1}`, awk's `$(1)` or `USD 1`.
    ///
    /// ## Exceptions
    /// Where so many arguments are not expected, one `info` stands for the whole file.
    "accidental-placeholder", Warning, Role::Skill | Role::Command
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let accidents = doc.digits().iter().filter(|it| it.is_live && described(it.meaning).is_some());
    let accidents: Vec<_> = accidents.copied().collect();
    if accidents.is_empty() {
        return;
    }
    let expected = expected_arguments(doc);
    let is_likely = |it: &Digit| it.number < expected && is_sure(it);
    if accidents.iter().any(is_likely) {
        // Those that follow a likely one go with it, so that no fix escapes half of `$1:$2`.
        let sure: Vec<_> = accidents.into_iter().filter(is_sure).collect();
        let groups = sure.chunk_by(|a, b| are_together(doc, a.span, b.span));
        let from_likely = groups.filter_map(|it| Some(&it[it.iter().position(is_likely)?..]));
        findings.extend(from_likely.map(|group| finding(doc, group)));
    } else if accidents.iter().any(|it| it.meaning != Meaning::Unsure) {
        findings.push(finding(doc, &accidents).loud_if(false));
    }
}

fn is_sure(digit: &Digit) -> bool {
    !matches!(digit.meaning, Meaning::Unsure | Meaning::Mention)
}

fn described(meaning: Meaning) -> Option<&'static str> {
    Some(match meaning {
        Meaning::Argument | Meaning::OwnName => return None,
        Meaning::Price => "the price ",
        Meaning::AwkField => "awk's ",
        Meaning::SqlParameter => "the SQL parameter ",
        Meaning::BackReference => "the back-reference ",
        Meaning::ShellParameter => "the shell's ",
        Meaning::OtherCode | Meaning::Mention | Meaning::Unsure => "this ",
    })
}

/// How many positions get replaced in ordinary use.
fn expected_arguments(doc: &Document<'_>) -> usize {
    /// The words in a short request.
    const SENTENCE: usize = 6;
    let hint = doc.hint();
    let listed = hint.positions.len().max(doc.argument_names().len());
    if !doc.fills_arguments() {
        0
    } else if !doc.facts().backslash_escapes {
        usize::MAX
    } else if hint.takes_free_text() {
        listed.max(SENTENCE)
    } else if doc.uses_all_arguments() {
        if listed == 0 { SENTENCE } else { listed.max(2) }
    } else {
        listed.max(usize::from(hint.is_present))
    }
}

/// In one code block, or on one line.
fn are_together(doc: &Document<'_>, first: Span, second: Span) -> bool {
    let block = doc.markdown().code_at(first.start);
    block.is_some_and(|it| it.span.covers(second))
        || !doc.text[first.end..second.start].contains('\n')
}

fn finding(doc: &Document<'_>, group: &[Digit]) -> Finding {
    let (facts, first) = (doc.facts(), group[0]);
    let written = first.span.text(doc.text);
    let edits: Vec<_> = group.iter().filter_map(|digit| respelt(doc, digit)).collect();
    let effect = match first.number.checked_sub(facts.first_position) {
        Some(position) if facts.backslash_escapes => {
            format!("the {}, if there is one", nth_argument(position))
        }
        Some(position) => {
            format!("the {} or by nothing, and has no escape", nth_argument(position))
        }
        None => "other text, and has no escape".to_owned(),
    };
    let place = if doc.markdown().is_in_code(first.span.start) { ", even in code," } else { "" };
    let remedy = match respelt(doc, &first) {
        Some(edit) => format!("Write {}", code(&edit.text)),
        None => "Spell it another way, or move it to a file of its own".to_owned(),
    };
    let others = match group.len() - 1 {
        0 => String::new(),
        more => format!(", and likewise for the {more} after it"),
    };
    let message = format!(
        "{} replaces {}{}{place} by {effect}. {remedy}{others}.",
        doc.filled_by(),
        described(first.meaning).unwrap_or_default(),
        code(written),
    );
    let title =
        if facts.backslash_escapes { "Escape with a backslash" } else { "Spell it another way" };
    let automatic = group.iter().all(is_sure);
    let fix = (!edits.is_empty()).then(|| Fix { automatic, ..Fix::unsafe_(title, edits) });
    Finding::new(first.span, message).fix(fix)
}

fn respelt(doc: &Document<'_>, digit: &Digit) -> Option<Edit> {
    let number = &digit.span.text(doc.text)[1..];
    let text = match digit.meaning {
        // A third backslash would stay in the prompt.
        _ if doc.text[..digit.span.start].ends_with('\\') => return None,
        _ if doc.facts().backslash_escapes => format!(r"\${number}"),
        Meaning::ShellParameter => format!("${{{number}}}"),
        Meaning::AwkField => format!("$({number})"),
        Meaning::Price => format!("USD {number}"),
        _ => return None,
    };
    Some(Edit::replace(digit.span, text))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    #[test]
    fn one_finding_for_a_block_or_a_line() {
        check(
            &RULE,
            "Quote $ARGUMENTS. It costs «$1», or $5 a month.\n```sh\nawk '«$2» > 1'\nawk '$3 > 1'\n```",
            &[
                "warning: the price `$1` by the second",
                "warning: awk's `$2`, even in code, by the third",
            ],
        );
    }

    #[test]
    fn one_info_where_no_arguments_are_expected() {
        check(&RULE, "Quote $ARGUMENTS. It costs «$9».", &["info: tenth"]);
        check(&RULE, "Use `WHERE id = «$1»`.\n\nIt costs $5.", &["info: the 1 after it"]);
        check(&RULE, "---\nargument-hint: <file>\n---\nRead $0. It costs «$5».", &["info: sixth"]);
    }

    #[test]
    fn fix_escapes() {
        check_fix(&RULE, "$ARGUMENTS costs $1 or $5 a day", r"$ARGUMENTS costs \$1 or \$5 a day");
        let hinted = |body| format!("---\nargument-hint: <a> <b>\n---\n$ARGUMENTS\n{body}");
        check_fix(&RULE, &hinted("replacement: $1:$2"), &hinted(r"replacement: \$1:\$2"));
    }

    #[test]
    fn opencode_has_no_escape() {
        let command = |body| format!("//- .opencode/commands/a.md\n$ARGUMENTS\n{body}");
        check(&RULE, &command("```sh\n[ -n \"«$1»\" ]\n```"), &["warning: Write `${1}`"]);
        check_fix(&RULE, &command("`awk '{print $1}'`"), &command("`awk '{print $(1)}'`"));
        check_fix(&RULE, &command("Spend $100"), &command("Spend USD 100"));
    }

    #[test]
    fn quiet_on_forms_that_stay() {
        check_quiet(&RULE, r"$ARGUMENTS costs $10, $1.50, US$5 or \$5. `awk '{print $1}'`");
        check_quiet(&RULE, "Compare $0 with $1.");
    }
}
