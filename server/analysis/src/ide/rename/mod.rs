//! Renaming an argument, a skill or a command.

mod argument;
mod definition;
mod paths;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use skill_lsp_syntax::Span;

use super::symbol::{self, Occurrence, Symbol};
use crate::{Document, Fix, SourceFile};

/// Why a rename is refused, as a sentence for the author.
pub type Refusal = String;

/// The span that a rename at `offset` starts from, and the present name. `None`: nothing is there.
pub fn prepare_rename(
    file: &SourceFile<'_>,
    offset: usize,
) -> Option<Result<(Span, String), Refusal>> {
    let (document, offset) = file.document_at(offset);
    let Occurrence { symbol, span, .. } = symbol::at(&document, offset)?;
    let name = match symbol {
        Symbol::Argument(position) => argument::name(&document, position).map(str::to_owned),
        Symbol::Definition(path, id) => with_definition(file, &path, id, definition::name)?,
        Symbol::Agent(_) | Symbol::File(_) => return None,
    };
    // Editors want the cursor inside the span, also where it is on the sigil.
    let span = Span::new(span.start.min(offset), span.end);
    Some(name.map(|name| (document.file_span(span), name)))
}

/// The changes that rename the thing at `offset`. References are also sought in `other_files`.
pub fn rename(
    file: &SourceFile<'_>,
    offset: usize,
    new_name: &str,
    other_files: &[PathBuf],
) -> Option<Result<Fix, Refusal>> {
    let (document, offset) = file.document_at(offset);
    match symbol::at(&document, offset)?.symbol {
        Symbol::Argument(position) => Some(argument::rename(&document, position, new_name.trim())),
        Symbol::Definition(path, id) => with_definition(file, &path, id, |definition| {
            definition::rename(definition, new_name.trim(), file, other_files)
        }),
        Symbol::Agent(_) | Symbol::File(_) => None,
    }
}

fn with_definition<T>(
    file: &SourceFile<'_>,
    path: &Path,
    id: Option<String>,
    read: impl FnOnce(&Document<'_>) -> T,
) -> Option<T> {
    let read_from = |home: &SourceFile<'_>| {
        let mut definitions = home.documents().filter(|it| it.place.role.is_definition());
        Some(read(&definitions.find(|it| id.as_ref().is_none_or(|id| *id == it.place.id))?))
    };
    if path == file.path {
        return read_from(file);
    }
    read_from(&SourceFile::new(file.workspace, path, &file.workspace.files().read(path).ok()?)?)
}
