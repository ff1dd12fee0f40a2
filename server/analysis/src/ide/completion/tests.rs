use skill_lsp_syntax::Edit;

use super::{Completion, completions};
use crate::fixture::Fixture;

const SKILL: &str = "//- .claude/skills/pdf/SKILL.md\n";
const SUPPORT: &str =
    "\n//- .claude/skills/pdf/my forms.md\n//- .claude/skills/pdf/scripts/fill.py\n//- README.md\n";

fn complete(fixture: &Fixture) -> Vec<Completion> {
    completions(&fixture.subject(), fixture.cursor())
}

fn labels(source: &str) -> Vec<String> {
    complete(&Fixture::new(source)).into_iter().map(|completion| completion.label).collect()
}

fn offers(source: &str, label: &str) -> bool {
    labels(source).iter().any(|offered| offered == label)
}

/// The file after taking the completion with this label.
#[track_caller]
fn take(source: &str, label: &str) -> String {
    let fixture = Fixture::new(source);
    let offered = complete(&fixture);
    let Some(taken) = offered.iter().find(|it| it.label == label) else { panic!("{offered:#?}") };
    Edit::apply_all(fixture.subject().text, [&taken.edit])
}

#[test]
fn keys_are_those_of_the_harness_and_the_kind_of_file() {
    let source = "---\ndescription: A\n‸\n---\n";
    assert!(offers(source, "argument-hint"));
    assert!(!offers(source, "description") && !offers(source, "paths"));
    assert!(offers(&format!("{SKILL}{source}"), "paths"));
    let opencode = format!("//- .opencode/commands/a.md\n{source}");
    assert!(offers(&opencode, "subtask") && !offers(&opencode, "allowed-tools"));
}

#[test]
fn a_key_gets_one_colon() {
    assert_eq!(take("---\r\nmo‸\r\n---\r\n", "model"), "---\r\nmodel: \r\n---\r\n");
    assert_eq!(take("---\nmo‸de: opus\n---\n", "model"), "---\nmodel: opus\n---\n");
}

#[test]
fn keys_come_before_the_closer_is_typed() {
    for source in ["---\n‸", "---\nmo‸", "---\ndescription: A\n‸", "---\ndescription: A\nmo‸"]
    {
        assert!(offers(source, "model"), "{source}");
    }
    assert!(labels("---\ndescription: A\n---\nmo‸").is_empty());
}

#[test]
fn values_follow_the_key() {
    assert_eq!(labels("---\nuser-invocable: ‸\n---\n"), ["true", "false"]);
    assert_eq!(take("---\neffort: h‸\n---\n", "high"), "---\neffort: high\n---\n");
    assert_eq!(take("---\nmodel:‸\n---\n", "opus"), "---\nmodel: opus\n---\n");
    assert!(labels("---\ndescription: See /‸\n---\n").is_empty());
    let agents =
        "---\nagent: ‸\n---\n//- .claude/agents/a.md\n---\nname: checker\ndescription: A\n---\n";
    assert!(offers(agents, "checker") && offers(agents, "Explore"));
}

#[test]
fn rules_come_from_the_injections() {
    let body = "\n---\n!`npm test`";
    let rule = "Bash(npm test)";
    assert_eq!(labels(&format!("---\nallowed-tools: ‸{body}"))[..2], [rule, "Agent"]);
    for (before, after) in [
        ("Read, Ba‸", "Read, Bash(npm test)"),
        ("[Read, Bash(npm t‸)]", "[Read, Bash(npm test)]"),
        ("\n  - ‸", "\n  - Bash(npm test)"),
    ] {
        let taken = take(&format!("---\nallowed-tools: {before}{body}"), rule);
        assert_eq!(taken, format!("---\nallowed-tools: {after}{body}"));
    }
    assert!(!offers(&format!("---\nallowed-tools: {rule} ‸{body}"), rule));
}

#[test]
fn a_rule_is_offered_only_if_it_is_needed_and_works() {
    let rules = |body: &str| {
        let mut offered = labels(&format!("---\nallowed-tools: ‸\n---\n{body}"));
        offered.retain(|label| label.contains('('));
        offered
    };
    assert_eq!(
        rules("!`npm test && make lint` !`make lint`"),
        ["Bash(npm test)", "Bash(make lint)"]
    );
    assert_eq!(rules("!`npm run $0`"), ["Bash(npm run *)"]);
    assert_eq!(rules("!`git status`"), [""; 0]);
}

