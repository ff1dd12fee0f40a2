use serde_json::json;

use super::{FIX, SHIP, ask_at_cursor, at, open, open_with};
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

#[track_caller]
fn check_says(files: &[(&str, &str)], phrases: &[&str]) -> serde_json::Value {
    let hover = ask_at_cursor("hover", files, json!({})).1;
    let text = hover["contents"]["value"].as_str().unwrap();
    assert!(phrases.iter().all(|phrase| text.contains(phrase)), "{text}");
    hover
}

#[test]
fn the_frontmatter_shows_the_invocation_the_entry_and_each_key() {
    let skill = "---\nname: ship\ndescription: Ships\neffort: low\n---\nShip $ARGUMENTS";
    for (place, phrases) in [
        ("name", ["`/ship`", "you or the model", "Ship your arguments"]),
        ("description", ["- ship: Ships", "1,536", "1,531 left"]),
        ("effort", ["`effort` takes", "`low`", "`high`"]),
    ] {
        check_says(&[(SHIP, &skill.replace(place, &format!("‸{place}")))], &phrases);
    }
}

#[test]
fn an_injection_shows_its_command_its_permission_and_its_failure() {
    let text = "---\narguments: [pr]\nallowed-tools: Bash(gh pr view *)\n---\n!`g‸h pr view $pr`";
    let phrases = ["```sh\ngh pr view pr\n```", "`Bash(gh pr view *)`", "invocation aborts"];
    check_says(&[(FIX, text)], &phrases);
}

#[test]
fn each_target_that_differs_is_shown() {
    let files = [
        (SHIP, "---\nname: ship\ndescription: A\narguments: [env]\n---\nTo ‸$0"),
        ("skill-lsp.toml", r#"targets = ["claude-code", "opencode"]"#),
    ];
    check_says(&files, &["**Claude Code**", "To env", "**OpenCode", "To $0"]);
}

#[test]
fn what_the_model_loads_is_shown_where_it_differs() {
    let skill = "---\nname: a\ndescription: A\n---\nFix ‸$1";
    let phrases = ["Fix first-argument", "when the model loads it", "Fix $1"];
    check_says(&[(".opencode/skills/a/SKILL.md", skill)], &phrases);
}

#[test]
fn a_hover_in_a_json_template_covers_the_right_characters() {
    let config = r#"{"command": {"a": {"template": "\"\u00e9😀\"\nFix ‸$1"}}}"#;
    let hover = check_says(&[("opencode.json", config)], &["```text\nFix first-argument\n```"]);
    assert_eq!(hover["range"], range((0, 50), (0, 52)));
}

#[test]
fn an_attachment_in_a_json_template_is_shown_for_each_generation() {
    let config = r#"{"command": {"a": {"template": "\"A\" @no‸tes.md"}}}"#;
    let phrases = ["**OpenCode V1**", "contents of `notes.md`", "Nothing is attached"];
    let hover = check_says(&[("opencode.json", config), ("notes.md", "")], &phrases);
    assert_eq!(hover["range"], range((0, 39), (0, 47)));
}
