//! Suppressions and `skill-lsp.toml` in the editor.

use serde_json::json;

use crate::client::{Editor, FAULTY, GLUED, range};

const COMMAND: &str = ".claude/commands/today.md";
const CONFIG: &str = "skill-lsp.toml";

#[test]
fn a_quick_fix_suppresses_and_a_stale_comment_is_reported() {
    let mut editor = Editor::start(&[(COMMAND, FAULTY)]);
    editor.open(COMMAND);
    let finding = editor.finding(COMMAND, GLUED);
    let actions = editor.code_actions(COMMAND, &finding["range"], "quickfix");
    let titles: Vec<_> = actions[1..].iter().map(|action| &action["title"]).collect();
    assert_eq!(
        titles,
        ["Ignore this `glued-injection` finding", "Ignore `glued-injection` in this file"]
    );
    assert!(editor.code_actions(COMMAND, &finding["range"], "source.fixAll").is_empty());

    let edit = &actions[1]["edit"]["documentChanges"][0]["edits"][0];
    assert_eq!(edit["range"], range((0, 3), (0, 3)));
    editor.edit(COMMAND, (0, 3), (0, 3), edit["newText"].as_str().unwrap());
    editor.no_finding(COMMAND, GLUED);
    editor.edit(COMMAND, (4, 5), (4, 5), " ");
    editor.finding(COMMAND, "unused-suppression");
}

#[test]
fn an_unsaved_configuration_applies_and_its_typos_are_marked() {
    let mut editor = Editor::start(&[(COMMAND, FAULTY), (CONFIG, "")]);
    editor.open(COMMAND);
    editor.finding(COMMAND, GLUED);
    editor.open(CONFIG);
    editor.replace(CONFIG, "exclud = []\nrules.glued-injection = 'off'\n");
    assert_eq!(editor.finding(CONFIG, "invalid-config")["range"], range((0, 0), (0, 6)));
    editor.no_finding(COMMAND, GLUED);
}

#[test]
fn the_editors_exclusions_hold_for_an_open_file_despite_a_bad_key() {
    let options = json!({"initializationOptions": {"exclude": ["/.claude"], "colour": true}});
    let mut editor = Editor::start_with(&[(COMMAND, FAULTY)], options);
    editor.open(COMMAND);
    editor.no_finding(COMMAND, GLUED);
}