#[test]
fn a_subagent_is_offered_the_skills_that_it_can_load() {
    let source = "//- .claude/agents/a.md\n---\nname: a\nskills:\n  - ‸\n---\n\
        //- .claude/skills/lint/SKILL.md\nLint\n\
        //- .claude/skills/ship/SKILL.md\n---\ndisable-model-invocation: true\n---\n";
    assert_eq!(labels(source), ["lint"]);
}

#[test]
fn placeholders_are_those_of_the_harness() {
    assert_eq!(labels("---\narguments: [pr]\n---\n$‸")[..3], ["$pr", "$ARGUMENTS", "$0"]);
    assert_eq!(labels("//- .opencode/commands/a.md\nx$‸"), ["$ARGUMENTS", "$1", "$2", "$3"]);
    assert!(!offers("$‸", "${CLAUDE_SKILL_DIR}"));
    assert_eq!(take(&format!("{SKILL}${{CL‸}}"), "${CLAUDE_SKILL_DIR}"), "${CLAUDE_SKILL_DIR}");
    assert!(labels("\\$‸").is_empty());
}

#[test]
fn placeholders_complete_inside_json() {
    let config =
        |template: &str| format!(r#"{{"command": {{"a": {{"template": "A\n{template}"}}}}}}"#);
    let source = format!("//- opencode.json\n{}", config("$A‸"));
    assert_eq!(take(&source, "$ARGUMENTS"), config("$ARGUMENTS"));
}

#[test]
fn members_complete_inside_json() {
    let config = |member: &str| format!(r#"{{"command": {{"a": {{"template": "é", {member}}}}}}}"#);
    let source = |member| format!("//- opencode.json\n{}", config(member));
    for (before, label, after) in [
        (r#""agent": "‸""#, "plan", r#""agent": "plan""#),
        (r#""agent": "pl‸""#, "plan", r#""agent": "plan""#),
        (r#""sub‸": true"#, "subtask", r#""subtask": true"#),
    ] {
        assert_eq!(take(&source(before), label), config(after));
    }
    assert!(!offers(&source(r#""n‸": 1"#), "name"));
}

#[test]
fn a_skill_rule_is_offered_the_skills() {
    let source = format!("---\nallowed-tools: Read Skill(p‸)\n---\n{SKILL}A");
    assert_eq!(take(&source, "Skill(pdf)"), "---\nallowed-tools: Read Skill(pdf)\n---\n");
}

#[test]
fn skill_names_follow_their_sigil() {
    assert_eq!(take(&format!("Run `/p‸`\n{SKILL}A"), "/pdf"), "Run `/pdf`\n");
    assert!(labels(&format!("See usr/‸\n{SKILL}A")).is_empty());
    assert!(labels(&format!("See https://‸\n{SKILL}A")).is_empty());
    assert_eq!(labels("//- .agents/skills/a/SKILL.md\n---\ndescription: A\n---\nUse $‸"), ["$a"]);
}

#[test]
fn supporting_files_are_written_so_that_they_are_found() {
    let skill = |body: &str| format!("{SKILL}{body}{SUPPORT}");
    assert_eq!(labels(&skill("${CLAUDE_SKILL_DIR}/‸")), ["my forms.md", "scripts/"]);
    assert_eq!(take(&skill("[a](scripts/‸)"), "fill.py"), "[a](scripts/fill.py)\n");
    assert_eq!(take(&skill("[a](m‸)"), "my forms.md"), "[a](my%20forms.md)\n");
    assert_eq!(take(&skill("@‸"), "scripts/"), "@${CLAUDE_SKILL_DIR}/scripts/\n");
    assert_eq!(take(&skill("@R‸"), "README.md"), "@README.md\n");
    assert!(labels(&skill("me@‸")).is_empty());
}

#[test]
fn a_skeleton_passes_every_rule() {
    for (path, label) in [
        (".claude/skills/pdf/SKILL.md", "skill"),
        (".claude/commands/pdf.md", "command"),
        (".opencode/skills/pdf/SKILL.md", "skill"),
        (".opencode/commands/pdf.md", "command"),
        (".agents/skills/pdf/SKILL.md", "skill"),
    ] {
        let text = take(&format!("//- {path}\ns‸"), label);
        let filled = Fixture::new(&format!("//- {path}\n{text}"));
        assert!(filled.subject().whole().summary().identity.has_description, "{text}");
        assert_eq!(crate::check(&filled.subject()), [], "{text}");
    }
    assert!(labels("Text s‸").is_empty());
}
