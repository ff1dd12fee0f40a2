//! Rename.

use skill_lsp_analysis::ide;
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::*;

use super::refusal;
use crate::lsp::Server;

const CANNOT_MOVE: &str = "This rename moves a file, which this editor does not let a server do.";

impl Server {
    /// `None` where there is nothing to rename, so that another server may have its turn.
    pub async fn rename_range(
        &self,
        at: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        let prepare = self.with_indexed_file(&at.text_document.uri, move |_, file| {
            let prepared = ide::prepare_rename(file, file.offset(at.position))?;
            Some(prepared.map_err(refusal).map(|(span, placeholder)| {
                PrepareRenameResponse::RangeWithPlaceholder { range: file.range(span), placeholder }
            }))
        });
        prepare.await?.transpose()
    }

    pub async fn rename_edit(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let at = params.text_document_position;
        self.indexed().await;
        let rename = self.with_indexed_file(&at.text_document.uri, move |server, file| {
            let (offset, others) = (file.offset(at.position), server.known_files());
            let fix = ide::rename(file, offset, &params.new_name, &others)?;
            let edit = |fix| server.workspace_edit(file, &fix).ok_or(CANNOT_MOVE.to_owned());
            Some(fix.and_then(edit).map_err(refusal))
        });
        rename.await?.transpose()
    }
}
