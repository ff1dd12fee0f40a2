//! The JSON of `render` and of the `skill-lsp/render` request.

use serde::Serialize;
use skill_lsp_analysis::harness::Permission;
use skill_lsp_analysis::render::{AbortReason, Outcome, Rendering};

#[derive(Serialize)]
pub struct RenderReport {
    outcome: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    prompt: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<AbortReason>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    commands: Option<Vec<Command>>,
}

#[derive(Serialize)]
struct Command {
    text: String,
    permission: Permission,
}

impl From<Rendering> for RenderReport {
    fn from(rendering: Rendering) -> Self {
        let commands = rendering
            .commands
            .into_iter()
            .map(|command| Command { text: command.text, permission: command.verdict.permission });
        let report = Self {
            outcome: "rendered",
            prompt: None,
            reason: None,
            message: None,
            commands: Some(commands.collect()),
        };
        match rendering.outcome {
            Outcome::Rendered(prompt) => Self { prompt: Some(prompt.text), ..report },
            Outcome::NoPrompt(message) => {
                Self { outcome: "no-prompt", message: Some(message), ..report }
            }
            Outcome::Aborted { reason, message } => {
                Self { outcome: "aborted", reason: Some(reason), message: Some(message), ..report }
            }
            Outcome::UnknownCommand(message) => {
                Self { outcome: "unknown-command", message, commands: None, ..report }
            }
        }
    }
}
