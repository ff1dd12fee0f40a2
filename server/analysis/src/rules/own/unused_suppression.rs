use std::collections::BTreeMap;

use skill_lsp_syntax::outline::line_ending;
use skill_lsp_syntax::{Edit, Span, line_around};

use crate::check::unfiltered;
use crate::rules::{self, rule};
use crate::suppression::proof::means_the_same;
use crate::suppression::{Comment, LONGEST_COMMENT, MOST_COMMENTS, Suppressions};
use crate::wording::{closest, code};
use crate::{Document, Finding, Fix, SourceFile};

rule! {
    /// A `skill-lsp: ignore` comment silences nothing.
    ///
    /// ## Why it matters
    /// Either its finding is gone, and the comment would hide the next real one, or it is misspelt
    /// and never worked.
    ///
    /// ## Example
    /// ```md
    /// ---
    /// # skill-lsp: ignore glued-injection
    /// description: Show the date.
    /// ---
    /// Date: !`date`
    /// ```
    /// Write instead:
    /// ```md
    /// ---
    /// description: Show the date.
    /// ---
    /// Date: !`date`
    /// ```
    ///
    /// ## Fix safety
    /// Offered only in an editor, since a colleague may still get the finding.
    ///
    /// ## Exceptions
    /// For a rule that depends on personal skills or settings, such as `shadowed-name`, this is
    /// `info`. To keep such a comment, add `unused-suppression` to its rules.
    "unused-suppression", Warning, _
}

/// What these find differs from one machine to the next.
const PERSONAL: [&str; 6] = [
    "broken-reference",
    "description-over-budget",
    "injection-not-allowed",
    "shadowed-name",
    "unavailable-skill",
    "unknown-agent",
];

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    if doc.is_embedded() {
        return;
    }
    let Suppressions { comments, excess, .. } = Suppressions::of(doc);
    // Until the index is built, findings are missing that a comment may be there for.
    if comments.is_empty() || doc.catalog().is_none() {
        return;
    }
    let file = SourceFile::of(doc);
    let documents: Vec<_> = file.documents().collect();
    let mut found = BTreeMap::new();
    for comment in comments.iter().filter(|comment| !comment.rules.contains(&RULE.name)) {
        if comment.rules.is_empty() {
            findings.push(malformed(comment));
        }
        for &name in &comment.rules {
            let Some(rule) = rules::named(name) else {
                findings.push(unknown(doc, comment, name));
                continue;
            };
            let found = found.entry(name).or_insert_with(|| unfiltered(rule, &documents));
            if !found.iter().any(|finding| comment.covers(doc.text, finding.span)) {
                findings.push(unused(doc, comment, name));
            }
        }
    }
    findings.extend(excess.map(|span| {
        Finding::new(span, format!("Only the first {MOST_COMMENTS} suppressions of a file count. Ignore the rule for the whole file"))
    }));
}

fn malformed(comment: &Comment<'_>) -> Finding {
    let advice = if comment.span.len() > LONGEST_COMMENT {
        format!("keep it within {LONGEST_COMMENT} bytes")
    } else {
        "write `skill-lsp: ignore RULE`, or `skill-lsp: ignore RULE at TEXT`".to_owned()
    };
    Finding::new(comment.span, format!("This comment silences nothing: {advice}"))
}

fn unknown(doc: &Document<'_>, comment: &Comment<'_>, name: &str) -> Finding {
    let span = Span::of_slice(name, doc.text);
    let meant = closest(name, rules::all().map(|rule| rule.name));
    let advice = meant.map_or("`skill-lsp explain` lists the rules".to_owned(), |it| {
        format!("did you mean `{it}`?")
    });
    let respell =
        meant.map(|it| Fix::safe(format!("Write `{it}`"), [Edit::replace(span, it)]).by_choice());
    Finding::new(span, format!("There is no rule {} to silence: {advice}", code(name)))
        .fix(respell)
        .fix(removal(doc, comment, span))
}

fn unused(doc: &Document<'_>, comment: &Comment<'_>, name: &str) -> Finding {
    let span = Span::of_slice(name, doc.text);
    let place = comment.at.map_or("in this file".to_owned(), |at| format!("at {}", code(at)));
    Finding::new(
        span,
        format!(
            "`{name}` reports nothing {place}, so this would only hide a new finding. Remove it"
        ),
    )
    .loud_if(!PERSONAL.contains(&name))
    .fix(removal(doc, comment, span))
}

