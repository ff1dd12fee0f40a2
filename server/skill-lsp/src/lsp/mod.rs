//! The language server.
//!
//! One thread reads messages, applies edits and answers whatever depends on a single file. The
//! indexer, on another, does everything that grows with the workspace.

mod buffer;
mod code_actions;
mod diagnostics;
mod features;
mod file;
mod handlers;
mod indexer;
mod lifecycle;
mod observed;
mod overlay;
mod server;
mod settings;
mod sync;
mod transport;
mod uri;

use std::process::ExitCode;

use skill_lsp_analysis::Environment;
use tower_lsp_server::LspService;
use tower_lsp_server::ls_types::notification::LogMessage;
use tower_lsp_server::ls_types::{LogMessageParams, MessageType};

use file::File;
use server::Server;
use transport::Output;

const NAME: &str = "skill-lsp";
/// What the main thread has, so that a file that can be checked there can be checked anywhere.
const STACK_BYTES: usize = 8 << 20;

/// Serves one client over standard input and output.
pub fn run(environment: Environment) -> anyhow::Result<ExitCode> {
    let output = Output::stdout()?;
    log_panics(output.clone());
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .thread_stack_size(STACK_BYTES)
        .build()?;
    let service = LspService::build(|client| Server::new(client, output.clone(), environment));
    let service = handlers::routes(service).finish();
    Ok(transport::serve(std::io::stdin().lock(), &output, runtime, service, Server::catch_up))
}

fn log_panics(output: std::sync::Arc<Output>) {
    std::panic::set_hook(Box::new(move |panic| {
        let message = format!("{NAME} met a bug of its own, and carries on: {panic}");
        output.notify::<LogMessage>(LogMessageParams { typ: MessageType::ERROR, message });
    }));
}
