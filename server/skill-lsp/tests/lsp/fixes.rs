//! Quick fixes and `source.fixAll`.

use serde_json::json;

use crate::client::{Editor, FAULTY, GLUED, SOUND, also_able_to, range};

const COMMAND: &str = ".claude/commands/today.md";
const MISPLACED: &str = ".claude/skills/today.md";

#[test]
fn the_first_fix_is_preferred_and_names_its_version() {
    let mut editor = Editor::start(&[(COMMAND, FAULTY)]);
    editor.open(COMMAND);
    let finding = editor.finding(COMMAND, GLUED);
    let actions = editor.code_actions(COMMAND, &range((3, 6), (3, 6)), "quickfix");
    assert_eq!(actions[0]["diagnostics"], json!([finding]));
    assert_eq!(
        actions[0]["edit"]["documentChanges"],
        json!([{
            "textDocument": {"uri": editor.uri(COMMAND), "version": 1},
            "edits": [{"range": range((3, 5), (3, 5)), "newText": " "}],
        }])
    );
    assert_eq!(actions[0]["isPreferred"], true);
    assert!(actions[1..].iter().all(|action| action.get("isPreferred").is_none()));
    assert!(editor.code_actions(COMMAND, &range((2, 0), (2, 1)), "quickfix").is_empty());
}

#[test]
fn a_fix_can_move_the_file() {
    let mut editor = Editor::start(&[(MISPLACED, SOUND)]);
    editor.open(MISPLACED);
    let finding = editor.finding(MISPLACED, "undiscovered-file");
    let actions = editor.code_actions(MISPLACED, &finding["range"], "quickfix");
    let new = editor.uri(".claude/skills/today/SKILL.md");
    let step = json!({"kind": "rename", "oldUri": editor.uri(MISPLACED), "newUri": new});
    assert_eq!(actions[0]["edit"]["documentChanges"], json!([step]));
}

#[test]
fn a_simple_client_gets_plain_edits_and_no_fix_that_it_cannot_apply() {
    let offer = also_able_to(&[("workspace/workspaceEdit", json!({}))]);
    let mut editor = Editor::start_with(&[(MISPLACED, SOUND), (COMMAND, FAULTY)], offer);
    let everything = range((0, 0), (9, 0));
    let actions = editor.code_actions(COMMAND, &everything, "quickfix");
    assert_eq!(actions[0]["edit"]["changes"][editor.uri(COMMAND)][0]["newText"], " ");
    let actions = editor.code_actions(MISPLACED, &everything, "quickfix");
    assert!(!json!(actions).to_string().contains("newUri"), "{actions:?}");
}
