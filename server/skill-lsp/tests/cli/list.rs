use expect_test::expect;
use serde_json::json;

use crate::sandbox::Sandbox;

const MANUAL: &str = "---\ndescription: Deploy\ndisable-model-invocation: true\n---\n";

fn project() -> Sandbox {
    Sandbox::new(&[
        (".claude/skills/deploy/SKILL.md", MANUAL),
        (".claude/commands/deploy.md", "Deploy the old way"),
        (".claude/commands/notes.md", "Our notes"),
        (".claude/commands/debug.md", "Find the bug"),
        (".claude/commands/old.md", "Retired"),
        (".claude/commands/<draft>.md", "Draft"),
        (".claude/settings.json", r#"{"skillOverrides": {"old": "off"}}"#),
        ("~/.claude/commands/notes.md", "My notes"),
    ])
}

#[test]
fn shows_scopes_shadowing_and_the_models_list() {
    expect![[r#"
        personal
          /notes   command  user, model  ~/.claude/commands/notes.md

        project
          /debug   command  user, model  .claude/commands/debug.md
              it replaces a bundled skill
          /deploy  skill    user         .claude/skills/deploy/SKILL.md
              `disable-model-invocation` keeps it from the model
          /deploy  command  model        .claude/commands/deploy.md
              shadowed by .claude/skills/deploy/SKILL.md: a skill beats a command
          /notes   command  nobody       .claude/commands/notes.md
              shadowed by ~/.claude/commands/notes.md: personal files beat the project's
          /old     command  nobody       .claude/commands/old.md
              `skillOverrides` in <root>/project/.claude/settings.json turns it off

        not loaded
          .claude/commands/<draft>.md
              a name cannot hold `<` or `>`

        the model's list
          - debug: Find the bug
          - deploy: Deploy the old way
          - notes: My notes

        With Claude Code's own skills, the list needs 6,517 of its 30,000 columns.
    "#]]
    .assert_eq(&project().run(&["list"]).stdout);
}

#[test]
fn json_holds_the_losers_too() {
    let report = project().run(&["list", "notes", "--format=json"]).json();
    assert_eq!(
        report["entries"][1],
        json!({"name": "notes", "kind": "command", "scope": "project", "path": ".claude/commands/notes.md",
            "description": "Our notes", "argument_hint": "", "user_invocable": false, "model_invocable": false,
            "shadowed_by": "<root>/home/.claude/commands/notes.md"}),
    );
    assert_eq!(report["listing"], json!(["- notes: My notes"]));
}

#[test]
fn names_the_descriptions_that_the_budget_drops() {
    let long = format!("---\ndescription: {}\n---\n", "x".repeat(1000));
    let sandbox = Sandbox::new(&[
        (".claude/commands/a.md", &long),
        (".claude/commands/b.md", &long),
        (".claude/settings.json", r#"{"model": "claude-haiku-4-5"}"#),
    ]);
    let text = sandbox.run(&["list"]).stdout;
    assert!(text.contains("- b  (over the budget"), "{text}");
    assert!(
        text.ends_with("needs 8,460 of its 8,000 columns. It drops 1 description.\n"),
        "{text}"
    );
    assert_eq!(sandbox.run(&["list", "--format=json"]).json()["over_budget"], json!(["b"]));
}

#[test]
fn a_name_is_explained_from_every_candidate() {
    let sandbox = Sandbox::new(&[
        (".claude/skills/lint.md", "A"),
        (".claude/commands/js/lint.md", "B"),
        (".agents/skills/lint/SKILL.md", "C"),
        ("apps/web/.claude/skills/lint/SKILL.md", "D"),
        ("apps/web/.claude/commands/lint.md", "E"),
        ("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#),
        ("kit/commands/lint.md", "F"),
        ("~/.claude/skills/lint/skill.md", "G"),
    ]);
    expect![[r#"
        Typing `lint` starts nothing in Claude Code here.

        project
          /js:lint  command  user, model  .claude/commands/js/lint.md

        not loaded
          <root>/home/.claude/skills/lint/skill.md
              where file names are case-sensitive, only `SKILL.md` is a skill; it belongs at <root>/home/.claude/skills/lint/SKILL.md
          .agents/skills/lint/SKILL.md
              this is Codex's folder, which Claude Code does not read; see `--harness codex`
          .claude/skills/lint.md
              a skill is a folder of its own with a `SKILL.md` in it; it belongs at .claude/skills/lint/SKILL.md
          apps/web/.claude/commands/lint.md
              it loads only where Claude Code is started in or below apps/web
          apps/web/.claude/skills/lint/SKILL.md
              it joins only once the model touches a file in apps/web, and is then /apps/web:lint if its name is taken
          kit/commands/lint.md
              this copy of its plugin is not enabled; see `--plugin-dir kit`

        the model's list
          - js:lint: B
    "#]].assert_eq(&sandbox.run(&["list", "/lint"]).stdout);
}

#[test]
fn a_name_that_no_file_has() {
    let sandbox = project();
    assert!(sandbox.run(&["list", "depoly"]).stdout.ends_with("Did you mean `deploy`?\n"));
    assert_eq!(
        sandbox.run(&["list", "compact"]).stdout,
        "`compact` is a built-in command of Claude Code.\n"
    );
}

#[test]
fn other_harnesses_and_an_empty_folder() {
    let skill = "---\nname: a\ndescription: D\n---\n";
    let sandbox =
        Sandbox::new(&[(".agents/skills/a/SKILL.md", skill), (".codex/skills/a/SKILL.md", skill)]);
    assert_eq!(
        sandbox.run(&["list"]).stdout,
        "Claude Code loads no skill or command from files here. Try `--harness opencode`, `--harness opencode-v2` or `--harness codex`.\n"
    );
    expect![[r#"
        Typing `a` starts nothing in Codex here.

        project
          $a  skill    user, model  .agents/skills/a/SKILL.md
              another skill has this name, so typing it injects neither
          $a  skill    user, model  .codex/skills/a/SKILL.md
              another skill has this name, so typing it injects neither

        the model's list
          - a: (file: …/a/SKILL.md)
          - a: (file: …/a/SKILL.md)
    "#]]
    .assert_eq(&sandbox.run(&["list", "a", "--harness=codex"]).stdout);
}

#[test]
fn a_link_is_neither_a_rival_nor_misplaced() {
    let sandbox = Sandbox::new(&[
        (".claude/skills/a/SKILL.md", "A"),
        (".claude/skills/group/b/SKILL.md", "B"),
        (".agents/commands/c.md", "C"),
    ]);
    sandbox.link("~/.claude/skills/a", ".claude/skills/a");
    sandbox.link(".claude/skills/group-b", ".claude/skills/group/b");
    sandbox.link(".claude/commands", ".agents/commands");
    let found =
        sandbox.run(&["check", "--format=json", "--select=shadowed-name,undiscovered-file"]);
    assert_eq!(found.json(), json!([]));
}

#[test]
fn points_to_the_harness_that_has_the_files() {
    let sandbox = Sandbox::new(&[(".opencode/commands/a.md", "A")]);
    let advice = "Try `--harness opencode` or `--harness opencode-v2`.";
    assert!(sandbox.run(&["list"]).stdout.contains(advice));
    assert!(sandbox.run(&["render", "a"]).stderr.contains(advice));
}

#[test]
fn says_that_opencode_needs_a_description() {
    let sandbox = Sandbox::new(&[(".opencode/skills/a/SKILL.md", "---\nname: a\n---\nA")]);
    let listed = sandbox.run(&["list", "--harness", "opencode"]).stdout;
    assert!(listed.contains("without a description"), "{listed}");
}
