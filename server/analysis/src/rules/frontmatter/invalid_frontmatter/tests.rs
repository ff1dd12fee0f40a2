use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::RULE;
use crate::fixture::{Fixture, check, check_fix, check_quiet};

fn file(yaml: &str) -> String {
    format!("---\n{yaml}\n---\nBody\n")
}

/// The marked range gets the message, and the fix gives `after`.
#[track_caller]
fn check_both(before: &str, message: &str, after: &str) {
    check(&RULE, before, &[message]);
    check_fix(&RULE, before, after);
}

#[test]
fn names_the_line_that_drops_every_field() {
    for (before, message, after) in [
        (
            "description: Old logs\n«are deleted»",
            "not indented",
            "description: Old logs\n  are deleted",
        ),
        ("description: «Use for:»", "a colon", "description: \"Use for:\""),
        ("description: «'it's'»", "apostrophe", "description: \"it's\""),
        ("description: «\"Ship it»", "never closed", "description: \"Ship it\""),
        ("description: «\"a\" and \"b\"»", "closing quote", "description: '\"a\" and \"b\"'"),
        ("description: «\"say \"hi\"\"»", "closing quote", "description: 'say \"hi\"'"),
        ("description: «\"C:\\dir\"»", "backslash", "description: 'C:\\dir'"),
        ("description: |\n    a\n«  b»", "evenly", "description: |\n  a\n  b"),
        (
            "description: |\n  a\npaths: «[a, b»",
            "never closed",
            "description: |\n  a\npaths: [a, b]",
        ),
        ("«description:D»", "no plain space", "description: D"),
        ("metadata:\n«  a: b: c»", "not valid YAML", "metadata:\n  a: \"b: c\""),
        (
            "description: >\n  D\nargument-hint: «[a] [b]»",
            "breaks the multi-line `description`",
            "description: >\n  D\nargument-hint: \"[a] [b]\"",
        ),
    ] {
        let guarded = |yaml| file(&format!("{yaml}\ndisable-model-invocation: true"));
        check_both(&guarded(before), message, &guarded(after));
        check(&RULE, &guarded(before), &["error: The model can then start it"]);
    }
}

#[test]
fn a_half_typed_line_is_not_glued_to_the_value_above() {
    let source = file("argument-hint: [a] [b]\nmodel: opus\n«allowed»");
    check(&RULE, &source, &["not `key: value`"]);
    assert_eq!(Fixture::new(&source).findings(&RULE)[0].1.fixes, []);
}

#[test]
fn names_the_line_endings_where_they_are_the_cause() {
    let (before, after) = (file("argument-hint: «[a] <b>»"), file("argument-hint: \"[a] <b>\""));
    let crlf = |text: &str| text.replace('\n', "\r\n");
    check_both(&crlf(&before), "error: this file has CRLF", &crlf(&after));
    check_both(&before, "info: in a checkout with CRLF", &after);
}

#[test]
fn reports_misread_values() {
    for (before, message, after) in [
        (
            "description: Post to «#ops now»",
            "is only `Post to`",
            "description: \"Post to #ops now\"",
        ),
        ("description: Fix\n  «#12 now»", "is only `Fix`", "description: \"Fix #12 now\""),
        ("allowed-tools: Bash(gh «#*)»", "is only", "allowed-tools: \"Bash(gh #*)\""),
        ("argument-hint: «#issue»", "is empty", "argument-hint: \"#issue\""),
        ("description: «!urgent» fixes", "a tag", "description: \"!urgent fixes\""),
        ("description: «[TODO: write]»", "as a list", "description: \"[TODO: write]\""),
        (
            "description: Ship.\n«Use when: asked»",
            "for a key",
            "description: \"Ship. Use when: asked\"",
        ),
        ("version: 1.0«description»: Ship", "same line", "version: 1.0\ndescription: Ship"),
        ("description: a «---» b\nmodel: opus", "loses `model`", "description: a — b\nmodel: opus"),
        ("# «---» a ---\nmodel: opus", "loses `model`", "# === a ===\nmodel: opus"),
        (
            "description: a: b\ndisable-model-invocation: «true # why»",
            "counts as false",
            "description: \"a: b\"\ndisable-model-invocation: true # why",
        ),
    ] {
        check_both(&file(before), message, &file(after));
    }
    check(&RULE, &file("«model»: opus\nmodel: haiku"), &["only the last"]);
}

