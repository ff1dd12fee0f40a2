//! Which files a check of a tree finds.

use std::collections::BTreeSet;

use crate::sandbox::Sandbox;

const FAULTY: &str = "---\ndescription: Tells the date\n---\nDate:!`date`\n";

fn found(sandbox: &Sandbox, root: &str) -> Vec<String> {
    let findings =
        sandbox.run(&["check", root, "--select", "glued-injection", "--format", "json"]).json();
    let paths =
        findings.as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap().to_owned());
    let paths: Vec<_> = paths.collect();
    assert_eq!(paths.len(), BTreeSet::from_iter(&paths).len());
    paths
}

#[test]
fn what_git_ignores_is_skipped_unless_a_harness_loads_it() {
    let wanted = [".claude/commands/a.md", ".claude/skills/b/SKILL.md", "app/keep/SKILL.md"];
    let unwanted = [
        ".claude/worktrees/w/.claude/commands/a.md",
        "app/build/SKILL.md",
        "app/drop/SKILL.md",
        "env/lib/SKILL.md",
        "node_modules/x/SKILL.md",
    ];
    let sandbox = Sandbox::new(&[
        (".gitignore", ".claude/\n.claude/*\nbuild/\nkeep\n"),
        ("app/.gitignore", "!keep\n/drop/SKILL.md\n"),
        (".claude/skills/.gitignore", "*\n"),
        ("env/pyvenv.cfg", ""),
    ]);
    wanted.iter().chain(&unwanted).for_each(|path| sandbox.write(path, FAULTY));
    assert_eq!(found(&sandbox, "."), wanted);
    assert_eq!(found(&sandbox, "app"), ["app/keep/SKILL.md"]);
    assert_eq!(found(&sandbox, "app/build"), ["app/build/SKILL.md"]);
}

#[test]
fn a_linked_file_is_found_once_and_a_loop_ends() {
    let sandbox = Sandbox::new(&[("skills/a/SKILL.md", FAULTY), ("~/shared/b/SKILL.md", FAULTY)]);
    sandbox.link(".claude/skills/a", "skills/a");
    sandbox.link(".claude/skills/b", "~/shared/b");
    sandbox.link(".claude/skills/c", "~/shared/b");
    sandbox.link(".claude/skills/up", ".");
    sandbox.link("~/shared/b/back", ".claude/skills");
    sandbox.link("elsewhere", "~/");
    assert_eq!(found(&sandbox, "."), [".claude/skills/b/SKILL.md", "skills/a/SKILL.md"]);
}
