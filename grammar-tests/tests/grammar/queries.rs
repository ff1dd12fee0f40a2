//! Neovim's queries mark as shell what Claude Code runs. `.ci/neovim` runs them in Neovim itself.

use skill_lsp_syntax::Span;
use skill_lsp_syntax::template::claude_injections;
use tree_sitter::{Query, QueryPredicateArg};

use crate::reference::{Reference, block_query, inline_query};

const BLOCK: &str = include_str!("../../../editors/neovim/queries/markdown/injections.scm");
const INLINE: &str = include_str!("../../../editors/neovim/queries/markdown_inline/injections.scm");
const CONTENT: &str = "injection.content";

/// Does what Neovim does for the directives and predicates that tree-sitter leaves to its host.
fn apply_host_predicates(query: &Query, text: &str, mut span: Span) -> Option<Span> {
    for predicate in query.general_predicates(0) {
        let number = |index: usize| match &predicate.args[index] {
            QueryPredicateArg::String(number) => number.parse::<isize>().unwrap(),
            QueryPredicateArg::Capture(_) => panic!("a number is needed"),
        };
        match &*predicate.operator {
            "skill-lsp-after-bang?" => {
                let before = text[..span.start].strip_suffix('!')?;
                (before.is_empty() || before.ends_with(char::is_whitespace)).then_some(())?;
            }
            "offset!" => {
                span.start = span.start.checked_add_signed(number(2))?;
                span.end = span.end.checked_add_signed(number(4))?;
            }
            unknown => panic!("no stand-in for #{unknown}"),
        }
    }
    Some(span)
}

#[track_caller]
fn check(text: &str, commands: &[&str]) {
    let (reference, inline) = (Reference::parse(text), inline_query(INLINE));
    let mut spans = reference.blocks(&block_query(BLOCK), CONTENT);
    let candidates = reference.inlines(&inline, CONTENT).into_iter();
    spans.extend(candidates.filter_map(|span| apply_host_predicates(&inline, text, span)));
    spans.sort();
    let highlighted: Vec<_> = spans.iter().map(|span| span.text(text).trim()).collect();
    assert_eq!(highlighted, commands, "highlighted");

    let live = claude_injections::find(text, 0).into_iter().filter(|it| it.is_live());
    assert_eq!(live.map(|it| it.command.text(text)).collect::<Vec<_>>(), commands, "run");
}

#[test]
fn both_queries_extend_neovims_own_and_inject_bash() {
    for (source, query) in [(BLOCK, block_query(BLOCK)), (INLINE, inline_query(INLINE))] {
        assert!(source.starts_with(";; extends\n"));
        let language =
            query.property_settings(0).iter().find(|it| &*it.key == "injection.language");
        assert_eq!(language.unwrap().value.as_deref(), Some("bash"));
    }
}

#[test]
fn inline_commands() {
    check("!`date` and !`git log -1`\n", &["date", "git log -1"]);
    check("# Status !`pwd`\n\n- état : !`ls`\n\n> !`id`\n", &["pwd", "ls", "id"]);
    check("| a |\n|---|\n| !`ls` |\n", &["ls"]);
}

#[test]
fn fenced_commands() {
    check("```!\ngit status\ngit diff\n```\n", &["git status\ngit diff"]);
    check("1. Look:\n\n   ```!\n   ls\n   ```\n", &["ls"]);
}

#[test]
fn text_that_only_looks_like_a_command() {
    check("Branch:!`git branch` (!`pwd`) \\!`ls`\n", &[]);
    check("Done! `ls`, ! `ls`, `panic!` and !``ls``\n", &[]);
    check("```sh\nls\n```\n\n``` !\nls\n```\n\n~~~!\nls\n~~~\n", &[]);
}
