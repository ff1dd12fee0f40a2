use serde_json::{Value, json};

use super::{FIX, SHIP, at, each, open, open_with};
use crate::client::range;

fn item(items: Value, label: &str) -> Value {
    let found = items.as_array().unwrap().iter().find(|item| item["label"] == label);
    found.unwrap_or_else(|| panic!("no {label} in {items}")).clone()
}

#[test]
fn a_key_comes_with_its_docs_and_then_its_values() {
    let capabilities = json!({"experimental": {"commands": ["editor.action.triggerSuggest"]}});
    let mut editor = open_with(&[(FIX, "---\neff\n---\n")], capabilities);
    let effort = item(editor.ask("completion", FIX, at(1, 3)), "effort");
    assert_eq!(effort["textEdit"], json!({"range": range((1, 0), (1, 3)), "newText": "effort: "}));
    assert!(effort["documentation"]["value"].as_str().unwrap().contains("xhigh"));
    assert_eq!(effort["command"]["command"], "editor.action.triggerSuggest");
    editor.edit(FIX, (1, 0), (1, 3), "effort: ");
    assert_eq!(each(&editor.ask("completion", FIX, at(1, 8)), "label")[0], "low");
}

#[test]
fn names_and_paths_come_from_the_project() {
    let files = [(SHIP, "😀 /f\n[a]()\n$"), (FIX, "Fix it"), (".claude/skills/ship/notes.md", "")];
    let mut editor = open(&files);
    let fix = item(editor.ask("completion", SHIP, at(0, 5)), "/fix");
    assert_eq!(
        json!([fix["detail"], fix["textEdit"]["range"]]),
        json!(["Fix it", range((0, 3), (0, 5))])
    );
    assert_eq!(each(&editor.ask("completion", SHIP, at(1, 4)), "label"), json!(["notes.md"]));
    assert_eq!(item(editor.ask("completion", SHIP, at(2, 1)), "$ARGUMENTS")["insertTextFormat"], 1);
}

#[test]
fn the_skeleton_has_tab_stops_only_for_a_client_that_takes_them() {
    let text = |mut editor: crate::client::Editor| {
        item(editor.ask("completion", FIX, at(0, 0)), "command")["textEdit"]["newText"].to_string()
    };
    assert!(text(open(&[(FIX, "")])).contains("description: ${1:What it does"));
    assert!(text(open_with(&[(FIX, "")], json!({}))).contains("description: What it does"));
}
