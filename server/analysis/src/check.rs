//! Runs the rules over a file.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::rules::{self, Rule};
use crate::{Document, Finding, SourceFile};

/// The findings in a file, in the order of the text.
pub fn check(file: &SourceFile<'_>) -> Vec<Finding> {
    check_rules(file, rules::all())
}

pub fn check_rules(
    file: &SourceFile<'_>,
    rules: impl Iterator<Item = &'static Rule> + Clone,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for document in file.documents() {
        for rule in rules.clone().filter(|rule| (rule.reads)(document.place.role)) {
            findings.extend(
                run(rule, &document).into_iter().map(|finding| in_file(finding, &document)),
            );
        }
    }
    findings.sort_by_key(|finding| finding.span);
    findings
}

/// A panic, which the hook has logged, costs only this rule's findings on this document.
fn run(rule: &Rule, document: &Document<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    if catch_unwind(AssertUnwindSafe(|| (rule.check)(document, &mut findings))).is_err() {
        findings.clear();
    }
    for finding in &mut findings {
        finding.rule = rule.name;
        finding.severity = finding.severity.max(rule.severity);
    }
    findings
}

fn in_file(mut finding: Finding, document: &Document<'_>) -> Finding {
    finding.span = document.file_span(finding.span);
    finding.fixes.retain_mut(|fix| {
        let edits: Option<_> = fix.edits.drain(..).map(|edit| document.file_edit(edit)).collect();
        edits.map(|edits| fix.edits = edits).is_some()
    });
    finding
}
