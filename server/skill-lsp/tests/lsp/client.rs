//! A small editor: a throw-away project and home, and a server that runs in them.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(180);
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'[').add(b']').add(b'%').add(b'#');

/// Paths are relative to the project, or start with `~/`.
pub struct Project(TempDir);

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::with_prefix("skill-lsp-").unwrap());
        fs::create_dir_all(project.path(".git")).unwrap();
        fs::create_dir_all(project.path("~/")).unwrap();
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        let (base, path) = path.strip_prefix("~/").map_or(("project", path), |rest| ("home", rest));
        self.0.path().canonicalize().unwrap().join(base).join(path).components().collect()
    }

    pub fn uri(&self, path: &str) -> String {
        format!("file://{}", utf8_percent_encode(self.path(path).to_str().unwrap(), ESCAPED))
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.path(path)).or_else(|_| fs::remove_dir_all(self.path(path))).unwrap();
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    /// The binary, after a `wrapper` if any, cut off from the machine's home and managed folders.
    pub fn command(&self, wrapper: &[&str], args: &[&str]) -> Command {
        let words = [wrapper, &[env!("CARGO_BIN_EXE_skill-lsp")], args].concat();
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).arg("--managed-dir").arg(self.path("~/managed"));
        command.env_clear().env("HOME", self.path("~/")).current_dir(self.path(""));
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command
    }
}

pub struct Editor {
    pub project: Project,
    pub server: Child,
    /// The server's, from `initialize`.
    pub capabilities: Value,
    /// The answer to `workspace/configuration`.
    pub settings: Value,
    /// Whether the server's requests get an answer.
    pub answers: bool,
    /// The server's notifications and requests so far.
    pub received: Vec<Value>,
    /// The latest `publishDiagnostics` for each URI.
    pub published: BTreeMap<String, Value>,
    versions: BTreeMap<String, i64>,
    responses: Vec<Value>,
    inbox: Receiver<Value>,
    last_id: i64,
}

/// What most editors offer: UTF-16, pushed diagnostics, and no file watching.
pub fn usual_capabilities() -> Value {
    json!({
        "workspace": {
            "applyEdit": true,
            "configuration": true,
            "workspaceFolders": true,
            "workspaceEdit": {"documentChanges": true, "resourceOperations": ["create", "rename"]},
        },
        "textDocument": {
            "publishDiagnostics": {"relatedInformation": true, "versionSupport": true},
            "hover": {"contentFormat": ["markdown"]},
            "completion": {"completionItem": {"snippetSupport": true}},
            "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}},
        },
    })
}

/// The usual capabilities and these, as parameters of `initialize`. Keys are like `window/x`.
pub fn also_able_to(more: &[(&str, Value)]) -> Value {
    let mut capabilities = usual_capabilities();
    for (key, value) in more {
        *key.split('/').fold(&mut capabilities, |outer, part| &mut outer[part]) = value.clone();
    }
    json!({"capabilities": capabilities})
}

/// A command with one finding, of `GLUED`.
pub const FAULTY: &str = "---\ndescription: Tells the date\n---\nDate:!`date`\n";
pub const SOUND: &str = "---\ndescription: Tells the date\n---\nTell the date.\n";
pub const GLUED: &str = "glued-injection";

impl Editor {
    pub fn start(files: &[(&str, &str)]) -> Self {
        Self::start_with(files, json!({}))
    }

    /// `params` replaces top-level fields of the usual `initialize` request.
    pub fn start_with(files: &[(&str, &str)], params: Value) -> Self {
        let mut editor = Self::spawn(Project::new(files));
        editor.initialize(params);
        editor
    }

    pub fn spawn(project: Project) -> Self {
        Self::spawn_under(&[], project)
    }

