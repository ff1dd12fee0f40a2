//! The manual's rule pages are made from the rules, and their examples are true.
//!
//! `UPDATE_EXPECT=1 cargo test generated` rewrites them.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use expect_test::expect_file;

use super::{GROUPS, all, named};
use crate::fixture::Fixture;

const NOTICE: &str = "<!-- Generated from the rules' doc comments by `UPDATE_EXPECT=1 cargo test generated`. -->\n\n";

fn docs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs")
}

#[test]
fn the_generated_pages_are_current() {
    for rule in all() {
        let path = docs().join(format!("rules/{}.md", rule.name));
        expect_file![path].assert_eq(&format!("{NOTICE}{}", rule.titled_page()));
    }
    for entry in fs::read_dir(docs().join("rules")).unwrap() {
        let path = entry.unwrap().path();
        assert!(named(path.file_stem().unwrap().to_str().unwrap()).is_some(), "delete {path:?}");
    }
}

#[test]
fn the_generated_index_is_current() {
    let mut index = format!(
        "{NOTICE}# Rules\n\n\
         `skill-lsp explain RULE` prints the same pages. The severity is the highest that a rule reports: where the\n\
         evidence is weaker, a finding is lower. [Configuration](configuration.md) changes severities and silences findings.\n\n\
         In an example, a line `//- PATH` starts a file. An example without one is a Claude Code command.\n"
    );
    for group in GROUPS {
        write!(index, "\n## {}\n\n| rule | severity | fault |\n|---|---|---|\n", group.title)
            .unwrap();
        for rule in group.rules {
            let (name, summary) = (rule.name, rule.summary().replace('|', r"\|"));
            writeln!(index, "| [{name}](rules/{name}.md) | {} | {summary} |", rule.severity.name())
                .unwrap();
        }
    }
    expect_file![docs().join("rules.md")].assert_eq(&index);
}

/// The fenced blocks under `## Example`.
fn examples(page: &str) -> Vec<String> {
    let mut lines = page.lines().skip_while(|line| *line != "## Example").skip(1);
    let mut blocks = Vec::new();
    while let Some(line) = lines.next().filter(|line| !line.starts_with("## ")) {
        if line.starts_with("```") {
            let fence = line.trim_end_matches(char::is_alphabetic);
            blocks.push(
                lines
                    .by_ref()
                    .take_while(|line| *line != fence)
                    .map(|line| format!("{line}\n"))
                    .collect(),
            );
        }
    }
    blocks
}

#[test]
fn each_first_example_fires_and_each_second_is_quiet() {
    let wrong = all().filter_map(|rule| {
        let fires = |example: &String| !Fixture::new(example).findings(rule).is_empty();
        let fired: Vec<_> = examples(&rule.page()).iter().map(fires).collect();
        (fired != [true, false]).then_some((rule.name, fired))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), []);
}
