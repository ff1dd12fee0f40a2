//! `check`'s output, exit status and ways of naming files.

use std::process::Stdio;

use serde_json::json;

use crate::sandbox::{Run, Sandbox};

pub const COMMAND: &str = ".claude/commands/today.md";
pub const GLUED: &str = "---\ndescription: Tells the date\n---\nDate:!`date`\n";
pub const SOUND: &str = "---\ndescription: Tells the date\n---\nDate: !`date`\n";
/// Has only a finding of severity `info`.
const TAGGED: &str = "---\ndescription: Review a diff. <example>Ready?</example>\n---\nReview.\n";

#[track_caller]
pub fn assert_says(run: &Run, status: i32, words: &str) {
    assert!(
        run.status == status && format!("{}{}", run.stdout, run.stderr).contains(words),
        "{run:#?}"
    );
}

#[test]
fn the_status_tells_a_pass_from_a_fault_from_a_failure() {
    let sandbox = Sandbox::new(&[(COMMAND, GLUED), ("a b/SKILL.md", SOUND)]);
    assert_says(&sandbox.run(&["check", "a b"]), 0, "Checked 1 file: no errors or warnings");
    assert_says(&sandbox.run(&["check"]), 1, "Checked 2 files: 1 warning");
    assert_says(&sandbox.run(&["check", "--exit-zero"]), 0, "1 warning");
    assert_says(&sandbox.run(&["check", "--exit-zero", "nowhere"]), 2, "cannot read nowhere");
    assert_says(&sandbox.run(&["check", ".", COMMAND, "./.claude"]), 1, "Checked 2 files");
}

#[test]
fn zero_files_is_no_silent_pass() {
    let sandbox = Sandbox::new(&[("README.md", GLUED), ("skill-lsp.toml", "")]);
    for flags in [&[][..], &["--fix"], &["--diff"], &["--write-baseline", "old.json"]] {
        assert_says(&sandbox.run(&[&["check"], flags].concat()), 2, "checked 0 files");
    }
    assert!(!sandbox.path("old.json").exists());
    assert_says(
        &sandbox.run(&["check", "README.md"]),
        2,
        "README.md: it is not a skill or command",
    );
    assert_eq!(sandbox.run(&["check", "--format=json"]).json(), json!([]));
    let allowed = sandbox.run(&["check", "--allow-empty", "README.md"]);
    assert!(allowed.status == 0 && allowed.stderr.is_empty(), "{allowed:#?}");
    assert_says(&sandbox.run(&["check", "skill-lsp.toml"]), 0, "Checked 1 file");
}

#[test]
fn a_broken_link_is_mentioned_and_fails_nothing() {
    let sandbox = Sandbox::new(&[(COMMAND, SOUND)]);
    sandbox.link("skills/a/SKILL.md", "gone.md");
    assert_says(&sandbox.run(&["check"]), 0, "skipped 1 broken link, such as skills/a/SKILL.md");
}

#[test]
fn a_file_that_cannot_be_read_fails_the_check_and_hides_no_other() {
    let sandbox = Sandbox::new(&[(COMMAND, GLUED), ("a/SKILL.md", &" ".repeat(5 << 20))]);
    assert_says(&sandbox.run(&["check"]), 2, "glued-injection");
    assert_says(
        &sandbox.run(&["check", "--diff"]),
        2,
        "cannot check a/SKILL.md: it is over the limit",
    );
}

#[test]
fn json_counts_columns_in_characters() {
    let sandbox = Sandbox::new(&[(COMMAND, "\u{feff}😀é:!`date`\r\n")]);
    let mut found = sandbox.run(&["check", "--format=json", "--select=glued-injection"]).json();
    assert!(found[0]["message"].take().is_string());
    assert_eq!(
        found,
        json!([{
            "path": COMMAND, "rule": "glued-injection", "severity": "warning", "message": null,
            "start": {"line": 1, "column": 4}, "end": {"line": 1, "column": 11},
            "related": [], "fixes": [{"title": "Put a space before `!`", "safe": false}],
        }])
    );
}

#[test]
fn sarif_and_github_carry_the_place_and_nothing_else_on_standard_output() {
    let sandbox = Sandbox::new(&[(".claude/commands/a,b%.md", GLUED)]);
    let run = |format| sandbox.run(&["check", "--select=glued-injection", "--format", format]);
    let place =
        run("sarif").json()["runs"][0]["results"][0]["locations"][0]["physicalLocation"].take();
    assert_eq!(place["artifactLocation"]["uri"], ".claude/commands/a%2Cb%25.md");
    assert_eq!(
        place["region"],
        json!({"startLine": 4, "startColumn": 6, "endLine": 4, "endColumn": 13})
    );
    let github = run("github").stdout;
    let start =
        "::warning title=skill-lsp (glued-injection),file=.claude/commands/a%2Cb%25.md,line=4,";
    assert!(github.starts_with(start) && github.lines().count() == 1, "{github}");
}

#[test]
fn info_is_shown_on_request_and_never_fails() {
    let sandbox = Sandbox::new(&[(COMMAND, TAGGED)]);
    assert_says(&sandbox.run(&["check"]), 0, "1 more shown with --all");
    for flag in ["--all", "--select=escaped-tags", "--format=json", "--format=sarif"] {
        assert_says(&sandbox.run(&["check", flag]), 0, "escaped-tags");
    }
    assert_eq!(sandbox.run(&["check", "--quiet"]).stdout, "");
}

