//! Configuration takes effect without a restart.

use serde_json::json;

use crate::client::{Editor, FAULTY, GLUED, SOUND};

const COMMAND: &str = ".claude/commands/test.md";
const INJECTING: &str = "---\ndescription: Runs the tests\n---\n!`npm test || true`\n";
const REFUSED: &str = "injection-not-allowed";
const SETTINGS: &str = r#"{"permissions": {"allow": ["Bash(npm test)"]}}"#;

#[test]
fn a_harnesses_settings_are_followed_on_disk_and_in_a_buffer() {
    let file = "~/.claude/settings.json";
    let mut editor = Editor::start(&[(COMMAND, INJECTING)]);
    editor.open(COMMAND);
    editor.finding(COMMAND, REFUSED);
    editor.project.write(file, SETTINGS);
    editor.no_finding(COMMAND, REFUSED);
    editor.open(file);
    editor.replace(file, "{}");
    editor.finding(COMMAND, REFUSED);
    editor.close(file);
    editor.no_finding(COMMAND, REFUSED);
}

#[test]
fn our_own_file_is_followed() {
    let mut editor = Editor::start(&[(COMMAND, INJECTING)]);
    editor.finding(COMMAND, REFUSED);
    editor.project.write("skill-lsp.toml", "permission-mode = \"bypassPermissions\"\n");
    editor.no_finding(COMMAND, REFUSED);
    editor.project.remove("skill-lsp.toml");
    editor.finding(COMMAND, REFUSED);
    editor.project.write("skill-lsp.toml", "exclude = [\".claude/commands\"]\n");
    editor.no_finding(COMMAND, REFUSED);
}

#[test]
fn the_editors_settings_arrive_in_three_ways() {
    let [lax, strict] =
        ["bypassPermissions", "default"].map(|mode| json!({"permission-mode": mode}));
    let mut editor =
        Editor::start_with(&[(COMMAND, INJECTING)], json!({"initializationOptions": lax}));
    editor.open(COMMAND);
    assert!(editor.diagnostics(COMMAND).iter().all(|it| it["code"] != REFUSED));
    assert_eq!(
        editor.message("workspace/configuration")["items"],
        json!([{"section": "skill-lsp"}])
    );

    editor.notify("workspace/didChangeConfiguration", json!({"settings": {"skill-lsp": strict}}));
    editor.finding(COMMAND, REFUSED);

    editor.settings = lax;
    editor.notify("workspace/didChangeConfiguration", json!({"settings": null}));
    editor.no_finding(COMMAND, REFUSED);
}

#[test]
fn bad_settings_are_named() {
    let options = json!({"initializationOptions": {"targets": ["emacs"]}});
    let mut editor = Editor::start_with(&[(COMMAND, SOUND)], options);
    let message = editor.message("window/showMessage")["message"].to_string();
    assert!(message.contains("In the editor's settings") && message.contains("emacs"), "{message}");
}

#[test]
fn an_agent_hears_only_of_faults_in_the_files_that_it_opened() {
    const UNTOUCHED: &str = ".claude/commands/old.md";
    let with_a_note = FAULTY.replace("the date", "<example>the date</example>");
    let files = [(COMMAND, with_a_note.as_str()), (UNTOUCHED, FAULTY)];
    let seen = |options| {
        let mut editor = Editor::start_with(&files, json!({"initializationOptions": options}));
        editor.open(COMMAND);
        editor.finding(COMMAND, GLUED);
        editor.settle();
        let diagnostics = editor.diagnostics(COMMAND);
        let severities = diagnostics.iter().map(|it| it["severity"].as_u64().unwrap());
        (severities.collect::<Vec<_>>(), editor.flagged().len())
    };
    let (for_a_person, flagged) = seen(json!({}));
    let faults = for_a_person.iter().filter(|&&severity| severity <= 2).count();
    assert!(faults < for_a_person.len() && flagged == 2, "{for_a_person:?} in {flagged} files");
    assert_eq!(seen(json!({"agent": true})), (vec![1; faults], 1));
}
