//! Tabs that YAML allows and that Codex's parser, libyaml, refuses.

use skill_lsp_syntax::Span;
use skill_lsp_syntax::yaml::{Error, Node, Value};

/// Refuses a tab at the start of a line or after a dash, outside scalars and brackets.
pub(super) fn refuse(text: &str, yaml: Span, root: Node) -> Result<Node, Error> {
    if !yaml.text(text).contains('\t') {
        return Ok(root);
    }
    let mut values = Vec::new();
    collect_values(text, &root, &mut values);
    values.sort();
    let is_in_value = |at: usize| {
        values[..values.partition_point(|it| it.start < at)].last().is_some_and(|it| at < it.end)
    };
    let mut tabs = yaml.text(text).lines().filter_map(|line| {
        let rest = line.trim_start_matches([' ', '-']);
        let is_blank = matches!(rest.trim_start().chars().next(), None | Some('#'));
        // A scalar above may take in an indented line that holds nothing.
        let counts = rest.starts_with('\t') && !(is_blank && line.starts_with(' '));
        counts.then(|| Span::of_slice(&rest[..1], text))
    });
    match tabs.find(|tab| !is_in_value(tab.start)) {
        Some(span) => Err(Error { span, message: "a tab stands where only spaces may".into() }),
        None => Ok(root),
    }
}

fn collect_values(text: &str, node: &Node, values: &mut Vec<Span>) {
    let is_block = !node.span.text(text).starts_with(['[', '{', '*']);
    match &node.value {
        Value::List(items) if is_block => {
            items.iter().for_each(|item| collect_values(text, item, values));
        }
        Value::Map(fields) if is_block => {
            fields.0.iter().for_each(|field| collect_values(text, &field.value, values));
        }
        _ => values.push(node.span),
    }
}
