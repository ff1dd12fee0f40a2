//! Editor features, one module each. Spans are bytes in the file, also for an embedded document.

mod code_lens;
mod completion;
mod document_symbols;
mod fields;
mod hover;
mod inlay_hints;
mod markup;
mod navigation;
mod neighbours;
mod preview;
mod project;
mod refactors;
mod rename;
mod sample;
mod semantic_tokens;
mod standing;
mod substitution;
mod symbol;
#[cfg(test)]
mod tests;

pub use code_lens::{CodeLens, code_lenses};
pub use completion::{Completion, CompletionKind, completions};
pub use document_symbols::{DocumentSymbol, SymbolKind, document_symbols};
pub use hover::{Hover, hover};
pub use inlay_hints::{InlayHint, inlay_hints};
pub use markup::Markup;
pub use navigation::{FileSpan, definition, highlights, links, references};
pub use preview::{Preview, PreviewOptions, definition_near, preview};
pub use project::{Project, ProjectEntry, search, sessions};
pub use refactors::refactors;
pub use rename::{prepare_rename, rename};
pub use semantic_tokens::{TokenKind, semantic_tokens};

/// At most `longest` characters of `text`, with `…` for the rest.
fn shorten(text: &str, longest: usize) -> String {
    match text.char_indices().nth(longest) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
