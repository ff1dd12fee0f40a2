use expect_test::{Expect, expect};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Destination::{self, ClaudeCode, ClaudeSkill, Codex, OpenCode, OpenCodeV2};
use super::{port, ports};
use crate::fixture::Fixture;
use crate::render::{Invocation, Outcome};
use crate::{SourceFile, check};

#[track_caller]
fn check_port(source: &str, to: Destination, expected: Expect) {
    let shown = match port(&Fixture::new(source).subject().whole(), to) {
        Ok(port) => {
            let files =
                port.files.iter().map(|(path, text)| format!("//- {}\n{text}\n", path.display()));
            let copies = port.copies.iter().map(|(_, to)| format!("copy {}\n", to.display()));
            let lost = port.notes.lost.iter().map(|(what, _)| format!("lost {what}\n"));
            files.chain(copies).chain(lost).collect()
        }
        Err(reason) => reason,
    };
    expected.assert_eq(&shown);
}

/// The prompt, and the commands that run.
fn rendered(file: &SourceFile<'_>, arguments: &str) -> (String, Vec<String>) {
    let rendering = file.whole().render(&Invocation::typed(arguments));
    let Outcome::Rendered(prompt) = rendering.outcome else { panic!("{rendering:?}") };
    let prompt = prompt
        .text
        .strip_prefix("Base directory")
        .map_or(&*prompt.text, |it| it.split_once("\n\n").unwrap().1);
    (prompt.trim().to_owned(), rendering.commands.into_iter().map(|command| command.text).collect())
}

#[track_caller]
fn check_renders_alike(source: &str, to: Destination, arguments: &str) {
    let fixture = Fixture::new(source);
    let original = fixture.subject();
    let (path, text) = port(&original.whole(), to).unwrap().files.remove(0);
    let mut place = fixture.workspace.place(&path).unwrap();
    place.session.harness = to.harness();
    let ported = SourceFile::at(&fixture.workspace, &path, &text, place);
    assert_eq!(rendered(&ported, arguments), rendered(&original, arguments), "{text}");
}

const OPENCODE: &str = "//- .opencode/commands/demo.md\n";

