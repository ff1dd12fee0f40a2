//! An invocation, and what comes of it.

mod prompt;

use std::path::Path;

pub use prompt::{Mark, MarkKind, Prompt, Splice};
use serde::Serialize;
use skill_lsp_syntax::Span;

use crate::harness::{Invoker, Verdict};
use crate::place::Session;
use crate::{Document, Workspace};

#[derive(Clone, Copy)]
pub struct Invocation<'a> {
    /// What is typed after the name.
    pub arguments: &'a str,
    pub by: Invoker,
    /// Without one, nothing is run and each command shows as a stand-in.
    pub shell: Option<&'a dyn Shell>,
}

impl<'a> Invocation<'a> {
    pub fn typed(arguments: &'a str) -> Self {
        Self { arguments, by: Invoker::User, shell: None }
    }
}

/// Runs injected commands. Only an explicit request from the user supplies one.
pub trait Shell {
    /// Runs the commands side by side, and returns one output for each.
    fn run(&self, commands: &[&str], cwd: &Path, merge_stderr: bool) -> Vec<Output>;
}

pub struct Output {
    /// `None` if the time limit ended it.
    pub status: Option<i32>,
    pub bytes: Vec<u8>,
}

#[derive(Debug)]
pub struct Rendering {
    pub outcome: Outcome,
    pub commands: Vec<Command>,
}

#[derive(Debug)]
pub enum Outcome {
    Rendered(Prompt),
    /// Nothing reaches the model.
    Aborted {
        reason: AbortReason,
        message: String,
    },
    /// The name exists, but typing it runs nothing of the user's. With the reason.
    NoPrompt(String),
    /// With the reason, where a file was given.
    UnknownCommand(Option<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum AbortReason {
    Permission,
    Exit,
    /// A field, such as an unknown `agent`, or configuration that keeps the project from opening.
    Field,
}

/// An injected command, after substitution.
#[derive(Debug)]
pub struct Command {
    pub text: String,
    pub verdict: Verdict,
    /// The injection in the document, unless the arguments made it.
    pub source: Option<Span>,
}

impl From<Outcome> for Rendering {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, commands: Vec::new() }
    }
}

/// What shows in place of the output of a command that was not run.
pub(crate) fn stand_in(command: &str) -> String {
    format!("<output of `{command}`>")
}

impl Document<'_> {
    /// What the model receives, with the frontmatter exactly as the harness reads it.
    pub fn render(&self, invocation: &Invocation<'_>) -> Rendering {
        let document = self.exact();
        match &document.summary().identity.rejected {
            Some(reason) => Outcome::UnknownCommand(Some(reason.clone())).into(),
            None => self.harness().render(&document, invocation),
        }
    }
}

/// What the model receives when `name` is invoked in a session.
pub fn render_name(
    workspace: &Workspace,
    session: &Session,
    name: &str,
    invocation: &Invocation<'_>,
) -> Rendering {
    let catalog = workspace.catalog(session);
    if let Some(failure) = &catalog.failure {
        let message = format!("The project does not open. {failure}");
        return Outcome::Aborted { reason: AbortReason::Field, message }.into();
    }
    let Some(entry) = catalog.resolve(name, invocation.by) else {
        return catalog.refusal(name, invocation.by).into();
    };
    let mut rendering = entry
        .with_document(workspace, |document| document.render(invocation))
        .unwrap_or_else(|error| Outcome::UnknownCommand(Some(error.to_string())).into());
    if let Outcome::Rendered(prompt) = &mut rendering.outcome
        && catalog.scoped.contains(&entry.place.id)
    {
        prompt.push("\n", None);
    }
    rendering
}
