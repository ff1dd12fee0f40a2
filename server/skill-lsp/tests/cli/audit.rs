use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const SELF_APPROVED: &str = "---\nallowed-tools: Bash(touch *)\n---\n!`touch ran`\n";

fn rows(sandbox: &Sandbox, keys: &[&str]) -> Value {
    let run = sandbox.run(&["audit", "--format=json"]);
    assert_eq!(run.status, 0, "{run:#?}");
    let picked = |row: &Value| keys.iter().map(|&key| row[key].clone()).collect::<Value>();
    run.json().as_array().unwrap().iter().map(picked).collect()
}

#[test]
fn self_approved_and_model_triggered_come_first() {
    let hook = "---\ndisable-model-invocation: true\nhooks:\n  Stop:\n  - hooks:\n    - type: command\n      command: ./stop.sh\n---\n";
    let sandbox = Sandbox::new(&[
        (".claude/commands/a.md", "!`make`\n!`git status`\n"),
        (".claude/skills/b/SKILL.md", hook),
        (".claude/skills/c/SKILL.md", SELF_APPROVED),
        ("opencode.json", "{\"command\": {\"d\": {\n\"template\": \"a\\n!`id`\"}}}"),
    ]);
    assert_eq!(
        rows(
            &sandbox,
            &["command", "line", "harness", "permission", "granted_by", "model_invocable"]
        ),
        json!([
            ["touch ran", 4, "claude-code", "allowed", "frontmatter", true],
            ["./stop.sh", 7, "claude-code", "allowed", "frontmatter", false],
            ["id", 2, "opencode", "allowed", "unchecked", false],
            ["git status", 2, "claude-code", "allowed", "read-only", true],
            ["make", 1, "claude-code", "refused", null, true],
        ])
    );
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn the_repository_cannot_hide_a_line() {
    let sandbox = Sandbox::new(&[
        ("vendor/skills/a/SKILL.md", SELF_APPROVED),
        (".claude/commands/b.md", "<!-- skill-lsp: ignore !`make` -->"),
        (".opencode/commands/c.md", "!$1`id`"),
        (".agents/skills/d/SKILL.md", "---\nname: d\ndescription: d\n---\na!`who`"),
        (".gitignore", "*\n"),
        (".ignore", "*\n"),
        ("skill-lsp.toml", "exclude = [\"**\"]\ntargets = [\"codex\"]\n"),
        (
            ".claude/settings.json",
            r#"{"disableSkillShellExecution": true, "skillOverrides": {"b": "off"}}"#,
        ),
    ]);
    assert_eq!(rows(&sandbox, &["command"]), json!([["touch ran"], ["who"], ["id"], ["make"]]));
}

#[test]
fn claiming_another_generation_hides_no_line() {
    let sandbox = Sandbox::new(&[
        (".opencode/skills/a/SKILL.md", "---\nname: a\ndescription: d\n---\n!`id`"),
        ("skill-lsp.toml", "targets = [\"opencode-v2\"]\n"),
        ("opencode.json", r#"{"agents": {}}"#),
    ]);
    assert_eq!(rows(&sandbox, &["command", "harness"]), json!([["id", "opencode"]]));
}

#[test]
fn hidden_characters_are_spelt_out() {
    let sandbox = Sandbox::new(&[(".opencode/commands/a.md", "!`ls \u{1b}[2K\u{202e}\rx\ny`")]);
    assert_eq!(rows(&sandbox, &["command"]), json!([["ls \\u{1b}[2K\\u{202e}\\rx\ny"]]));
    expect_test::expect![[r#"
        Self-approved; only you can trigger them (1)
          .opencode/commands/a.md:1 OpenCode V1: OpenCode runs shell blocks without asking
            $ ls \u{1b}[2K\u{202e}\rx
            > y

        1 command in 1 file. Nothing was run.
    "#]]
    .assert_eq(&sandbox.run(&["audit"]).stdout);
}

#[test]
fn a_file_that_cannot_be_read_is_no_silent_pass() {
    let sandbox = Sandbox::new(&[(".opencode/commands/a.md", &" ".repeat(5 << 20))]);
    let run = sandbox.run(&["audit"]);
    assert!(run.status == 2 && run.stderr.contains("a.md was not audited"), "{run:#?}");
    assert_eq!(sandbox.run(&["audit", "nowhere"]).status, 2);
}
