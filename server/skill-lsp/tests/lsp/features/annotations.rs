use serde_json::json;

use super::{FIX, each, open, open_with};
use crate::client::range;

#[test]
fn tokens_are_relative_and_count_in_the_clients_unit() {
    let mut editor = open(&[(FIX, "é $0 $1.50\n!`ls` a!`no`")]);
    let legend = &editor.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"];
    assert_eq!(*legend, json!(["parameter", "variable", "keyword", "function"]));
    let tokens = [[0, 2, 2, 0, 0], [1, 0, 2, 2, 0], [0, 2, 2, 3, 0], [0, 2, 1, 2, 0]];
    assert_eq!(editor.ask("semanticTokens/full", FIX, json!({}))["data"], json!(tokens.concat()));
}

#[test]
fn hints_are_refreshed_when_the_arguments_change() {
    let capabilities = json!({"workspace": {"inlayHint": {"refreshSupport": true}}});
    let mut editor =
        open_with(&[(FIX, "---\nargument-hint: <issue-number>\n---\n$0\n$0")], capabilities);
    let line = json!({"range": range((3, 0), (4, 0))});
    let hints = editor.ask("inlayHint", FIX, line.clone());
    assert_eq!(each(&hints, "label"), json!(["issue-number"]));
    assert_eq!(hints[0]["position"], json!({"line": 3, "character": 2}));
    editor.set_arguments(FIX, json!("7"));
    editor.message("workspace/inlayHint/refresh");
    assert_eq!(each(&editor.ask("inlayHint", FIX, line), "label"), json!(["issue-number = 7"]));
}

#[test]
fn the_lens_names_the_winner_and_opens_the_preview() {
    let mut editor = open(&[(FIX, "Old"), ("~/.claude/skills/fix/SKILL.md", "New")]);
    let command = json!({
        "title": "/fix · shadowed by ~/.claude/skills/fix/SKILL.md",
        "command": "skill-lsp.showPreview",
        "arguments": [editor.uri(FIX)],
    });
    let lens = json!({"range": range((0, 0), (0, 0)), "command": command});
    assert_eq!(editor.ask("codeLens", FIX, json!({})), json!([lens]));
}
