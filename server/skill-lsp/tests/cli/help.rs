//! `--help`, `explain` and `completions`.

use skill_lsp_analysis::rules;

use crate::check::assert_says;
use crate::sandbox::{Sandbox, repository_path};

#[test]
fn every_option_is_in_the_manual() {
    let sandbox = Sandbox::new(&[]);
    let manual = std::fs::read_to_string(repository_path("docs/command-line.md")).unwrap();
    let option = regex_lite::Regex::new(r"(?m)^ +(?:-., )?(--[a-z-]+)").unwrap();
    for command in ["check", "render", "list", "audit", "port", "explain"] {
        let help = sandbox.run(&[command, "--help"]).stdout;
        let options: Vec<_> = option.captures_iter(&help).map(|it| it[1].to_owned()).collect();
        let missing: Vec<_> =
            options.iter().filter(|it| !manual.contains(&format!("`{it}"))).collect();
        assert!(!options.is_empty() && missing.is_empty(), "{command}: {missing:?}");
    }
}

#[test]
fn explain_lists_every_rule_and_shows_a_page() {
    let sandbox = Sandbox::new(&[]);
    let list = sandbox.run(&["explain"]).stdout;
    assert!(rules::all().all(|rule| list.contains(&format!("  {} ", rule.name))), "{list}");
    assert_says(&sandbox.run(&["explain", "glued-injection"]), 0, "## Why it matters");
}

#[test]
fn completions_know_options_and_rules() {
    let sandbox = Sandbox::new(&[]);
    for shell in ["bash", "zsh", "fish"] {
        let script = sandbox.run(&["completions", shell]).stdout;
        assert!(script.contains("unsafe-fixes") && script.contains("glued-injection"), "{shell}");
    }
}

#[test]
fn bash_completes_a_subcommands_options() {
    let sandbox = Sandbox::new(&[]);
    let script = sandbox.run(&["completions", "bash"]).stdout;
    let press_tab = "COMP_WORDS=(skill-lsp check --uns); COMP_CWORD=2\n\
                     _skill__lsp skill-lsp --uns check; echo \"${COMPREPLY[@]}\"\n";
    let run = sandbox.finish(std::process::Command::new("bash"), &(script + press_tab));
    assert_eq!(run.stdout, "--unsafe-fixes\n");
}
