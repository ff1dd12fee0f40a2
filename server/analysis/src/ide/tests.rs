//! Every feature, anywhere in any text.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use skill_lsp_syntax::{Span, json};

use super::*;
use crate::fixture::Fixture;
use crate::{Fix, SourceFile};

const TEXT: &str = concat!(
    r"(\x{feff}?---\r?\n)?(---\n|\n|\r\n|\r| |name: |arguments: |allowed-tools:|model:|a|é|😀|\[|\]|\(|\)|",
    r#"'|"|\\|\$|\$a|\$0|\$\{|\$\{CLAUDE_SKILL_DIR\}|/|/a|@|\]\(|!`|`|```!|```|# |:){0,14}"#,
);

/// The spans that the features give for a cursor, and for the whole file.
fn spans(file: &SourceFile<'_>, offset: usize) -> Vec<Span> {
    let edited = |fix: Fix| fix.edits.into_iter().map(|edit| edit.span);
    let mut spans = Vec::from_iter(hover(file, offset, None).map(|hover| hover.span));
    spans.extend(completions(file, offset).iter().map(|it| it.edit.span));
    spans.extend(highlights(file, offset).iter().map(|it| it.0));
    spans.extend(definition(file, offset).filter(|it| it.path == file.path).map(|it| it.span));
    spans.extend(prepare_rename(file, offset).and_then(Result::ok).map(|it| it.0));
    spans.extend(rename(file, offset, "b", &[]).into_iter().flatten().flat_map(edited));
    spans.extend(refactors(file, Span::at(offset, 0), false).into_iter().flat_map(edited));
    if offset == 0 {
        spans.extend(semantic_tokens(file).iter().map(|it| it.0));
        spans.extend(document_symbols(file).iter().map(|it| it.span));
        spans.extend(links(file).iter().map(|it| it.0));
        spans.extend(code_lenses(file).iter().map(|it| it.span));
        let hints = inlay_hints(file, Span::at(0, file.text.len()), Some("x"));
        spans.extend(hints.iter().map(|it| Span::at(it.offset, 0)));
    }
    spans
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn spans_lie_in_the_file(text in TEXT, path in proptest::sample::select(vec![
        ".claude/skills/a/SKILL.md", ".opencode/commands/a.md", ".agents/skills/a/SKILL.md", "opencode.json",
    ])) {
        let text = match path {
            "opencode.json" => format!(r#"{{"command": {{"a": {{"template": {}}}}}}}"#, json::quote(&text)),
            _ => text,
        };
        let fixture = Fixture::new(&format!("//- {path}\n{text}"));
        let file = fixture.subject();
        for offset in (0..=text.len()).filter(|&offset| text.is_char_boundary(offset)) {
            for span in spans(&file, offset) {
                prop_assert!(text.get(span.range()).is_some(), "{span:?} at {offset}");
            }
        }
    }
}
