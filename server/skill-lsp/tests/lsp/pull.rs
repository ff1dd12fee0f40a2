//! Clients that ask for diagnostics.

use serde_json::{Value, json};

use crate::client::{Editor, FAULTY, GLUED, SOUND, also_able_to};

const COMMAND: &str = ".claude/commands/today.md";
const SKILL: &str = ".claude/skills/today/SKILL.md";

fn start(files: &[(&str, &str)], refreshes: bool) -> Editor {
    let offer = [
        ("textDocument/diagnostic", json!({})),
        ("workspace/diagnostics/refreshSupport", json!(refreshes)),
    ];
    Editor::start_with(files, also_able_to(&offer))
}

fn pull(editor: &mut Editor, path: &str, previous: &Value) -> Value {
    let mut params = editor.document(path);
    params["previousResultId"] = previous["resultId"].clone();
    editor.request("textDocument/diagnostic", params)
}

fn has(report: &Value, rule: &str) -> bool {
    report["items"].as_array().is_some_and(|items| items.iter().any(|it| it["code"] == rule))
}

#[test]
fn a_file_is_pushed_while_closed_and_pulled_while_open() {
    let mut editor = start(&[(COMMAND, FAULTY)], true);
    editor.finding(COMMAND, GLUED);
    editor.open(COMMAND);
    let first = pull(&mut editor, COMMAND, &Value::Null);
    assert!(has(&first, GLUED));
    assert_eq!(pull(&mut editor, COMMAND, &first)["kind"], "unchanged");
    editor.edit(COMMAND, (3, 0), (3, 0), "\n");
    assert_eq!(pull(&mut editor, COMMAND, &first)["kind"], "full");
    editor.settle();
    assert!(editor.flagged().is_empty(), "nothing is shown twice");
    editor.close(COMMAND);
    editor.finding(COMMAND, GLUED);
}

#[test]
fn a_change_elsewhere_asks_for_a_refresh() {
    let mut editor = start(&[(COMMAND, SOUND)], true);
    editor.open(COMMAND);
    let mut report = pull(&mut editor, COMMAND, &Value::Null);
    editor.project.write(SKILL, SOUND);
    while !has(&report, "shadowed-name") {
        editor.message("workspace/diagnostic/refresh");
        report = pull(&mut editor, COMMAND, &Value::Null);
    }
}

#[test]
fn without_refresh_the_first_answer_is_complete() {
    let mut editor = start(&[(COMMAND, SOUND), (SKILL, SOUND)], false);
    editor.open(COMMAND);
    assert!(has(&pull(&mut editor, COMMAND, &Value::Null), "shadowed-name"));
}

#[test]
fn a_client_that_takes_no_pushes_pulls_closed_files_too() {
    let offer = json!({"capabilities": {"textDocument": {"diagnostic": {}}}});
    let mut editor = Editor::start_with(&[(COMMAND, FAULTY)], offer);
    assert_eq!(editor.capabilities["diagnosticProvider"]["workspaceDiagnostics"], true);
    let first =
        editor.request("workspace/diagnostic", json!({"previousResultIds": []}))["items"][0].take();
    assert!(first["uri"] == editor.uri(COMMAND) && has(&first, GLUED));

    let again = json!({"previousResultIds": [{"uri": first["uri"], "value": first["resultId"]}]});
    assert_eq!(
        editor.request("workspace/diagnostic", again.clone())["items"][0]["kind"],
        "unchanged"
    );
    editor.project.remove(COMMAND);
    assert_eq!(editor.request("workspace/diagnostic", again)["items"][0]["items"], json!([]));
    assert!(editor.published.is_empty());
}
