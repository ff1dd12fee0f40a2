//! Holds the rules about models, hooks, forks and reasoning against what Claude Code was seen to do.

use serde_json::Value;

use crate::sandbox::{Sandbox, cases_in, repository_path};

fn cases() -> Vec<Value> {
    cases_in(&repository_path("fixtures/conformance/effects"))
}

fn messages(case: &Value, rule: &str) -> Vec<String> {
    let sandbox = Sandbox::of_case(case);
    let tree = sandbox.root.to_str().unwrap();
    let findings = sandbox.run(&["check", "--format=json", "--select", rule, tree]).json();
    let findings = findings.as_array().unwrap().iter();
    findings.map(|finding| finding["message"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_reasoning_keyword_is_reported_where_it_adds_a_reminder() {
    for case in cases() {
        let is_reported = !messages(&case, "reasoning-keyword").is_empty();
        assert_eq!(is_reported, case["observed"]["reminders"].is_array(), "{}", case["id"]);
    }
}

#[test]
fn a_question_is_reported_where_the_tool_is_withheld() {
    for mut case in cases() {
        for text in case["files"].as_object_mut().unwrap().values_mut() {
            *text = format!("{}Use AskUserQuestion.\n", text.as_str().unwrap()).into();
        }
        let is_reported = !messages(&case, "fork-asks-user").is_empty();
        assert_eq!(is_reported, case["observed"]["can_ask"] == false, "{}", case["id"]);
    }
}

#[test]
fn a_model_is_reported_as_its_notice_has_it() {
    let date = regex_lite::Regex::new(r"retired on (\w+) (\d+), (\d+)").unwrap();
    for case in cases() {
        let (observed, said) = (&case["observed"], messages(&case, "unknown-model").concat());
        let Some(notice) = observed["notice"].as_str() else {
            assert_eq!(said, "", "{}", case["id"]);
            continue;
        };
        let is_sent_as_written = observed["model"] == case["notice_for"];
        let expected = match date.captures(notice).filter(|_| is_sent_as_written) {
            Some(date) => format!("{} {} {}", &date[2], &date[1], &date[3]),
            None => "runs the latest one instead".to_owned(),
        };
        assert!(said.contains(&expected), "{notice} / {said}");
        assert_eq!(said.contains("was retired"), notice.contains("was retired"), "{notice}");
    }
}

#[test]
fn a_variable_is_reported_where_the_hook_got_nothing() {
    for case in cases() {
        let written = case["observed"]["hook"].as_str().unwrap_or_default();
        let empty: Vec<_> =
            written.split_whitespace().filter_map(|it| it.strip_suffix('=')).collect();
        let said = messages(&case, "variable-in-hook");
        assert_eq!(said.len(), empty.len(), "{}", case["id"]);
        for (message, name) in said.iter().zip(empty) {
            assert!(message.contains(&name.to_uppercase()), "{name}: {message}");
        }
    }
}
