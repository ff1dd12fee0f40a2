//! Findings that depend on other files follow those files. The client here watches nothing.

use serde_json::json;

use crate::client::{Editor, Project, SOUND};

const RULE: &str = "shadowed-name";
const COMMAND: &str = ".claude/commands/today.md";
const SKILL: &str = ".claude/skills/today/SKILL.md";
const PERSONAL: &str = "~/.claude/skills/today/SKILL.md";

#[track_caller]
fn expect_clash(editor: &mut Editor, one: &str, other: &str) {
    for (file, target) in [(one, other), (other, one)] {
        let finding = editor.finding(file, RULE);
        assert_eq!(finding["relatedInformation"][0]["location"]["uri"], editor.uri(target));
    }
}

#[track_caller]
fn expect_peace(editor: &mut Editor, one: &str, other: &str) {
    editor.no_finding(one, RULE);
    editor.no_finding(other, RULE);
}

#[test]
fn both_files_follow_the_disk() {
    let mut editor = Editor::start(&[(COMMAND, SOUND)]);
    editor.open(COMMAND);
    editor.settle();
    for _ in 0..2 {
        editor.project.write(SKILL, SOUND);
        expect_clash(&mut editor, COMMAND, SKILL);
        editor.project.rename(".claude/skills/today", ".claude/skills/tomorrow");
        expect_peace(&mut editor, COMMAND, SKILL);
        editor.project.rename(".claude/skills/tomorrow", ".claude/skills/today");
        expect_clash(&mut editor, COMMAND, SKILL);
        editor.project.remove(".claude/skills");
        expect_peace(&mut editor, COMMAND, SKILL);
    }
}

#[test]
fn a_personal_folder_may_not_exist_yet_and_no_folder_need_be_open() {
    for params in [json!({}), json!({"workspaceFolders": null})] {
        let mut editor = Editor::start_with(&[(SKILL, SOUND)], params);
        editor.open(SKILL);
        editor.settle();
        editor.project.write(PERSONAL, SOUND);
        expect_clash(&mut editor, SKILL, PERSONAL);
        editor.project.rename("~/.claude", "~/.claude-old");
        expect_peace(&mut editor, SKILL, PERSONAL);
        editor.project.rename("~/.claude-old", "~/.claude");
        expect_clash(&mut editor, SKILL, PERSONAL);
        editor.close(SKILL);
        editor.no_finding(PERSONAL, RULE);
    }
}

#[test]
fn an_open_personal_file_learns_of_the_project() {
    let mut editor = Editor::start(&[(PERSONAL, SOUND)]);
    editor.open(PERSONAL);
    editor.settle();
    editor.project.write(SKILL, SOUND);
    expect_clash(&mut editor, PERSONAL, SKILL);
}

#[test]
fn an_unsaved_file_counts_until_it_is_closed() {
    let mut editor = Editor::start(&[(COMMAND, SOUND)]);
    editor.open_with(SKILL, SOUND);
    expect_clash(&mut editor, COMMAND, SKILL);
    editor.close(SKILL);
    expect_peace(&mut editor, COMMAND, SKILL);
}

#[test]
fn a_file_deleted_under_its_buffer_counts_only_once_it_is_edited_again() {
    let mut editor = Editor::start(&[(COMMAND, SOUND), (SKILL, SOUND)]);
    editor.open(SKILL);
    expect_clash(&mut editor, COMMAND, SKILL);
    editor.project.remove(SKILL);
    expect_peace(&mut editor, COMMAND, SKILL);
    editor.edit(SKILL, (3, 0), (3, 0), "Now. ");
    expect_clash(&mut editor, COMMAND, SKILL);
}

#[test]
fn a_name_that_is_typed_counts_until_it_is_discarded() {
    let [one, two] = [".opencode/skills/one/SKILL.md", ".opencode/skills/two/SKILL.md"];
    let named = |name: &str| SOUND.replacen("---\n", &format!("---\nname: {name}\n"), 1);
    let mut editor = Editor::start(&[(one, &named("one")), (two, &named("two"))]);
    editor.open(two);
    editor.settle();
    editor.edit(two, (1, 6), (1, 9), "one");
    expect_clash(&mut editor, one, two);
    editor.close(two);
    expect_peace(&mut editor, one, two);
    editor.project.write(two, &named("one"));
    expect_clash(&mut editor, one, two);
}

#[test]
fn a_subagents_name_counts_as_it_is_typed() {
    let agent = ".claude/agents/helper.md";
    let forking = SOUND.replacen("---\n", "---\ncontext: fork\nagent: helpers\n", 1);
    let mut editor = Editor::start(&[
        (SKILL, &forking),
        (agent, "---\nname: helper\ndescription: Helps\n---\n"),
    ]);
    editor.open(agent);
    editor.finding(SKILL, "unknown-agent");
    editor.edit(agent, (1, 12), (1, 12), "s");
    editor.no_finding(SKILL, "unknown-agent");
}

#[test]
fn the_listings_budget_follows_a_description() {
    const RULE: &str = "description-over-budget";
    let described = |length| format!("---\ndescription: {}\n---\n", "x".repeat(length));
    let project = Project::new(&[(COMMAND, SOUND)]);
    (0..40).for_each(|index| {
        project.write(&format!(".claude/commands/z{index}.md"), &described(1500))
    });
    let mut editor = Editor::spawn(project);
    editor.initialize(json!({}));
    editor.open(COMMAND);
    let message = |editor: &Editor| {
        let mut all =
            editor.published.values().flat_map(|it| it["diagnostics"].as_array().unwrap());
        Some(all.find(|it| it["code"] == RULE)?["message"].clone())
    };
    editor.wait(RULE, message);
    editor.settle();
    let before = message(&editor);
    editor.replace(COMMAND, &described(1500));
    editor.wait("new figures", |editor| message(editor).filter(|now| Some(now) != before.as_ref()));
}
