//! Diagnostics for an open file.

use serde_json::json;

use crate::client::{Editor, FAULTY, GLUED, also_able_to, range};

const COMMAND: &str = ".claude/commands/today.md";

#[test]
fn a_finding_appears_and_goes_in_either_encoding() {
    for (encoding, column) in [("utf-16", 3), ("utf-8", 5)] {
        let offer = also_able_to(&[("general/positionEncodings", json!([encoding, "utf-16"]))]);
        let mut editor = Editor::start_with(&[(COMMAND, "a\u{2028}\x0c\r\n😀:!`date`\n")], offer);
        assert_eq!(editor.capabilities["positionEncoding"], encoding);
        editor.open(COMMAND);
        let finding = editor.finding(COMMAND, GLUED);
        assert_eq!(finding["range"], range((1, column), (1, column + 7)));
        assert_eq!((&finding["source"], &finding["severity"]), (&json!("skill-lsp"), &json!(2)));

        editor.edit(COMMAND, (1, column), (1, column), " ");
        editor.no_finding(COMMAND, GLUED);
    }
}

#[test]
fn a_client_with_no_capabilities_and_no_folder_gets_diagnostics_for_an_unsaved_file() {
    let mut editor = Editor::start_with(&[], json!({"capabilities": {}, "workspaceFolders": null}));
    editor.open_with(COMMAND, FAULTY);
    editor.finding(COMMAND, GLUED);
    editor.close(COMMAND);
    assert!(editor.diagnostics(COMMAND).is_empty());
    assert!(editor.received.iter().all(|message| message.get("id").is_none()), "nothing is asked");
}

#[test]
fn other_markdown_gets_nothing() {
    let mut editor = Editor::start(&[("src/commands/README.md", FAULTY)]);
    editor.open("src/commands/README.md");
    editor.edit("src/commands/README.md", (0, 0), (0, 0), "\n");
    editor.settle();
    assert!(editor.published.is_empty());
}

#[test]
fn a_diagnostic_links_to_its_rules_page() {
    let offer = [("textDocument/publishDiagnostics/codeDescriptionSupport", json!(true))];
    let mut editor = Editor::start_with(&[(COMMAND, FAULTY)], also_able_to(&offer));
    let page = format!("~/.cache/skill-lsp/{}/{GLUED}.md", env!("CARGO_PKG_VERSION"));
    assert_eq!(editor.finding(COMMAND, GLUED)["codeDescription"]["href"], editor.uri(&page));
    assert!(std::fs::read_to_string(editor.project.path(&page)).unwrap().contains("## Example"));
}

#[test]
fn a_file_over_the_size_limit_gets_one_finding_open_or_not() {
    let huge = FAULTY.repeat(100_000);
    let mut editor = Editor::start(&[(COMMAND, &huge)]);
    let closed = editor.diagnostics(COMMAND);
    assert_eq!(closed.len(), 1);
    assert_eq!(closed[0]["message"], "This file is not checked: it is over the limit of 4 MiB");
    editor.open(COMMAND);
    assert_eq!(editor.diagnostics(COMMAND), closed);
    editor.replace(COMMAND, FAULTY);
    editor.finding(COMMAND, GLUED);
}

#[test]
fn a_file_that_is_reopened_at_once_gets_its_diagnostics_again() {
    let path = ".claude/commands/today.md";
    let mut editor = Editor::start(&[(path, FAULTY)]);
    editor.open(path);
    editor.settle();
    editor.close(path);
    editor.published.clear();
    editor.open(path);
    editor.finding(path, GLUED);
}
