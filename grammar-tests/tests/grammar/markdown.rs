//! Our Markdown structure against tree-sitter-md's.

use std::sync::LazyLock;

use skill_lsp_syntax::Span;
use skill_lsp_syntax::markdown::Markdown;
use tree_sitter::Query;

use crate::cases;
use crate::reference::{Reference, block_query, inline_query};

static BLOCKS: LazyLock<Query> = LazyLock::new(|| {
    block_query(
        "[(fenced_code_block) (indented_code_block)] @code [(atx_heading) (setext_heading)] @heading",
    )
});

static INLINES: LazyLock<Query> = LazyLock::new(|| {
    inline_query(
        "(code_span) @code (inline_link (link_destination) @target) (image (link_destination) @target)",
    )
});

/// The parsers differ only in the indentation, quote marks and blank lines that a block includes.
fn trimmed(text: &str, spans: impl IntoIterator<Item = Span>) -> Vec<(usize, &str)> {
    let trim = |span: Span| span.text(text).trim_matches([' ', '\r', '\n', '<', '>']);
    let mut parts: Vec<_> =
        spans.into_iter().map(trim).map(|part| (Span::of_slice(part, text).start, part)).collect();
    parts.sort();
    parts
}

fn cross_check(text: &str) {
    let (ours, theirs) = (Markdown::parse(text, 0), Reference::parse(text));
    let agree = |ours: Vec<Span>, theirs: Vec<Span>| {
        assert_eq!(trimmed(text, ours), trimmed(text, theirs), "in {text:?}");
    };
    agree(
        ours.code.iter().map(|code| code.span).collect(),
        [theirs.blocks(&BLOCKS, "code"), theirs.inlines(&INLINES, "code")].concat(),
    );
    agree(ours.links.iter().map(|link| link.target).collect(), theirs.inlines(&INLINES, "target"));
    agree(ours.headings.iter().map(|it| it.span).collect(), theirs.blocks(&BLOCKS, "heading"));
}

#[test]
fn agrees_on_every_case() {
    cases::read("markdown").iter().for_each(|case| cross_check(&case.source));
}

#[test]
fn agrees_on_every_pair_of_cases_with_either_line_ending() {
    let cases = cases::read("markdown");
    for first in &cases {
        for second in &cases {
            let text = format!("{}\n{}", first.source, second.source);
            cross_check(&text);
            cross_check(&text.replace('\n', "\r\n"));
        }
    }
}
