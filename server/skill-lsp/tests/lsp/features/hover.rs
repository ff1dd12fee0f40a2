use serde_json::json;

use super::{FIX, at, open, open_with};
use crate::client::range;

#[test]
fn a_hover_follows_the_buffer_and_the_sample_arguments() {
    let mut editor = open(&[(FIX, "Old")]);
    editor.replace(FIX, "---\nargument-hint: <issue>\n---\n😀 Fix $0");
    let hover = editor.ask("hover", FIX, at(3, 8));
    assert_eq!(hover["range"], range((3, 7), (3, 9)));
    assert!(hover["contents"]["value"].as_str().unwrap().contains("```text\n😀 Fix issue\n```"));
    editor.set_arguments(FIX, json!("42"));
    assert!(editor.ask("hover", FIX, at(3, 8)).to_string().contains("Fix 42"));
    editor.set_arguments(FIX, json!(null));
    assert!(editor.ask("hover", FIX, at(3, 8)).to_string().contains("Fix issue"));
}

#[test]
fn a_client_without_markdown_gets_plain_text() {
    let contents =
        open_with(&[(FIX, "Fix $ARGUMENTS")], json!({})).ask("hover", FIX, at(0, 5))["contents"]
            .take();
    assert_eq!(contents["kind"], "plaintext");
    assert!(contents["value"].as_str().unwrap().contains("\n    Fix your arguments\n"));
}

#[test]
fn hovering_runs_nothing() {
    let mut editor = open(&[(FIX, "---\nallowed-tools: Bash\n---\n!`touch ran`")]);
    assert!(editor.ask("hover", FIX, at(3, 4)).to_string().contains("Runs before"));
    assert!(editor.ask("hover", FIX, at(0, 1)).to_string().contains("output of"));
    assert!(!editor.project.path("ran").exists());
}

#[test]
fn other_files_have_none() {
    assert_eq!(open(&[("README.md", "$0")]).ask("hover", "README.md", at(0, 0)), json!(null));
}
