//! The counts that close a check.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use skill_lsp_analysis::Severity;
use skill_lsp_analysis::wording::{count, list, thousands};

use crate::report::findings::Located;
use crate::report::text::severity_style;

pub struct Counts {
    pub files: usize,
    pub fixed: usize,
    /// Info and hints that were not asked for.
    pub hidden: usize,
    pub baselined: usize,
}

/// With those past the cap.
pub fn total<'f>(findings: impl IntoIterator<Item = &'f Located>) -> usize {
    findings.into_iter().map(|finding| finding.count).sum()
}

pub fn closing_line(counts: &Counts, findings: &[Located]) -> String {
    let kinds = [
        (Severity::Error, "error"),
        (Severity::Warning, "warning"),
        (Severity::Info, "note"),
        (Severity::Hint, "hint"),
    ];
    let found = kinds.into_iter().filter_map(|(severity, noun)| {
        let number = total(findings.iter().filter(|finding| finding.severity == severity));
        (number > 0).then(|| count(number, noun))
    });
    let found =
        if findings.is_empty() { "no errors or warnings".to_owned() } else { list(found, "and") };
    let automatic = |safe: bool| {
        let has_fix =
            |it: &&Located| it.fixes.first().is_some_and(|fix| fix.automatic && fix.safe == safe);
        total(findings.iter().filter(has_fix).filter(|it| safe || it.severity.is_loud()))
    };
    let remarks = [
        (counts.fixed, "fixed"),
        (automatic(true), "fixable with --fix"),
        (automatic(false), "fixable with --fix --unsafe-fixes"),
        (counts.baselined, "in the baseline"),
        (counts.hidden, "more shown with --all"),
    ];
    let remarks: Vec<_> = remarks
        .iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, what)| format!("{} {what}", thousands(*number)))
        .collect();
    let remarks =
        if remarks.is_empty() { String::new() } else { format!(" ({})", remarks.join("; ")) };
    format!("Checked {}: {found}{remarks}.", count(counts.files, "file"))
}

#[derive(Serialize)]
pub struct Statistic {
    rule: &'static str,
    severity: Severity,
    count: usize,
}

/// The commonest first.
pub fn statistics(findings: &[Located]) -> Vec<Statistic> {
    let mut counts = BTreeMap::<_, usize>::new();
    for finding in findings {
        *counts.entry((finding.rule, finding.severity)).or_default() += finding.count;
    }
    let mut rows: Vec<_> = counts
        .into_iter()
        .map(|((rule, severity), count)| Statistic { rule, severity, count })
        .collect();
    rows.sort_by_key(|row| Reverse(row.count));
    rows
}

pub fn statistics_table(findings: &[Located]) -> String {
    let rows = statistics(findings).into_iter().map(|Statistic { rule, severity, count }| {
        let style = severity_style(severity);
        format!("{count:6}  {style}{:7}{style:#}  {rule}\n", severity.name())
    });
    rows.collect()
}
