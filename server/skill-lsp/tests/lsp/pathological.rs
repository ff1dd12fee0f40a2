//! The inputs in `fixtures/pathological.json` are answered within 1 GiB, without a panic.
//!
//! Nothing is timed here, but a release build prints how long each answer took:
//! `cargo test --release --test lsp pathological -- --nocapture`.
#![cfg(target_os = "linux")]

use std::time::Instant;

use serde::Deserialize;
use serde_json::json;

use crate::client::{Editor, FAULTY, GLUED, Project, range};

const WITHIN_ONE_GIB: &[&str] = &["sh", "-c", "ulimit -v 1048576 && exec \"$@\"", "sh"];
/// A debug build repeats nothing more often, except in the cases marked `whole`.
const MOST_IN_DEBUG: usize = 120;

#[derive(Deserialize)]
struct Case {
    name: String,
    paths: Vec<String>,
    parts: Vec<Part>,
    #[serde(default)]
    whole: bool,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Part {
    Once(String),
    /// `§` stands for the number of the repetition.
    Repeated(String, usize),
}

impl Case {
    fn text(&self) -> String {
        let most = if cfg!(debug_assertions) && !self.whole { MOST_IN_DEBUG } else { usize::MAX };
        let written = self.parts.iter().map(|part| match part {
            Part::Once(text) => text.clone(),
            Part::Repeated(text, count) => {
                (0..most.min(*count)).map(|number| text.replace('§', &number.to_string())).collect()
            }
        });
        written.collect()
    }
}

fn shown<T>(label: &str, work: impl FnOnce() -> T) -> T {
    let (start, result) = (Instant::now(), work());
    println!("{:>6} ms  {label}", start.elapsed().as_millis());
    result
}

fn on_the_command_line(project: &Project, path: &str, label: &str) {
    let harness = match path.split('/').next() {
        Some(".claude") => "claude-code",
        Some(".agents") => "codex",
        _ => "opencode",
    };
    for args in [&["check"][..], &["render", "x", "--harness", harness, "--args", "a b c"]] {
        let label = format!("{label}: {}", args[0]);
        let output = shown(&label, || project.command(WITHIN_ONE_GIB, args).output().unwrap());
        let stderr = String::from_utf8_lossy(&output.stderr);
        let ended_well =
            matches!(output.status.code(), Some(0..=2)) && !stderr.contains("panicked");
        assert!(ended_well, "{label}: {} {stderr}", output.status);
    }
}

fn in_the_server(project: Project, path: &str, label: &str) {
    let mut editor = Editor::spawn_under(WITHIN_ONE_GIB, project);
    editor.initialize(json!({}));
    shown(&format!("{label}: diagnostics"), || {
        editor.open(path);
        editor.diagnostics(path)
    });
    let mut params = editor.document(path);
    params["position"] = json!({"line": 4, "character": 9});
    params["range"] = range((0, 0), (60, 0));
    params["context"] = json!({"diagnostics": [], "triggerKind": 1});
    for request in [
        "textDocument/hover",
        "textDocument/completion",
        "textDocument/codeAction",
        "textDocument/inlayHint",
        "textDocument/documentLink",
        "textDocument/documentSymbol",
        "textDocument/semanticTokens/full",
        "skill-lsp/render",
    ] {
        let answer =
            shown(&format!("{label}: {request}"), || editor.try_request(request, params.clone()));
        assert!(answer.is_ok() || answer.is_err_and(|error| error["code"] != -32603), "{label}");
    }
    editor.open_with(".claude/commands/next.md", FAULTY);
    editor.finding(".claude/commands/next.md", GLUED);
}

#[test]
fn every_input_is_answered() {
    let cases: Vec<Case> =
        serde_json::from_str(include_str!("../../../../fixtures/pathological.json")).unwrap();
    for case in cases {
        let text = case.text();
        for path in &case.paths {
            let (project, label) =
                (Project::new(&[(path, &text)]), format!("{}, {path}", case.name));
            on_the_command_line(&project, path, &label);
            in_the_server(project, path, &label);
        }
    }
}
