//! Findings as GitHub Actions annotations.

use skill_lsp_analysis::Severity;
use skill_lsp_analysis::wording::visible;

use super::findings::Located;

pub fn annotation(finding: &Located) -> String {
    let Located { path, rule, message, start, end, .. } = finding;
    let level = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info | Severity::Hint => "notice",
    };
    let file = escape(path).replace(':', "%3A").replace(',', "%2C");
    // GitHub takes columns only within one line.
    let columns = if start.line == end.line {
        format!(",col={},endColumn={}", start.column, end.column)
    } else {
        String::new()
    };
    // The log shows the message alone, so it repeats the place.
    let message = escape(&format!("{path}:{}:{}: {message}", start.line, start.column));
    format!(
        "::{level} title=skill-lsp ({rule}),file={file},line={},endLine={}{columns}::{message}",
        start.line, end.line
    )
}

fn escape(text: &str) -> String {
    visible(text).replace('%', "%25")
}
