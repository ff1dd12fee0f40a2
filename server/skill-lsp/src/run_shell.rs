//! Runs injected commands, when the user asks for it.

use std::io::{self, PipeReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};
use std::{env, thread};

use skill_lsp_analysis::render::{Output, Shell};

/// Further output is read and dropped.
const KEPT_BYTES: usize = 1 << 20;
const SIDE_BY_SIDE: usize = 32;

pub struct Bash {
    time_limit: Duration,
}

impl Default for Bash {
    /// With Claude Code's time limit, and its variable for changing that.
    fn default() -> Self {
        let chosen = env::var("BASH_DEFAULT_TIMEOUT_MS").ok().and_then(|text| text.parse().ok());
        Self { time_limit: Duration::from_millis(chosen.unwrap_or(120_000)) }
    }
}

impl Shell for Bash {
    fn run(&self, commands: &[&str], cwd: &Path, merge_stderr: bool) -> Vec<Output> {
        let run = |command| {
            self.run_one(command, cwd, merge_stderr).unwrap_or_else(|error| Output {
                status: Some(127),
                bytes: format!("cannot run bash: {error}").into_bytes(),
            })
        };
        let batches = commands.chunks(SIDE_BY_SIDE).flat_map(|batch| {
            thread::scope(|scope| {
                let running: Vec<_> =
                    batch.iter().map(|command| scope.spawn(|| run(command))).collect();
                running.into_iter().map(|thread| thread.join().unwrap()).collect::<Vec<_>>()
            })
        });
        batches.collect()
    }
}

impl Bash {
    fn run_one(&self, script: &str, cwd: &Path, merge_stderr: bool) -> io::Result<Output> {
        let (reader, writer) = io::pipe()?;
        let stderr = if merge_stderr { writer.try_clone()?.into() } else { Stdio::null() };
        let mut command = Command::new(bash());
        command.args(["-c", script, "/bin/bash"]).current_dir(cwd);
        command.stdin(Stdio::null()).stdout(writer).stderr(stderr);
        let mut family = Family::spawn(command)?;
        let collected = collect(reader);
        let started = Instant::now();
        let status = loop {
            match family.shell.try_wait()? {
                Some(status) => break Some(status.code().unwrap_or(128)),
                None if started.elapsed() >= self.time_limit => break None,
                None => thread::sleep((started.elapsed() / 10).min(Duration::from_millis(50))),
            }
        };
        drop(family);
        Ok(Output { status, bytes: collected() })
    }
}

/// On Windows it is Git's, as for Claude Code: a plain `bash` would start WSL.
fn bash() -> PathBuf {
    let chosen = env::var_os("CLAUDE_CODE_GIT_BASH_PATH").map(PathBuf::from);
    let usual = || Some(Path::new(&env::var_os("ProgramFiles")?).join(r"Git\bin\bash.exe"));
    chosen.or_else(usual).filter(|path| cfg!(windows) && path.is_file()).unwrap_or("bash".into())
}

/// Starts reading. The result waits for the end, but not for a daemon that keeps the pipe open.
fn collect(mut reader: PipeReader) -> impl FnOnce() -> Vec<u8> {
    let kept = Arc::new(Mutex::new(Vec::new()));
    let (reading, ended) = mpsc::channel::<()>();
    let shared = kept.clone();
    thread::spawn(move || {
        let mut chunk = [0; 1 << 14];
        while let Ok(length @ 1..) = reader.read(&mut chunk) {
            let mut kept = shared.lock().unwrap();
            let room = KEPT_BYTES - kept.len();
            kept.extend(&chunk[..length.min(room)]);
        }
        drop(reading);
    });
    move || {
        _ = ended.recv_timeout(Duration::from_secs(2));
        kept.lock().unwrap().clone()
    }
}

/// A shell and the processes that it starts. Dropping it ends them.
struct Family {
    shell: Child,
    /// Leads their process group, and kills it once its input closes: also if we are killed.
    #[cfg(unix)]
    warden: Child,
}

impl Family {
    #[cfg(unix)]
    fn spawn(mut command: Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        let warden = Command::new("/bin/sh")
            .args(["-c", "read line; kill -KILL 0"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        Ok(Self { shell: command.process_group(warden.id().cast_signed()).spawn()?, warden })
    }

    #[cfg(not(unix))]
    fn spawn(mut command: Command) -> io::Result<Self> {
        Ok(Self { shell: command.spawn()? })
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        // Waiting closes the warden's input.
        #[cfg(unix)]
        let _ = self.warden.wait();
        #[cfg(not(unix))]
        let _ = Command::new("taskkill")
            .args(["/T", "/F", "/PID", &self.shell.id().to_string()])
            .output();
        _ = self.shell.kill();
        _ = self.shell.wait();
    }
}
