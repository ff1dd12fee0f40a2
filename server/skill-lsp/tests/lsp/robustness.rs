//! Whatever a client sends, the session goes on; when the client goes, the server does too.

use std::io::{BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::client::{Editor, FAULTY, GLUED, Project, also_able_to, frame, range, read_message};

const COMMAND: &str = ".claude/commands/today.md";

fn did_open(uri: &str, text: &str) -> Value {
    let item = json!({"uri": uri, "languageId": "markdown", "version": 1, "text": text});
    json!({"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": item}})
}

fn first_range(editor: &mut Editor, uri: &str, version: i64) -> Value {
    editor.wait(uri, |editor| {
        let published = editor.published.get(uri).filter(|it| it["version"] == version)?;
        let mut all = published["diagnostics"].as_array()?.iter();
        Some(all.find(|it| it["code"] == GLUED)?["range"].clone())
    })
}

#[test]
fn a_malformed_message_costs_only_itself() {
    let mut editor = Editor::start(&[]);
    let nested = "[".repeat(100_000);
    for (body, code) in
        [("{", -32700), ("", -32700), (&nested, -32700), ("[]", -32600), ("{}", -32600)]
    {
        editor.send_bytes(&frame(body.as_bytes()));
        assert_eq!(editor.response(Value::Null).unwrap_err()["code"], code);
    }
    editor
        .send_bytes(b"\xff noise\r\nContent-Length: -1\r\n\r\nContent-Length: 99999999999\r\n\r\n");
    editor.notify("textDocument/didOpen", json!({"textDocument": 7}));
    editor.notify("unknown", json!({}));
    editor.send(json!({"id": 987, "result": null}));
    assert_eq!(editor.try_request("unknown", json!({})).unwrap_err()["code"], -32601);
    assert_eq!(
        editor.try_request("textDocument/codeAction", json!({})).unwrap_err()["code"],
        -32602
    );
    editor.open_with(COMMAND, FAULTY);
    editor.finding(COMMAND, GLUED);
}

#[test]
fn text_that_is_not_unicode_keeps_its_columns() {
    for (encoding, junk, width) in [("utf-8", &b"\xe9\xff"[..], 2), ("utf-16", br"\ud83d", 1)] {
        let offer = also_able_to(&[("general/positionEncodings", json!([encoding]))]);
        let mut editor = Editor::start_with(&[], offer);
        let uri = editor.uri(COMMAND);
        let message = did_open(&uri, "JUNK:!`date`").to_string();
        let (before, after) = message.split_once("JUNK").unwrap();
        editor.send_bytes(&frame(&[before.as_bytes(), junk, after.as_bytes()].concat()));
        assert_eq!(first_range(&mut editor, &uri, 1), range((0, width + 1), (0, width + 8)));
    }
}

#[test]
fn edits_out_of_range_are_clamped() {
    let mut editor = Editor::start(&[]);
    editor.edit(COMMAND, (0, 0), (0, 0), "not open");
    editor.close(COMMAND);
    editor.open_with(COMMAND, "😀\r\nb");
    editor.edit(COMMAND, (0, 99), (0, u32::MAX), ":");
    editor.edit(COMMAND, (u32::MAX, 0), (99, 0), ":!`date`");
    editor.edit(COMMAND, (1, 1), (0, 1), "");
    assert_eq!(editor.finding(COMMAND, GLUED)["range"], range((0, 1), (0, 8)));
}

#[test]
fn each_uri_is_answered_in_its_own_spelling() {
    let mut editor = Editor::start(&[]);
    let folder = editor.uri(".claude/commands");
    let odd = ["[id].md", "a b.md", "é.md", "%c3%bc.md", "%61%2Emd", "50%.md", "a\"b.md", "c#.md"];
    let one_slash = format!("{}/x.md", folder.replace("file://", "file:"));
    for uri in odd.map(|name| format!("{folder}/{name}")).into_iter().chain([one_slash]) {
        editor.send(did_open(&uri, FAULTY));
        let range = first_range(&mut editor, &uri, 1);
        let params =
            json!({"textDocument": {"uri": uri}, "range": range, "context": {"diagnostics": []}});
        let actions = editor.request("textDocument/codeAction", params);
        assert_eq!(actions[0]["edit"]["documentChanges"][0]["textDocument"]["uri"], uri);
    }
}

