//! Diagnostics and quick fixes for an open file.

use serde_json::json;

use crate::client::{Editor, range};

const COMMAND: &str = ".claude/commands/today.md";

#[test]
fn a_finding_appears_is_fixed_and_goes() {
    let mut editor = Editor::start(&[(COMMAND, "😀:!`date`\n")]);
    editor.open(COMMAND);
    let finding = editor.finding(COMMAND, "glued-injection");
    assert_eq!(finding["range"], range((0, 3), (0, 10)));
    assert_eq!((&finding["source"], &finding["severity"]), (&json!("skill-lsp"), &json!(2)));

    let mut params = editor.document(COMMAND);
    params["range"] = range((0, 4), (0, 4));
    params["context"] = json!({"diagnostics": []});
    let action = editor.request("textDocument/codeAction", params)[0].take();
    assert_eq!((&action["isPreferred"], &action["diagnostics"]), (&json!(true), &json!([finding])));
    assert_eq!(
        action["edit"]["documentChanges"],
        json!([{
            "textDocument": {"uri": editor.uri(COMMAND), "version": 1},
            "edits": [{"range": range((0, 3), (0, 3)), "newText": " "}],
        }])
    );

    editor.edit(COMMAND, (0, 3), (0, 3), " ");
    editor.no_finding(COMMAND, "glued-injection");
}
