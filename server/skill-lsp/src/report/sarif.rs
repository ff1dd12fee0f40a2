//! Findings as SARIF 2.1.0.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use skill_lsp_analysis::Severity;
use skill_lsp_analysis::rules::{self, Rule};

use super::findings::Located;

pub fn log(findings: &[Located]) -> Value {
    let reported: BTreeSet<_> = findings.iter().map(|finding| finding.rule).collect();
    let rules: Vec<_> = reported.into_iter().filter_map(rules::named).map(descriptor).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "skill-lsp", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "columnKind": "unicodeCodePoints",
            "results": findings.iter().map(result).collect::<Vec<_>>(),
        }],
    })
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.name,
        "shortDescription": {"text": rule.summary()},
        "help": {"text": rule.summary(), "markdown": rule.page()},
        "defaultConfiguration": {"level": level(rule.severity)},
    })
}

fn result(finding: &Located) -> Value {
    let (start, end) = (finding.start, finding.end);
    let region = json!({"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column});
    let related = finding.related.iter().enumerate().map(|(id, related)| {
        let place = location(&related.path, &json!({"startLine": related.line}));
        json!({"id": id, "physicalLocation": place, "message": message(&related.message)})
    });
    json!({
        "ruleId": finding.rule,
        "level": level(finding.severity),
        "message": message(&finding.message),
        "locations": [{"physicalLocation": location(&finding.path, &region)}],
        "relatedLocations": related.collect::<Vec<_>>(),
    })
}

fn level(severity: Severity) -> &'static str {
    if severity.is_loud() { severity.name() } else { "note" }
}

/// In SARIF's plain text, `[a](b)` is a link and `{0}` a placeholder.
fn message(text: &str) -> Value {
    let text = text.replace("](", r"\](");
    let is_placeholder = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
    let escaped = text
        .split('{')
        .skip(1)
        .any(is_placeholder)
        .then(|| text.replace('{', "{{").replace('}', "}}"));
    json!({"text": escaped.unwrap_or(text)})
}

fn location(path: &str, region: &Value) -> Value {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let encoded = utf8_percent_encode(path.trim_start_matches('/'), RESERVED);
    let scheme = if std::path::Path::new(path).is_absolute() { "file:///" } else { "" };
    json!({"artifactLocation": {"uri": format!("{scheme}{encoded}")}, "region": region})
}
