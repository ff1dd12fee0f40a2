//! Runs injected commands, when the user asks for it.

use std::path::Path;
use std::process::{Command, Stdio};

use skill_lsp_analysis::render::{Output, Shell};

#[derive(Default)]
pub struct Bash;

impl Shell for Bash {
    fn run(&self, commands: &[&str], cwd: &Path, merge_stderr: bool) -> Vec<Output> {
        // PENDING: side by side, a time limit, bounded output.
        let run = |command: &&str| {
            let script = if merge_stderr { "exec 2>&1; eval \"$0\"" } else { "eval \"$0\"" };
            let done = Command::new("bash")
                .args(["-c", script, command])
                .current_dir(cwd)
                .stdin(Stdio::null())
                .output();
            done.map_or(Output { status: Some(127), bytes: Vec::new() }, |done| Output {
                status: done.status.code().or(Some(128)),
                bytes: done.stdout,
            })
        };
        commands.iter().map(run).collect()
    }
}
