use skill_lsp_syntax::yaml::Node;
use skill_lsp_syntax::{Span, Unit};

use crate::harness::HarnessId;
use crate::rules::rule;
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

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let written =
        ["description", "when_to_use"].into_iter().filter_map(|key| doc.fields().get(key));
    let weight = |b| if matches!(b, b'<' | b'>') { 4 } else { 1 };
    let at_most: usize = written
        .map(|field| JOINT.len() + field.value.to_js_string().bytes().map(weight).sum::<usize>())
        .sum();
    let may_cut =
        |id: &HarnessId| id.facts().description_limit.is_some_and(|limit| at_most > limit);
    if !HarnessId::ALL.iter().any(may_cut) {
        return;
    }
    let cuts = doc
        .harnesses()
        .into_iter()
        .filter(may_cut)
        .filter_map(|id| if id == doc.facts().id { cut(doc) } else { cut(&doc.read_by(id)) });
    findings.extend(cuts.min_by_key(|finding| finding.span));
}

fn cut(doc: &Document<'_>) -> Option<Finding> {
    let (summary, cut) = (doc.summary(), doc.harness().description_cut());
    let limit = doc.facts().description_limit.filter(|_| !summary.identity.hidden_from_model)?;
    let second = summary.when_to_use.as_ref().zip(doc.field("when_to_use"));
    let first_length = cut.unit.count(&summary.description);
    let length = first_length + second.map_or(0, |(text, _)| JOINT.len() + cut.unit.count(text));
    if length <= limit {
        return None;
    }
    let kept = limit - cut.unit.count(cut.ellipsis);
    let span = match second {
        Some((shown, field)) if kept >= first_length => tail(
            doc,
            &field.value,
            shown,
            kept.saturating_sub(first_length + JOINT.len()),
            cut.unit,
        ),
        _ => {
            let span =
                tail(doc, &doc.field("description")?.value, &summary.description, kept, cut.unit);
            let follows = |key: Span| {
                doc.text.get(span.end..key.start).is_some_and(|gap| gap.trim().is_empty())
            };
            let next = second.filter(|(_, field)| follows(field.key_span));
            Span::new(span.start, next.map_or(span.end, |(_, field)| field.value.span.end))
        }
    };
    let subject = if second.is_some() {
        "`description` and `when_to_use` come to"
    } else {
        "The description has"
    };
    let message = format!(
        "{subject} {} characters, and {} shows the model only the first {}, so this part is cut.{} Shorten it, and put what matters first.",
        thousands(length),
        doc.facts().title,
        thousands(limit),
        cut.note
    );
    Some(Finding::new(span, message))
}

/// Where the file has what follows the first `kept` units of `shown`, the cleaned form of `node`.
fn tail(doc: &Document<'_>, node: &Node, shown: &str, kept: usize, unit: Unit) -> Span {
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
    fn quiet_at_the_limit_or_when_not_listed() {
        check_quiet(&RULE, &file("description: ~éééééé"));
        check_quiet(&RULE, &file("description: ~~\ndisable-model-invocation: true"));
    }
}
