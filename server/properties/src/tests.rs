use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use skill_lsp_analysis::check;
use skill_lsp_syntax::{Unit, json};

use super::*;

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "name", "description", "arguments", "argument-hint", "allowed-tools", "allowed_tools", "model",
    "context", "agent", "disable-model-invocation", "user-invocable", "when_to_use", "paths", "subtask",
    "metadata", "Description",
];
#[rustfmt::skip]
const VALUES: &[&str] = &[
    "x", "Deploy to production", "true", "false", "fork", "gpt", "file mode", "[file, mode]", "[a] [b]",
    "Read, Bash(git:*)", "Bash(npm test)", "[Read]", "\n  - Read\n  - bash", "\"a: b\"", "'it''s'",
    "Use when: asked", "fix #12", "a # note", ">\n  é\n  😀", "|-\n  a\n\n  b", "\n  k: v", "", "<b>",
];
#[rustfmt::skip]
const YAML: &[&str] = &[
    " ", "\n", "\n  ", "\t", ": ", "- ", "\"", "'", "[", "]", "{", "}", ",", "#", "|", "&a ", "*a", "---",
    "é", "\\", "k", "\u{a0}", "\u{1}",
];
#[rustfmt::skip]
const BODY: &[&str] = &[
    " ", " ", "\n", "\n\n", "é😀", "$0", "$1", "$2", "$ARGUMENTS", "$ARGUMENTS[1]", "$file", "costs $5", "\\",
    "${CLAUDE_SKILL_DIR}", "${CLAUDE_NOPE}", "{{args}}", "awk '$1 > 9'", "!`date`", "x:!`pwd`", "`", "!",
    " !`npm test`", " !`grep a $0`", " !`./scripts/run.sh`", "\n```!\ngit log\n```\n", "\n```bash\n",
    "\n```\n", "[a](missing.md)", "@src/a.md", "/x", "# Title\n", "<!-- ", " -->", "Run git push.",
];
#[rustfmt::skip]
const SHELL: &[&str] = &[
    " ", " ", " ", "git log", "cat", "grep", "sed", "find", "cd", "echo", "-i", "--all", "../a", "~/é", "*",
    "$1", "$HOME", "${", "}", "$(", ")", "(", "\"", "'", "\\", "|", "&&", "||", ";", "&", ">", "2>&1", "<<E\n",
    "\nE\n", "A=1", "if ", "; then ", "; fi", "[ ", " ]", "#",
];

fn pieces(from: &'static [&str], most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(from), 0..most).prop_map(|pieces| pieces.concat())
}

/// Frontmatter with up to `noise` stray pieces after each value, and a body.
fn definition(noise: usize) -> impl Strategy<Value = String> {
    let line = (select(KEYS), select(VALUES), pieces(YAML, noise + 1))
        .prop_map(|(key, value, noise)| format!("{key}: {value}{noise}\n"));
    (prop::collection::vec(line, 0..5), pieces(BODY, 12))
        .prop_map(|(lines, body)| format!("---\n{}---\n{body}", lines.concat()))
}

fn any_definition() -> impl Strategy<Value = String> {
    (prop_oneof![definition(0), definition(2)], any::<bool>())
        .prop_map(|(text, crlf)| if crlf { text.replace('\n', "\r\n") } else { text })
}

/// Each finding's rule and line.
fn findings(place: &str, text: &str) -> Vec<(&'static str, usize)> {
    with_file(place, text, |file| {
        let line = |offset| file.whole().lines().position(offset, Unit::Char).line;
        check(file).iter().map(|finding| (finding.rule, line(finding.span.start))).collect()
    })
}

#[test]
fn no_fix_adds_a_rule_that_another_rewrites() {
    fixes_are_sound(PLACES[0], "!`tru: || nohup ls`");
}

#[test]
fn no_fix_adds_a_key_where_it_breaks_the_frontmatter() {
    for yaml in
        ["description: D\n...", "text", "description:D", "[a]", "{\"description\": \"Deploy\"}"]
    {
        for place in PLACES {
            fixes_are_sound(place, &format!("---\n{yaml}\n---\n!`npm test`"));
        }
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn yaml_spans_are_valid(text in pieces(YAML, 16)) {
        yaml_is_sound(&text);
        yaml_is_sound(&format!("---\nk: {text}\n---\n"));
    }

    #[test]
    fn any_definition_gets_valid_answers(
        place in select(&PLACES[..]),
        text in any_definition(),
        arguments in pieces(BODY, 4),
        cursor: usize,
    ) {
        answers_are_sound(place, &text, &arguments, cursor);
    }

    #[test]
    fn any_command_gets_a_verdict(command in pieces(SHELL, 12), cursor: usize) {
        shell_is_sound(&command);
        answers_are_sound(PLACES[1], &format!("```!\n{command}\n```"), "a", cursor);
    }

    #[test]
    fn a_command_in_json_gets_valid_answers(template in pieces(BODY, 12), cursor: usize) {
        let text = format!(r#"{{"command": {{"x": {{"template": {}}}}}}}"#, json::quote(&template));
        json_is_sound(&text);
        answers_are_sound("opencode.json", &text, "a b", cursor);
        fixes_are_sound("opencode.json", &text);
    }

    #[test]
    fn fixes_converge_and_keep_other_fields(place in select(&PLACES[..]), text in any_definition()) {
        fixes_are_sound(place, &text);
    }

    /// Harnesses mend invalid YAML differently in such files, and Codex stumbles over a BOM.
    #[test]
    fn crlf_and_a_bom_change_no_finding(place in select(&PLACES[..4]), text in definition(0)) {
        use skill_lsp_analysis::harness::Status;
        if with_file(place, &text, |file| file.whole().header().status == Status::Parsed) {
            let expected = findings(place, &text);
            prop_assert_eq!(&findings(place, &text.replace('\n', "\r\n")), &expected);
            prop_assert_eq!(&findings(place, &format!("\u{feff}{text}")), &expected);
        }
    }
}
