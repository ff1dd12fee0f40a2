//! What the indexer tells the client, besides diagnostics.

use tokio::sync::watch;
use tower_lsp_server::ls_types::notification::{LogMessage, Notification};
use tower_lsp_server::ls_types::{LogMessageParams, MessageType, ProgressToken};

use crate::lsp::{NAME, Server};

enum ProjectChanged {}

impl Notification for ProjectChanged {
    type Params = ();
    const METHOD: &'static str = "skill-lsp/projectChanged";
}

impl Server {
    pub(super) fn log(&self, message: String) {
        self.output.notify::<LogMessage>(LogMessageParams { typ: MessageType::WARNING, message });
    }

    pub(super) fn announce_project_change(&self) {
        self.output.notify::<ProjectChanged>(());
    }

    pub(super) fn refresh_diagnostics(&self) {
        if self.terms().pulls_again {
            let client = self.client.clone();
            tokio::spawn(async move { client.workspace_diagnostic_refresh().await });
        }
    }

    /// Has the client ask again for what it draws in open files.
    pub(super) fn refresh_decorations(&self) {
        let Some(workspace) = &self.capabilities().workspace else { return };
        let [lenses, hints, tokens] = [
            workspace.code_lens.as_ref().and_then(|it| it.refresh_support),
            workspace.inlay_hint.as_ref().and_then(|it| it.refresh_support),
            workspace.semantic_tokens.as_ref().and_then(|it| it.refresh_support),
        ]
        .map(|supported| (supported == Some(true)).then(|| self.client.clone()));
        lenses.map(|client| tokio::spawn(async move { client.code_lens_refresh().await }));
        hints.map(|client| tokio::spawn(async move { client.inlay_hint_refresh().await }));
        tokens.map(|client| tokio::spawn(async move { client.semantic_tokens_refresh().await }));
    }

    /// Shows the percentages that are sent, until the sender is dropped.
    pub(super) fn show_progress(&self) -> Option<watch::Sender<u32>> {
        self.capabilities().window.as_ref()?.work_done_progress.filter(|&supported| supported)?;
        let (sender, mut percentage) = watch::channel(0);
        let client = self.client.clone();
        tokio::spawn(async move {
            let token = ProgressToken::String(format!("{NAME}/{}", client.next_request_id()));
            if client.create_work_done_progress(token.clone()).await.is_ok() {
                let progress =
                    client.progress(token, "Indexing skills").with_percentage(0).begin().await;
                while percentage.changed().await.is_ok() {
                    let now = *percentage.borrow_and_update();
                    progress.report(now).await;
                }
                progress.finish().await;
            }
        });
        Some(sender)
    }
}
