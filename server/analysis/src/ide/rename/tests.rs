use super::{prepare_rename, rename};
use crate::fixture::Fixture;

/// `source` has `OLD` for each name that changes from `old` to `new`, in paths too.
#[track_caller]
fn check(source: &str, old: &str, new: &str) {
    check_exactly(&source.replace("OLD", old), new, &source.replace("OLD", new));
}

#[track_caller]
fn check_exactly(before: &str, new: &str, after: &str) {
    let fixture = Fixture::new(before);
    let fix = rename(&fixture.subject(), fixture.cursor(), new, &[]).unwrap().unwrap();
    let origin = fixture.files.iter().position(|file| file.cursor.is_some()).unwrap();
    assert_eq!(fixture.fixed(origin, &fix).contents(), Fixture::new(after).contents());
}

#[track_caller]
fn check_refused(source: &str, new: &str, words: &str) {
    let fixture = Fixture::new(source);
    let refusal = rename(&fixture.subject(), fixture.cursor(), new, &[]).unwrap().unwrap_err();
    assert!(refusal.contains(words), "{refusal}");
}

#[test]
fn an_argument_changes_where_it_is_live() {
    check("---\r\narguments: ['OLD', b]\r\n---\r\n‸$OLD $0 $pr2 !`gh $OLD`", "pr", "number");
    check_exactly("---\narguments: a\n---\n‸$0 $a", "$b", "---\narguments: b\n---\n$0 $b");
}

#[test]
fn an_argument_keeps_its_meaning_or_its_name() {
    let source = "---\narguments: [‸a, b]\n---\n$a $HOME";
    check_refused(source, "b", "already named");
    check_refused(source, "HOME", "already holds");
    check_refused(source, "true", "YAML");
    for name in ["", "1", "a b", "ARGUMENTS"] {
        check_refused(source, name, "cannot name an argument");
    }
    check_refused("A ‸$0", "a", "has no name");
}

#[test]
fn a_skill_moves_and_everything_that_names_it_follows() {
    check(
        "//- .claude/skills/OLD/SKILL.md\n---\nname: ‸OLD # why\nallowed-tools: Bash(.claude/skills/OLD/run.sh:*)\n---\n\
         Usage: /OLD [a](run.sh)\n\
         //- .claude/skills/OLD/run.sh\n\
         //- .claude/skills/other/SKILL.md\n---\nallowed-tools: Skill(OLD)\n---\nRun `/OLD`. [a](../OLD/run.sh)\n\
         Not /usr/bin, /bin/sh, https://a.b/bin, /binary, ~/.claude/skills/bin or .claude/skills/bin-2.\n\
         //- .claude/agents/a.md\n---\nname: a\ndescription: A\nskills:\n  - OLD\n---\n\
         //- .claude/settings.json\n\
         {\"skillOverrides\": {\"OLD\": \"name-only\"}, \"permissions\": {\"ask\": [\"Skill(OLD *)\", \"Skill(/OLD)\", \"Bash(bin)\"]}}\n",
        "bin",
        "tidy",
    );
}

#[test]
fn instructions_and_supporting_files_follow() {
    check(
        "//- .claude/skills/OLD/SKILL.md\n---\nname: ‸OLD\n---\n\
         //- .claude/skills/OLD/references/a.md\nRun /OLD, which calls POST /ship.\n\
         //- CLAUDE.md\nUse `/OLD`: see .claude/skills/OLD/SKILL.md.\n\
         //- README.md\nOpen /ship.\n",
        "ship",
        "release",
    );
}

#[test]
fn a_projects_rename_leaves_personal_and_managed_files() {
    check(
        "//- .claude/commands/OLD.md\n‸A\n//- ~/.claude/commands/mine.md\nRun /ship\n\
         //- /etc/claude-code/.claude/skills/ours/SKILL.md\nRun /ship\n",
        "ship",
        "release",
    );
}

#[test]
fn a_rename_can_start_from_a_reference_or_a_first_line() {
    check("Run /‸OLD\n//- .claude/commands/OLD.md\nA", "old", "fresh");
    check("//- .claude/commands/OLD.md\n‸Do it", "old", "fresh");
    check("//- .claude/skills/OLD/SKILL.md\n‸---\ndescription: A\n---\n", "old", "fresh");
}

