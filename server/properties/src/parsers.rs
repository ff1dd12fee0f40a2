//! The parsers, each on its own.

use skill_lsp_syntax::outline::{self, Outline};
use skill_lsp_syntax::yaml::{Dialect, Node, Value};
use skill_lsp_syntax::{Span, json, shell};

use crate::spans::assert_inside;

fn assert_tree_inside(text: &str, node: &Node) {
    assert_inside(text, node.span);
    match &node.value {
        Value::List(items) => items.iter().for_each(|item| assert_tree_inside(text, item)),
        Value::Map(fields) => fields.0.iter().for_each(|field| {
            assert_inside(text, field.key_span);
            assert_tree_inside(text, &field.value);
        }),
        _ => {}
    }
}

/// Spans lie in the text, and the text reads back unchanged once it is written as a value.
pub fn yaml_is_sound(text: &str) {
    let written = format!("key: {}\n", outline::scalar(text));
    for dialect in [Dialect::Modern, Dialect::Classic] {
        match dialect.parse(text, Span::at(0, text.len())) {
            Ok(root) => assert_tree_inside(text, &root),
            Err(error) => assert_inside(text, error.span),
        }
        let fields = dialect.parse(&written, Span::at(0, written.len())).unwrap().into_fields();
        assert_eq!(fields.0[0].value.as_str(), Some(text), "{dialect:?} misreads {written:?}");
    }
    for field in Outline::parse(text).recover(text).0 {
        assert_tree_inside(text, &field.value);
    }
}

pub fn json_is_sound(text: &str) {
    let parsed = json::parse(text);
    parsed.root.iter().for_each(|root| assert_tree_inside(text, root));
    parsed.error.iter().for_each(|error| assert_inside(text, error.span));
}

/// Spans lie in the text, and a step names a command that exists.
pub fn shell_is_sound(text: &str) {
    let script = shell::parse(text);
    let words = script.commands.iter().flat_map(|command| &command.words);
    let spans = (words.map(|word| word.span))
        .chain(script.commands.iter().map(shell::Command::span))
        .chain(script.steps.iter().map(|step| step.span))
        .chain(script.redirects.iter().flat_map(|redirect| [redirect.span, redirect.target.span]))
        .chain(script.expansions.iter().map(|expansion| expansion.span))
        .chain(script.constructs.iter().map(|(_, span)| *span));
    spans.for_each(|span| assert_inside(text, span));
    let mut named = script.steps.iter().filter_map(|step| step.command);
    assert!(named.all(|index| index < script.commands.len()));
}