#[test]
fn rules_can_be_chosen_and_a_slip_gets_a_suggestion() {
    let sandbox = Sandbox::new(&[(COMMAND, GLUED)]);
    let status = |flags: &[&str]| sandbox.run(&[&["check"], flags].concat()).status;
    assert_eq!(status(&["--select", "escaped-tags, glued-injection"]), 1);
    assert_eq!(status(&["--select", "escaped-tags"]), 0);
    assert_eq!(status(&["--select", "glued-injection", "--ignore", "glued-injection"]), 0);
    for args in [
        &["check", "--select", "glued"][..],
        &["check", "--ignore=glue-injection"],
        &["explain", "Glued_Injection"],
    ] {
        assert_says(&sandbox.run(args), 2, "Did you mean `glued-injection`?");
    }
    assert_says(&sandbox.run(&["check", "--target", "codx"]), 2, "similar value exists: 'codex'");
    assert_says(&sandbox.run(&["render", "todya"]), 1, "`today`");
    assert_says(&sandbox.run(&["chek"]), 2, "'check'");
}

#[test]
fn statistics_count_past_the_cap() {
    let sandbox = Sandbox::new(&[(COMMAND, &format!("{TAGGED}{}", "A:!`date`\n".repeat(250)))]);
    let table = sandbox.run(&["check", "--statistics", "--all", "--quiet"]).stdout;
    assert_eq!(table, "   250  warning  glued-injection\n     1  info     escaped-tags\n");
    let json = sandbox.run(&["check", "--statistics", "--format=json"]).json();
    assert_eq!(json[0], json!({"rule": "glued-injection", "severity": "warning", "count": 250}));
    assert_says(&sandbox.run(&["check"]), 1, "(and 150 more like it in this file)");
}

#[test]
fn standard_input_stands_in_for_the_file() {
    let sandbox = Sandbox::new(&[(COMMAND, SOUND)]);
    let piped =
        |args: &[&str]| sandbox.finish(sandbox.command(&[&["check"], args].concat()), GLUED);
    assert_says(&piped(&["--stdin-filename", COMMAND]), 1, "glued-injection");
    assert_says(
        &piped(&["-", "--stdin-filename", "new/.claude/commands/a.md"]),
        1,
        "glued-injection",
    );
    assert_says(&piped(&["-"]), 2, "needs --stdin-filename");
    assert_says(&piped(&[".", "--stdin-filename", COMMAND]), 2, "takes no other paths");
    assert_says(&piped(&["--stdin-filename", "a.txt"]), 2, "not the path of a skill");
    let fixed = piped(&["--stdin-filename", COMMAND, "--fix", "--unsafe-fixes"]);
    assert_eq!((fixed.status, &*fixed.stdout), (0, SOUND));
    let unfixed = piped(&["--stdin-filename", COMMAND, "--fix"]);
    assert!(
        unfixed.status == 1
            && unfixed.stdout == GLUED
            && unfixed.stderr.contains("glued-injection")
    );
    assert_eq!(sandbox.read(COMMAND), SOUND);
}

#[test]
fn a_baseline_fails_only_on_new_faults() {
    let sandbox = Sandbox::new(&[(COMMAND, GLUED), ("notes.json", "{}")]);
    let check = || sandbox.run(&["check", "--baseline", "old.json"]);
    assert_says(&check(), 2, "cannot read old.json");
    assert_says(
        &sandbox.run(&["check", "--write-baseline", "notes.json"]),
        2,
        "will not overwrite",
    );
    assert_says(&sandbox.run(&["check", "--write-baseline", "old.json"]), 0, "1 in the baseline");
    sandbox.write(COMMAND, GLUED.replace("Date:", "\n\nToday:"));
    assert_says(&check(), 0, "1 in the baseline");
    let mut below = sandbox.command(&["check", "--baseline", "../old.json"]);
    below.current_dir(sandbox.path(".claude"));
    assert_says(&sandbox.finish(below, ""), 0, "1 in the baseline");
    sandbox.write(COMMAND, format!("{GLUED}Folder:!`pwd`\n"));
    assert_says(&check(), 1, "2 warnings");
}

#[test]
fn colour_is_for_terminals_unless_forced() {
    let sandbox = Sandbox::new(&[(COMMAND, GLUED)]);
    let is_coloured = |variables: &[&str]| {
        let mut command = sandbox.command(&["check"]);
        command.envs(variables.iter().map(|name| (name, "1")));
        sandbox.finish(command, "").stdout.contains('\u{1b}')
    };
    assert!(!is_coloured(&[]) && is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::new(&[(COMMAND, GLUED)]);
    for args in [
        &["check"][..],
        &["check", "--format=json"],
        &["check", "--diff", "--unsafe-fixes"],
        &["explain"],
        &["completions", "bash"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(args).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(
            matches!(output.status.code(), Some(0 | 1)) && !stderr.contains("error"),
            "{args:?}: {output:?}"
        );
    }
}

#[test]
fn a_wrong_encoding_is_named_and_a_real_replacement_character_is_not() {
    let sandbox = Sandbox::new(&[(COMMAND, "Mojibake looks like \u{fffd}.\n")]);
    assert_says(&sandbox.run(&["check"]), 0, "no errors");
    sandbox.write(COMMAND, b"Caf\xe9:!`date`\n");
    assert_says(&sandbox.run(&["check", "--format=concise"]), 1, ":1:4: warning[invalid-encoding]");
    sandbox.run(&["check", "--fix", "--unsafe-fixes"]);
    assert_eq!(std::fs::read(sandbox.path(COMMAND)).unwrap(), b"Caf\xe9:!`date`\n");
    let utf16: Vec<_> =
        format!("\u{feff}{GLUED}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write(COMMAND, utf16);
    assert_says(&sandbox.run(&["check"]), 1, "saved as UTF-16");
    assert_says(&sandbox.run(&["check"]), 1, "Checked 1 file: 1 error.");
}
