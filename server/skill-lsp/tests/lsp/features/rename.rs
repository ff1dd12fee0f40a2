use serde_json::{Value, json};

use super::{FIX, SHIP, ask_at_cursor, at, each, edited, open, open_with};
use crate::client::{Editor, range};

const SETTINGS: &str = ".claude/settings.json";
const FILES: &[(&str, &str)] = &[
    (SHIP, "---\nname: ship\narguments: [env]\n---\nTo $env"),
    (FIX, "Then /ship"),
    (SETTINGS, r#"{"skillOverrides": {"ship": "name-only"}}"#),
];

fn to(name: &str, line: u32, character: u32) -> Value {
    let mut params = at(line, character);
    params["newName"] = name.into();
    params
}

#[test]
fn a_skill_is_edited_and_then_moved() {
    let mut editor = open(FILES);
    let prepared = editor.ask("prepareRename", SHIP, at(1, 7));
    assert_eq!(prepared, json!({"range": range((1, 6), (1, 10)), "placeholder": "ship"}));
    let edit = |path, version: Value, range| {
        let document = json!({"uri": editor.uri(path), "version": version});
        json!({"textDocument": document, "edits": [{"range": range, "newText": "release"}]})
    };
    let (from, onto) = (editor.uri(".claude/skills/ship"), editor.uri(".claude/skills/release"));
    let expected = json!([
        edit(SHIP, json!(1), range((1, 6), (1, 10))),
        edit(FIX, json!(null), range((0, 6), (0, 10))),
        edit(SETTINGS, json!(null), range((0, 21), (0, 25))),
        {"kind": "rename", "oldUri": from, "newUri": onto},
    ]);
    assert_eq!(editor.ask("rename", SHIP, to("release", 1, 7))["documentChanges"], expected);
}

#[test]
fn a_refusal_says_why() {
    let mut editor = open(FILES);
    let refusal = editor.try_request("textDocument/rename", editor.about(SHIP, to("fix", 1, 7)));
    assert_eq!(refusal.unwrap_err()["message"], "`fix` is taken by `.claude/commands/fix.md`.");
    assert_eq!(editor.ask("prepareRename", SHIP, at(4, 1)), json!(null));
}

#[test]
fn a_client_that_cannot_move_files_can_still_rename_an_argument() {
    let mut editor = open_with(FILES, json!({}));
    let refusal =
        editor.try_request("textDocument/rename", editor.about(SHIP, to("release", 1, 7)));
    assert!(refusal.unwrap_err()["message"].as_str().unwrap().contains("moves a file"));
    let changes = editor.ask("rename", SHIP, to("stage", 4, 5))["changes"].take();
    assert_eq!(
        each(&changes[editor.uri(SHIP)], "range"),
        json!([range((2, 12), (2, 15)), range((4, 4), (4, 7))])
    );
}

#[cfg(unix)]
#[test]
fn a_link_is_not_left_dangling() {
    let real = ".agents/skills/lint/SKILL.md";
    let project = crate::client::Project::new(&[
        (real, "---\nname: lint\ndescription: A\n---\n"),
        (SHIP, ""),
    ]);
    std::os::unix::fs::symlink("../../.agents/skills/lint", project.path(".claude/skills/lint"))
        .unwrap();
    let mut editor = Editor::spawn(project);
    editor.initialize(json!({}));
    let refusal = editor.try_request("textDocument/rename", editor.about(real, to("tidy", 1, 7)));
    assert!(refusal.unwrap_err()["message"].as_str().unwrap().contains("is a link to it"));
}

#[test]
fn a_command_moves_and_paths_and_urls_stay() {
    const BIN: &str = ".claude/commands/bin.md";
    let text = "Run /bin, not /usr/bin, /bin/sh or https://example.com/bin";
    let files = [(FIX, &*text.replacen("/bin", "/b‸in", 1)), (BIN, "Empty the bin")];
    let (editor, edit) = ask_at_cursor("rename", &files, json!({"newName": "tidy"}));
    let changes = &edit["documentChanges"];
    assert_eq!(edited(text, &changes[0]["edits"]), text.replacen("/bin", "/tidy", 1));
    let (from, onto) = (editor.uri(BIN), editor.uri(".claude/commands/tidy.md"));
    assert_eq!(changes[1], json!({"kind": "rename", "oldUri": from, "newUri": onto}));
}

#[test]
fn a_name_that_would_not_load_is_refused() {
    let mut editor = open(FILES);
    let refusal = editor.try_request("textDocument/rename", editor.about(SHIP, to("synced", 1, 7)));
    assert!(refusal.unwrap_err()["message"].as_str().unwrap().contains("would not work"));
}

#[test]
fn a_skill_that_was_never_saved_cannot_move() {
    const NEW: &str = ".claude/skills/new/SKILL.md";
    let mut editor = open(FILES);
    editor.open_with(NEW, "---\nname: new\n---\n");
    let refusal = editor.try_request("textDocument/rename", editor.about(NEW, to("fresh", 1, 7)));
    assert!(refusal.unwrap_err()["message"].as_str().unwrap().contains("save it first"));
}

#[test]
fn helix_is_told_where_the_buffers_of_a_moved_folder_went() {
    let mut editor = Editor::start_with(FILES, json!({"clientInfo": {"name": "helix"}}));
    editor.open(SHIP);
    let edit = editor.ask("rename", SHIP, to("release", 1, 7));
    let (from, onto) = (editor.uri(SHIP), editor.uri(".claude/skills/release/SKILL.md"));
    assert_eq!(
        edit["documentChanges"].as_array().unwrap()[4..],
        [json!({"kind": "rename", "oldUri": from, "newUri": onto})]
    );
}

#[test]
fn the_projects_instructions_follow() {
    let files = [(SHIP, "---\nname: sh‸ip\n---\n"), ("CLAUDE.md", "Use /ship")];
    let (editor, edit) = ask_at_cursor("rename", &files, json!({"newName": "release"}));
    let change = &edit["documentChanges"][1];
    assert_eq!(change["textDocument"]["uri"], editor.uri("CLAUDE.md"));
    assert_eq!(edited("Use /ship", &change["edits"]), "Use /release");
}
