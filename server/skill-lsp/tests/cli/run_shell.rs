use std::process::Command;
use std::time::Duration;

use crate::sandbox::Sandbox;

fn sandbox(body: &str) -> Sandbox {
    Sandbox::new(&[(".claude/commands/x.md", &format!("---\nallowed-tools: Bash\n---\n{body}"))])
}

fn prompt(sandbox: &Sandbox, time_limit_ms: &str) -> String {
    let mut command = sandbox.command(&["render", "--run-shell", "x"]);
    command.env("BASH_DEFAULT_TIMEOUT_MS", time_limit_ms);
    let run = sandbox.finish(command, "");
    assert_eq!(run.status, 0, "{run:#?}");
    run.stdout
}

#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    let mut tries = (0..600).inspect(|_| std::thread::sleep(Duration::from_millis(50)));
    assert!(tries.any(|_| holds()));
}

/// Whether the process whose id is in the file `pid` is gone, or only waits to be reaped.
fn has_ended(sandbox: &Sandbox) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", sandbox.read("pid").trim()]).output();
    matches!(state.unwrap().stdout.trim_ascii().first(), None | Some(b'Z'))
}

#[test]
fn commands_run_side_by_side_with_merged_output() {
    let body =
        "!`until [ -f go ]; do sleep 0.01; done; echo a; echo b >&2; echo c` !`touch go; echo d`";
    assert_eq!(prompt(&sandbox(body), "60000"), "a\nb\nc d");
}

#[test]
fn endless_output_ends_at_the_time_limit_and_leaves_no_process() {
    let sandbox = sandbox("!`sleep 600 & echo $! > pid; yes`");
    let prompt = prompt(&sandbox, "2000");
    assert!(prompt.contains("timed out") && prompt.len() < 2 << 20);
    eventually(|| has_ended(&sandbox));
}

#[test]
fn a_background_job_neither_holds_us_up_nor_survives() {
    let sandbox = sandbox("!`sleep 600 & echo $! > pid; echo a`");
    assert_eq!(prompt(&sandbox, "60000"), "a");
    eventually(|| has_ended(&sandbox));
}

#[test]
fn commands_end_when_we_are_killed() {
    let sandbox = sandbox("!`sleep 600 & echo $! > new; mv new pid; wait`");
    let mut running = sandbox.command(&["render", "--run-shell", "x"]).spawn().unwrap();
    eventually(|| sandbox.path("pid").exists());
    running.kill().unwrap();
    running.wait().unwrap();
    eventually(|| has_ended(&sandbox));
}
