//! `skill-lsp.toml`, and the flags that beat it.

use crate::check::{COMMAND, GLUED, SOUND, assert_says};
use crate::sandbox::Sandbox;

const CONFIG: &str = "skill-lsp.toml";
const UNGRANTED: &str = "---\ndescription: Runs the tests\n---\n!`npm test || true`\n";

#[test]
fn a_severity_decides_the_status_and_flags_win() {
    let sandbox = Sandbox::new(&[
        (COMMAND, GLUED),
        (CONFIG, "rules.glued-injection = 'off'"),
        ("ci/strict.toml", "rules.glued-injection = 'error'"),
    ]);
    assert_says(&sandbox.run(&["check"]), 0, "Checked 1 file: no errors or warnings.");
    for (flag, status, words) in [
        ("--isolated", 1, "1 warning"),
        ("--select=glued-injection", 1, "1 warning"),
        ("--config=ci/strict.toml", 1, "1 error"),
        ("--config=rules.glued-injection = 'hint'", 0, "1 more shown with --all"),
        ("--config=rules.glued-injection = 'eror'", 2, "did you mean `error`?"),
        ("--config=missing.toml", 2, "cannot read missing.toml"),
    ] {
        assert_says(&sandbox.run(&["check", flag]), status, words);
    }
}

#[test]
fn a_typo_is_reported_from_above_the_paths_and_the_rest_holds() {
    let sandbox =
        Sandbox::new(&[(COMMAND, GLUED), (CONFIG, "exclud = []\nrules.glued-injection = 'off'")]);
    for path in [".", ".claude", COMMAND] {
        let run = sandbox.run(&["check", "--format=concise", path]);
        assert_says(&run, 1, "skill-lsp.toml:1:1: error[invalid-config]");
        assert_says(&run, 1, "Checked 1 file: 1 error.");
    }
}

#[test]
fn an_exclusion_holds_for_a_named_file_too() {
    let sandbox = Sandbox::new(&[
        (COMMAND, SOUND),
        ("vendor/a/SKILL.md", GLUED),
        (CONFIG, "exclude = ['vendor/']"),
    ]);
    assert_says(&sandbox.run(&["check"]), 0, "Checked 1 file");
    assert_says(
        &sandbox.run(&["check", COMMAND, "vendor/a/SKILL.md"]),
        0,
        "SKILL.md: it is excluded",
    );
    assert_says(&sandbox.run(&["check", "--isolated"]), 1, "Checked 2 files");
    assert_says(&sandbox.run(&["check", "--isolated", "--exclude", "vendor"]), 0, "Checked 1 file");
    sandbox.write("~/other/old/SKILL.md", GLUED);
    assert_says(&sandbox.run(&["check", "../home/other", "--exclude=old"]), 2, "checked 0 files");
    assert_says(&sandbox.run(&["check", "--exclude", "a["]), 2, "--exclude");
}

#[test]
fn the_permission_mode_reaches_check_and_render_but_not_audit() {
    let sandbox =
        Sandbox::new(&[(COMMAND, UNGRANTED), (CONFIG, "permission-mode = 'bypassPermissions'")]);
    assert_says(&sandbox.run(&["check"]), 0, "no errors");
    assert_says(&sandbox.run(&["check", "--permission-mode=default"]), 1, "injection-not-allowed");
    assert_eq!(sandbox.run(&["render", "today", "--format=json"]).json()["outcome"], "rendered");
    assert_eq!(sandbox.run(&["audit", "--format=json"]).json()[0]["permission"], "refused");
}

#[test]
fn a_target_flag_replaces_the_files_targets() {
    let skill = "---\nname: a\ndescription: d\n---\nHello.\n";
    let sandbox = Sandbox::new(&[
        (".claude/skills/a/SKILL.md", skill),
        (CONFIG, "targets = ['claude-code', 'codex']"),
    ]);
    assert_says(&sandbox.run(&["check"]), 1, "unread-folder");
    assert_says(&sandbox.run(&["check", "--target=claude-code"]), 0, "no errors");
}

#[test]
fn known_names_are_accepted_and_add_up() {
    let text = "---\ndescriptions: a\nmodel: sonnett\nallowed-tools: Monitors\n---\nHello.\n";
    let sandbox = Sandbox::new(&[(COMMAND, text)]);
    let count = |flags: &[&str]| {
        sandbox.run(&[&["check", "--format=json"], flags].concat()).json().as_array().unwrap().len()
    };
    assert_eq!(count(&[]), 3);
    sandbox.write(
        CONFIG,
        "known-keys = ['descriptions']\nknown-models = ['sonnett']\nknown-tools = ['X']",
    );
    assert_eq!(count(&[]), 1);
    assert_eq!(count(&["--config=known-tools = ['Monitors']", "--config=known-keys = ['b']"]), 0);
}
