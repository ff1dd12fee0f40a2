use skill_lsp_syntax::Edit;
use skill_lsp_syntax::template::PlaceholderKind;

use super::argument_off_by_one::is_counted_from_one;
use super::dollar_words;
use crate::place::Role;
use crate::rules::rule;
use crate::wording::{code, near_miss, nth_argument};
use crate::{Document, Finding, Fix};

rule! {
    /// Something that the user is asked to type never reaches the model.
    ///
    /// ## Why it matters
    /// Claude Code appends the arguments to the prompt only if no placeholder took one. Once the
    /// body has a `$0` or a `$name`, every word without a placeholder is dropped.
    ///
    /// ## Example
    /// ```md
    /// ---
    /// arguments: [issue, branch]
    /// ---
    /// Fix issue $issue.
    /// ```
    /// Write instead:
    /// ```md
    /// ---
    /// arguments: [issue, branch]
    /// ---
    /// Fix issue $issue on branch $branch.
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: where a lone `$0` stands for a sentence, `$ARGUMENTS` puts in all that was typed.
    ///
    /// ## Exceptions
    /// A name that only holds a position open. A body with `$ARGUMENTS` loses nothing.
    "unused-argument", Warning, Role::Skill | Role::Command
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    if !doc.can_name_arguments() || doc.uses_all_arguments() || is_counted_from_one(doc) {
        return;
    }
    let named = doc.template().placeholders.iter().filter_map(|it| match it.kind {
        PlaceholderKind::Named(position) if it.is_live() => Some(position),
        _ => None,
    });
    let mut used: Vec<_> =
        named.chain(doc.numbered_arguments().map(|(_, number)| number)).collect();
    used.sort_unstable();
    used.dedup();
    // A name with a comma, or a look-alike in the body, has a finding of its own.
    let is_attempted = |name: &str| {
        let mut words = dollar_words::all(doc).iter().take(200);
        name.ends_with(',') || words.any(|it| near_miss(it.name.text(doc.text), [name]).is_some())
    };
    for (position, declared) in doc.argument_names().iter().enumerate().take(100) {
        if used.binary_search(&position).is_ok() || is_attempted(&declared.name) {
            continue;
        }
        let effect = match used.is_empty() {
            true => "so the arguments are only appended to the prompt".to_owned(),
            false => format!("so the {} never reaches the model", nth_argument(position)),
        };
        let placeholder = code(&format!("${}", declared.name));
        let message = format!("The body has no {placeholder}, {effect}. Use it, or drop the name.");
        findings.push(Finding::new(declared.span, message).loud_if(!used.is_empty()));
    }
    if !used.is_empty() {
        findings.extend(unused_in_hint(doc, &used, is_attempted).or_else(|| lone_zero(doc, &used)));
    }
}

fn unused_in_hint(
    doc: &Document<'_>,
    used: &[usize],
    is_attempted: impl Fn(&str) -> bool,
) -> Option<Finding> {
    let hint = doc.hint();
    let is_unused = |position: &usize| {
        !used.contains(position) && !hint.name(*position).is_some_and(|name| is_attempted(&name))
    };
    let position = (doc.argument_names().len()..hint.positions.len()).find(is_unused)?;
    let message = format!(
        "No placeholder takes {}, so it never reaches the model. Use `$ARGUMENTS[{position}]` or `$ARGUMENTS` in the body.",
        code(&hint.positions[position]),
    );
    Some(Finding::new(doc.field("argument-hint")?.value.span, message))
}

fn lone_zero(doc: &Document<'_>, used: &[usize]) -> Option<Finding> {
    let hint = doc.hint();
    (used == [0] && (hint.takes_free_text() || !hint.is_present)).then_some(())?;
    let (span, _) = doc.numbered_arguments().next()?;
    let message = format!(
        "{} takes only the first word, and the rest never reaches the model. For all that is typed, write `$ARGUMENTS`.",
        code(span.text(doc.text)),
    );
    let edits = doc.numbered_arguments().map(|(span, _)| Edit::replace(span, "$ARGUMENTS"));
    let fix = Fix::unsafe_("Write `$ARGUMENTS`", edits).by_choice();
    Some(Finding::new(span, message).loud_if(false).fix(fix))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    #[test]
    fn a_word_without_a_placeholder_is_lost() {
        check(&RULE, "---\narguments: [a, «b»]\n---\n$a", &["warning: second argument never"]);
        check(&RULE, "---\narguments: [«a»]\n---\nGo.", &["info: only appended"]);
        check(&RULE, "---\nargument-hint: «<a> <b>»\n---\nRead $0", &["warning: takes `b`"]);
        let option = "---\nargument-hint: «<a> [--to <b>]»\n---\nRead $0";
        check(&RULE, option, &["warning: takes `--to <b>`"]);
    }

    #[test]
    fn a_lone_zero_cuts_a_sentence() {
        let file = |body| format!("---\nargument-hint: <question>\n---\nAnswer {body}");
        check(&RULE, &file("«$0»"), &["info: only the first word"]);
        check_fix(&RULE, &file("$0"), &file("$ARGUMENTS"));
    }

    #[test]
    fn quiet_when_nothing_is_lost_or_another_rule_speaks() {
        check_quiet(&RULE, "---\narguments: [a, b]\n---\n$a of $ARGUMENTS");
        check_quiet(&RULE, "---\narguments: [a, b]\n---\n$a and $1");
        check_quiet(&RULE, "---\narguments: [a, b]\n---\n$a and ${b}");
        check_quiet(&RULE, "---\nargument-hint: <a> <b>\n---\nGo.");
        check_quiet(&RULE, "---\nargument-hint: <a> <b>\n---\n$1 and $2");
    }
}
