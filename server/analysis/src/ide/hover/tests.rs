use expect_test::{Expect, expect};

use crate::fixture::Fixture;

fn hover_with(source: &str, arguments: Option<&str>) -> Option<String> {
    let fixture = Fixture::new(source);
    let hover = super::hover(&fixture.subject(), fixture.cursor(), arguments)?;
    if let Some(&marked) = fixture.files[0].ranges.first() {
        assert_eq!(hover.span, marked);
    }
    Some(hover.markup.to_markdown())
}

#[track_caller]
fn check(source: &str, expected: Expect) {
    expected.assert_eq(&hover_with(source, None).unwrap());
}

#[track_caller]
fn check_says(source: &str, words: &str) {
    let hover = hover_with(source, None).unwrap();
    assert!(hover.contains(words), "{hover}");
}

#[test]
fn a_placeholder_shows_its_value_and_its_line() {
    check(
        "---\nargument-hint: <issue> <level>\n---\nA\r\nFix «$‸0» at $1, for \\$5.\r\nB",
        expect![[r#"
            `$0` is the first argument (`issue`). It becomes `issue`.

            ```text
            Fix issue at level, for $5.
            ```

            Shown for `/demo issue level` (made-up arguments)."#]],
    );
}

#[test]
fn the_authors_arguments_replace_the_made_up_ones() {
    expect![[r#"
        `$1` is the second argument. It is not given, so it stays as written.

        ```text
        Fix a b at $1
        ```

        Shown for `/demo 'a b'`."#]]
    .assert_eq(&hover_with("Fix $0 at ‸$1", Some("'a b'")).unwrap());
}

#[test]
fn a_placeholder_has_a_value_in_a_command_that_aborts() {
    check(
        "!`gh issue view ‸$0`",
        expect![[r#"
            `$0` is the first argument. It becomes `first-argument`.

            ```sh
            gh issue view first-argument
            ```

            Does not run: it is refused because no `allowed-tools` rule covers `gh issue view first-argument`. That aborts the invocation, and nothing reaches the model.

            Shown for `/demo first-argument` (made-up arguments)."#]],
    );
}

#[test]
fn a_placeholder_that_only_looks_live_says_why() {
    check_says("It costs ‸$1.50", "reads as an amount");
    check_says("‸${CLAUDE_SKILL_DIR}", "in this kind of file");
    check_says(
        "---\narguments: [pr]\ndescription: For:\n---\n‸$pr",
        "frontmatter that declares it",
    );
}

#[test]
fn a_variable_shows_its_value() {
    check(
        "//- .claude/skills/a/SKILL.md\nRead ‸${CLAUDE_SKILL_DIR}/b.md",
        expect![[r#"
        `${CLAUDE_SKILL_DIR}` becomes `/project/.claude/skills/a`.

        ```text
        Read /project/.claude/skills/a/b.md
        ```

        The folder that holds this `SKILL.md`."#]],
    );
}

#[test]
fn an_injection_says_what_permits_it_and_what_a_failure_does() {
    check(
        "---\nallowed-tools: Bash(npm test)\n---\nTests: «!`npm‸ test`»",
        expect![[r#"
        ```sh
        npm test
        ```

        Runs before the model sees the prompt. It is allowed because `Bash(npm test)` in `allowed-tools` covers it.

        If it fails, with any exit status but 0, the whole invocation aborts."#]],
    );
    check_says("!`cat‸ a || true`", "always exits with 0");
    check_says("!`grep‸ a b`", "status 1 is taken as an answer");
    check_says("!`git‸ status` !`npm test`", "the refusal of `npm test`");
    check_says("//- .opencode/commands/a.md\n!`npm‸ test`", "nobody is told");
}

#[test]
fn an_injection_that_does_not_run_says_why() {
    check_says("Date:!`da‸te`", "its `!` follows `:`");
    let disabled = "!`l‸s`\n//- .claude/settings.json\n{\"disableSkillShellExecution\": true}";
    check_says(disabled, "disabled by policy");
}

#[test]
fn plain_text_has_no_hover() {
    for source in ["Pl‸ain $0", "Prefer `warn!` t‸o `dbg!`", "---\nmodel: opus\n---\n‸", "‸"]
    {
        assert_eq!(hover_with(source, None), None, "{source}");
    }
}

#[test]
fn a_description_shows_the_entry_and_the_room_left() {
    check(
        "---\n«description: Review <b>‸»\nwhen_to_use: Before a commit\n---\n",
        expect![[r#"
        The model's list has this entry:

        ```text
        - demo: Review &lt;b&gt; - Before a commit
        ```

        34 of 1,536 characters: 1,502 left."#]],
    );
    check_says(&format!("---\ndescription: ‸{}\n---\n", "a".repeat(1540)), "4 too many");
    check_says("---\ndescription: ‸A\ndisable-model-invocation: true\n---\n", "has no entry");
    check_says("//- .agents/skills/a/SKILL.md\n---\ndescription: ‸Lint\n---\n", "not part of it");
}

#[test]
fn the_opener_shows_the_invocation_and_the_prompt() {
    check(
        "«-‸--»\narguments: [env]\ndisable-model-invocation: true\n---\nShip $env: !`pwd`",
        expect![[r#"
            `/demo`: in Claude Code, only you can invoke this command.

            Shown for `/demo env` (made-up arguments).

            The model receives about 7 tokens:

            ```text
            Ship env: <output of `pwd`>
            ```"#]],
    );
    check_says("‸---\ndescription: A\n---\n!`npm test`", "The invocation aborts");
}

#[test]
fn a_skill_for_the_model_alone_shows_what_the_model_gets() {
    check(
        "//- .claude/skills/a/SKILL.md\n---\nna‸me: a\nuser-invocable: false\n---\nBody",
        expect![[r#"
            `/a`: in Claude Code, only the model can invoke this skill.

            The model receives about 16 tokens:

            ```text
            Base directory for this skill: /project/.claude/skills/a

            Body
            ```"#]],
    );
}

#[test]
fn a_key_shows_its_docs_and_values() {
    check_says("---\n«eff‸ort»: low\n---\n", "takes `low`, `medium`");
    check(
        "---\nuser-invok‸able: false\n---\n",
        expect!["`user-invokable` has no effect in Claude Code. Did you mean `user-invocable`?"],
    );
    check_says("---\npa‸ths: a\n---\n", "no effect in Claude Code, in this kind of file");
}

#[test]
fn each_target_that_differs_is_shown() {
    let source = "//- .opencode/skills/a/SKILL.md\n---\nname: a\ndescription: A\n---\nFix ‸$1 now";
    expect![[r#"
        **OpenCode V1**

        `$1` is the first argument and, as the highest position, all after it. It becomes `x y`.

        ```text
        Fix x y now
        ```

        **OpenCode V1, when the model loads it**

        `$1` stays as written: nothing is substituted.

        ```text
        Fix $1 now
        ```

        **OpenCode V2**

        `$1` stays as written: nothing is substituted.

        ```text
        Fix $1 now
        ```

        Shown for `/a x y`."#]]
    .assert_eq(&hover_with(source, Some("x y")).unwrap());
}

#[test]
fn a_further_target_is_shown_where_it_differs() {
    let skill = "//- .claude/skills/a/SKILL.md\n---\nname: a\ndescription: A\n---\n‸$0 !`pwd`\n";
    let source = format!("{skill}//- skill-lsp.toml\ntargets = [\"claude-code\", \"codex\"]");
    check_says(&source, "**Codex**\n\n`$0` stays as written");
}

#[test]
fn a_name_shows_what_it_reaches() {
    check(
        "Run /«li‸nt»\n//- ~/.claude/skills/lint/SKILL.md\nFind faults",
        expect![[r#"
        `/lint` is the personal skill `~/.claude/skills/lint/SKILL.md`.

        ```text
        Find faults
        ```"#]],
    );
}

#[test]
fn works_inside_a_json_template() {
    let source = r#"{"command": {"a": {"template": "\"A\"\nFix «‸$1»"}}}"#;
    check_says(&format!("//- opencode.json\n{source}"), "```text\nFix first-argument\n```");
}

#[test]
fn the_name_and_the_template_key_in_json_show_the_prompt() {
    for command in [r#""«‸a»": {"template": "Go"}"#, r#""a": {"«temp‸late»": "Go"}"#] {
        let source = format!("//- opencode.json\n{{\"command\": {{{command}}}}}");
        check_says(&source, "`/a`: in OpenCode V1 and OpenCode V2, only you");
    }
}

#[test]
fn an_attachment_says_who_sends_the_file() {
    check(
        "//- .opencode/commands/a.md\nSee ‸@«notes.md»\n//- notes.md\n",
        expect![[r#"
            **OpenCode V1**

            When you invoke this command, the contents of `notes.md` go with the prompt.

            **OpenCode V2**

            Nothing is attached: the model gets only the path, as text."#]],
    );
    assert_eq!(hover_with("Ask @some‸one", None), None);
}

#[test]
fn nothing_in_a_file_becomes_a_link() {
    let link = "`` ``` [a](command:b) ![c](https://d) <!--e-->";
    for source in [
        format!("‸---\nargument-hint: '{link}'\n---\n```\n{link}"),
        format!("---\ndescription: ‸'{link}'\n---\n"),
        format!("‸$ARGUMENTS {link}"),
    ] {
        let hover = hover_with(&source, Some(link)).unwrap();
        let markdown = skill_lsp_syntax::markdown::Markdown::parse(&hover, 0);
        assert!(markdown.links.is_empty() && markdown.comments.is_empty(), "{hover}");
    }
}
