//! The editor features. Their logic is tested in the analysis; this is about the protocol.

mod annotations;
mod completion;
mod hover;
mod navigation;
mod preview;
mod project;
mod refactors;
mod rename;

use serde_json::{Value, json};
use skill_lsp_syntax::{Edit, Span};

use crate::client::Editor;

const FIX: &str = ".claude/commands/fix.md";
const SHIP: &str = ".claude/skills/ship/SKILL.md";

/// An editor with the first of the files open.
fn open(files: &[(&str, &str)]) -> Editor {
    open_with(files, crate::client::usual_capabilities())
}

fn open_with(files: &[(&str, &str)], capabilities: Value) -> Editor {
    let mut editor = Editor::start_with(files, json!({"capabilities": capabilities}));
    editor.open(files[0].0);
    editor
}

/// Asks `textDocument/{method}` at the `‸` in the first of the files, once they are indexed.
#[track_caller]
fn ask_at_cursor(method: &str, files: &[(&str, &str)], more: Value) -> (Editor, Value) {
    let (path, marked) = files[0];
    let (before, after) = marked.split_once('‸').unwrap();
    let text = [before, after].concat();
    let mut editor = open(&[&[(path, text.as_str())], &files[1..]].concat());
    editor.settle();
    let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
    let mut params = editor.about(path, more);
    params["position"] = json!({"line": before.matches('\n').count(), "character": column});
    let answer = editor.request(&format!("textDocument/{method}"), params);
    (editor, answer)
}

/// ASCII `text` after the protocol's text edits.
fn edited(text: &str, edits: &Value) -> String {
    let offset = |position: &Value| {
        let lines = text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize);
        lines.map(str::len).sum::<usize>() + position["character"].as_u64().unwrap() as usize
    };
    let edits = edits.as_array().unwrap().iter().map(|edit| {
        let span = Span::new(offset(&edit["range"]["start"]), offset(&edit["range"]["end"]));
        Edit::replace(span, edit["newText"].as_str().unwrap())
    });
    Edit::apply_all(text, &edits.collect::<Vec<_>>())
}

impl Editor {
    /// Parameters for a file, with `more` added.
    fn about(&self, path: &str, more: Value) -> Value {
        let mut params = self.document(path);
        params.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        params
    }

    /// Asks `textDocument/{method}` about a file.
    #[track_caller]
    fn ask(&mut self, method: &str, path: &str, more: Value) -> Value {
        self.request(&format!("textDocument/{method}"), self.about(path, more))
    }

    fn set_arguments(&mut self, path: &str, text: Value) {
        let params =
            json!({"command": "skill-lsp.setArguments", "arguments": [self.uri(path), text]});
        self.request("workspace/executeCommand", params);
    }
}

fn at(line: u32, character: u32) -> Value {
    json!({"position": {"line": line, "character": character}})
}

/// One field of each item.
fn each(items: &Value, key: &str) -> Value {
    items.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}
