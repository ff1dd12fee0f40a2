use serde_json::{Value, json};

use super::{FIX, SHIP, ask_at_cursor, at, each, open, open_with};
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

#[test]
fn each_place_has_its_own_completions() {
    const OPENCODE: &str = ".opencode/commands/a.md";
    for (path, text, offered, withheld) in [
        (SHIP, "---\n‸\n---\n", "paths", "subtask"),
        (OPENCODE, "---\n‸\n---\n", "subtask", "allowed-tools"),
        (SHIP, "---\nmodel: ‸\n---\n", "opus", "high"),
        (SHIP, "---\nagent: ‸\n---\n", "checker", "opus"),
        (SHIP, "---\nallowed-tools: ‸\n---\n", "Read", "checker"),
        (SHIP, "---\nallowed-tools: Bash(‸\n---\n!`npm test`", "Bash(npm test)", "Read"),
        (SHIP, "---\narguments: [env]\n---\n$‸", "$env", "/ship"),
        (OPENCODE, "$‸", "$1", "$0"),
        (SHIP, "${‸", "${CLAUDE_SKILL_DIR}", "${CLAUDE_PLUGIN_ROOT}"),
        (SHIP, "${CLAUDE_SKILL_DIR}/‸", "notes.md", "README.md"),
        (SHIP, "See @‸", "README.md", "$0"),
        (FIX, "---\nallowed-tools: Skill(‸\n---\n", "Skill(fix)", "Read"),
        ("opencode.json", r#"{"command": {"a": {"agent": "‸", "template": ""}}}"#, "plan", "$1"),
    ] {
        let files = [
            (path, text),
            (".claude/agents/a.md", "---\nname: checker\ndescription: A\n---\n"),
            (".claude/skills/ship/notes.md", ""),
            ("README.md", ""),
        ];
        let labels = each(&ask_at_cursor("completion", &files, json!({})).1, "label");
        let has = |label: &str| labels.as_array().unwrap().contains(&label.into());
        assert!(has(offered) && !has(withheld), "{text}: {labels}");
    }
}
