//! The requests that show what the model receives, and the command that sets their arguments.

use serde::Deserialize;
use serde_json::Value;
use skill_lsp_analysis::harness::HarnessId;
use skill_lsp_analysis::ide::{self, Preview, PreviewOptions};
use skill_lsp_analysis::render::{Invocation, Outcome, Rendering};
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::{ExecuteCommandParams, Position, TextDocumentIdentifier, Uri};

use super::refusal;
use crate::lsp::{File, Server};
use crate::report::render::RenderReport;
use crate::run_shell::Bash;

pub const SET_ARGUMENTS: &str = "skill-lsp.setArguments";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PreviewParams {
    text_document: TextDocumentIdentifier,
    position: Option<Position>,
    arguments: Option<String>,
    harness: Option<HarnessId>,
}

#[derive(Deserialize)]
pub struct RunShellParams {
    #[serde(flatten)]
    preview: PreviewParams,
    /// What the user was shown, and approved.
    commands: Vec<String>,
}

impl PreviewParams {
    /// `chosen` are the sample arguments that were set for the file.
    fn options<'p>(&'p self, file: &File<'_>, chosen: Option<&'p str>) -> PreviewOptions<'p> {
        PreviewOptions {
            offset: self.position.map(|position| file.offset(position)),
            arguments: self.arguments.as_deref().or(chosen),
            harness: self.harness,
            shell: None,
        }
    }
}

impl Server {
    /// Without `arguments` it uses the file's samples, if set; never made-up ones.
    pub async fn render(&self, params: PreviewParams) -> Result<RenderReport> {
        let rendering = self.with_file(&params.text_document.uri, |file| {
            let chosen = self.arguments(file.path);
            let options = params.options(file, chosen.as_deref());
            let document = ide::definition_near(file, options.offset)?;
            let reading = document.read_by(options.harness.unwrap_or(document.facts().id));
            Some(reading.render(&Invocation::typed(options.arguments.unwrap_or(""))))
        });
        Ok(rendering.unwrap_or_else(|| Rendering::from(Outcome::UnknownCommand(None))).into())
    }

    pub async fn preview(&self, params: PreviewParams) -> Result<Option<Preview>> {
        Ok(self.with_file(&params.text_document.uri, |file| {
            ide::preview(file, params.options(file, self.arguments(file.path).as_deref()))
        }))
    }

    pub async fn run_shell(&self, params: RunShellParams) -> Result<Option<Preview>> {
        let uri = params.preview.text_document.uri.clone();
        let run = self.with_indexed_file(&uri, move |server, file| {
            let (chosen, shell) = (server.arguments(file.path), Bash::default());
            let options = params.preview.options(file, chosen.as_deref());
            if !ide::preview(file, options)?.commands().eq(&params.commands) {
                let message = "The commands have changed since they were shown. Nothing was run.";
                return Some(Err(refusal(message)));
            }
            ide::preview(file, PreviewOptions { shell: Some(&shell), ..options }).map(Ok)
        });
        run.await?.transpose()
    }

    pub fn execute(&self, params: ExecuteCommandParams) -> Result<()> {
        if params.command != SET_ARGUMENTS {
            return Err(Error::invalid_params(format!(
                "There is no command `{}`.",
                params.command
            )));
        }
        let usage =
            || Error::invalid_params(format!("`{SET_ARGUMENTS}` takes [uri, text or null]."));
        let (uri, text): (Uri, Option<String>) =
            serde_json::from_value(Value::Array(params.arguments)).map_err(|_| usage())?;
        self.set_arguments(self.path(&uri).ok_or_else(usage)?, text);
        let workspace = self.capabilities().workspace.as_ref();
        if workspace.and_then(|it| it.inlay_hint.as_ref()?.refresh_support) == Some(true) {
            let client = self.client.clone();
            tokio::spawn(async move { client.inlay_hint_refresh().await });
        }
        Ok(())
    }
}
