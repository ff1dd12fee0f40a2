//! The outline of a file: each definition, with its keys, headings and commands.

use skill_lsp_syntax::{Span, line_around};

use crate::{Document, SourceFile, wording};

const LONGEST_NAME: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Definition,
    Key,
    Argument,
    Heading,
    Command,
}

#[derive(Debug)]
pub struct DocumentSymbol {
    pub name: String,
    pub kind: SymbolKind,
    pub span: Span,
    /// The part of `span` to put the cursor on.
    pub selection: Span,
    pub children: Vec<DocumentSymbol>,
}

pub fn document_symbols(file: &SourceFile<'_>) -> Vec<DocumentSymbol> {
    let definitions = file.documents().filter(|document| document.place.role.is_definition());
    definitions.flat_map(|document| nest(parts(&document))).collect()
}

/// Every symbol, each before those inside it.
fn parts(document: &Document<'_>) -> Vec<DocumentSymbol> {
    let text = document.text;
    let symbol = |name: &str, kind, span, selection| {
        let (span, selection) = (document.file_span(span), document.file_span(selection));
        let name = wording::visible(&super::shorten(name.trim(), LONGEST_NAME)).into_owned();
        let span = Span::new(span.start.min(selection.start), span.end.max(selection.end));
        DocumentSymbol { name, kind, span, selection, children: Vec::new() }
    };
    let keys = document.outline().entries.iter().map(|entry| {
        let span = Span::new(entry.key.start, entry.value.end);
        symbol(entry.key.text(text), SymbolKind::Key, span, entry.key)
    });
    let names = document.argument_names().iter();
    let names =
        names.map(|it| symbol(&format!("${}", it.name), SymbolKind::Argument, it.span, it.span));
    let headings = sections(document).map(|(title, section)| {
        symbol(title.text(text).trim_matches('#'), SymbolKind::Heading, section, title)
    });
    let commands = document.template().live_injections().map(|injection| {
        let first_line = injection.command.text(text).lines().next().unwrap_or("");
        symbol(first_line, SymbolKind::Command, injection.span, injection.command)
    });
    let mut parts: Vec<_> = keys.chain(names).chain(headings).chain(commands).collect();
    parts.retain(|part| !part.name.is_empty());
    parts.sort_by_key(|part| (part.span.start, std::cmp::Reverse(part.span.end)));

    let (whole, title) = (Span::at(0, text.len()), document.title_span());
    let mut root = symbol(&document.invocation(), SymbolKind::Definition, whole, title);
    root.span.end = parts.iter().map(|part| part.span.end).fold(root.span.end, usize::max);
    parts.insert(0, root);
    parts
}

/// Each heading's first line, and the text from it to the next heading of its level or above.
fn sections(document: &Document<'_>) -> impl Iterator<Item = (Span, Span)> {
    let mut end_of_level = [document.text.len(); 7];
    document.markdown().headings.iter().rev().map(move |heading| {
        let start = heading.span.start;
        let section = Span::new(start, end_of_level[heading.level]);
        end_of_level[heading.level..].fill(start);
        (Span::new(start, line_around(document.text, start).end), section)
    })
}

fn nest(parts: Vec<DocumentSymbol>) -> Option<DocumentSymbol> {
    let close_last = |open: &mut Vec<DocumentSymbol>| {
        let closed = open.split_off(open.len() - 1);
        open.last_mut().map(|parent| parent.children.extend(closed))
    };
    let mut open: Vec<DocumentSymbol> = Vec::new();
    for part in parts {
        while open.len() > 1 && !open[open.len() - 1].span.covers(part.span) {
            close_last(&mut open);
        }
        open.push(part);
    }
    while open.len() > 1 {
        close_last(&mut open);
    }
    open.pop()
}

#[cfg(test)]
mod tests {
    use super::DocumentSymbol;
    use crate::fixture::Fixture;

    fn shown(symbols: &[DocumentSymbol]) -> String {
        let show = |symbol: &DocumentSymbol| match &symbol.children[..] {
            [] => symbol.name.clone(),
            children => format!("{} ({})", symbol.name, shown(children)),
        };
        symbols.iter().map(show).collect::<Vec<_>>().join(", ")
    }

    fn outline(source: &str) -> String {
        shown(&super::document_symbols(&Fixture::new(source).subject()))
    }

    #[test]
    fn keys_headings_and_commands_nest() {
        assert_eq!(
            outline("---\narguments: [pr]\n---\n# A\n## B\n!`ls`\n#\n# C\nx:!`no`"),
            "/demo (arguments ($pr), A (B (ls)), C)"
        );
    }

    #[test]
    fn a_configuration_file_has_one_for_each_command() {
        let commands = r#"{"a": {"template": "!`ls`", "agent": "plan"}, "b": {"template": ""}}"#;
        let source = format!("//- opencode.json\n{{\"command\": {commands}}}");
        assert_eq!(outline(&source), "/a (ls, agent), /b");
    }
}
