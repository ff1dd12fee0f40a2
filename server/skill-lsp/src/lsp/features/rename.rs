//! Rename.

use std::collections::BTreeSet;

use skill_lsp_analysis::{FileChange, Fix, ide};
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::*;

use super::refusal;
use crate::lsp::Server;

const CANNOT_MOVE: &str = "This rename moves a file, which this editor does not let a server do.";
const NOT_SAVED: &str = "This rename moves the file, so save it first.";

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
            Some(fix.and_then(check_saved).and_then(edit).map_err(refusal))
        });
        rename.await?.transpose()
    }

    /// A further move for each buffer in a moved folder, if the client needs to be told.
    pub fn buffer_moves(&self, fix: &Fix) -> Vec<FileChange> {
        if !self.terms().strands_buffers {
            return Vec::new();
        }
        let mut buffers = BTreeSet::from_iter(self.files.open_paths());
        let mut moves = Vec::new();
        for change in &fix.files {
            match change {
                FileChange::Move { from, to } => {
                    moves.extend(buffers.iter().filter(|&path| path != from).filter_map(|path| {
                        let to = to.join(path.strip_prefix(from).ok()?);
                        Some(FileChange::Move { from: path.clone(), to })
                    }));
                }
                FileChange::Create { path, .. } | FileChange::Edit { path, .. } => {
                    buffers.insert(path.clone());
                }
            }
        }
        moves
    }
}

/// An editor cannot move what is not on disk yet, and would stop with the rename half done.
fn check_saved(fix: Fix) -> std::result::Result<Fix, String> {
    let is_unsaved =
        |it: &FileChange| matches!(it, FileChange::Move { from, .. } if !from.exists());
    if fix.files.iter().any(is_unsaved) { Err(NOT_SAVED.into()) } else { Ok(fix) }
}
