//! The files in `cases/`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::trees;

pub struct Case {
    pub title: String,
    pub source: String,
}

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("cases/{name}.txt"))
}

pub fn read(name: &str) -> Vec<Case> {
    let file = format!("\n{}", fs::read_to_string(path(name)).unwrap());
    let cases = file.split("\n=== ").skip(1).map(|case| {
        let (title, rest) = case.split_once('\n').expect("a title, then a source");
        let (source, _tree) = rest.split_once("==>").expect("`==>` after the source");
        Case { title: title.to_owned(), source: source.to_owned() }
    });
    cases.collect()
}

fn check(name: &str, tree: fn(&str) -> Vec<String>) {
    let print = |Case { title, source }: &Case| {
        let lines: String = tree(source).into_iter().map(|line| line + "\n").collect();
        format!("=== {title}\n{source}==>\n{lines}")
    };
    let printed: Vec<_> = read(name).iter().map(print).collect();
    expect_test::expect_file![path(name)].assert_eq(&printed.join("\n"));
}

/// The same tree, apart from the line endings in the text that it quotes.
fn check_crlf(name: &str, tree: fn(&str) -> Vec<String>) {
    for Case { title, source } in read(name) {
        let with_crlf = tree(&source.replace('\n', "\r\n")).join("\n").replace("\\r", "");
        assert_eq!(with_crlf, tree(&source).join("\n"), "{title}");
    }
}

macro_rules! markdown_cases {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            check(stringify!($name), trees::$name);
            check_crlf(stringify!($name), trees::$name);
        }
    )*};
}

markdown_cases!(frontmatter, markdown, claude_template, opencode_template);

#[test]
fn shell() {
    check("shell", trees::shell);
}
