//! The probes of the real check, and what no recording shows: reasons, grants and unknown answers.

use crate::SourceFile;
use crate::fixture::Fixture;
use crate::harness::{Grant, Permission, Verdict};
use crate::render::Invocation;

fn verdict(source: &str, command: &str) -> Verdict {
    super::verdict(&Fixture::new(source).subject().whole(), command)
}

fn with_settings(file: &str, permissions: &str) -> String {
    format!("Body\n//- {file}\n{{\"permissions\": {{{permissions}}}}}")
}

#[test]
fn says_what_lets_a_command_run() {
    let granted = verdict("---\nallowed-tools: Bash(npm test)\n---\n", "npm test | tail -5");
    assert_eq!(granted.granted_by, Some(Grant::Frontmatter));
    assert_eq!(granted.reason, "`Bash(npm test)` in `allowed-tools` covers it");
    let personal = with_settings("~/.claude/settings.json", r#""allow": ["Bash(npm:*)"]"#);
    assert_eq!(verdict(&personal, "npm test").granted_by, Some(Grant::Settings));
    assert_eq!(verdict(&personal, "git status").granted_by, Some(Grant::ReadOnly));
}

#[test]
fn unknown_where_it_hangs_on_trust() {
    let project = with_settings(".claude/settings.json", r#""allow": ["Bash(npm:*)"]"#);
    assert_eq!(verdict(&project, "npm test").permission, Permission::Unknown);
    assert_eq!(verdict(&project, "make").permission, Permission::Refused);
    let declined = r#"{"projects": {"/project": {"hasTrustDialogAccepted": false}}}"#;
    let declined = format!("{project}\n//- ~/.claude.json\n{declined}");
    assert_eq!(verdict(&declined, "npm test").permission, Permission::Refused);
}

#[test]
fn unknown_beyond_the_recordings() {
    assert_eq!(verdict("Body", "echo don't").permission, Permission::Unknown);
    assert_eq!(verdict("Body", &"ls;".repeat(9000)).permission, Permission::Unknown);
    let bypass = with_settings("~/.claude/settings.json", r#""defaultMode": "bypassPermissions""#);
    assert_eq!(verdict(&bypass, "make").permission, Permission::Unknown);
}

#[test]
fn auto_mode_takes_over_all_but_denials() {
    let auto = with_settings(
        "~/.claude/settings.json",
        r#""defaultMode": "auto", "deny": ["Bash(rm:*)"]"#,
    );
    assert!(verdict(&auto, "make").left_to_model);
    let denied = verdict(&auto, "ls && rm a");
    assert!(!denied.left_to_model);
    assert_eq!(denied.reason, "`Bash(rm:*)` in your own `settings.json` denies it");
}

/// Each probe is one command file with one injection. Many were typed in one session.
#[test]
fn no_verdict_contradicts_a_probe() {
    let path = "/../../fixtures/conformance/probes/claude-permit.jsonl";
    let sessions = std::fs::read_to_string(env!("CARGO_MANIFEST_DIR").to_owned() + path).unwrap();
    let (mut wrong, mut unknown, mut total) = (Vec::new(), 0, 0);
    for session in sessions.replace("<root>", "").lines() {
        let session: serde_json::Value = serde_json::from_str(session).unwrap();
        let files = session["files"].as_object().unwrap().iter().map(|(path, text)| {
            format!(
                "//- /{}\n{}\n",
                path.replace("managed/", "etc/claude-code/"),
                text.as_str().unwrap()
            )
        });
        let fixture = Fixture::new(&files.collect::<String>());
        for (name, observed) in session["observed"]["typed"].as_object().unwrap() {
            let file = fixture
                .files
                .iter()
                .find(|file| file.path.ends_with(format!("{name}.md")))
                .unwrap();
            let source = SourceFile::new(&fixture.workspace, &file.path, &file.text).unwrap();
            let verdict = &source.whole().render(&Invocation::typed("")).commands[0].verdict;
            let message = observed["message"].as_str().unwrap_or("");
            let aborts = verdict.permission == Permission::Refused && !verdict.left_to_model;
            total += 1;
            if verdict.permission == Permission::Unknown {
                unknown += 1;
            } else if aborts != message.contains("permission check failed") {
                wrong.push(format!(
                    "{:?}\n  recorded: {message:.300}\n  ours: {}",
                    file.text, verdict.reason
                ));
            }
        }
    }
    assert!(wrong.is_empty(), "{} of {total} are wrong:\n{}", wrong.len(), wrong.join("\n"));
    assert!(unknown * 10 < total, "{unknown} of {total} are unknown");
}