/// Removes the name at `span`; with the last name the comment, and frontmatter that held no more.
fn removal(doc: &Document<'_>, comment: &Comment<'_>, span: Span) -> Option<Fix> {
    let text = doc.text;
    let names = || comment.rules.iter().map(|name| Span::of_slice(name, text));
    let with_next =
        names().find(|it| it.start > span.start).map(|next| Span::new(span.start, next.start));
    let with_previous =
        names().rfind(|it| it.start < span.start).map(|it| Span::new(it.end, span.end));
    let fix = |span| Fix::safe("Remove the unused suppression", [Edit::delete(span)]).by_choice();
    if let Some(span) = with_next.or(with_previous) {
        return Some(fix(span));
    }
    let line = line_around(text, comment.span.start);
    let before = text[line.start..comment.span.start].trim_end();
    let ending =
        Some(line_ending(text)).filter(|eol| text[line.end..].starts_with(eol)).map_or(0, str::len);
    if !before.is_empty() {
        return Some(fix(Span::new(line.start + before.len(), comment.span.end)));
    }
    let (outline, line) = (doc.outline(), Span::new(line.start, line.end + ending));
    let frontmatter = outline.opener.zip(outline.closer).and_then(|(opener, closer)| {
        let whole = Span::new(opener.start, outline.body_start);
        let is_all = text[opener.end..closer.start].trim() == comment.span.text(text);
        (is_all && means_the_same(doc, &Edit::apply_all(text, [&Edit::delete(whole)])))
            .then_some(whole)
    });
    // A closer may be glued to the comment.
    let holds_closer = outline.closer.is_some_and(|closer| line.covers(closer));
    Some(fix(frontmatter.unwrap_or(if holds_closer { comment.span } else { line })))
}

#[cfg(test)]
mod tests {
    use super::{PERSONAL, RULE};
    use crate::fixture::{Fixture, check, check_fix, check_quiet};

    fn with(comments: &str) -> String {
        format!("---\nmodel: opus\n{comments}---\nA:!`date`\n")
    }

    #[test]
    fn reports_what_silences_nothing() {
        for (comment, message) in [
            (
                "# skill-lsp: ignore glued-injection, «unknown-model»",
                "warning: reports nothing in this file",
            ),
            ("# skill-lsp: ignore «glued-injection» at !`pwd`", "reports nothing at"),
            ("# skill-lsp: ignore «shadowed-name»", "info: reports nothing"),
            ("# skill-lsp: ignore «glued-injektion»", "did you mean `glued-injection`?"),
            ("«# skill-lsp: disable glued-injection»", "write `skill-lsp: ignore RULE`"),
            ("«# skill-lsp: ignore»", "write `skill-lsp: ignore RULE`"),
        ] {
            check(&RULE, &with(&format!("{comment}\n")), &[message]);
        }
    }

    #[test]
    fn reports_the_first_comment_past_the_limit() {
        let line = "# skill-lsp: ignore glued-injection";
        check(
            &RULE,
            &with(&format!("{}«{line}»\n{line}\n", format!("{line}\n").repeat(100))),
            &["first 100"],
        );
    }

    #[test]
    fn quiet_when_it_applies_or_is_kept_on_purpose() {
        check_quiet(&RULE, &with("# skill-lsp: ignore glued-injection at date\n"));
        check_quiet(&RULE, &with("# skill-lsp: ignore shadowed-name, unused-suppression\n"));
    }

    #[test]
    fn the_fix_removes_no_more_than_it_must() {
        let used = with("# skill-lsp: ignore glued-injection\n");
        check_fix(&RULE, &with("# skill-lsp: ignore unknown-model, glued-injection\n"), &used);
        check_fix(&RULE, &with("# skill-lsp: ignore glued-injection, unknown-model\n"), &used);
        check_fix(&RULE, &with("# skill-lsp: ignore unknown-model\n"), &with(""));
        check_fix(&RULE, &with("a: b # skill-lsp: ignore unknown-model\n"), &with("a: b\n"));
        check_fix(
            &RULE,
            "//- opencode.jsonc\n// skill-lsp: ignore unknown-model\r\n{}",
            "//- opencode.jsonc\n{}",
        );
    }

    #[test]
    fn the_fix_removes_frontmatter_that_held_only_the_comment() {
        let fixture = Fixture::new("---\r\n# skill-lsp: ignore unknown-model\r\n---\r\nHello\r\n");
        let fixed = fixture.fixed(0, &fixture.findings(&RULE)[0].1.fixes[0]);
        assert_eq!(fixed.files[0].text, "Hello\r\n");
    }

    #[test]
    fn the_personal_rules_exist() {
        assert!(PERSONAL.iter().all(|name| crate::rules::named(name).is_some()));
    }
}
