//! Definitions, references, highlights and links.

use skill_lsp_analysis::ide;
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::*;

use crate::lsp::Server;
use crate::lsp::file::Positions;

impl Server {
    pub async fn definition(&self, at: TextDocumentPositionParams) -> Result<Option<Location>> {
        self.with_indexed_file(&at.text_document.uri, move |server, file| {
            let target = ide::definition(file, file.offset(at.position))?;
            // A supporting file may be large or binary, so its start is found without reading it.
            if target.span.end == 0 {
                return Some(server.line_location(&target.path, 0));
            }
            server.location(&target.path, target.span)
        })
        .await
    }

    pub async fn uses(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let at = params.text_document_position;
        self.indexed().await;
        self.with_indexed_file(&at.text_document.uri, move |server, file| {
            let (offset, others) = (file.offset(at.position), server.known_files());
            let found = ide::references(file, offset, &others, params.context.include_declaration);
            let by_file = found.chunk_by(|a, b| a.path == b.path);
            Some(by_file.filter_map(|spans| server.locations(spans)).flatten().collect())
        })
        .await
    }

    /// For spans of one file.
    fn locations(&self, spans: &[ide::FileSpan]) -> Option<Vec<Location>> {
        let path = &spans.first()?.path;
        let (uri, text) = (self.uri(path), self.snapshot(path)?.text);
        let positions = Positions::new(&text, self.unit());
        Some(spans.iter().map(|it| Location::new(uri.clone(), positions.range(it.span))).collect())
    }

    pub fn highlights(&self, at: &TextDocumentPositionParams) -> Option<Vec<DocumentHighlight>> {
        self.with_file(&at.text_document.uri, |file| {
            let convert = |(span, is_declaration)| DocumentHighlight {
                range: file.range(span),
                kind: Some(if is_declaration {
                    DocumentHighlightKind::WRITE
                } else {
                    DocumentHighlightKind::READ
                }),
            };
            Some(ide::highlights(file, file.offset(at.position)).into_iter().map(convert).collect())
        })
    }

    pub async fn links(&self, uri: &Uri) -> Result<Option<Vec<DocumentLink>>> {
        self.with_any_catalog(uri, |server, file| {
            let links = ide::links(file).into_iter().map(|(span, path)| DocumentLink {
                range: file.range(span),
                target: Some(server.uri(&path)),
                tooltip: None,
                data: None,
            });
            Some(links.collect())
        })
        .await
    }
}
