use std::path::Path;

use super::RULE;
use crate::fixture::{Fixture, check, check_fix, check_quiet};

const PLUGIN: &str = "//- .claude-plugin/plugin.json\n{\"name\": \"p\"}";

#[test]
fn both_files_are_told_and_linked() {
    let source = "//- .claude/commands/x.md\n«Old»\n//- .claude/skills/x/SKILL.md\n«New»\n";
    check(
        &RULE,
        source,
        &[
            "warning: never runs this command: `/x` is the skill `.claude/skills/x/SKILL.md`, and a skill beats a command",
            "info: hides the command `.claude/commands/x.md`",
        ],
    );
    let fixture = Fixture::new(source);
    for (index, finding) in fixture.findings(&RULE) {
        assert_eq!(finding.related[0].path, fixture.files[1 - index].path);
    }
}

#[test]
fn a_personal_file_is_told_of_open_projects() {
    let source = "//- .claude/skills/x/SKILL.md\n«Ours»\n//- ~/.claude/skills/x/SKILL.md\nMine\n";
    check(
        &RULE,
        source,
        &["warning: on this machine: `/x` is the personal skill `~/.claude/skills/x/SKILL.md`"],
    );
    let fixture = Fixture::new(source);
    fixture.workspace.set_projects(vec![Path::new("/project").into()]);
    let (_, personal) = &fixture.findings(&RULE)[1];
    assert!(
        personal.message.starts_with("In `project`: As `/x`, this skill hides the project skill"),
        "{personal:?}"
    );
}

#[test]
fn a_manual_only_winner_lets_the_model_run_the_loser() {
    check(
        &RULE,
        "//- .claude/skills/x/SKILL.md\n«---»\ndisable-model-invocation: true\n---\n//- .claude/commands/x.md\n«Old»\n",
        &["warning: The model can still call `/x`", "info: Only the model gets this command"],
    );
}

#[test]
fn a_project_is_warned_of_a_manual_only_personal_winner() {
    check(
        &RULE,
        "//- .claude/skills/x/SKILL.md\n«Ours»\n//- ~/.claude/skills/x/SKILL.md\n---\ndisable-model-invocation: true\n---\n",
        &["warning: Only the model gets this skill"],
    );
}

#[test]
fn in_a_plugin_the_command_wins() {
    let source = format!(
        "//- skills/x/SKILL.md\n«Skill»\n//- commands/x.md\n«---»\ndescription: C\n---\n{PLUGIN}"
    );
    check(&RULE, &source, &["warning: in a plugin a command beats a skill", "info: hides"]);
}

#[test]
fn a_name_field_loses_to_any_file_and_to_a_built_in() {
    check(
        &RULE,
        "//- .claude/skills/a/SKILL.md\n---\nname: «x»\n---\n//- .claude/commands/x.md\n«X»\n",
        &["info: no effect: `/x` is the command", "info: hides the skill"],
    );
    check(
        &RULE,
        "//- .claude/skills/a/SKILL.md\n---\nname: «compact»\n---\n",
        &["`/compact` is the built-in command"],
    );
}

#[test]
fn a_command_may_point_to_the_skill_that_it_hides() {
    let plugin = |command| {
        format!(
            "//- kit/skills/tidy/SKILL.md\n«Tidy up»\n//- kit/commands/tidy.md\n«{command}»\n\
             //- kit/.claude-plugin/plugin.json\n{{\"name\": \"kit\"}}"
        )
    };
    check(&RULE, &plugin("Use the tidy skill."), &["warning: never runs this skill", "hides"]);
    check(
        &RULE,
        &plugin("Follow skills/tidy/SKILL.md."),
        &["info: never runs this skill", "hides"],
    );
}

#[test]
fn shipped_names() {
    check(&RULE, "//- .claude/commands/simplify.md\n«Mine»", &["info: bundled skill `/simplify`"]);
    check(
        &RULE,
        "//- .claude/commands/cost.md\n«Mine»",
        &["info: short for Claude Code's `/usage`"],
    );
    check(&RULE, "//- .opencode/commands/init.md\n«Mine»", &["info: OpenCode"]);
    check_quiet(
        &RULE,
        "//- .claude/commands/simplify.md\nMine\n//- .claude/settings.json\n{\"disableBundledSkills\": true}",
    );
    check_quiet(&RULE, &format!("//- commands/simplify.md\nMine\n{PLUGIN}"));
}

#[test]
fn in_codex_nobody_wins() {
    let skill = |path| format!("//- {path}/SKILL.md\n---\nname: «x»\ndescription: D\n---\n");
    check(
        &RULE,
        &(skill(".agents/skills/a") + &skill(".codex/skills/b")),
        &["warning: injects nothing for `$x`"; 2],
    );
}

#[test]
fn opencode_commands_in_json_and_markdown() {
    let fixture = Fixture::new(
        "//- opencode.json\n{\"command\": {\"a\": {\"template\": \"A\"}, \"b\": {\"template\": \"B\"}}}\n//- .opencode/commands/b.md\nB",
    );
    let findings = fixture.findings(&RULE);
    assert_eq!(
        findings.iter().map(|(file, it)| (*file, it.severity.name())).collect::<Vec<_>>(),
        [(0, "info")]
    );
}

#[test]
fn opencode_keeps_skills_and_commands_apart() {
    let skill = "//- .opencode/skills/review/SKILL.md\n---\nname: «review»\ndescription: D\n---\n";
    check(&RULE, skill, &["info: Typing `/review` runs the built-in command"]);
    check_quiet(&RULE, "//- .opencode/commands/customize-opencode.md\nMine");
}

#[test]
fn fix_moves_the_folder_and_its_name() {
    check_fix(
        &RULE,
        "//- .claude/skills/debug/SKILL.md\n---\nname: debug # ours\n---\n//- .claude/skills/debug/notes.md\n",
        "//- .claude/skills/project-debug/SKILL.md\n---\nname: project-debug # ours\n---\n//- .claude/skills/project-debug/notes.md\n",
    );
}

#[test]
fn quiet_where_the_names_never_meet() {
    check_quiet(&RULE, "//- a/.claude/commands/x.md\n//- b/.claude/commands/x.md\n");
    check_quiet(&RULE, "//- a/.claude/commands/x.md\nX\n//- .claude/commands/x.md\nX\n");
    check_quiet(&RULE, "//- .claude/commands/a/x.md\n//- .claude/commands/b/x.md\n");
    check_quiet(&RULE, "//- skills/x/SKILL.md\n//- ~/.claude/skills/x/SKILL.md\n");
}
