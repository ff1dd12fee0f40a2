//! Files that are not open, workspace folders, progress and cancellation.

use serde_json::{Value, json};

use crate::client::{Editor, FAULTY, GLUED, Project, SOUND, also_able_to, frame};

const COMMAND: &str = ".claude/commands/today.md";

#[test]
fn closed_files_follow_the_disk() {
    let nested = "packages/new/.claude/commands/today.md";
    let mut editor = Editor::start(&[(COMMAND, FAULTY), ("packages/README.md", "")]);
    editor.finding(COMMAND, GLUED);
    editor.project.write(COMMAND, SOUND);
    editor.no_finding(COMMAND, GLUED);
    editor.project.write(nested, FAULTY);
    editor.finding(nested, GLUED);
    editor.project.write(".gitignore", "packages/\n");
    editor.no_finding(nested, GLUED);
}

#[test]
fn the_buffer_counts_while_it_is_open_and_the_disk_afterwards() {
    let mut editor = Editor::start(&[(COMMAND, FAULTY)]);
    editor.open_with(COMMAND, SOUND);
    editor.settle();
    editor.no_finding(COMMAND, GLUED);
    editor.close(COMMAND);
    editor.finding(COMMAND, GLUED);
}

#[test]
fn folders_come_and_go() {
    let [a, b, c] = ["a", "b", "c"].map(|name| format!("{name}/{COMMAND}"));
    let mut editor = Editor::spawn(Project::new(&[(&a, FAULTY), (&b, FAULTY), (&c, FAULTY)]));
    let folders = ["a", "b", "c"].map(|name| json!({"uri": editor.uri(name), "name": name}));
    editor.initialize(json!({"workspaceFolders": folders[..2]}));
    editor.settle();
    assert_eq!(editor.flagged(), [&a, &b]);
    let event = json!({"event": {"removed": [folders[0]], "added": [folders[2]]}});
    editor.notify("workspace/didChangeWorkspaceFolders", event);
    editor.settle();
    assert_eq!(editor.flagged(), [&b, &c]);
}

#[test]
fn an_old_client_names_its_folder_by_root_uri() {
    let mut editor = Editor::spawn(Project::new(&[(COMMAND, FAULTY)]));
    editor.initialize(json!({"workspaceFolders": null, "rootUri": editor.uri("")}));
    editor.finding(COMMAND, GLUED);
}

#[test]
fn a_clients_report_finds_a_file_beyond_the_watched_folders() {
    let project = Project::new(&[("deep/er/README.md", "")]);
    (0..2_000).for_each(|index| std::fs::create_dir(project.path(&index.to_string())).unwrap());
    let mut editor = Editor::spawn(project);
    editor.initialize(also_able_to(&[(
        "workspace/didChangeWatchedFiles/dynamicRegistration",
        json!(true),
    )]));
    let registration = editor.message("client/registerCapability")["registrations"][0].take();
    assert_eq!(registration["method"], "workspace/didChangeWatchedFiles");
    editor.settle();
    let file = format!("deep/er/{COMMAND}");
    editor.project.write(&file, FAULTY);
    editor.notify(
        "workspace/didChangeWatchedFiles",
        json!({"changes": [{"uri": editor.uri(&file), "type": 1}]}),
    );
    editor.finding(&file, GLUED);
}

#[test]
fn lists_are_said_to_change_with_a_description_and_not_with_the_body() {
    const METHOD: &str = "skill-lsp/projectChanged";
    let offer = also_able_to(&[("workspace/codeLens/refreshSupport", json!(true))]);
    let mut editor = Editor::start_with(&[(COMMAND, SOUND)], offer);
    editor.open(COMMAND);
    editor.settle();
    editor.received.clear();
    editor.edit(COMMAND, (3, 0), (3, 0), "Please. ");
    editor.settle();
    assert!(editor.received.iter().all(|message| message["method"] != METHOD));
    editor.edit(COMMAND, (1, 13), (1, 13), "Always ");
    let sent = editor
        .wait(METHOD, |editor| editor.received.iter().find(|it| it["method"] == METHOD).cloned());
    assert_eq!(sent, json!({"jsonrpc": "2.0", "method": METHOD}));
    editor.message("workspace/codeLens/refresh");
}

