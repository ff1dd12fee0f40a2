//! Queries over tree-sitter-md's trees.

use skill_lsp_syntax::Span;
use tree_sitter::{Query, QueryCursor, StreamingIterator, Tree};
use tree_sitter_md::{INLINE_LANGUAGE, LANGUAGE, MarkdownParser, MarkdownTree};

pub fn block_query(source: &str) -> Query {
    Query::new(&LANGUAGE.into(), source).unwrap()
}

pub fn inline_query(source: &str) -> Query {
    Query::new(&INLINE_LANGUAGE.into(), source).unwrap()
}

pub struct Reference<'a> {
    text: &'a str,
    tree: MarkdownTree,
}

impl<'a> Reference<'a> {
    pub fn parse(text: &'a str) -> Self {
        Self { text, tree: MarkdownParser::default().parse(text.as_bytes(), None).unwrap() }
    }

    pub fn blocks(&self, query: &Query, capture: &str) -> Vec<Span> {
        self.captures(self.tree.block_tree(), query, capture)
    }

    pub fn inlines(&self, query: &Query, capture: &str) -> Vec<Span> {
        let trees = self.tree.inline_trees().iter();
        trees.flat_map(|tree| self.captures(tree, query, capture)).collect()
    }

    fn captures(&self, tree: &Tree, query: &Query, capture: &str) -> Vec<Span> {
        let index = query.capture_index_for_name(capture).unwrap();
        let mut spans = Vec::new();
        QueryCursor::new().matches(query, tree.root_node(), self.text.as_bytes()).for_each(|it| {
            spans.extend(
                it.nodes_for_capture_index(index).map(|node| Span::from(node.byte_range())),
            );
        });
        spans.sort();
        spans
    }
}
