//! Public bug reports and planted faults, each a small project with what `check` must say of it.

use rayon::prelude::*;
use serde_json::Value;

use crate::sandbox::{Sandbox, cases_in, repository_path};

/// Line 1 stands for anywhere in the file.
fn points_at(finding: &Value, path: &str, line: u64) -> bool {
    let covers = |file: &Value, first: &Value, last: &Value| {
        file == path && (line == 1 || (first.as_u64()..=last.as_u64()).contains(&Some(line)))
    };
    covers(&finding["path"], &finding["start"]["line"], &finding["end"]["line"])
        || finding["related"]
            .as_array()
            .unwrap()
            .iter()
            .any(|it| covers(&it["path"], &it["line"], &it["line"]))
}

fn holds(expect: &Value, findings: &[Value]) -> bool {
    if expect["quiet"] == true {
        findings.iter().all(|it| it["severity"] == "info" || it["severity"] == "hint")
    } else if let Some(rule) = expect.get("rule") {
        findings.iter().any(|it| it["rule"] == *rule)
    } else {
        let path = expect["path"].as_str().unwrap().trim_start_matches("project/");
        findings.iter().any(|it| points_at(it, path, expect["line"].as_u64().unwrap()))
    }
}

#[test]
fn every_case_holds() {
    let cases = cases_in(&repository_path("fixtures/reports"));
    let failure = |case: &Value| {
        let findings = Sandbox::of_case(case).run(&["check", "--format=json"]).json();
        let holds = holds(&case["expect"], findings.as_array().unwrap());
        (!holds).then(|| format!("{}: {}", case["id"], case["should"]))
    };
    let failures: Vec<_> = cases.par_iter().filter_map(failure).collect();
    assert!(
        !cases.is_empty() && failures.is_empty(),
        "{} of {} fail:\n{}",
        failures.len(),
        cases.len(),
        failures.join("\n")
    );
}