#[test]
fn reports_markers_that_do_not_count() {
    for (before, message, after) in [
        ("«<!-- c -->\n---»\nmodel: a\n---\nB", "line 1", "---\nmodel: a\n---\n<!-- c -->\nB"),
        ("«\r\n---»\r\nmodel: a\r\n---\r\nB", "line 1", "---\r\nmodel: a\r\n---\r\nB"),
        ("«----»\nmodel: a\n----\nB", "not exactly", "---\nmodel: a\n---\nB"),
        ("«---»\rmodel: a\r---\rB", "CR alone", "---\nmodel: a\n---\nB"),
        ("«---»\nmodel: a\n\n# T\nB\n", "never closed", "---\nmodel: a\n---\n\n# T\nB\n"),
        ("«---»\nmodel: a\n\n# T\nB\n\n---\n", "runs on", "---\nmodel: a\n---\n\n# T\nB\n\n---\n"),
        ("«---»\nmodel: a\n\nB\n|---|\n", "runs on", "---\nmodel: a\n---\n\nB\n|---|\n"),
        ("«model: a»\n---\nB", "no `---` line above", "---\nmodel: a\n---\nB"),
        ("«model: a»\n\nB", "no `---` line above", "---\nmodel: a\n---\n\nB"),
    ] {
        check_both(before, message, after);
    }
}

#[test]
fn reports_a_second_block() {
    check(&RULE, "---\nmodel: a\n---\n\n«---»\neffort: low\n---\n", &["loses `effort`"]);
}

#[test]
fn a_file_past_a_size_limit_does_not_load() {
    let skill =
        |size: usize| format!("//- .claude/skills/a/SKILL.md\n«a»{}", "\n".repeat(size - 1));
    check_quiet(&RULE, &skill(1_000_000));
    check(&RULE, &skill(1_000_001), &["larger than 1,000,000 bytes"]);
    check(&RULE, &format!("«---»\na: {}\n---\n", "a".repeat(65_533)), &["longer than 65,536"]);
}

#[test]
fn says_what_other_harnesses_do() {
    let codex = |text: &str| format!("//- .agents/skills/a/SKILL.md\n{text}");
    let valid = codex(&file("description: D"));
    check_both(&valid.replacen("---", "«\u{feff}---»", 1), "byte order mark", &valid);
    check(&RULE, &codex("«---»\nname: a\n---\n"), &["Codex does not load this skill: it has no"]);
    check(&RULE, &codex(&file("description: 'D'\n«\t# note»")), &["error: a tab stands"]);

    let opencode = |yaml| format!("//- .opencode/commands/a.md\n{}", file(yaml));
    let (before, after) = (opencode("description: «'it's'»"), opencode("description: \"it's\""));
    check_both(&before, "with the prompt. OpenCode V2 does not load", &after);
    check_both(&opencode("agent: a\n«agent»: b"), "set twice", &opencode("agent: b"));
}

#[test]
fn a_fix_is_safe_only_if_it_brings_back_texts() {
    let is_safe = |yaml| Fixture::new(&file(yaml)).findings(&RULE)[0].1.fixes[0].safe;
    assert!(is_safe("description: 'it's'"));
    assert!(!is_safe("description: 'it's'\nallowed-tools: Bash"));
}

#[test]
fn quiet_where_the_harness_reads_what_was_meant() {
    for yaml in [
        "",
        "# only a comment",
        "description: Use when: asked\nargument-hint: [a] [b]",
        "description: Ship it # keep this short\nmodel: opus #slow",
        "description: \"Fix #12\"\nargument-hint: [file]",
        "description: &text Ship\nwhen_to_use: *text",
        "description: C# and F#\n\n# Tools\nallowed-tools:\n\n- Read\n",
    ] {
        check_quiet(&RULE, &file(yaml));
    }
    check_quiet(&RULE, "# Title\n\n---\n\nNote: a rule.\n\n---\n");
    check_quiet(&RULE, "usage: /demo\n\nText");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_frontmatter_gets_sound_findings(rest in "(\ndescription: |\nmodel:|é|a b|: | #|- |\n|\r\n|  |\t|---|[\\[\\]\"'|>&!*]){0,12}") {
        let fixture = Fixture::new(&format!("---{rest}\n---\nBody\n"));
        let file = fixture.subject();
        let mut findings = Vec::new();
        for doc in file.documents() {
            super::check(&doc, &mut findings);
        }
        for finding in findings {
            prop_assert!(fixture.files[0].text.get(finding.span.range()).is_some());
            for fix in finding.fixes {
                prop_assert!(fixture.fixed(0, &fix).subject().whole().header().is_intact());
            }
        }
    }
}

#[test]
fn a_template_is_only_info() {
    check(&RULE, "---\ndescription: «{{summary}}»\n---\n", &["info: as a map"]);
}

#[test]
fn a_second_block_weighs_what_it_loses() {
    let skill = |field| {
        format!("//- .agents/skills/a/SKILL.md\n---\ndescription: d\n---\n«---»\n{field}\n---\n")
    };
    check(&RULE, &skill("name: b"), &["error: loses `name`"]);
    check(&RULE, &skill("metadata: {}"), &["info: loses `metadata`"]);
}
