//! A throw-away `project/` and `home/`, and the binary run inside them.

use std::fs;
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub struct Sandbox {
    _folder: TempDir,
    pub root: PathBuf,
    pub cwd: PathBuf,
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }
}

impl Sandbox {
    /// Paths are below `project/`, or below `home/` if they start with `~/`.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::Builder::new().prefix("case").tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let sandbox = Self { _folder: folder, cwd: root.join("project"), root };
        for folder in ["home", "project/.git/objects", "project/.git/refs"] {
            fs::create_dir_all(sandbox.root.join(folder)).unwrap();
        }
        sandbox.write(".git/HEAD", "ref: refs/heads/main\n");
        for (path, text) in files {
            sandbox.write(path, text);
        }
        sandbox
    }

    /// A case from `fixtures/conformance` or `fixtures/reports`.
    pub fn of_case(case: &Value) -> Self {
        let mut sandbox = Self::new(&[]);
        let root = sandbox.root.clone();
        sandbox.cwd = root.join(case["cwd"].as_str().unwrap_or("project"));
        fs::create_dir_all(&sandbox.cwd).unwrap();
        for (path, text) in case["files"].as_object().unwrap() {
            let text = text.as_str().unwrap().replace("<root>", root.to_str().unwrap());
            sandbox.write(&format!("../{path}"), text);
        }
        for (link, target) in case["symlinks"].as_object().into_iter().flatten() {
            sandbox.link(&format!("../{link}"), &format!("../{}", target.as_str().unwrap()));
        }
        sandbox
    }

    pub fn path(&self, path: &str) -> PathBuf {
        let home = path.strip_prefix("~/").map(|rest| self.root.join("home").join(rest));
        skill_lsp_analysis::files::normalize(
            &home.unwrap_or_else(|| self.root.join("project").join(path)),
        )
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.vacancy(path);
        fs::write(&path, &bytes).unwrap();
        if bytes.as_ref().starts_with(b"#!") {
            fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
        }
    }

    pub fn link(&self, link: &str, target: &str) {
        symlink(self.path(target), self.vacancy(link)).unwrap();
    }

    fn vacancy(&self, path: &str) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_skill-lsp"));
        command
            .arg("--managed-dir")
            .arg(self.root.join("managed"))
            .args(args)
            .current_dir(&self.cwd)
            .env_clear();
        command.env("HOME", self.root.join("home"));
        command.envs([
            ("PATH", "/usr/local/bin:/usr/bin:/bin"),
            ("SHELL", "/bin/bash"),
            ("LANG", "C.UTF-8"),
        ]);
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.finish(self.command(args), "")
    }

    /// In the output, the sandbox's own path reads `<root>`.
    pub fn finish(&self, mut command: Command, stdin: &str) -> Run {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| {
            String::from_utf8(bytes).unwrap().replace(self.root.to_str().unwrap(), "<root>")
        };
        Run {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

pub fn repository_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// The cases in every `.jsonl` file of a folder.
pub fn cases_in(folder: &Path) -> Vec<Value> {
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let texts = files
        .filter(|path| path.extension().is_some_and(|end| end == "jsonl"))
        .map(|path| fs::read_to_string(path).unwrap());
    // A lone surrogate stands for a byte that is not UTF-8, which every harness reads as U+FFFD.
    let lone_surrogate =
        regex_lite::Regex::new(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..").unwrap();
    let mended = |line: &str| {
        let text = lone_surrogate.replace_all(line, |found: &regex_lite::Captures| {
            found.get(1).map_or("\u{fffd}", |pair| pair.as_str()).to_owned()
        });
        serde_json::from_str(&text).unwrap()
    };
    texts.flat_map(|text| text.lines().map(mended).collect::<Vec<_>>()).collect()
}