#[test]
fn indexing_shows_progress() {
    let offer = also_able_to(&[("window/workDoneProgress", json!(true))]);
    let mut editor = Editor::start_with(&[(COMMAND, FAULTY)], offer);
    let token = editor.message("window/workDoneProgress/create")["token"].take();
    let begin = editor.message("$/progress");
    assert_eq!((&begin["token"], &begin["value"]["kind"]), (&token, &json!("begin")));
    while editor.message("$/progress")["value"]["kind"] != "end" {}
    assert_eq!(editor.flagged(), [COMMAND]);
}

#[test]
fn a_waiting_request_holds_up_nothing_and_can_be_cancelled() {
    // Until `initialized` the indexer does not run, so the request waits for as long as we like.
    let mut editor = Editor::spawn(Project::new(&[]));
    editor.request("initialize", json!({"capabilities": {}}));
    editor.send(json!({"id": "slow", "method": "workspace/diagnostic", "params": {"previousResultIds": []}}));
    editor.open_with(COMMAND, FAULTY);
    editor.finding(COMMAND, GLUED);
    editor.notify("$/cancelRequest", json!({"id": "slow"}));
    assert_eq!(editor.response(json!("slow")).unwrap_err()["code"], -32800);
}

#[test]
fn a_question_that_the_client_never_answers_holds_up_nothing() {
    let project = Project::new(&[]);
    let mut editor = Editor::spawn(project);
    editor.initialize(json!({}));
    let change = json!({"jsonrpc": "2.0", "method": "workspace/didChangeConfiguration", "params": {"settings": Value::Null}});
    editor.answers = false;
    editor.send_bytes(&frame(change.to_string().as_bytes()).repeat(200));
    editor.open_with(COMMAND, FAULTY);
    editor.finding(COMMAND, GLUED);
}

#[test]
fn a_branch_switch_of_a_thousand_files_ends_in_the_right_state() {
    let name = |index: usize| format!(".claude/skills/skill-{index:04}/SKILL.md");
    let glued = |editor: &Editor| -> Vec<_> {
        let has_finding =
            |path: &&str| editor.published[&editor.uri(path)].to_string().contains(GLUED);
        editor.flagged().into_iter().filter(has_finding).map(String::from).collect()
    };
    let project = Project::new(&[]);
    (0..1000).for_each(|index| project.write(&name(index), [FAULTY, SOUND][index % 2]));
    let mut editor = Editor::spawn(project);
    editor.initialize(json!({}));
    editor.settle();
    assert_eq!(glued(&editor).len(), 500);
    for index in 0..1000 {
        editor.project.remove(name(index).trim_end_matches("/SKILL.md"));
        editor.project.write(&name(index + 100 * (index / 900)), [SOUND, FAULTY][index % 2]);
    }
    let expected: Vec<_> =
        (0..900).chain(1000..1100).filter(|index| index % 2 == 1).map(name).collect();
    while glued(&editor) != expected {
        editor.message("skill-lsp/projectChanged");
        editor.settle();
    }
}

#[test]
fn the_home_folder_is_searched_but_for_other_programs_data() {
    let wanted = ["~/.claude/commands/today.md", "~/code/app/.claude/commands/today.md"];
    let unwanted = ["~/.cache/x", "~/.claude/plugins/cache/x", "~/code/app/node_modules/x"];
    let project = Project::new(&wanted.map(|path| (path, FAULTY)));
    unwanted.iter().for_each(|folder| project.write(&format!("{folder}/{COMMAND}"), FAULTY));
    let mut editor = Editor::spawn(project);
    editor.initialize(json!({"workspaceFolders": [{"uri": editor.uri("~/"), "name": "home"}]}));
    editor.settle();
    assert_eq!(editor.flagged(), wanted.map(|path| editor.uri(path)));
}
