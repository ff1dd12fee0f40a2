use serde_json::json;

use super::{FIX, each, open};

#[test]
fn the_preview_marks_what_was_substituted() {
    let mut editor = open(&[(FIX, "---\ndescription: Fix it\n---\nFix $1 in !`pwd`")]);
    let preview =
        editor.request("skill-lsp/preview", editor.about(FIX, json!({"arguments": "a b"})));
    assert_eq!(
        preview["segments"],
        json!([
            {"text": "Fix "},
            {"text": "b", "kind": "argument"},
            {"text": " in "},
            {"text": "<output of `pwd`>", "kind": "command"},
        ])
    );
    assert_eq!(each(&preview["commands"], "permission"), json!(["allowed"]));
    assert_eq!(
        json!([preview["invocation"], preview["listing"], preview["tokens"]]),
        json!(["/fix", "- fix: Fix it", 7])
    );
    assert_eq!(
        each(&preview["harnesses"], "id"),
        json!(["claude-code", "opencode", "opencode-v2", "codex"])
    );

    let params = editor.about(FIX, json!({"arguments": "a b", "harness": "opencode"}));
    assert_eq!(editor.request("skill-lsp/preview", params)["segments"][1]["text"], "a b");
}

#[test]
fn an_abort_replaces_the_prompt() {
    let mut editor = open(&[(FIX, "!`npm test`"), ("README.md", "")]);
    let preview = editor.request("skill-lsp/preview", editor.document(FIX));
    assert_eq!(json!([preview["outcome"], preview["segments"]]), json!(["aborted", []]));
    assert!(preview["message"].as_str().unwrap().contains("npm test"));
    assert_eq!(editor.request("skill-lsp/preview", editor.document("README.md")), json!(null));
}

#[test]
fn the_position_picks_a_command_in_a_configuration_file() {
    let config = "{\"command\": {\n\"a\": {\"template\": \"A\"},\n\"b\": {\"template\": \"B\"}}}";
    let mut editor = open(&[("opencode.json", config)]);
    let mut invocation = |more| {
        editor.request("skill-lsp/preview", editor.about("opencode.json", more))["invocation"]
            .take()
    };
    assert_eq!([invocation(json!({})), invocation(super::at(2, 1))], ["/a", "/b"]);
}

#[test]
fn render_reads_the_unsaved_buffer() {
    let mut editor = open(&[(FIX, "Old")]);
    editor.replace(FIX, "New $0");
    assert_eq!(
        editor.request("skill-lsp/render", editor.about(FIX, json!({"arguments": "a"}))),
        json!({"outcome": "rendered", "prompt": "New a", "commands": []})
    );
    assert_eq!(editor.request("skill-lsp/render", editor.document(FIX))["prompt"], "New $0");
}

#[test]
fn only_the_approved_commands_run() {
    let mut editor = open(&[(FIX, "---\nallowed-tools: Bash\n---\n!`echo $0 | tee ran`")]);
    let params = |arguments| json!({"arguments": arguments, "commands": ["echo a | tee ran"]});
    editor.request("skill-lsp/preview", editor.document(FIX));
    let refusal =
        editor.try_request("skill-lsp/runShell", editor.about(FIX, params("b"))).unwrap_err();
    assert_eq!(refusal["code"], -32803);
    assert!(!editor.project.path("ran").exists());

    let preview = editor.request("skill-lsp/runShell", editor.about(FIX, params("a")));
    assert_eq!(preview["segments"], json!([{"text": "a", "kind": "output"}]));
}

#[test]
fn a_malformed_command_is_an_error() {
    let mut editor = open(&[(FIX, "")]);
    for command in ["skill-lsp.setArguments", "other"] {
        let params = json!({"command": command, "arguments": [1]});
        assert_eq!(
            editor.try_request("workspace/executeCommand", params).unwrap_err()["code"],
            -32602
        );
    }
}

#[test]
fn a_file_in_the_wrong_place_is_not_said_to_load() {
    const LOOSE: &str = ".claude/skills/ship.md";
    let mut editor = open(&[(LOOSE, "---\ndescription: Ship it\n---\nShip")]);
    let preview = editor.request("skill-lsp/preview", editor.document(LOOSE));
    assert!(preview["message"].as_str().unwrap().contains("does not load"));
    assert_eq!(preview["listing"], json!(null));
    assert!(editor.ask("hover", LOOSE, super::at(0, 0)).to_string().contains("does not load"));
}
