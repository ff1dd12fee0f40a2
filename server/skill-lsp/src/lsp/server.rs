//! The state that handlers and the indexer share.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, RwLock};

use dashmap::DashMap;
use skill_lsp_analysis::{Environment, Workspace};
use skill_lsp_syntax::Unit;
use tower_lsp_server::Client;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::notification::ShowMessage;
use tower_lsp_server::ls_types::{ClientCapabilities, MessageType, ShowMessageParams, Uri};

use super::diagnostics::Publisher;
use super::indexer::Index;
use super::lifecycle::Terms;
use super::overlay::Overlay;
use super::settings::Settings;
use super::sync::Unchecked;
use super::transport::Output;
use super::uri;

#[derive(Clone)]
pub struct Server(Arc<State>);

pub struct State {
    pub client: Client,
    pub workspace: Workspace,
    pub(super) output: Arc<Output>,
    pub(super) files: Arc<Overlay>,
    pub(super) index: Index,
    pub(super) publisher: Publisher,
    pub(super) terms: OnceLock<Terms>,
    pub(super) settings: Mutex<Settings>,
    pub(super) folders: RwLock<Vec<(PathBuf, Uri)>>,
    /// Open files whose latest version has not been checked.
    pub(super) unchecked: Mutex<Vec<Unchecked>>,
    pub(super) summarizing: Mutex<()>,
    arguments: DashMap<PathBuf, String>,
}

impl Deref for Server {
    type Target = State;

    fn deref(&self) -> &State {
        &self.0
    }
}

impl Server {
    pub(super) fn new(client: Client, output: Arc<Output>, environment: Environment) -> Self {
        let files = Arc::new(Overlay::default());
        Self(Arc::new(State {
            client,
            workspace: Workspace::new(files.clone(), environment),
            output,
            files,
            index: Index::default(),
            publisher: Publisher::default(),
            terms: OnceLock::new(),
            settings: Mutex::default(),
            folders: RwLock::default(),
            unchecked: Mutex::default(),
            summarizing: Mutex::default(),
            arguments: DashMap::new(),
        }))
    }

    pub(super) fn terms(&self) -> &Terms {
        self.terms.get().expect("`initialize` comes first")
    }

    pub fn capabilities(&self) -> &ClientCapabilities {
        &self.terms().capabilities
    }

    pub(super) fn unit(&self) -> Unit {
        self.terms().unit
    }

    pub fn path(&self, uri: &Uri) -> Option<PathBuf> {
        uri::to_path(uri, self.workspace.environment().platform)
    }

    /// In the client's spelling, as far as that is known.
    pub fn uri(&self, path: &Path) -> Uri {
        let platform = self.workspace.environment().platform;
        let in_a_folder = || {
            self.folders.read().unwrap().iter().find_map(|(folder, uri)| {
                uri::below(uri, path.strip_prefix(folder).ok()?, platform)
            })
        };
        let open = self.files.buffer(path, |buffer| buffer.uri.clone());
        open.or_else(in_a_folder).unwrap_or_else(|| uri::from_path(path, platform))
    }

    pub fn folders(&self) -> Vec<PathBuf> {
        self.folders.read().unwrap().iter().map(|(path, _)| path.clone()).collect()
    }

    pub(super) fn is_in_workspace(&self, path: &Path) -> bool {
        self.folders.read().unwrap().iter().any(|(folder, _)| path.starts_with(folder))
    }

    /// The sample arguments that the author has set for a file.
    pub fn arguments(&self, path: &Path) -> Option<String> {
        self.arguments.get(path).map(|text| text.clone())
    }

    pub fn set_arguments(&self, path: PathBuf, text: Option<String>) {
        match text {
            Some(text) => _ = self.arguments.insert(path, text),
            None => _ = self.arguments.remove(&path),
        }
    }

    /// Runs work that grows with the workspace on another thread. The client can cancel the wait.
    pub async fn in_background<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> Result<T> {
        let server = self.clone();
        tokio::task::spawn_blocking(move || {
            let result = work(&server);
            server.hand_over();
            result
        })
        .await
        .map_err(|_| Error::internal_error())
    }

    pub(super) fn warn(&self, message: String) {
        self.output.notify::<ShowMessage>(ShowMessageParams { typ: MessageType::WARNING, message });
    }
}
