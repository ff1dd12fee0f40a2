//! Every question about a file gets an answer, and the answer points into the file.

use skill_lsp_analysis::harness::HarnessId;
use skill_lsp_analysis::render::{Invocation, Outcome};
use skill_lsp_analysis::{Document, SourceFile, audit, check, ide};
use skill_lsp_syntax::{Edit, Span};

use crate::with_file;

#[track_caller]
pub(crate) fn assert_inside(text: &str, span: Span) {
    assert!(text.get(span.range()).is_some(), "{span:?} is not in {text:?}");
}

#[track_caller]
fn assert_applicable(text: &str, edits: &[Edit]) {
    let mut spans: Vec<_> = edits.iter().map(|edit| edit.span).collect();
    spans.sort();
    spans.iter().for_each(|&span| assert_inside(text, span));
    assert!(spans.is_sorted_by(|a, b| a.end <= b.start), "{edits:?} overlap in {text:?}");
}

/// Checks, audits and renders `text`, and asks what an editor would with the cursor at `cursor`.
pub fn answers_are_sound(place: &str, text: &str, arguments: &str, cursor: usize) {
    with_file(place, text, |file| {
        for finding in check(file) {
            assert_inside(text, finding.span);
            finding.fixes.iter().for_each(|fix| assert_applicable(text, &fix.edits));
        }
        audit::audit(file);
        for document in file.documents().filter(|document| document.place.role.is_definition()) {
            for harness in HarnessId::ALL {
                renders(&document.read_by(harness), arguments);
            }
        }
        serves_an_editor(file, arguments, text.floor_char_boundary(cursor % (text.len() + 1)));
    });
}

fn renders(document: &Document<'_>, arguments: &str) {
    if let Outcome::Rendered(prompt) = document.render(&Invocation::typed(arguments)).outcome {
        for mark in &prompt.marks {
            assert_inside(&prompt.text, mark.span);
            mark.source.iter().for_each(|&source| assert_inside(document.text, source));
        }
    }
}

fn serves_an_editor(file: &SourceFile<'_>, arguments: &str, cursor: usize) {
    let (text, arguments) = (file.text, Some(arguments));
    let hints = ide::inlay_hints(file, Span::at(0, text.len()), arguments);
    let spans = (ide::hover(file, cursor, arguments).map(|hover| hover.span).into_iter())
        .chain(hints.iter().map(|hint| Span::at(hint.offset, 0)))
        .chain(ide::completions(file, cursor).into_iter().map(|completion| completion.edit.span))
        .chain(ide::semantic_tokens(file).into_iter().map(|(span, _)| span))
        .chain(ide::highlights(file, cursor).into_iter().map(|(span, _)| span))
        .chain(ide::document_symbols(file).into_iter().map(|symbol| symbol.span));
    spans.for_each(|span| assert_inside(text, span));
    for refactor in ide::refactors(file, Span::at(cursor, 0), true) {
        assert_applicable(text, &refactor.edits);
    }
}
