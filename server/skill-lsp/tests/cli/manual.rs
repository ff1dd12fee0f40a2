//! Runs the manual's examples. `UPDATE_EXPECT=1 cargo test generated` rewrites their output.
//!
//! A page is one project. A block after a line that ends in `` `PATH`: `` is a file in it, and each
//! `$` line of a `console` block is run there.

use std::process::Command;

use crate::sandbox::{Sandbox, repository_path};

/// What the terminal shows.
fn transcript(sandbox: &Sandbox, line: &str) -> String {
    let binary = sandbox.command(&[]);
    let mut shell = Command::new("bash");
    shell
        .args([
            "-c",
            &format!("exec 2>&1; run=(\"$@\"); skill-lsp() {{ \"${{run[@]}}\" \"$@\"; }}; {line}"),
            "bash",
        ])
        .arg(binary.get_program())
        .args(binary.get_args())
        .current_dir(&sandbox.cwd)
        .env_clear()
        .envs(binary.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let shown = format!("$ {line}\n{}", sandbox.finish(shell, "").stdout);
    if shown.ends_with('\n') { shown } else { shown + "\n" }
}

fn replayed(page: &str) -> String {
    let sandbox = Sandbox::new(&[]);
    let block = regex_lite::Regex::new(r"(?ms)(?:`([^`\s]+)`:\n\n)?^```(\w+)\n(.*?)^```$").unwrap();
    let replay = |found: &regex_lite::Captures| {
        let body = found.get(3).unwrap();
        if &found[2] != "console" {
            found.get(1).inspect(|path| sandbox.write(path.as_str(), body.as_str()));
            return found[0].to_owned();
        }
        let commands = body.as_str().lines().filter_map(|line| line.strip_prefix("$ "));
        let output: String = commands.map(|line| transcript(&sandbox, line)).collect();
        format!("{}{output}```", &page[found.get(0).unwrap().start()..body.start()])
    };
    block.replace_all(page, replay).into_owned()
}

#[test]
fn the_generated_output_of_examples_is_current() {
    for page in ["README.md", "docs/command-line.md", "docs/configuration.md"] {
        let path = repository_path(page);
        let replayed = replayed(&std::fs::read_to_string(&path).unwrap());
        expect_test::expect_file![path].assert_eq(&replayed);
    }
}
