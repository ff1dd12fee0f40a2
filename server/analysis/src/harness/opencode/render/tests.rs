//! What the recordings cannot show: marks, attachments, failures and the model's invocation.

use crate::fixture::Fixture;
use crate::harness::Invoker;
use crate::render::{Invocation, MarkKind, Outcome, Prompt, Rendering, render_name};

const V2: &str = "//- opencode.json\n{\"agents\": {}}";

fn rendering(source: &str, name: &str, invocation: &Invocation<'_>) -> Rendering {
    let fixture = Fixture::new(source);
    render_name(&fixture.workspace, &fixture.subject().place.session, name, invocation)
}

fn prompt(source: &str, name: &str, invocation: &Invocation<'_>) -> Prompt {
    match rendering(source, name, invocation).outcome {
        Outcome::Rendered(prompt) => prompt,
        other => panic!("{other:?}"),
    }
}

fn failure(source: &str) -> Option<String> {
    match rendering(source, "a", &Invocation::typed("")).outcome {
        Outcome::Aborted { message, .. } => Some(message),
        _ => None,
    }
}

#[test]
fn marks_lead_back_to_the_document() {
    let text = "\n$1$ARGUMENTS !`echo $2` $3\n";
    for config in ["", V2] {
        let source = format!("//- .opencode/commands/a.md\n{text}{config}");
        let prompt = prompt(&source, "a", &Invocation::typed("x y"));
        let marks: Vec<_> = (prompt.marks.iter())
            .map(|mark| (mark.kind, mark.source.unwrap().text(text), mark.span.text(&prompt.text)))
            .collect();
        let expected = [
            (MarkKind::Argument, "$1", "x"),
            (MarkKind::Argument, "$ARGUMENTS", "x y"),
            (MarkKind::Command, "!`echo $2`", "<output of `echo y`>"),
            (MarkKind::Argument, "$3", ""),
        ];
        assert_eq!(marks, expected);
    }
}

#[test]
fn a_block_from_the_arguments_has_no_source() {
    let source = "//- .opencode/commands/a.md\n$ARGUMENTS !`date`";
    let commands = rendering(source, "a", &Invocation::typed("!`pwd`")).commands;
    let found: Vec<_> = commands.iter().map(|it| (&*it.text, it.source.is_some())).collect();
    assert_eq!(found, [("pwd", false), ("date", true)]);
}

#[test]
fn only_v1_attaches_files() {
    let source = "//- .opencode/commands/a.md\n@$1 @b.md, @b.md @gone.md\n//- b.md\n//- ~/c.md\n";
    let attached = |source: &str| prompt(source, "a", &Invocation::typed("~/c.md")).attached;
    assert_eq!(attached(source), ["/home/c.md", "/project/b.md"].map(std::path::PathBuf::from));
    assert!(attached(&format!("{source}{V2}")).is_empty());
}

#[test]
fn a_skill_reaches_the_model_unexpanded() {
    let source = "//- .opencode/skills/s/SKILL.md\n---\nname: s\n---\n$1 !`date`\n\
                  //- .opencode/skills/s/run.sh\n";
    let by_model = Invocation { by: Invoker::Model, ..Invocation::typed("x") };
    let text = prompt(source, "s", &by_model).text;
    assert!(text.starts_with("<skill_content name=\"s\">\n# Skill: s\n\n$1 !`date`\n\nBase"));
    assert!(text.ends_with("/s/run.sh</file>\n</skill_files>\n</skill_content>"));
    let mentioned = prompt(&format!("{source}{V2}"), "@s", &Invocation::typed("x"));
    assert_eq!(mentioned.text, format!("{text}@s x"));
}

#[test]
fn an_unknown_agent_fails_unless_a_plugin_may_add_it() {
    let source = "//- .opencode/commands/a.md\n---\nagent: Plan\n---\nT\n";
    assert!(failure(source).unwrap().contains("no agent is called `Plan`"));
    assert_eq!(failure(&format!("{source}//- opencode.json\n{{\"plugin\": [\"p\"]}}")), None);
}

#[test]
fn each_generation_prefers_its_own_key() {
    let source = r#"//- opencode.json
{"command": {"a": {"template": "old"}}, "commands": {"a": {"template": "new"}}}
"#;
    let v1 = "//- package.json\n{\"dependencies\": {\"opencode-ai\": \"1\"}}";
    assert_eq!(prompt(source, "a", &Invocation::typed("")).text, "new");
    assert_eq!(prompt(&format!("{source}{v1}"), "a", &Invocation::typed("")).text, "old");
}

#[test]
fn only_v1_inherits_fields() {
    let source = "//- .opencode/commands/a.md\nT\n\
                  //- ~/.config/opencode/commands/a.md\n---\nagent: gone\n---\nU\n";
    assert!(failure(source).unwrap().contains("`gone`"));
    assert_eq!(failure(&format!("{source}{V2}")), None);
}

#[test]
fn another_command_can_keep_v1_from_opening() {
    let source = "//- .opencode/commands/a.md\nT\n//- .opencode/commands/b.md\n---\nagent:\n---\n";
    assert!(failure(source).unwrap().contains("b.md: `agent` is empty"));
}
