//! What each parser makes of a source, as lines of text.

use skill_lsp_syntax::Span;
use skill_lsp_syntax::markdown::Markdown;
use skill_lsp_syntax::outline::Outline;
use skill_lsp_syntax::template::{
    Injection, Placeholder, claude_injections, claude_placeholders, opencode,
};
use skill_lsp_syntax::yaml::{Node, Value};

pub fn frontmatter(source: &str) -> Vec<String> {
    let outline = Outline::parse(source);
    let mut lines = vec![match (outline.opener, outline.closer) {
        (None, _) => "no frontmatter".to_owned(),
        (Some(_), None) => "unclosed frontmatter".to_owned(),
        (Some(_), Some(_)) => "frontmatter".to_owned(),
    }];
    for field in &outline.recover(source).0 {
        yaml(&field.key, &field.value, 1, &mut lines);
    }
    lines.push(format!("body {:?}", &source[outline.body_start..]));
    lines
}

fn yaml(label: &str, node: &Node, depth: usize, lines: &mut Vec<String>) {
    let label = "  ".repeat(depth) + label;
    match &node.value {
        Value::List(items) => {
            lines.push(format!("{label} List"));
            items.iter().for_each(|item| yaml("-", item, depth + 1, lines));
        }
        Value::Map(fields) => {
            lines.push(format!("{label} Map"));
            fields.0.iter().for_each(|field| yaml(&field.key, &field.value, depth + 1, lines));
        }
        scalar => lines.push(format!("{label} {scalar:?}")),
    }
}

pub fn markdown(source: &str) -> Vec<String> {
    let Markdown { code, comments, links, headings } = Markdown::parse(source, 0);
    let node = |kind: String, span: Span| (span, format!("{kind} {:?}", span.text(source)));
    let code = code.iter().map(|code| node(format!("{:?} code", code.kind), code.span));
    let comments = comments.iter().map(|&span| node("Comment".to_owned(), span));
    let links = links.iter().map(|link| node("Link to".to_owned(), link.target));
    let headings = headings.iter().map(|it| node(format!("Heading {}", it.level), it.span));
    in_order(code.chain(comments).chain(links).chain(headings))
}

pub fn claude_template(source: &str) -> Vec<String> {
    let outline = Outline::parse(source);
    let fields = outline.recover(source);
    let declared = fields.get("arguments").map_or(&[][..], |field| field.value.items());
    let names: Vec<_> = declared.iter().filter_map(Node::as_str).collect();
    let placeholders = claude_placeholders::find(source, outline.body_start, &names);
    template(source, &placeholders, &claude_injections::find(source, outline.body_start))
}

pub fn opencode_template(source: &str) -> Vec<String> {
    template(source, &opencode::placeholders(source, 0, false), &opencode::injections(source, 0))
}

fn template(source: &str, placeholders: &[Placeholder], injections: &[Injection]) -> Vec<String> {
    let placeholders = placeholders.iter().map(|it| {
        let inert = it.inert.map(|why| format!(" (inert: {why:?})")).unwrap_or_default();
        (it.span, format!("{:?} placeholder {:?}{inert}", it.kind, it.span.text(source)))
    });
    let injections = injections.iter().map(|it| {
        let skipped = it.skipped.map(|why| format!(" (skipped: {why:?})")).unwrap_or_default();
        (it.span, format!("{:?} injection {:?}{skipped}", it.form, it.command.text(source)))
    });
    in_order(placeholders.chain(injections))
}

pub fn shell(source: &str) -> Vec<String> {
    let script = skill_lsp_syntax::shell::parse(source);
    if !script.is_understood {
        return vec!["not understood".to_owned()];
    }
    let node = |kind: String, span: Span| (span, format!("{kind} {:?}", span.text(source)));
    let steps = script.steps.iter().map(|it| node(format!("{:?} step", it.after), it.span));
    let commands = script.commands.iter().map(|command| {
        let words: Vec<_> = command.words.iter().map(|word| &word.value).collect();
        (command.span(), format!("Command {words:?}"))
    });
    let redirects =
        script.redirects.iter().map(|it| node(format!("{:?} redirect", it.kind), it.span));
    let expansions =
        script.expansions.iter().map(|it| node(format!("{:?} expansion", it.kind), it.span));
    let constructs = script.constructs.iter().map(|&(kind, span)| node(format!("{kind:?}"), span));
    in_order(steps.chain(constructs).chain(commands).chain(redirects).chain(expansions))
}

/// In the order of the text, each indented under the nodes that cover it.
fn in_order(nodes: impl Iterator<Item = (Span, String)>) -> Vec<String> {
    let mut nodes: Vec<_> = nodes.collect();
    nodes.sort_by_key(|(span, _)| (span.start, usize::MAX - span.end));
    let mut parents: Vec<Span> = Vec::new();
    let indent = |(span, line): (Span, String)| {
        parents.retain(|parent| parent.covers(span));
        parents.push(span);
        "  ".repeat(parents.len() - 1) + &line
    };
    nodes.into_iter().map(indent).collect()
}
