//! Runs the rules over a file.

use std::panic::{AssertUnwindSafe, catch_unwind};

use skill_lsp_syntax::Edit;

use crate::place::Role;
use crate::rules::{self, Rule};
use crate::suppression::Suppressions;
use crate::wording::thousands;
use crate::{Document, Finding, Severity, SourceFile};

/// Of one rule in one file.
const MOST_FINDINGS: usize = 100;

/// The findings in a file, in the order of the text.
pub fn check(file: &SourceFile<'_>) -> Vec<Finding> {
    check_rules(file, rules::all())
}

/// The findings of some rules, as the configuration and the file's suppressions leave them.
pub fn check_rules(
    file: &SourceFile<'_>,
    rules: impl Iterator<Item = &'static Rule>,
) -> Vec<Finding> {
    check_with_cap(file, rules, MOST_FINDINGS)
}

/// For what works on findings rather than shows them.
pub(crate) fn check_uncapped(
    file: &SourceFile<'_>,
    rules: impl Iterator<Item = &'static Rule>,
) -> Vec<Finding> {
    check_with_cap(file, rules, usize::MAX)
}

fn check_with_cap(
    file: &SourceFile<'_>,
    rules: impl Iterator<Item = &'static Rule>,
    cap: usize,
) -> Vec<Finding> {
    let documents: Vec<_> = file.documents().collect();
    let config = documents[0].config();
    if config.excludes(file.path) && file.place.role != Role::OwnConfig {
        return Vec::new();
    }
    let suppressions = Suppressions::of(&documents[0]);
    let sole_cause = rules::sole_cause(file.text);
    let mut findings = Vec::new();
    for rule in
        rules.filter(|rule| config.runs(rule) && sole_cause.is_none_or(|it| it.name == rule.name))
    {
        let mut found = unfiltered(rule, &documents);
        found.retain(|finding| !suppressions.silence(finding));
        if let Some(severity) = config.severity(rule) {
            found.iter_mut().for_each(|finding| finding.severity = severity);
        }
        findings.extend(capped(found, cap));
    }
    findings.sort_by_key(|finding| finding.span);
    findings
}

/// Everything that a rule has to say about the documents of one file.
pub(crate) fn unfiltered(rule: &Rule, documents: &[Document<'_>]) -> Vec<Finding> {
    let read = documents.iter().filter(|document| (rule.reads)(document.place.role));
    read.flat_map(|document| {
        run(rule, document).into_iter().map(|finding| in_file(finding, document))
    })
    .collect()
}

/// A panic, which the hook has logged, costs only this rule's findings on this document.
fn run(rule: &Rule, document: &Document<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    if document.is_exempt_from(rule) {
        return findings;
    }
    if catch_unwind(AssertUnwindSafe(|| (rule.check)(document, &mut findings))).is_err() {
        findings.clear();
    }
    let is_specimen = !findings.is_empty() && document.is_specimen();
    let most = if is_specimen { rule.severity.max(Severity::Info) } else { rule.severity };
    for finding in &mut findings {
        finding.rule = rule.name;
        finding.severity = finding.severity.max(most);
    }
    findings
}

fn in_file(mut finding: Finding, document: &Document<'_>) -> Finding {
    finding.span = document.file_span(finding.span);
    finding.fixes.retain(|fix| !fix.edits.iter().any(|edit| adds_key_in_vain(document, edit)));
    finding.fixes.retain_mut(|fix| {
        let edits: Option<_> = fix.edits.drain(..).map(|edit| document.file_edit(edit)).collect();
        edits.map(|edits| fix.edits = edits).is_some()
    });
    finding
}

/// A `key: value` line breaks frontmatter that is one text, a list or in braces.
fn adds_key_in_vain(document: &Document<'_>, edit: &Edit) -> bool {
    let (header, outline) = (document.header(), document.outline());
    let has_no_keys = header.fields.0.is_empty() || outline.entries.is_empty();
    let Some(yaml) = header.yaml.filter(|_| header.is_intact() && has_no_keys) else {
        return false;
    };
    let mut lines = yaml.text(document.text).lines().map(str::trim);
    edit.span == outline.add_line(document.text, "").span
        && lines.any(|line| !line.is_empty() && !line.starts_with('#'))
}

/// Keeps the most severe, so that the cap never turns a failing check into a pass.
fn capped(mut findings: Vec<Finding>, cap: usize) -> Vec<Finding> {
    if findings.len() > cap {
        findings.sort_by_key(|finding| (finding.severity, finding.span));
        let more = findings.drain(cap..).len();
        let last = &mut findings[cap - 1];
        last.message += &format!(" (and {} more like it in this file)", thousands(more));
        last.unlisted = more;
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::Fixture;
    use skill_lsp_syntax::Span;

    #[test]
    fn a_rule_reports_a_hundred_findings_and_counts_the_rest() {
        let findings = |count| {
            Fixture::new(&"Date:!`date`\n".repeat(count))
                .findings(rules::named("glued-injection").unwrap())
        };
        assert!(!findings(100)[99].1.message.contains("more like it"));
        let many = findings(1334);
        assert_eq!(many.len(), 100);
        assert!(many[99].1.message.ends_with("(and 1,234 more like it in this file)"));
    }

    #[test]
    fn a_panic_costs_only_that_rules_findings() {
        let glued = rules::named("glued-injection").unwrap();
        let check = |_: &Document<'_>, findings: &mut Vec<Finding>| {
            findings.push(Finding::new(Span::default(), "half done"));
            panic!("a bug in a rule");
        };
        let fragile = &*Box::leak(Box::new(Rule { name: "fragile", check, ..*glued }));
        let fixture = Fixture::new("Date:!`date`");
        let findings = check_rules(&fixture.subject(), [fragile, glued].into_iter());
        assert_eq!(findings.iter().map(|it| it.rule).collect::<Vec<_>>(), [glued.name]);
    }

    #[test]
    fn the_cap_keeps_a_late_error() {
        let at = |offset| Finding::new(Span::at(offset, 1), "").loud_if(offset == 200);
        let kept = capped((0..=200).map(at).collect(), 100);
        assert!(kept.iter().any(|finding| finding.severity == Severity::Error));
    }
}
