//! Skills that several agents share through links.

use crate::sandbox::Sandbox;

const MANUAL: &str =
    "---\nname: a\ndescription: d\ndisable-model-invocation: true\n---\nTidy up.\n";

fn findings(sandbox: &Sandbox) -> Vec<String> {
    let found = sandbox.run(&["check", "--format", "json"]).json();
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    found
        .as_array()
        .unwrap()
        .iter()
        .map(|it| text(&it["severity"]) + " " + &text(&it["rule"]))
        .collect()
}

#[test]
fn a_linked_folder_makes_codex_a_target() {
    for (link, target) in
        [(".agents/skills", ".claude/skills"), (".agents/skills/a", ".claude/skills/a")]
    {
        let sandbox = Sandbox::new(&[(".claude/skills/a/SKILL.md", MANUAL)]);
        sandbox.link(link, target);
        assert_eq!(findings(&sandbox), ["warning lost-guard"]);
        sandbox.run(&["check", "--fix", "--unsafe-fixes"]);
        assert_eq!(findings(&sandbox), [""; 0]);
    }
}

#[test]
fn codex_skips_a_linked_file() {
    let sandbox =
        Sandbox::new(&[(".claude/skills/a/SKILL.md", "---\nname: a\ndescription: d\n---\n")]);
    sandbox.link(".agents/skills/a/SKILL.md", ".claude/skills/a/SKILL.md");
    assert_eq!(findings(&sandbox), ["warning unread-folder"]);
}
