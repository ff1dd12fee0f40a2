//! Carries messages between the client and a `tower-lsp-server` service.
//!
//! It stands in for that crate's own loop, which ends on a panic or a malformed message and passes
//! every message between threads. Here a handler runs on the thread that read its message, up to
//! its first wait, and only then moves to the tokio runtime. So edits apply in order, most answers
//! cost no thread switch, and a handler may await the client.

mod input;
mod output;
mod spelling;

use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::sync::Arc;

use futures::{FutureExt, SinkExt, StreamExt};
use tokio::runtime::Runtime;
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};
use tower_lsp_server::{ClientSocket, LanguageServer, LspService};
use tower_service::Service;

use input::{Input, Message};
pub use output::Output;

/// Serves until the client says `exit` or goes away.
///
/// `catch_up` runs before each request and whenever no further message has arrived.
pub fn serve<S: LanguageServer>(
    input: impl Read,
    output: &Arc<Output>,
    runtime: Runtime,
    (mut service, socket): (LspService<S>, ClientSocket),
    catch_up: impl Fn(&S),
) -> ExitCode {
    let handle = runtime.handle().clone();
    let _context = handle.enter();
    let (requests, mut responses) = socket.split();
    let to_client = output.clone();
    std::thread::spawn(move || {
        runtime.block_on(requests.for_each(|request| {
            to_client.send(&request);
            std::future::ready(())
        }));
    });

    let catch_up = |server: &S| _ = catch_unwind(AssertUnwindSafe(|| catch_up(server)));
    let mut input = Input::new(input);
    let (mut shut_down, mut status) = (false, ExitCode::SUCCESS);
    while let Some(body) = input.next(|| catch_up(service.inner())) {
        match Message::parse(body, &output.spellings) {
            Ok(Message::Request(request)) if request.method() == "exit" => {
                status = if shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE };
                break;
            }
            Ok(Message::Request(request)) => {
                shut_down |= request.method() == "shutdown";
                if request.id().is_some() {
                    catch_up(service.inner());
                }
                dispatch(&mut service, request, output);
            }
            // The sink only hands the response to whoever awaits it, so it is always ready.
            Ok(Message::Response(response)) => _ = responses.send(response).now_or_never(),
            Err(error) => output.send(&Response::from_error(Id::Null, error)),
        }
    }
    output.finish();
    status
}

fn dispatch<S: LanguageServer>(
    service: &mut LspService<S>,
    request: Request,
    output: &Arc<Output>,
) {
    let (id, output) = (request.id().cloned(), output.clone());
    let handler = AssertUnwindSafe(service.call(request)).catch_unwind();
    let mut answer = handler.map(move |outcome| {
        let response = match outcome {
            Ok(response) => response.ok().flatten(),
            Err(_panic) => id.map(|id| Response::from_error(id, Error::internal_error())),
        };
        if let Some(response) = response {
            output.send(&response);
        }
    });
    if (&mut answer).now_or_never().is_none() {
        tokio::spawn(answer);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};
    use tower_lsp_server::jsonrpc::Result;
    use tower_lsp_server::ls_types::{InitializeParams, InitializeResult, InitializedParams};

    use super::*;

    struct Fragile;

    impl LanguageServer for Fragile {
        async fn initialize(&self, _: InitializeParams) -> Result<InitializeResult> {
            Ok(InitializeResult::default())
        }

        async fn initialized(&self, _: InitializedParams) {
            panic!("in a notification");
        }

        async fn shutdown(&self) -> Result<()> {
            panic!("in a request");
        }
    }

    #[test]
    fn a_panic_costs_one_message() {
        let messages = [
            json!({"id": 1, "method": "initialize", "params": {"capabilities": {}}}),
            json!({"method": "initialized", "params": {}}),
            json!({"id": 2, "method": "shutdown"}),
            json!({"id": 3, "method": "unknown"}),
        ];
        let frames = messages.map(|message| message.to_string());
        let frames = frames.map(|body| format!("Content-Length: {}\r\n\r\n{body}", body.len()));
        let log = tempfile::NamedTempFile::new().unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        let output = Output::new(log.reopen().unwrap());
        let service = LspService::new(|_| Fragile);
        serve(frames.concat().as_bytes(), &output, runtime, service, |_| panic!("catching up"));

        let mut written = Input::new(log);
        let answers = std::iter::from_fn(|| {
            let answer: Value = serde_json::from_slice(written.next(|| {})?).unwrap();
            Some(json!([answer["id"], answer["error"]["code"]]))
        });
        assert_eq!(answers.collect::<Value>(), json!([[1, null], [2, -32603], [3, -32601]]));
    }
}