#[test]
fn uris_that_name_no_file_are_passed_over() {
    let mut editor = Editor::start(&[]);
    for uri in
        ["untitled:Untitled-1", &editor.uri(COMMAND).replace("file:", "git:"), "", "file://", "::"]
    {
        editor.send(did_open(uri, FAULTY));
    }
    editor.settle();
    assert!(editor.published.is_empty());
}

#[test]
fn a_file_opened_under_another_spelling_is_not_shown_twice() {
    let mut editor = Editor::start(&[(COMMAND, FAULTY)]);
    editor.finding(COMMAND, GLUED);
    let uri = editor.uri(COMMAND).replace("today", "%74oday");
    editor.send(did_open(&uri, FAULTY));
    first_range(&mut editor, &uri, 1);
    assert_eq!(editor.flagged(), [".claude/commands/%74oday.md"]);
}

#[test]
fn a_burst_ends_right_even_if_the_client_reads_nothing_meanwhile() {
    let project = Project::new(&[]);
    let uri = project.uri(COMMAND);
    let mut server = project
        .command(&[], &["server"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = server.stdin.take().unwrap();
    let mut send =
        |message: Value| input.write_all(&frame(message.to_string().as_bytes())).unwrap();
    send(json!({"id": 0, "method": "initialize", "params": {"capabilities": {}}}));
    send(did_open(&uri, "Date:!`date`"));
    for version in 2..=3000 {
        let change = json!({"range": range((0, 0), (0, 0)), "text": "\n"});
        let params =
            json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": [change]});
        send(json!({"method": "textDocument/didChange", "params": params}));
        // Its answer fills the pipe, however many versions are skipped.
        send(json!({"id": version, "method": "unknown"}));
    }
    let mut output = BufReader::new(server.stdout.take().unwrap());
    let last =
        std::iter::from_fn(|| read_message(&mut output)).find(|it| it["params"]["version"] == 3000);
    assert!(last.unwrap().to_string().contains(r#""line":2999"#));
    drop(input);
    assert!(server.wait().unwrap().success(), "it ends with its input");
}

#[cfg(target_os = "linux")]
#[test]
fn memory_stays_flat_over_a_hundred_thousand_edits() {
    let mut editor = Editor::start(&[(COMMAND, FAULTY)]);
    editor.open(COMMAND);
    let mut kilobytes_after = |edits: std::ops::Range<usize>| {
        for index in edits {
            editor.edit(
                COMMAND,
                (4, 0),
                (4, 99),
                &format!("See [this](missing-{index}.md) and $1"),
            );
            if index % 20 == 0 {
                editor.diagnostics(COMMAND);
            }
        }
        editor.settle();
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", editor.server.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with("RssAnon:")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<usize>().unwrap()
    };
    let (early, late) = (kilobytes_after(0..10_000), kilobytes_after(10_000..100_000));
    assert!(late < early + 2_000, "from {early} KB to {late} KB");
}

#[test]
fn the_exit_status_says_whether_shutdown_came_first() {
    for shuts_down in [true, false] {
        let mut editor = Editor::start(&[]);
        if shuts_down {
            editor.request("shutdown", Value::Null);
        }
        editor.notify("exit", Value::Null);
        assert_eq!(editor.server.wait().unwrap().success(), shuts_down);
    }
}

#[cfg(unix)]
#[test]
fn the_server_ends_with_its_client_though_the_pipes_stay_open() {
    let mut client = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    let mut editor = Editor::start_with(&[], json!({"processId": client.id()}));
    editor.settle();
    client.wait().unwrap();
    let _input = editor.server.stdin.take();
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
}
