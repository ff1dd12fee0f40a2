//! The editor features. Their logic is tested in the analysis; this is about the protocol.

mod annotations;
mod completion;
mod hover;
mod navigation;
mod preview;
mod project;
mod rename;

use serde_json::{Value, json};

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
