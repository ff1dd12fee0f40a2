//! `check --fix` and `--diff`.

use crate::check::{COMMAND, GLUED, SOUND, assert_says};
use crate::sandbox::Sandbox;

#[test]
fn an_unsafe_fix_needs_both_flags() {
    let sandbox = Sandbox::new(&[(COMMAND, GLUED)]);
    for flag in ["--fix", "--unsafe-fixes"] {
        assert_says(&sandbox.run(&["check", flag]), 1, "1 fixable with --fix --unsafe-fixes");
        assert_eq!(sandbox.read(COMMAND), GLUED);
    }
    assert_says(&sandbox.run(&["check", "--fix", "--unsafe-fixes"]), 0, "1 fixed");
    assert_eq!(sandbox.read(COMMAND), SOUND);
}

#[test]
fn a_safe_fix_keeps_line_endings() {
    let config = "{\r\n  \"command\": {\"a\": {\"prompt\": \"Hi\"}}\r\n}\r\n";
    let sandbox = Sandbox::new(&[("opencode.json", config)]);
    assert_says(&sandbox.run(&["check"]), 1, "1 fixable with --fix)");
    assert_says(&sandbox.run(&["check", "--fix"]), 0, "1 fixed");
    assert_eq!(sandbox.read("opencode.json"), config.replace("prompt", "template"));
}

#[test]
fn findings_past_the_cap_are_fixed_too() {
    let sandbox = Sandbox::new(&[(COMMAND, &"A:!`date`\n".repeat(250))]);
    assert_says(&sandbox.run(&["check", "--fix", "--unsafe-fixes"]), 0, "250 fixed");
}

#[test]
fn a_diff_writes_nothing() {
    let sandbox = Sandbox::new(&[(COMMAND, GLUED)]);
    assert_says(&sandbox.run(&["check", "--diff"]), 0, "would fix 0 findings");
    assert_says(
        &sandbox.run(&["check", "--diff", "--fix", "--unsafe-fixes"]),
        1,
        "-Date:!`date`\n+Date: !`date`\n",
    );
    assert_eq!(sandbox.read(COMMAND), GLUED);
}

#[test]
fn a_moved_file_is_checked_in_its_new_place() {
    let sandbox = Sandbox::new(&[(".claude/skills/today.md", GLUED)]);
    let named = sandbox.run(&["check", "--fix", "--unsafe-fixes", ".claude/skills/today.md"]);
    assert_says(&named, 1, "outside the paths that were given");
    assert_says(&sandbox.run(&["check", "--fix", "--unsafe-fixes"]), 0, "Checked 1 file");
    assert_eq!(sandbox.read(".claude/skills/today/SKILL.md"), SOUND);
}

#[test]
fn what_is_suppressed_off_or_excluded_is_not_fixed() {
    let suppressed =
        GLUED.replacen("---\n", "---\n# skill-lsp: ignore glued-injection, unknown-model\n", 1);
    let config =
        "exclude = ['b.md']\n[[overrides]]\npaths = ['c.md']\nrules.glued-injection = 'off'\n";
    let files = [
        (".claude/commands/a.md", &*suppressed),
        (".claude/commands/b.md", GLUED),
        (".claude/commands/c.md", GLUED),
        ("skill-lsp.toml", config),
    ];
    let sandbox = Sandbox::new(&files);
    assert_says(&sandbox.run(&["check", "--fix", "--unsafe-fixes"]), 1, "unused-suppression");
    assert_eq!(files.map(|(path, _)| sandbox.read(path)), files.map(|(_, text)| text));
}
