use serde_json::json;

use super::{FIX, each};
use crate::client::Editor;

const FILES: &[(&str, &str)] = &[
    (FIX, "Old"),
    ("~/.claude/skills/fix/SKILL.md", "New"),
    (".agents/skills/lint/SKILL.md", "---\ndescription: Lint\n---\n"),
];

#[test]
fn every_harness_of_the_folder_is_a_project() {
    let mut editor = Editor::start(FILES);
    let projects = editor.request("skill-lsp/project", json!({}))["projects"].take();
    assert_eq!(each(&projects, "harness"), json!(["claude-code", "codex"]));
    let (claude, entries) = (&projects[0], &projects[0]["entries"]);
    assert_eq!(claude["root"], json!(editor.project.path("")));
    assert!(
        claude["budget"]["used"].as_u64().unwrap() < claude["budget"]["limit"].as_u64().unwrap()
    );
    assert_eq!(each(entries, "scope"), json!(["personal", "project"]));
    assert_eq!(each(entries, "shadowed_by"), json!([null, entries[0]["path"]]));
    assert_eq!(entries[1]["uri"], editor.uri(FIX));
    assert_eq!(each(&projects[1]["entries"], "invocation"), json!(["$lint"]));
}

#[test]
fn a_document_narrows_it_to_its_session() {
    let mut editor = Editor::start(FILES);
    let answer = editor.request("skill-lsp/project", editor.document(FILES[2].0));
    assert_eq!(each(&answer["projects"], "title"), json!(["Codex"]));
}
