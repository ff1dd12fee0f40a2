//! Seeded random sessions.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::client::{Editor, also_able_to};

const PIECES: &[&str] = &[
    "\n",
    "\r\n",
    "\r",
    " ",
    "---\n",
    "name: one\n",
    "name: two\n",
    "description: Deploys\n",
    "arguments: a\n",
    "é",
    "😀",
    "\u{2028}",
    "\u{feff}",
    "x:!`date`",
    "!`npm test`",
    "$0",
    "$1",
    "costs $5",
    "```\n",
    "`",
    "/one",
];
const FILES: &[&str] = &[
    ".claude/commands/one.md",
    ".claude/commands/two.md",
    ".claude/skills/one/SKILL.md",
    ".claude/skills/two/SKILL.md",
    ".claude/skills/one.md",
    ".opencode/commands/one.md",
    ".opencode/skills/two/SKILL.md",
    ".agents/skills/one/SKILL.md",
];

fn text() -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 0..12).prop_map(|pieces| pieces.concat())
}

/// Every offset at which a cursor can rest, with its line and column.
fn positions(text: &str, width: fn(char) -> usize) -> Vec<(usize, (u32, u32))> {
    let (mut all, mut line, mut column) = (vec![(0, (0, 0))], 0, 0);
    for (at, c) in text.char_indices().filter(|&(at, _)| !text[at..].starts_with("\r\n")) {
        (line, column) =
            if matches!(c, '\r' | '\n') { (line + 1, 0) } else { (line, column + width(c) as u32) };
        all.push((at + c.len_utf8(), (line, column)));
    }
    all
}

/// What `check` says, as `path:line rule message`.
fn checked(editor: &Editor) -> Vec<String> {
    let output = editor.project.command(&[], &["check", "--format", "json"]).output().unwrap();
    let findings: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    let line = |it: &Value| {
        format!("{}:{} {} {}", it["path"], it["start"]["line"], it["rule"], it["message"])
    };
    sorted(findings.iter().map(line))
}

/// What the editor shows, in the same form.
fn shown(editor: &Editor) -> Vec<String> {
    sorted(editor.flagged().into_iter().flat_map(|path| {
        editor.published[&editor.uri(path)]["diagnostics"].as_array().unwrap().iter().map(
            move |it| {
                let line = it["range"]["start"]["line"].as_u64().unwrap() + 1;
                format!("{}:{line} {} {}", json!(path), it["code"], it["message"])
            },
        )
    }))
}

fn sorted(lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines: Vec<_> = lines.collect();
    lines.sort();
    lines
}

proptest! {
    #![proptest_config(Config { cases: 24, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn incremental_edits_equal_a_fresh_open(
        counts_bytes: bool,
        mut text in text(),
        edits in prop::collection::vec((any::<Index>(), 0..4usize, text()), 1..40),
    ) {
        let (encoding, width): (_, fn(char) -> usize) =
            if counts_bytes { ("utf-8", char::len_utf8) } else { ("utf-16", char::len_utf16) };
        let mut editor = Editor::start_with(&[], also_able_to(&[("general/positionEncodings", json!([encoding]))]));
        let file = FILES[0];
        editor.open_with(file, &text);
        for (start, length, new) in edits {
            let all = positions(&text, width);
            let start = start.index(all.len());
            let (from, to) = (all[start], all[(start + length).min(all.len() - 1)]);
            text.replace_range(from.0..to.0, &new);
            editor.edit(file, from.1, to.1, &new);
        }
        let view = |editor: &mut Editor| {
            editor.settle();
            (editor.diagnostics(file), editor.request("skill-lsp/render", editor.document(file)))
        };
        let edited = view(&mut editor);
        editor.close(file);
        editor.open_with(file, &text);
        prop_assert_eq!(edited, view(&mut editor));
    }

    #[test]
    fn the_server_and_check_agree_after_any_changes(
        steps in prop::collection::vec((select(FILES), 0..4, text(), any::<bool>()), 1..12),
    ) {
        let mut editor = Editor::start(&[]);
        let mut open = std::collections::BTreeSet::new();
        for (file, action, text, pauses) in steps {
            let text = format!("---\n{text}\n---\n{text}");
            editor.project.write(file, &text);
            if action > 1 && open.remove(file) {
                editor.close(file);
            }
            match action {
                _ if open.contains(file) => editor.replace(file, &text),
                0 if open.insert(file) => editor.open(file),
                2 => editor.project.remove(file),
                _ => {}
            }
            if pauses {
                editor.settle();
            }
        }
        let expected = checked(&editor);
        editor.wait(&format!("{expected:#?}"), |editor| (shown(editor) == expected).then_some(()));
    }
}