    pub fn spawn_under(wrapper: &[&str], project: Project) -> Self {
        let mut command = project.command(wrapper, &["server"]);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, inbox) = channel();
        std::thread::spawn(move || {
            while read_message(&mut output).is_some_and(|message| sender.send(message).is_ok()) {}
        });
        Self {
            project,
            server,
            capabilities: Value::Null,
            settings: Value::Null,
            answers: true,
            received: Vec::new(),
            published: BTreeMap::new(),
            versions: BTreeMap::new(),
            responses: Vec::new(),
            inbox,
            last_id: 0,
        }
    }

    pub fn initialize(&mut self, overrides: Value) {
        let folders = [json!({"uri": self.uri(""), "name": "project"})];
        let mut params = json!({"capabilities": usual_capabilities(), "workspaceFolders": folders});
        params.as_object_mut().unwrap().extend(overrides.as_object().unwrap().clone());
        self.capabilities = self.request("initialize", params)["capabilities"].take();
        self.notify("initialized", json!({}));
    }

    pub fn uri(&self, path: &str) -> String {
        self.project.uri(path)
    }

    /// A `TextDocumentIdentifier`, as the only parameter.
    pub fn document(&self, path: &str) -> Value {
        json!({"textDocument": {"uri": self.uri(path)}})
    }

    /// Opens a file with what is on disk.
    pub fn open(&mut self, path: &str) {
        self.open_with(path, &fs::read_to_string(self.project.path(path)).unwrap());
    }

    pub fn open_with(&mut self, path: &str, text: &str) {
        let uri = self.uri(path);
        let version = self.next_version(&uri);
        let item = json!({"uri": uri, "languageId": "markdown", "version": version, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": item}));
    }

    /// Replaces the text between two `(line, column)` positions.
    pub fn edit(&mut self, path: &str, start: (u32, u32), end: (u32, u32), text: &str) {
        self.change(path, json!({"range": range(start, end), "text": text}));
    }

    pub fn replace(&mut self, path: &str, text: &str) {
        self.change(path, json!({"text": text}));
    }

    fn change(&mut self, path: &str, change: Value) {
        let uri = self.uri(path);
        let document = json!({"uri": uri, "version": self.next_version(&uri)});
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [change]}),
        );
    }

    pub fn close(&mut self, path: &str) {
        self.versions.remove(&self.uri(path));
        self.notify("textDocument/didClose", self.document(path));
    }

    fn next_version(&mut self, uri: &str) -> i64 {
        *self.versions.entry(uri.into()).and_modify(|version| *version += 1).or_insert(1)
    }

    /// The first diagnostics pushed for the file's current version.
    #[track_caller]
    pub fn diagnostics(&mut self, path: &str) -> Vec<Value> {
        self.diagnostics_when(path, |_| true)
    }

    #[track_caller]
    pub fn diagnostics_when(
        &mut self,
        path: &str,
        accept: impl Fn(&[Value]) -> bool,
    ) -> Vec<Value> {
        let uri = self.uri(path);
        self.wait(&format!("diagnostics of {path}"), |editor| {
            let latest = editor.published.get(&uri)?;
            let diagnostics = latest["diagnostics"].as_array()?;
            let is_current = latest["version"].as_i64() == editor.versions.get(&uri).copied();
            (is_current && accept(diagnostics)).then(|| diagnostics.clone())
        })
    }

    /// Waits until the rule reports the file, and returns its first diagnostic.
    #[track_caller]
    pub fn finding(&mut self, path: &str, rule: &str) -> Value {
        let diagnostics =
            self.diagnostics_when(path, |all| all.iter().any(|it| it["code"] == rule));
        diagnostics.into_iter().find(|it| it["code"] == rule).unwrap()
    }

    /// Waits until the rule does not report the file.
    #[track_caller]
    pub fn no_finding(&mut self, path: &str, rule: &str) {
        self.diagnostics_when(path, |all| all.iter().all(|it| it["code"] != rule));
    }

    /// Waits until the workspace has been checked, and all that was pushed so far has arrived.
    pub fn settle(&mut self) {
        self.request("workspace/diagnostic", json!({"previousResultIds": []}));
    }

    /// The files that have pushed diagnostics now, relative to the project.
    pub fn flagged(&self) -> Vec<&str> {
        let flagged = self.published.iter().filter(|(_, it)| it["diagnostics"] != json!([]));
        flagged
            .map(|(uri, _)| uri.split_once("/project/").map_or(uri.as_str(), |it| it.1))
            .collect()
    }

    pub fn code_actions(&mut self, path: &str, range: &Value, only: &str) -> Vec<Value> {
        let mut params = self.document(path);
        params["range"] = range.clone();
        params["context"] = json!({"diagnostics": [], "only": [only]});
        serde_json::from_value(self.request("textDocument/codeAction", params)).unwrap()
    }

    /// Waits for a notification or request from the server, and takes its parameters.
    #[track_caller]
    pub fn message(&mut self, method: &str) -> Value {
        let index = self
            .wait(method, |editor| editor.received.iter().position(|it| it["method"] == method));
        self.received.remove(index)["params"].take()
    }

    /// The result of a request that must succeed.
    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.try_request(method, params).unwrap_or_else(|error| panic!("{method}: {error}"))
    }

    #[track_caller]
    pub fn try_request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        self.last_id += 1;
        self.send(json!({"id": self.last_id, "method": method, "params": params}));
        self.response(json!(self.last_id))
    }

    #[track_caller]
    pub fn response(&mut self, id: Value) -> Result<Value, Value> {
        let index =
            self.wait("a response", |editor| editor.responses.iter().position(|it| it["id"] == id));
        let mut response = self.responses.remove(index);
        response.get("error").cloned().map_or_else(|| Ok(response["result"].take()), Err)
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"method": method, "params": params}));
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_bytes(&frame(message.to_string().as_bytes()));
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    /// Takes in messages until `found` has a value.
    #[track_caller]
    pub fn wait<T>(&mut self, what: &str, found: impl Fn(&Self) -> Option<T>) -> T {
        loop {
            if let Some(value) = found(self) {
                return value;
            }
            match self.inbox.recv_timeout(PATIENCE) {
                Ok(message) => self.take_in(message),
                Err(error) => panic!(
                    "waiting for {what}: {error}\n{}\n{}",
                    json!(self.published),
                    json!(self.received)
                ),
            }
        }
    }

    fn take_in(&mut self, mut message: Value) {
        match message["method"].as_str() {
            None => self.responses.push(message),
            Some("textDocument/publishDiagnostics") => {
                let params = message["params"].take();
                self.published.insert(params["uri"].as_str().unwrap().into(), params);
            }
            Some(method) => {
                assert!(
                    method != "window/logMessage" || message["params"]["type"] != 1,
                    "{message}"
                );
                if let Some(id) = message.get("id").filter(|_| self.answers) {
                    let result = match method {
                        "workspace/configuration" => json!([self.settings]),
                        "workspace/applyEdit" => json!({"applied": true}),
                        _ => Value::Null,
                    };
                    self.send(json!({"id": id, "result": result}));
                }
                self.received.push(message);
            }
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

pub fn range(start: (u32, u32), end: (u32, u32)) -> Value {
    let position = |(line, character)| json!({"line": line, "character": character});
    json!({"start": position(start), "end": position(end)})
}

pub fn frame(body: &[u8]) -> Vec<u8> {
    [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
}

pub fn read_message(output: &mut BufReader<ChildStdout>) -> Option<Value> {
    let header: Vec<_> =
        output.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let mut body = vec![0; header.first()?.strip_prefix("Content-Length: ")?.parse().ok()?];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}
