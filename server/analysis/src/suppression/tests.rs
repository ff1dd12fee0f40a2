use super::suppressing_fixes;
use crate::fixture::Fixture;
use crate::render::{Invocation, Outcome};
use crate::{Finding, check};

const GLUED: &str = "glued-injection";

fn findings(fixture: &Fixture, rule: &str) -> Vec<Finding> {
    check(&fixture.subject()).into_iter().filter(|finding| finding.rule == rule).collect()
}

fn flagged(source: &str) -> Vec<String> {
    let fixture = Fixture::new(source);
    findings(&fixture, GLUED)
        .iter()
        .map(|it| it.span.text(&fixture.files[0].text).to_owned())
        .collect()
}

/// The workspace after each fix that silences the first finding of `rule`.
fn suppressed(source: &str, rule: &str) -> Vec<(String, Fixture)> {
    let fixture = Fixture::new(source);
    let fixes = suppressing_fixes(&fixture.subject(), &findings(&fixture, rule)[0]);
    fixes.iter().map(|fix| (fix.title.clone(), fixture.fixed(0, fix))).collect()
}

#[test]
fn a_comment_silences_a_rule_or_one_finding() {
    let with = |comment: &str| flagged(&format!("---\n{comment}\n---\nA:!`date` B:!`pwd`\n"));
    assert_eq!(with("# skill-lsp: ignore glued-injection"), [""; 0]);
    assert_eq!(with("#skill-lsp:ignore unknown-model,glued-injection "), [""; 0]);
    assert_eq!(with("model: opus # skill-lsp: ignore glued-injection"), [""; 0]);
    assert_eq!(with("# skill-lsp: ignore glued-injection at A:!`date`"), ["!`pwd`"]);
    assert_eq!(with("# skill-lsp: ignore glued-injection at pwd"), ["!`date`"]);
    assert_eq!(with("# skill-lsp: ignore glued-injection at B:").len(), 2);
    assert_eq!(with("# skill-lsp: ignore unknown-model").len(), 2);
}

#[test]
fn text_that_is_no_comment_silences_nothing() {
    for source in [
        "# skill-lsp: ignore glued-injection\n",
        "---\n---\n# skill-lsp: ignore glued-injection\n",
        "---\ndescription: |\n  a\n  # skill-lsp: ignore glued-injection\n---\n",
        "---\ndescription: 'a # skill-lsp: ignore glued-injection\n  b'\n---\n",
    ] {
        assert_eq!(flagged(&format!("{source}A:!`date`")).len(), 1, "{source}");
    }
}

#[test]
fn the_fixes_write_a_comment_at_the_top() {
    let fixed = suppressed("---\r\nmodel: opus\r\n---\r\nThe date:!`date` and B:!`pwd`", GLUED);
    let shown: Vec<_> = fixed
        .iter()
        .map(|(title, it)| (&**title, it.files[0].text.lines().nth(1).unwrap()))
        .collect();
    assert_eq!(
        shown,
        [
            (
                "Ignore this `glued-injection` finding",
                "# skill-lsp: ignore glued-injection at date:!`date`"
            ),
            ("Ignore `glued-injection` in this file", "# skill-lsp: ignore glued-injection"),
        ]
    );
    assert!(fixed.iter().all(|(_, it)| !it.files[0].text.replace("\r\n", "").contains('\n')));
}

#[test]
fn the_same_text_is_told_apart_by_its_neighbours() {
    let fixed = suppressed("Start date:!`date`\nEnd date:!`date`\n", GLUED);
    assert_eq!(findings(&fixed[0].1, GLUED).len(), 1);
    let fixed = suppressed("A:!`date`\nA:!`date`\n", GLUED);
    assert_eq!(fixed[0].0, "Ignore these 2 identical `glued-injection` findings");
}

