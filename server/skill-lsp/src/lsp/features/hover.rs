//! Hovers.

use skill_lsp_analysis::ide;
use tower_lsp_server::ls_types::{Hover, HoverContents, TextDocumentPositionParams};

use super::content;
use crate::lsp::Server;

impl Server {
    pub fn hover_at(&self, at: &TextDocumentPositionParams) -> Option<Hover> {
        self.with_file(&at.text_document.uri, |file| {
            let arguments = self.arguments(file.path);
            let hover = ide::hover(file, file.offset(at.position), arguments.as_deref())?;
            let formats = self.supported(|it| it.hover.as_ref()?.content_format.as_ref());
            Some(Hover {
                contents: HoverContents::Markup(content(&hover.markup, formats)),
                range: Some(file.range(hover.span)),
            })
        })
    }
}
