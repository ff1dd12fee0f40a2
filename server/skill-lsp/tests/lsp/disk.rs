//! A hostile or changing disk.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use serde_json::json;

use crate::client::{Editor, FAULTY, GLUED, Project, SOUND};

const COMMAND: &str = ".claude/commands/today.md";
const SKILL: &str = ".claude/skills/today/SKILL.md";

fn start(wrapper: &[&str], project: Project) -> Editor {
    let mut editor = Editor::spawn_under(wrapper, project);
    editor.initialize(json!({}));
    editor
}

/// Limits and privileges can be changed in one without touching the machine's.
fn has_user_namespaces() -> bool {
    let works = Command::new("unshare").args(["-Ur", "true"]).status().is_ok_and(|it| it.success());
    if !works {
        eprintln!("skipped: this test needs `unshare -Ur`");
    }
    works
}

#[test]
fn loops_fifos_and_invalid_text_stop_nothing() {
    let project = Project::new(&[(SKILL, SOUND), (".claude/commands/a/.keep", "")]);
    for (link, target) in [
        ("skills/up", ".."),
        ("skills/self", "self"),
        ("commands/a/loop", ".."),
        ("commands/zero.md", "/dev/zero"),
    ] {
        symlink(target, project.path(&format!(".claude/{link}"))).unwrap();
    }
    for fifo in [".claude/commands/pipe.md", ".claude/settings.json", ".gitignore"] {
        assert!(Command::new("mkfifo").arg(project.path(fifo)).status().unwrap().success());
    }
    fs::write(project.path(".claude/commands/latin.md"), b"caf\xe9:!`date`").unwrap();
    let mut editor = start(&[], project);
    editor.settle();
    editor.finding(".claude/commands/latin.md", GLUED);
    for path in [".claude/commands/pipe.md", ".claude/commands/zero.md"] {
        let message = editor.diagnostics(path)[0]["message"].take();
        assert_eq!(message, "This file is not checked: it is not a regular file");
    }
    assert_eq!(editor.flagged().len(), 3, "{:?}", editor.flagged());
}

#[test]
fn a_change_is_seen_through_a_link() {
    let project = Project::new(&[
        ("~/dotfiles/today/SKILL.md", SOUND),
        ("~/notes/one.md", SOUND),
        (".claude/skills/.keep", ""),
        (".claude/commands/.keep", ""),
    ]);
    symlink(project.path("~/dotfiles/today"), project.path(".claude/skills/today")).unwrap();
    symlink(project.path("~/notes/one.md"), project.path(".claude/commands/one.md")).unwrap();
    let mut editor = start(&[], project);
    editor.settle();
    for (target, link) in
        [("~/dotfiles/today/SKILL.md", SKILL), ("~/notes/one.md", ".claude/commands/one.md")]
    {
        editor.project.write(target, FAULTY);
        editor.finding(link, GLUED);
        editor.project.write("~/draft", SOUND);
        editor.project.rename("~/draft", target);
        editor.no_finding(link, GLUED);
    }
}

#[test]
fn files_that_vanish_during_the_scan_leave_nothing_behind() {
    let project = Project::new(&[(COMMAND, FAULTY)]);
    let folders: Vec<_> = (0..300).map(|index| format!(".claude/skills/skill-{index}")).collect();
    folders.iter().for_each(|folder| project.write(&format!("{folder}/SKILL.md"), FAULTY));
    let mut editor = start(&[], project);
    editor.wait("the scan", |editor| (!editor.published.is_empty()).then_some(()));
    folders.iter().for_each(|folder| editor.project.remove(folder));
    editor.settle();
    editor.wait("one flagged file", |editor| (editor.flagged() == [COMMAND]).then_some(()));
}

#[test]
fn an_unreadable_folder_is_named_and_read_once_it_can_be() {
    if !has_user_namespaces() {
        return;
    }
    let project = Project::new(&[(SKILL, FAULTY)]);
    let folder = project.path(".claude/skills/today");
    fs::set_permissions(&folder, Permissions::from_mode(0o000)).unwrap();
    // Without a user of its own there, not even root may read it.
    let mut editor = start(&["unshare", "-U"], project);
    let message = editor.message("window/logMessage")["message"].to_string();
    fs::set_permissions(&folder, Permissions::from_mode(0o755)).unwrap();
    assert!(message.contains("skills/today: Permission denied"), "{message}");
    editor.finding(SKILL, GLUED);
}

#[test]
fn without_watches_it_says_so_once_and_polls() {
    if !has_user_namespaces() {
        return;
    }
    for (limit, most) in [("watches", 2), ("instances", 0)] {
        let script = format!("echo {most} > /proc/sys/user/max_inotify_{limit} && exec \"$@\"");
        let project = Project::new(&[(COMMAND, SOUND)]);
        let mut editor = start(&["unshare", "-Ur", "sh", "-c", &script, "sh"], project);
        let message = editor.message("window/showMessage")["message"].to_string();
        assert!(message.contains(&format!("fs.inotify.max_user_{limit}")), "{message}");
        editor.settle();
        editor.project.write(COMMAND, FAULTY);
        editor.project.write(SKILL, FAULTY);
        editor.finding(COMMAND, GLUED);
        editor.finding(SKILL, GLUED);
        assert!(editor.received.iter().all(|message| message["method"] != "window/showMessage"));
    }
}
