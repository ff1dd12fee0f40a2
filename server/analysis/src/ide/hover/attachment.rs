//! On `@path`: which file it names, and which harnesses send that file along.

use skill_lsp_syntax::{Span, line_around};

use super::{each_harness, readings};
use crate::Document;
use crate::ide::Markup;
use crate::ide::standing::short_path;
use crate::references::{self, FileReference, Kind};
use crate::wording::code;

pub(super) fn hover(document: &Document<'_>, offset: usize) -> Option<(Span, Markup)> {
    if !line_around(document.text, offset).text(document.text).contains('@') {
        return None;
    }
    let readings = readings(document);
    let span = readings.iter().find_map(|it| attachment_at(it, offset))?.reference.span;
    let markup = each_harness(&readings, |reading| {
        Markup::default().prose(match attachment_at(reading, offset) {
            Some(file) => format!(
                "When you invoke this {}, the contents of {} go with the prompt.",
                reading.place.role.noun(),
                code(&short_path(reading, &file.path))
            ),
            None => "Nothing is attached: the model gets only the path, as text.".to_owned(),
        })
    });
    Some((span, markup))
}

/// Only one that exists, since `@someone` is no path.
fn attachment_at(reading: &Document<'_>, offset: usize) -> Option<FileReference> {
    references::files(reading).into_iter().find(|FileReference { reference, path }| {
        let with_sigil = Span::new(reference.span.start - 1, reference.span.end);
        reference.kind == Kind::Attachment
            && with_sigil.contains(offset)
            && reading.workspace.files().kind(path).is_some()
    })
}