fn meaning(fixture: &Fixture) -> (Vec<(String, Option<String>)>, String) {
    let file = fixture.subject();
    let document = file.whole().exact();
    let fields =
        document.fields().0.iter().map(|it| (it.key.clone(), it.value.as_str().map(str::to_owned)));
    let Outcome::Rendered(prompt) = document.render(&Invocation::typed("a b")).outcome else {
        panic!("{} does not render", file.text)
    };
    (fields.collect(), prompt.text)
}

#[test]
fn no_fix_changes_a_field_or_the_prompt() {
    let subjects = [
        (".claude/commands/a.md", GLUED, "A:!`date`\n"),
        (".claude/skills/a/SKILL.md", GLUED, "A:!`git log --- x: y`\n"),
        (".opencode/commands/a.md", "claude-only-syntax", "Move $ARGUMENTS[0] away.\n"),
        (".agents/skills/a/SKILL.md", "unportable-injection", "Changes: !`git diff`\n"),
    ];
    let headers = [
        "---\nname: a\ndescription: d\n---\n",
        "---\nname: a\ndescription: Use when: it is late\n---\n",
        "---\n  name: a\n  description: |\n    d\n\n---\n",
        "",
        "\n\n  ",
        "---\n---\n",
        "\u{feff}",
        "\u{feff}---\nname: a\ndescription: d\n---\n",
    ];
    for (path, rule, body) in subjects {
        // Codex loads no skill without a description, or with a BOM.
        let headers = if path.starts_with(".agents") { &headers[..3] } else { &headers[..] };
        for (header, eol) in headers.iter().flat_map(|header| [(header, "\n"), (header, "\r\n")]) {
            let source = format!("//- {path}\n{}", format!("{header}{body}").replace('\n', eol));
            let fixed = suppressed(&source, rule);
            assert!(!fixed.is_empty(), "{source:?}");
            for (title, after) in fixed {
                assert_eq!(meaning(&after), meaning(&Fixture::new(&source)), "{title}: {source:?}");
                assert_eq!(findings(&after, rule), [], "{title}: {source:?}");
                assert_eq!(findings(&after, "unused-suppression"), [], "{title}: {source:?}");
            }
        }
    }
}

#[test]
fn codex_shows_comments_to_the_model_so_the_configuration_is_used() {
    let skill = "//- .agents/skills/a/SKILL.md\n---\ndescription: d\n---\nSee !`git diff`\n";
    let section = "[[overrides]]\npaths = [\"/.agents/skills/a/SKILL.md\"]\nrules.unportable-injection = \"off\"\n";
    let config = |source: &str| {
        let fixed = suppressed(source, "unportable-injection");
        fixed.iter().map(|(_, it)| it.files[1].text.clone()).collect::<Vec<_>>()
    };
    assert_eq!(config(skill), [section]);
    assert_eq!(
        config(&format!("{skill}//- skill-lsp.toml\n[rules]")),
        [format!("[rules]\n\n{section}")]
    );
    assert_eq!(config(&format!("{skill}//- skill-lsp.toml\noverrides = []")), [""; 0]);
}

#[test]
fn new_frontmatter_never_hides_another_finding() {
    let fixed = suppressed("name: a\ndescription: d\n---\nA:!`date`\n", GLUED);
    assert!(!fixed.is_empty());
    assert!(fixed.iter().all(|(_, it)| findings(it, "invalid-frontmatter").len() == 1));
}

#[test]
fn jsonc_takes_a_comment_and_json_does_not() {
    let config = r#"{"command": {"a": {"template": "Move $ARGUMENTS[0] away."}}}"#;
    let rule = "claude-only-syntax";
    let fixed = suppressed(&format!("//- opencode.jsonc\n{config}"), rule);
    assert_eq!(fixed[1].1.files[0].text, format!("// skill-lsp: ignore {rule}\n{config}"));
    assert!(fixed.iter().all(|(_, it)| findings(it, rule).is_empty()));
    let fixed = suppressed(&format!("//- opencode.json\n{config}"), rule);
    assert!(fixed.len() == 1 && fixed[0].1.files[0].text == config);
}