#[test]
fn both_sides_render_alike() {
    let claude = "---\narguments: from to\nallowed-tools: Bash(git *)\n---\n\
                  Move $from to $ARGUMENTS[1] ($0, $2; $ARGUMENTS).\n!`git log $1`\n```!\ngit status\n```";
    for to in [OpenCode, OpenCodeV2, ClaudeSkill] {
        check_renders_alike(claude, to, "a \"b c\" d");
        check_renders_alike(&claude.replace('\n', "\r\n"), to, "a b c");
    }
    for to in [ClaudeCode, ClaudeSkill] {
        check_renders_alike(
            &format!("{OPENCODE}From $1 to $2, the $2nd, for US$1."),
            to,
            "a 'b c'",
        );
        check_renders_alike(&format!("{OPENCODE}Explain $1."), to, "three whole words");
        check_renders_alike(&format!("{OPENCODE}Tests: !`npm test` for $ARGUMENTS"), to, "a");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_mix_of_positions_renders_alike(body in "(\\$[12]|\\$ARGUMENTS | |é|US|st|\\.5 |\n){0,10}") {
        check_renders_alike(&format!("{OPENCODE}Do {body} $3"), ClaudeCode, "a b c");
    }

    #[test]
    fn a_port_never_panics_or_runs_more(body in "(!|`|```|\\$[01]|\\$|\\\\| |é|a|\r?\n){0,14}", from in 0..3usize) {
        let path = [".claude/commands", ".opencode/commands", ".codex/prompts"][from];
        let fixture = Fixture::new(&format!("//- {path}/demo.md\n{body}"));
        let original = fixture.subject();
        for port in Destination::ALL.into_iter().filter_map(|to| port(&original.whole(), to).ok()) {
            let (path, text) = &port.files[0];
            let ported = SourceFile::new(&fixture.workspace, path, text).unwrap();
            let count = |file: &SourceFile<'_>| file.whole().template().live_injections().count();
            prop_assert!(count(&ported) <= count(&original));
        }
    }
}

#[test]
fn claude_command_to_opencode() {
    let source = "//- .claude/commands/git/sync.md\n---\n# Ours\nname: Sync\ndescription: Use when: late\n\
                  argument-hint: [a] [b]\nmodel: sonnet\ncontext: fork\nagent: Explore\nallowed-tools: Read\n\
                  disable-model-invocation: true\nowner: me\n---\nSync $0 for \\$5. Use `warn!` over `dbg`.";
    check_port(
        source,
        OpenCode,
        expect![[r#"
        //- /project/.opencode/commands/git/sync.md
        ---
        # Ours
        description: "Use when: late"
        argument-hint: "[a] [b]"
        agent: explore
        owner: me
        subtask: true
        ---
        Sync $1 for $ 5. Use `warn! ` over `dbg`.
        lost literal `$5`
        lost `model`
        lost `allowed-tools`
    "#]],
    );
}

#[test]
fn opencode_command_stays_manual_in_claude_code() {
    let source = "//- ~/.config/opencode/command/git/sync.md\n---\nagent: general\nmodel: anthropic/claude-x#high\n---\n\
                  Date:!`date` $1 $2\n```!\nrm a\n```";
    check_port(
        source,
        ClaudeCode,
        expect![[r#"
        //- /home/.claude/commands/git/sync.md
        ---
        agent: general-purpose
        model: claude-x
        disable-model-invocation: true
        context: fork
        ---
        Date: !`date` $0 $1
        ``` !
        rm a
        ```
        lost trailing arguments
    "#]],
    );
}

#[test]
fn old_prompt_to_skill() {
    let source = "//- .codex/prompts/shell.md\n---\nargument-hint: [TO=<b>] [FILES=<paths>]\n---\n\
                  # Commit\nCommit $FILES to $TO in $HOME for $$5.";
    check_port(
        source,
        Codex,
        expect![[r#"
        //- /project/.agents/skills/shell-skill/SKILL.md
        ---
        name: shell-skill
        argument-hint: "[TO=<b>] [FILES=<paths>]"
        description: Commit
        disable-model-invocation: true
        ---
        Take <TO> and <FILES> below from what the user wrote with the skill's name.

        # Commit
        Commit <FILES> to <TO> in $HOME for $5.
        //- /project/.agents/skills/shell-skill/agents/openai.yaml
        policy:
          allow_implicit_invocation: false

        lost placeholders
    "#]],
    );
    check_port(
        source,
        ClaudeSkill,
        expect![[r#"
        //- /project/.claude/skills/shell/SKILL.md
        ---
        name: shell
        argument-hint: "[TO] [FILES]"
        description: Commit
        disable-model-invocation: true
        arguments: TO FILES
        ---
        # Commit
        Commit $FILES to $TO in $HOME for \$5.
        lost `NAME=value`
    "#]],
    );
}

const MANUAL_SKILL: &str = "//- .claude/skills/ship/SKILL.md\n---\ndescription: Ship\nwhen_to_use: On Fridays\n\
    disable-model-invocation: true\nhooks:\n  Stop: []\n---\nRun ${CLAUDE_SKILL_DIR}/go.sh on $0: !`date`\n\
    //- .claude/skills/ship/go.sh\n#!/bin/sh\n";

#[test]
fn skill_to_codex_takes_its_files_and_its_guard() {
    let policy = "//- .claude/skills/ship/agents/openai.yaml\ninterface:\n  display_name: Ship\n";
    check_port(
        &format!("{MANUAL_SKILL}{policy}"),
        Codex,
        expect![[r#"
        //- /project/.agents/skills/ship/SKILL.md
        ---
        name: ship
        description: Ship - On Fridays
        disable-model-invocation: true
        ---
        Take <first argument> below from what the user wrote with the skill's name.

        Run go.sh on <first argument>: (run `date` and use its output)

        //- /project/.agents/skills/ship/agents/openai.yaml
        interface:
          display_name: Ship
        policy:
          allow_implicit_invocation: false

        copy /project/.agents/skills/ship/go.sh
        lost placeholders
        lost injections
        lost `hooks`
    "#]],
    );
}

#[test]
fn a_manual_skill_becomes_an_opencode_command() {
    check_port(
        MANUAL_SKILL,
        OpenCodeV2,
        expect![[r#"
        //- /project/.opencode/commands/ship.md
        ---
        description: Ship - On Fridays
        ---
        Run .claude/skills/ship/go.sh on $1: !`date`

        lost permission checks
        lost `hooks`
        lost supporting files
    "#]],
    );
}

#[test]
fn refuses_rather_than_overwrite_or_lose_a_guard() {
    check_port(
        "Hi\n//- .opencode/commands/demo.md\n",
        OpenCode,
        expect![".opencode/commands/demo.md exists already"],
    );
    check_port("Hi", ClaudeCode, expect!["it is a command for Claude Code already"]);
    check_port(
        "\n---\ndisable-model-invocation: true\n---\n",
        Codex,
        expect!["its frontmatter cannot be read; `skill-lsp check` says why"],
    );
    let policy = "//- .claude/skills/ship/agents/openai.yaml\ninterface: text\n";
    check_port(
        &format!("{MANUAL_SKILL}{policy}"),
        Codex,
        expect!["its `agents/openai.yaml` has a mistake that would undo the invocation guard"],
    );
}

#[test]
fn a_name_cannot_lead_out_of_the_folder() {
    check_port(
        "//- .agents/skills/a/SKILL.md\n---\nname: ../../x\ndescription: d\n---\n",
        ClaudeCode,
        expect![[r#"
        //- /project/.claude/skills/x/SKILL.md
        ---
        name: x
        description: d
        ---

    "#]],
    );
}

#[test]
fn actions_name_their_losses_and_leave_nothing_to_report() {
    let fixture = Fixture::new(MANUAL_SKILL);
    let actions = ports(&fixture.subject().whole());
    expect![[r#"
        [
            "Port to OpenCode V1 command (loses permission checks, `hooks` and supporting files)",
            "Port to Codex skill (loses placeholders, injections, `hooks` and its scripts' execute permission)",
        ]
    "#]].assert_debug_eq(&actions.iter().map(|fix| &fix.title).collect::<Vec<_>>());
    let ported = fixture.fixed(0, actions.last().unwrap());
    for file in &ported.files[fixture.files.len()..] {
        let findings =
            SourceFile::new(&ported.workspace, &file.path, &file.text).map(|file| check(&file));
        assert_eq!(findings.unwrap_or_default(), []);
    }
}

#[test]
fn an_old_prompts_names_follow_its_positions() {
    let fixture = Fixture::new("//- .codex/prompts/old.md\nFix $1 in $FILE");
    let ported = port(&fixture.subject().whole(), Destination::ClaudeSkill).unwrap();
    let (path, text) = &ported.files[0];
    let ported = SourceFile::new(&fixture.workspace, path, text).unwrap();
    assert_eq!(rendered(&ported, "a b").0, "Fix a in b");
}

#[test]
fn a_nested_command_is_told_its_new_name() {
    let fixture = Fixture::new("//- .claude/commands/g/n.md\nGo.");
    let ported = port(&fixture.subject().whole(), Destination::ClaudeSkill).unwrap();
    assert!(format!("{ported:?}").contains("The skill is `/g-n`"));
}
