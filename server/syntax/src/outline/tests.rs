use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::{Edit, yaml};

/// The keys, whether there is a closer, and the body.
fn shape(text: &str) -> Option<(String, bool, &str)> {
    let outline = Outline::parse(text);
    let keys: Vec<_> = outline.entries.iter().map(|entry| entry.key.text(text)).collect();
    outline.opener.map(|_| (keys.join(" "), outline.closer.is_some(), &text[outline.body_start..]))
}

#[test]
fn finds_frontmatter_that_a_harness_would_miss() {
    for (text, keys, closed, body) in [
        ("\u{feff}---\r\na: 1\r\n\"b\": 2\r\n---\r\nBody", "a b", true, "Body"),
        ("\n<!--\nMIT\n-->\n---\na: 1\n---\nBody", "a", true, "Body"),
        ("# Title\n\n---\na: 1\n---\nBody", "a", true, "Body"),
        ("---\na: |\n  x\n  ---\n  y: 1\n# --- c ---\nb:c\n---\n", "a b", true, ""),
        ("---\na: 1\n\n# Title\nText", "a", false, "\n# Title\nText"),
        ("---\na: 1\n\n# Title\nText\n\n---\nMore", "a", false, "\n# Title\nText\n\n---\nMore"),
        ("---\na: x\n\nmore of it\nb: 2\n---\nBody", "a b", true, "Body"),
        ("---\na: 1---\n\nBody", "a", true, "\nBody"),
        ("---\n", "", false, ""),
    ] {
        assert_eq!(shape(text), Some((keys.to_owned(), closed, body)), "{text}");
    }
}

#[test]
fn a_rule_is_no_opener() {
    for text in ["Text\n\n---\na: 1\n---\n", "# Title\n\n---\nNote: read it\n\n---\n", "---\nText"]
    {
        assert_eq!(shape(text), None, "{text}");
    }
}

#[test]
fn one_broken_line_costs_no_other_field() {
    let text = "---\na: x: y\nb: true # c\nhalf\nc:\n  - `p`\n  - q\nd: \"say \"hi\"\"\n---\n";
    let fields = Outline::parse(text).recover(text).0;
    let values: Vec<_> = fields.iter().map(|field| field.value.to_js_string()).collect();
    assert_eq!(values, ["x: y", "true", "`p`,q", "say \"hi\""]);
}

fn assert_edits(edit: impl Fn(&Outline, &str) -> Edit, cases: &[(&str, &str)]) {
    for (before, after) in cases {
        for eol in ["\n", "\r\n"] {
            let file = |yaml| format!("\u{feff}---\n{yaml}---\nBody\n").replace('\n', eol);
            let text = file(before);
            assert_eq!(Edit::apply_all(&text, [&edit(&Outline::parse(&text), &text)]), file(after));
        }
    }
}

#[test]
fn set_changes_only_the_value() {
    let cases = [
        ("", "k: v\n"),
        ("a: 1\n# c\n", "a: 1\nk: v\n# c\n"),
        ("  a: 1\n", "  a: 1\n  k: v\n"),
        ("k: old # c\na: 1\n", "k: v # c\na: 1\n"),
        ("k:\na: 1\n", "k: v\na: 1\n"),
        ("k: # c\n", "k: v # c\n"),
        ("k:\n  - a\n  - b\n", "k: v\n"),
        ("k: >\n  a\n", "k: v\n"),
        ("k: a: b\n", "k: v\n"),
        ("a: b\n...\n", "a: b\nk: v\n...\n"),
    ];
    assert_edits(|outline, text| outline.set(text, "k", "v"), &cases);
    let text = "\u{feff}Body\r\n";
    let created = Edit::apply_all(text, [&Outline::parse(text).set(text, "k", "v")]);
    assert_eq!(created, "\u{feff}---\r\nk: v\r\n---\r\nBody\r\n");
}

#[test]
fn append_keeps_the_style() {
    let cases = [
        ("k:\n", "k: B(x *)\n"),
        ("k: A(a, b) # c\n", "k: A(a, b) B(x *) # c\n"),
        ("k: \"A, C\"\n", "k: \"A, C, B(x *)\"\n"),
        ("k: []\n", "k: [B(x *)]\n"),
        ("k: [\"A\",]\n", "k: [\"A\", \"B(x *)\",]\n"),
        ("k:\n  - A # c\n", "k:\n  - A # c\n  - B(x *)\n"),
        ("k:\n- A\n", "k:\n- A\n- B(x *)\n"),
        ("k: >\n  A\n", "k: >\n  A B(x *)\n"),
    ];
    assert_edits(|outline, text| outline.append(text, "k", "B(x *)"), &cases);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_scalar_reads_back(value in "(a|true|1|: | #|---|[ :\"'\\\\\n\t\u{1}\u{2028}é*\\[]){0,6}") {
        let text = format!("k: {}\n", scalar(&value));
        prop_assert!(!text.contains("---"));
        let fields = yaml::parse(&text, Span::new(0, text.len())).unwrap().into_fields();
        prop_assert_eq!(fields.0[0].value.as_str(), Some(&*value));
    }

    #[test]
    fn any_text_can_be_read_and_edited(rest in "(k:|k: |é|- |\n|\n|\r\n|\r|  |\u{3000}|---|```|[\\[\\]\"|#]){0,14}") {
        let text = format!("---\n{rest}");
        let outline = Outline::parse(&text);
        prop_assert_eq!(outline.recover(&text).0.len(), outline.entries.len());
        for edit in [outline.set(&text, "k", "new"), outline.append(&text, "k", "new")] {
            prop_assert!(Edit::apply_all(&text, [&edit]).contains("new"));
        }
    }
}

#[test]
fn a_line_is_never_added_inside_the_value_of_an_odd_key() {
    let text = "---\na#b: |\n  c: d\n---\n";
    let edit = Outline::parse(text).add_line(text, "e: f");
    assert_eq!(Edit::apply_all(text, &[edit]), "---\na#b: |\n  c: d\ne: f\n---\n");
}
