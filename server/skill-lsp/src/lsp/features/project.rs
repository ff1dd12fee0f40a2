//! The `skill-lsp/project` request: everything that loads.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use skill_lsp_analysis::catalog::Budget;
use skill_lsp_analysis::harness::HarnessId;
use skill_lsp_analysis::ide::{self, Project};
use skill_lsp_analysis::place::Session;
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::{TextDocumentIdentifier, Uri};

use crate::lsp::Server;
use crate::report::list::ListEntry;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ProjectParams {
    text_document: Option<TextDocumentIdentifier>,
}

#[derive(Serialize)]
struct ProjectReport<'p> {
    root: String,
    harness: HarnessId,
    title: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<&'p str>,
    budget: Option<Budget>,
    entries: Vec<EntryReport<'p>>,
}

#[derive(Serialize)]
struct EntryReport<'p> {
    #[serde(flatten)]
    listed: ListEntry<'p>,
    uri: Uri,
    line: usize,
    invocation: String,
    over_budget: bool,
}

impl Server {
    /// For the document's session; without one, or for a file that is not ours, for every folder.
    pub async fn project(&self, params: ProjectParams) -> Result<Value> {
        self.indexed().await;
        self.in_background(move |server| {
            let path = params.text_document.and_then(|document| server.path(&document.uri));
            let place = path.and_then(|path| server.workspace.place(&path));
            let sessions = place.map_or_else(|| server.sessions(), |place| vec![place.session]);
            let projects = sessions.into_iter().map(|it| Project::new(&server.workspace, it));
            let reports = projects.map(|project| json!(server.project_report(&project)));
            json!({"projects": Vec::from_iter(reports)})
        })
        .await
    }

    pub(super) fn sessions(&self) -> Vec<Session> {
        ide::sessions(&self.workspace, &self.folders(), &self.known_files())
    }

    fn project_report<'p>(&self, project: &'p Project) -> ProjectReport<'p> {
        let session = &project.session;
        let entries = project.entries().map(|it| EntryReport {
            listed: ListEntry::new(it.entry, &project.catalog, &session.cwd),
            uri: self.uri(&it.entry.path),
            line: it.entry.line,
            invocation: it.invocation,
            over_budget: it.over_budget,
        });
        let root = session.plugin.as_ref().map_or(&*session.cwd, |plugin| &plugin.root);
        ProjectReport {
            root: root.display().to_string(),
            harness: session.harness,
            title: session.harness.facts().title,
            failure: project.catalog.failure.as_deref(),
            budget: project.budget,
            entries: entries.collect(),
        }
    }
}
