use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Edit;

fn all(text: &str) -> Span {
    Span::new(0, text.len())
}

fn value(text: &str) -> Result<Node, Error> {
    Ok(parse(text, all(text))?.into_fields().get("k").expect(text).value.clone())
}

#[test]
fn scalars_follow_the_core_schema() {
    for (written, read) in [
        ("1.50", "1.5"),
        ("1e3", "1000"),
        ("1e21", "1e+21"),
        ("0x1F", "31"),
        ("007", "7"),
        ("1_000", "1_000"),
        ("-.inf", "-Infinity"),
        ("infinity", "infinity"),
        ("True", "true"),
        ("!!str 007", "007"),
        ("[a, ~, [b]]", "a,,b"),
        ("{a}", "[object Object]"),
        (r#""\ud83d\ude00""#, "😀"),
    ] {
        assert_eq!(value(&format!("k: {written}")).unwrap().to_js_string(), read);
    }
}

#[test]
fn spans_cover_the_value_as_written() {
    for written in
        ["é b", "'a'", "\"a\"", "[a, b]", "{a: b}", ">- # c\n  a\n  b", "|", "a\n  b", "*x", ""]
    {
        for ending in
            ["\n", " # c\n"].into_iter().take(if written.contains(['>', '|']) { 1 } else { 2 })
        {
            let text = format!("é: &x 1\n# a > b\nk: {written}{ending}\nz: 1\n");
            let span = value(&text).unwrap().span;
            assert_eq!(span.text(&text), written, "{text}");
            assert!(text[..span.start].trim_end().ends_with("k:"), "{text}");
        }
    }
    for text in ["k:\n  - a\n  - b\nz: 1", "k:\n- a\n- b\nz: 1"] {
        let written = value(text).unwrap().span.text(text);
        assert!(written.starts_with("- a") && written.ends_with("- b"), "{written}");
    }
}

#[test]
fn dialects_differ_in_what_they_accept() {
    for (text, modern, classic) in [
        ("k: , a", true, false),
        ("k: a\u{1}b", true, false),
        ("k: [\n  a\n]\n", true, true),
        ("k: {\n  \"a\": 1\n}\n", true, true),
        ("k: [\na,\nb\n]\n", false, true),
        ("k: \"a\nb\"\n", false, true),
        ("k: a\n]\n", false, false),
        ("k: a[\n]\n", false, false),
        ("k:\n \ta: b\n", false, true),
        ("k: a\0b", false, false),
        ("k: \"a\"# b", false, false),
        ("k: a\n...\nb: c", false, false),
        ("k: *a", false, false),
    ] {
        let accepts = |dialect: Dialect| dialect.parse(text, all(text)).is_ok();
        assert_eq!([Dialect::Modern, Dialect::Classic].map(accepts), [modern, classic], "{text}");
    }
    assert_eq!(value("k: , \u{1}").unwrap().as_str(), Some(", \u{1}"));
}

#[test]
fn a_merge_is_no_repeat() {
    let repeated = |text| parse(text, all(text)).unwrap().into_fields().repeated().cloned();
    let text = "x: &x {k: 1, j: 2}\nk: 3\n<<: *x";
    assert_eq!((repeated(text), value(text).unwrap().value), (None, Value::Number(3.0)));
    assert_eq!(repeated("a:\n  - b: 1\n    b: 2").unwrap().value.value, Value::Number(2.0));
}

#[test]
fn limits_stop_the_parse() {
    let doubling = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1));
    let doubling = format!("a0: &a0 x\n{}", doubling.collect::<String>());
    for text in [doubling, "[".repeat(20_000), "- ".repeat(20_000)] {
        assert!(parse(&text, all(&text)).unwrap_err().is_limit());
    }
}

#[test]
fn spans_are_mapped_back_through_edits() {
    let text = "--\na: b: c\r\nk: [é]\r\n";
    let edits = [Edit::replace(Span::at(6, 4), "\"b: c\""), Edit::delete(Span::at(10, 1))];
    let root = Dialect::Modern.parse_edited(text, Span::new(3, text.len()), &edits).unwrap();
    let fields = root.into_fields().0.into_iter();
    let written =
        fields.map(|field| [field.key_span, field.value.span].map(|span| span.text(text)));
    assert_eq!(written.collect::<Vec<_>>(), [["a", "b: c"], ["k", "[é]"]]);
}

#[test]
fn a_place_in_a_value_is_found_in_the_file() {
    for written in
        ["é a\n  X", "'it''s X'", r#""\"\n\u00e9\ud83d\ude00\x20X""#, ">- # c\r\n  a\r\n\r\n  X"]
    {
        let text = format!("k: {written}\n");
        let node = value(&text).unwrap();
        let index = node.as_str().unwrap().find('X').unwrap();
        assert_eq!(Some(node.offset_of(&text, index)), text.find('X'), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn spans_stay_inside_any_text(text in "(k: |é|: |- |\n|\r\n|  |[\\[\\]{},\"'|>#?\t\u{1}]|&a |\\*a|<<: ){0,14}") {
        let inside = |span: Span| {
            assert!(text.get(span.range()).is_some(), "{span:?}");
            span
        };
        match parse(&text, all(&text)) {
            Ok(mut node) => node.move_spans(&inside),
            Err(error) => _ = inside(error.span),
        }
    }
}
