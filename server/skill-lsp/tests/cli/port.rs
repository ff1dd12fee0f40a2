//! `skill-lsp port`, on a real disk.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::sandbox::Sandbox;

const SKILL: &str = ".claude/skills/ship/SKILL.md";
const MANUAL: &str =
    "---\ndescription: Ship\ndisable-model-invocation: true\nmodel: opus\n---\nShip.\n";

#[test]
fn only_shows_the_files_and_the_losses_without_write() {
    let sandbox = Sandbox::new(&[(SKILL, MANUAL)]);
    let run = sandbox.run(&["port", SKILL, "--to", "codex"]);
    assert!(run.stdout.contains("Would create .agents/skills/ship/agents/openai.yaml"), "{run:?}");
    assert!(run.stdout.contains("Does not carry over:\n- `model`"), "{run:?}");
    assert!(!sandbox.path(".agents").exists());
}

#[test]
fn a_written_skill_loads_with_its_guard_and_its_files() {
    let sandbox = Sandbox::new(&[(SKILL, MANUAL), (".claude/skills/ship/bin/go", "#!/bin/sh\n")]);
    sandbox.write(".claude/skills/ship/logo.png", b"\x89\0\xff");
    assert_eq!(sandbox.run(&["port", ".claude/skills/ship", "--to", "codex", "--write"]).status, 0);

    let listed = sandbox.run(&["list", "--harness", "codex", "--format", "json"]).json();
    assert_eq!(listed["entries"][0]["name"], "ship");
    assert_eq!(listed["entries"][0]["model_invocable"], false);
    assert_eq!(fs::read(sandbox.path(".agents/skills/ship/logo.png")).unwrap(), b"\x89\0\xff");
    let script = sandbox.path(".agents/skills/ship/bin/go").metadata().unwrap();
    assert_eq!(script.permissions().mode() & 0o777, 0o755);
    assert_eq!(sandbox.read(SKILL), MANUAL);
}

#[test]
fn a_written_command_renders_like_the_original() {
    let sandbox = Sandbox::new(&[("~/.claude/commands/git/move.md", "Move $0 to $1.")]);
    let original = sandbox.path("~/.claude/commands/git/move.md");
    sandbox.run(&["port", original.to_str().unwrap(), "--to", "opencode", "--write"]);
    for (name, harness) in [("git:move", "claude-code"), ("git/move", "opencode")] {
        let run = sandbox.run(&["render", name, "--harness", harness, "--args", "a 'b c'"]);
        assert_eq!(run.stdout, "Move a to b c.", "{run:?}");
    }
}

#[test]
fn writes_nothing_if_one_file_is_in_the_way() {
    let policy = ".agents/skills/ship/agents/openai.yaml";
    let sandbox = Sandbox::new(&[(SKILL, MANUAL), (policy, "mine")]);
    let run = sandbox.run(&["port", SKILL, "--to", "codex", "--write"]);
    assert!(run.status == 2 && run.stderr.contains("exists already"), "{run:?}");
    assert_eq!(sandbox.read(policy), "mine");
    assert!(!sandbox.path(".agents/skills/ship/SKILL.md").exists());
}

#[test]
fn a_link_does_not_lead_the_files_out_of_the_project() {
    let sandbox = Sandbox::new(&[(SKILL, MANUAL)]);
    sandbox.link(".agents", "~/");
    assert_eq!(sandbox.run(&["port", SKILL, "--to", "codex", "--write"]).status, 2);
    assert!(!sandbox.path("~/skills").exists());
}
