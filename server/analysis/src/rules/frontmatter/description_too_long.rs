use skill_lsp_syntax::yaml::Field;
use skill_lsp_syntax::{Span, Unit};

use crate::harness::Cut;
use crate::rules::rule;
use crate::targets::DescriptionLimit;
use crate::wording::thousands;
use crate::{Document, Finding};

rule! {
    /// The description is longer than the harness shows to the model.
    ///
    /// ## Why it matters
    /// The model chooses a skill by its entry in a list. Claude Code cuts `description` and
    /// `when_to_use` together at 1,536 characters, counting `<` and `>` as four each and an emoji
    /// as two. Codex's limit is 1,024. The end, where the occasions to use it often are, is lost.
    /// The finding's range is the part that is cut.
    ///
    /// ## Example
    /// ```md
    /// ---
    /// description: >
    ///   Answer questions on billing.
    ///   Use when a question, a bug report or a failing test has to do with invoices.
    ///   Use when a question, a bug report or a failing test has to do with refunds.
    ///   Use when a question, a bug report or a failing test has to do with credit notes.
    ///   Use when a question, a bug report or a failing test has to do with tax rates.
    ///   Use when a question, a bug report or a failing test has to do with payment retries.
    ///   Use when a question, a bug report or a failing test has to do with discounts.
    ///   Use when a question, a bug report or a failing test has to do with trials.
    ///   Use when a question, a bug report or a failing test has to do with upgrades.
    ///   Use when a question, a bug report or a failing test has to do with downgrades.
    ///   Use when a question, a bug report or a failing test has to do with proration.
    ///   Use when a question, a bug report or a failing test has to do with currencies.
    ///   Use when a question, a bug report or a failing test has to do with receipts.
    ///   Use when a question, a bug report or a failing test has to do with chargebacks.
    ///   Use when a question, a bug report or a failing test has to do with usage reports.
    ///   Use when a question, a bug report or a failing test has to do with payouts.
    ///   Use when a question, a bug report or a failing test has to do with reminders.
    ///   Use when a question, a bug report or a failing test has to do with bank transfers.
    ///   Use when a question, a bug report or a failing test has to do with card updates.
    ///   Use when a question, a bug report or a failing test has to do with gift codes.
    ///   Use when a question, a bug report or a failing test has to do with price changes.
    /// ---
    /// ```
    /// Write instead:
    /// ```md
    /// ---
    /// description: Answer questions on billing. Use for invoices, refunds, taxes and payments.
    /// ---
    /// ```
    ///
    /// ## Exceptions
    /// A skill that the model cannot start is not listed, so its description may be of any length.
    "description-too-long", Warning
}

const JOINT: &str = " - ";

/// No limit is as low as this, so the settings need not be read.
const SURELY_SHORT: usize = 200;

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let summary = doc.summary();
    if summary.description.len() + summary.when_to_use.as_ref().map_or(0, String::len)
        < SURELY_SHORT
    {
        return;
    }
    let (own, further) = (in_own_harness(doc), in_further_target(doc));
    // The earlier cut covers the later one, unless it is only `info`.
    findings
        .extend(own.into_iter().chain(further).min_by_key(|it| (!it.severity.is_loud(), it.span)));
}

fn in_own_harness(doc: &Document<'_>) -> Option<Finding> {
    let summary = doc.summary();
    let cut = doc.harness().description_cut(doc).filter(|_| !summary.identity.hidden_from_model)?;
    let first = doc.field("description").map(|field| (field, summary.description.as_str()));
    let second = doc.field("when_to_use").zip(summary.when_to_use.as_deref());
    let first_length = cut.unit.count(&summary.description);
    let length = first_length + second.map_or(0, |(_, text)| JOINT.len() + cut.unit.count(text));
    if length <= cut.limit {
        return None;
    }
    let kept = cut.limit.saturating_sub(cut.unit.count(cut.ellipsis));
    let Some((when, shown)) = second else {
        return Some(finding(
            tail(doc, first?, kept, cut.unit),
            "The description has",
            length,
            &cut,
        ));
    };
    let span = match kept.checked_sub(first_length) {
        Some(left) => tail(doc, (when, shown), left.saturating_sub(JOINT.len()), cut.unit),
        None => {
            let span = tail(doc, first?, kept, cut.unit);
            let gap = doc.text.get(span.end..when.key_span.start);
            let is_next = gap.is_some_and(|gap| gap.trim().is_empty());
            Span::new(span.start, if is_next { when.value.span.end } else { span.end })
        }
    };
    Some(finding(span, "`description` and `when_to_use` come to", length, &cut))
}