#[test]
fn a_prefix_stays() {
    let source = "Run /git:‸OLD\n//- .claude/commands/git/OLD.md\nA";
    check(source, "save", "keep");
    check_exactly(&source.replace("OLD", "save"), "/git:keep", &source.replace("OLD", "keep"));
    check(
        "//- kit/commands/OLD.md\n‸---\n---\nSee /kit:OLD\n\
         //- kit/.claude-plugin/plugin.json\n{\"name\": \"kit\", \"commands\": [\"./commands/OLD.md\"]}",
        "save",
        "keep",
    );
}

#[test]
fn renaming_a_loser_leaves_what_names_the_winner() {
    check(
        "//- .claude/commands/OLD.md\n‸A\n//- .claude/skills/lint/SKILL.md\nRun /lint\n\
         //- .claude/settings.json\n{\"permissions\": {\"deny\": [\"Skill(lint)\"]}}",
        "lint",
        "tidy",
    );
}

#[test]
fn a_name_that_yaml_would_misread_is_quoted() {
    check_exactly(
        "//- .claude/skills/a/SKILL.md\n---\nname: ‸a\n---\n",
        "404",
        "//- .claude/skills/404/SKILL.md\n---\nname: \"404\"\n---\n",
    );
}

#[test]
fn opencode_and_codex_settings_follow() {
    check(
        "//- .opencode/skills/OLD/SKILL.md\n---\nname: ‸OLD\ndescription: A\n---\n\
         //- opencode.jsonc\n{\"permission\": {\"skill\": {\"*\": \"allow\", /* a */ \"OLD\": \"deny\"}},\n\
         \"agent\": {\"plan\": {\"permission\": {\"skill\": {\"OLD\": \"ask\"}}}}}",
        "ship",
        "release",
    );
    check(
        "//- opencode.json\n{\"command\": {\"‸OLD\": {\"template\": \"A\"}, \"b\": {\"template\": \"Run /OLD\"}}}",
        "ship",
        "release",
    );
    check(
        "//- .agents/skills/OLD/SKILL.md\n---\nname: ‸OLD\ndescription: A\n---\n\
         //- .agents/skills/b/SKILL.md\n---\ndescription: B\n---\nUse $OLD\n\
         //- ~/.codex/config.toml\n[[skills.config]]\nname = \"OLD\"\nenabled = true\n\
         [[skills.config]]\npath = '/project/.agents/skills/OLD/SKILL.md'\nenabled = true\n",
        "ship",
        "release",
    );
}

#[test]
fn a_name_that_collides_or_would_not_load_is_refused() {
    let source = "//- .claude/skills/a/SKILL.md\n‸A\n//- ~/.claude/commands/mine.md\nB\n//- .claude/skills/notes/a.txt\n";
    check_refused(source, "mine", "taken by `~/.claude/commands/mine.md`");
    check_refused(source, "notes", "taken by `.claude/skills/notes`");
    check_refused(source, "compact", "built-in command");
    check_refused(source, "synced", "would not work in Claude Code");
    for name in ["", "a b", "../b", "<b>", &"b".repeat(65)] {
        check_refused(source, name, "would not work as a name");
    }
    let codex = "//- .agents/skills/a/SKILL.md\n‸---\ndescription: A\n---\n";
    check_refused(codex, "v1.2", "would not work in Codex");
    check_refused(codex, "shell", "would not work in Codex");
}

#[test]
fn a_rename_does_not_escape_managed_settings() {
    let source =
        "‸A\n//- /etc/claude-code/managed-settings.json\n{\"skillOverrides\": {\"demo\": \"off\"}}";
    check_refused(source, "b", "an administrator manages");
}

#[test]
fn preparing_gives_the_name_or_refuses() {
    let prepare = |source| {
        let fixture = Fixture::new(source);
        let (span, name) = prepare_rename(&fixture.subject(), fixture.cursor())?.ok()?;
        assert_eq!(span, fixture.files[0].ranges[0]);
        Some(name)
    };
    assert_eq!(prepare("«-‸--»\n---\n").as_deref(), Some("demo"));
    assert_eq!(prepare("---\narguments: a\n---\n$«a‸»").as_deref(), Some("a"));
    assert_eq!(prepare("A\nSee /usr/de‸mo"), None);
}
