//! Diagnostics on request.

use rustc_hash::FxHashMap;
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::*;

use super::Report;
use crate::lsp::Server;
use crate::lsp::file::Patience;
use crate::lsp::indexer::Stage;

enum Answer {
    Full(FullDocumentDiagnosticReport),
    Unchanged(UnchangedDocumentDiagnosticReport),
}

impl Answer {
    fn new(report: Report, previous_id: Option<String>) -> Self {
        let result_id = format!("{:x}", report.fingerprint());
        if previous_id.as_ref() == Some(&result_id) {
            Self::Unchanged(UnchangedDocumentDiagnosticReport { result_id })
        } else {
            Self::Full(FullDocumentDiagnosticReport {
                result_id: Some(result_id),
                items: report.diagnostics,
            })
        }
    }
}

impl Server {
    pub(in crate::lsp) async fn pull_document(
        &self,
        params: DocumentDiagnosticParams,
    ) -> Result<DocumentDiagnosticReportResult> {
        let report = match self.path(&params.text_document.uri) {
            // Findings that need the index can follow.
            Some(path) if self.terms().pulls_again && self.files.is_open(&path) => {
                self.pulled_report(&path, Patience::None)
            }
            Some(path) => {
                self.in_background(move |server| server.pulled_report(&path, Patience::ForIndex))
                    .await?
            }
            None => None,
        };
        let report = match Answer::new(report.unwrap_or_default(), params.previous_result_id) {
            Answer::Full(full_document_diagnostic_report) => {
                DocumentDiagnosticReport::Full(RelatedFullDocumentDiagnosticReport {
                    related_documents: None,
                    full_document_diagnostic_report,
                })
            }
            Answer::Unchanged(unchanged_document_diagnostic_report) => {
                DocumentDiagnosticReport::Unchanged(RelatedUnchangedDocumentDiagnosticReport {
                    related_documents: None,
                    unchanged_document_diagnostic_report,
                })
            }
        };
        Ok(report.into())
    }

    pub(in crate::lsp) async fn pull_workspace(
        &self,
        params: WorkspaceDiagnosticParams,
    ) -> Result<WorkspaceDiagnosticReportResult> {
        self.index.reach(Stage::Checked).await;
        let items =
            self.in_background(|server| server.workspace_items(params.previous_result_ids)).await?;
        Ok(WorkspaceDiagnosticReport { items }.into())
    }

    /// The files that have diagnostics, or had some when the client last asked.
    fn workspace_items(
        &self,
        previous: Vec<PreviousResultId>,
    ) -> Vec<WorkspaceDocumentDiagnosticReport> {
        let mut files: FxHashMap<_, _> =
            self.publisher.flagged().into_iter().map(|path| (path, None)).collect();
        files.extend(
            previous.into_iter().filter_map(|it| Some((self.path(&it.uri)?, Some(it.value)))),
        );
        let item = |(path, previous_id): (std::path::PathBuf, _)| {
            let report = self.shown_report(&path, Patience::ForIndex).unwrap_or_default();
            let (uri, version) = (self.uri(&path), report.version.map(i64::from));
            match Answer::new(report, previous_id) {
                Answer::Full(full_document_diagnostic_report) => {
                    WorkspaceFullDocumentDiagnosticReport {
                        uri,
                        version,
                        full_document_diagnostic_report,
                    }
                    .into()
                }
                Answer::Unchanged(unchanged_document_diagnostic_report) => {
                    WorkspaceUnchangedDocumentDiagnosticReport {
                        uri,
                        version,
                        unchanged_document_diagnostic_report,
                    }
                    .into()
                }
            }
        };
        files.into_iter().map(item).collect()
    }
}
