//! The start of a session: what the client can do, and which folders it has open.

use std::path::PathBuf;

use skill_lsp_syntax::Unit;
use tower_lsp_server::ls_types::*;

use super::indexer::Event;
use super::{NAME, Server, uri};

/// What was agreed in `initialize`.
pub struct Terms {
    pub capabilities: ClientCapabilities,
    pub unit: Unit,
    /// The client asks for the diagnostics of open files, so they are not pushed.
    pub pulls: bool,
    /// It asks for those of closed files too, since it takes no pushes.
    pub pulls_only: bool,
    /// It can be told to ask again.
    pub pulls_again: bool,
    pub shows_related: bool,
    pub links_rules: bool,
    /// A model reads the diagnostics, and acts on each one.
    pub is_agent: bool,
    /// When it moves a folder, the buffers in it keep their old paths.
    pub strands_buffers: bool,
}

impl Terms {
    fn new(capabilities: ClientCapabilities, client: Option<ClientInfo>, is_agent: bool) -> Self {
        let encodings = capabilities.general.as_ref().and_then(|it| it.position_encodings.as_ref());
        let counts_bytes = encodings.is_some_and(|all| all.contains(&PositionEncodingKind::UTF8));
        let document = capabilities.text_document.as_ref();
        let push = document.and_then(|it| it.publish_diagnostics.as_ref());
        let pulls = document.is_some_and(|it| it.diagnostic.is_some());
        let refresh =
            capabilities.workspace.as_ref().and_then(|it| it.diagnostics.as_ref()?.refresh_support);
        Self {
            unit: if counts_bytes { Unit::Utf8 } else { Unit::Utf16 },
            pulls,
            pulls_only: pulls && push.is_none(),
            pulls_again: pulls && refresh == Some(true),
            shows_related: push.is_none_or(|it| it.related_information != Some(false)),
            links_rules: push.is_some_and(|it| it.code_description_support == Some(true)),
            is_agent,
            strands_buffers: client.is_some_and(|it| it.name == "helix"),
            capabilities,
        }
    }
}

impl Server {
    pub(super) fn meet(&self, params: InitializeParams) {
        let folders = self.initial_folders(&params);
        *self.folders.write().unwrap() = folders;
        let mut options = params.initialization_options;
        let agent = options.as_mut().and_then(|it| it.as_object_mut()?.remove("agent"));
        self.terms.get_or_init(|| {
            Terms::new(params.capabilities, params.client_info, agent == Some(true.into()))
        });
        self.set_initial_options(options);
        #[cfg(unix)]
        if let Some(client) = params.process_id {
            tokio::spawn(exit_after(client));
        }
    }

    #[expect(deprecated, reason = "some clients send nothing newer")]
    fn initial_folders(&self, params: &InitializeParams) -> Vec<(PathBuf, Uri)> {
        let platform = self.workspace.environment().platform;
        let root_path = || {
            Some(uri::from_path(
                params.root_path.as_ref().filter(|it| !it.is_empty())?.as_ref(),
                platform,
            ))
        };
        let uris: Vec<_> = match params.workspace_folders.as_deref() {
            None | Some([]) => params.root_uri.clone().or_else(root_path).into_iter().collect(),
            Some(folders) => folders.iter().map(|folder| folder.uri.clone()).collect(),
        };
        uris.into_iter().filter_map(|uri| Some((self.path(&uri)?, uri))).collect()
    }

    /// Text synchronization, diagnostics and workspace folders.
    pub(super) fn core_capabilities(&self) -> ServerCapabilities {
        let terms = self.terms();
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            save: Some(true.into()),
            ..TextDocumentSyncOptions::default()
        };
        let pull = DiagnosticOptions {
            identifier: Some(NAME.into()),
            // The server asks for a refresh when other files are affected, which is rare.
            inter_file_dependencies: !terms.pulls_again,
            workspace_diagnostics: terms.pulls_only,
            ..DiagnosticOptions::default()
        };
        let folders = WorkspaceFoldersServerCapabilities {
            supported: Some(true),
            change_notifications: Some(OneOf::Left(true)),
        };
        ServerCapabilities {
            position_encoding: Some(match terms.unit {
                Unit::Utf8 => PositionEncodingKind::UTF8,
                _ => PositionEncodingKind::UTF16,
            }),
            text_document_sync: Some(sync.into()),
            diagnostic_provider: terms.pulls.then_some(DiagnosticServerCapabilities::Options(pull)),
            workspace: Some(WorkspaceServerCapabilities {
                workspace_folders: Some(folders),
                file_operations: None,
            }),
            ..ServerCapabilities::default()
        }
    }

    pub(super) async fn start(&self) {
        self.start_indexer();
        futures::future::join(self.fetch_settings(), self.register()).await;
    }

    /// Asks for the notifications that a client sends only on request.
    async fn register(&self) {
        let Some(workspace) = &self.capabilities().workspace else { return };
        // The server watches what it reads. This adds new files in the depths of a very large tree.
        let glob = "**/{SKILL.md,skill-lsp.toml,opencode.json,opencode.jsonc,.claude,.opencode,.codex,.agents,commands,commands/**/*.md}";
        let offers = [
            (
                "workspace/didChangeWatchedFiles",
                workspace.did_change_watched_files.and_then(|it| it.dynamic_registration),
                serde_json::json!({"watchers": [{"globPattern": glob}]}),
            ),
            (
                "workspace/didChangeConfiguration",
                workspace.did_change_configuration.and_then(|it| it.dynamic_registration),
                serde_json::json!({}),
            ),
        ];
        for (method, _, options) in offers.into_iter().filter(|offer| offer.1 == Some(true)) {
            let registration = Registration {
                id: method.into(),
                method: method.into(),
                register_options: Some(options),
            };
            _ = self.client.register_capability(vec![registration]).await;
        }
    }

    pub(super) fn change_folders(&self, event: WorkspaceFoldersChangeEvent) {
        let removed: Vec<_> =
            event.removed.iter().filter_map(|folder| self.path(&folder.uri)).collect();
        let added = event
            .added
            .into_iter()
            .filter_map(|folder| Some((self.path(&folder.uri)?, folder.uri)));
        let mut folders = self.folders.write().unwrap();
        folders.retain(|(path, _)| !removed.contains(path));
        folders.extend(added);
        drop(folders);
        self.index.send(Event::Reconfigured);
    }
}

/// Ends the server with its client, whose children may keep the pipes open.
///
/// A client that cannot be seen from the start is in another container.
#[cfg(unix)]
async fn exit_after(client: u32) {
    let Ok(client) = libc::pid_t::try_from(client) else { return };
    // SAFETY: signal 0 is not sent; the call only looks the process up.
    let is_alive = || unsafe { libc::kill(client, 0) == 0 };
    if is_alive() {
        while is_alive() {
            tokio::time::sleep(std::time::Duration::from_secs(1)).await;
        }
        std::process::exit(1);
    }
}
