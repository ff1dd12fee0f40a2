//! The editor features of `skill_lsp_analysis::ide`, in the protocol's terms.

mod annotations;
mod completion;
mod hover;
mod navigation;
mod preview;
mod project;
mod refactors;
mod rename;
mod symbols;

pub use annotations::token_legend;
pub use preview::SET_ARGUMENTS;
use skill_lsp_analysis::ide::Markup;
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp_server::ls_types::{MarkupContent, MarkupKind, TextDocumentClientCapabilities, Uri};

use super::{File, Server};

impl Server {
    /// One of the client's capabilities for documents.
    fn supported<'s, T>(
        &'s self,
        pick: impl FnOnce(&'s TextDocumentClientCapabilities) -> Option<T>,
    ) -> Option<T> {
        pick(self.capabilities().text_document.as_ref()?)
    }

    /// Like `with_file`, but it waits for the session's first catalog.
    async fn with_any_catalog<T: Send + 'static>(
        &self,
        uri: &Uri,
        read: impl FnOnce(&Self, &File<'_>) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let place = self.path(uri).and_then(|path| self.workspace.place(&path));
        if place.is_some_and(|place| self.workspace.last_catalog(&place.session).is_none()) {
            self.with_indexed_file(uri, read).await
        } else {
            Ok(self.with_file(uri, |file| read(self, file)))
        }
    }
}

/// `markup` in the first of the client's `formats`, or else as plain text.
fn content(markup: &Markup, formats: Option<&Vec<MarkupKind>>) -> MarkupContent {
    match formats.and_then(|formats| formats.first()) {
        Some(MarkupKind::Markdown) => {
            MarkupContent { kind: MarkupKind::Markdown, value: markup.to_markdown() }
        }
        _ => MarkupContent { kind: MarkupKind::PlainText, value: markup.to_plaintext() },
    }
}

/// The protocol's `RequestFailed`: a sound request that cannot be carried out. Editors show it.
fn refusal(message: impl Into<String>) -> Error {
    Error { code: ErrorCode::ServerError(-32803), message: message.into().into(), data: None }
}