fn in_further_target(doc: &Document<'_>) -> Option<Finding> {
    let field = doc.field("description")?;
    let text = field.value.as_str()?.trim();
    let DescriptionLimit { limit, consequence, is_loud } = doc.further_description_limit()?;
    let cut = Cut { limit, unit: Unit::Char, ellipsis: "", consequence };
    let length = Some(cut.unit.count(text)).filter(|&length| length > limit)?;
    let span = tail(doc, (field, text), limit, cut.unit);
    Some(finding(span, "The description has", length, &cut).loud_if(is_loud))
}

fn finding(span: Span, subject: &str, length: usize, cut: &Cut) -> Finding {
    let message = format!(
        "{subject} {} characters, and only the first {} fit: {}. Shorten it, and put what matters first.",
        thousands(length),
        thousands(cut.limit),
        cut.consequence
    );
    Finding::new(span, message)
}

/// Where the file has what follows the first `kept` units of `shown`, the field's cleaned text.
fn tail(doc: &Document<'_>, (field, shown): (&Field, &str), kept: usize, unit: Unit) -> Span {
    let node = &field.value;
    let Some(value) = node.as_str() else { return node.span };
    let (mut rest, mut used) = (shown, 0);
    let first_lost = value.char_indices().filter(|(_, c)| !c.is_whitespace()).find(|&(_, c)| {
        let next = rest.trim_start();
        let length = match c {
            '<' | '>' if next.starts_with('&') => "&lt;".len(),
            _ if next.starts_with(c) => c.len_utf8(),
            _ => return false,
        };
        used += unit.count(&rest[..rest.len() - next[length..].len()]);
        rest = &next[length..];
        used > kept
    });
    let start = first_lost.map_or(node.span.start, |(index, _)| node.offset_of(doc.text, index));
    Span::new(start, node.span.end)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_quiet};

    fn file(yaml: &str) -> String {
        format!("---\n{}\n---\n", yaml.replace('~', &"x".repeat(1530)))
    }

    #[test]
    fn marks_the_part_that_is_cut() {
        for yaml in [
            "description: ~12345«67»",
            "description: ~😀😀1«23»",
            "description: ~<1«23»",
            "description: \"~\\\"\\u00e9\\n\\n12«34\"»",
            "description: >-\r\n  ~\r\n  1234«5\r\n  6»",
            "description: ~\nwhen_to_use: ab«cd»",
            "description: ~12345«6\nwhen_to_use: 7»",
        ] {
            check(&RULE, &file(yaml), &["only the first 1,536"]);
        }
    }

    #[test]
    fn the_limit_follows_the_harness_and_its_settings() {
        let codex = format!("---\ndescription: {}«1234»\n---\n", "😀".repeat(1021));
        check(&RULE, &format!("//- .agents/skills/a/SKILL.md\n{codex}"), &["older Codex releases"]);
        let settings = "//- .claude/settings.json\n{\"skillListingMaxDescChars\": 4000}";
        check_quiet(&RULE, &(file("description: ~~") + settings));
    }

    #[test]
    fn quiet_at_the_limit_or_when_not_listed() {
        check_quiet(&RULE, &file("description: ~éééééé"));
        check_quiet(&RULE, &file("description: ~~\ndisable-model-invocation: true"));
    }
}
