//! The data of the live preview.

use serde::Serialize;

use super::sample;
use super::standing::{misplacement, short_path, usual_invoker};
use crate::harness::{HarnessId, Permission};
use crate::render::{Invocation, MarkKind, Outcome, Shell};
use crate::{Document, SourceFile};

#[derive(Clone, Copy, Default)]
pub struct PreviewOptions<'a> {
    /// Picks the definition, in a file that holds several.
    pub offset: Option<usize>,
    /// Made up when absent.
    pub arguments: Option<&'a str>,
    pub harness: Option<HarnessId>,
    /// Without one, nothing is run.
    pub shell: Option<&'a dyn Shell>,
}

#[derive(Debug, Serialize)]
pub struct Preview {
    invocation: String,
    harness: HarnessId,
    harnesses: Vec<Choice>,
    arguments: String,
    outcome: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    segments: Vec<Segment>,
    commands: Vec<PreviewCommand>,
    /// The files whose contents go with the prompt.
    attached: Vec<String>,
    listing: Option<String>,
    tokens: usize,
}

#[derive(Debug, Serialize)]
struct Choice {
    id: HarnessId,
    title: &'static str,
}

#[derive(Debug, Serialize)]
struct Segment {
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<MarkKind>,
}

#[derive(Debug, Serialize)]
struct PreviewCommand {
    text: String,
    permission: Permission,
    reason: String,
}

impl Preview {
    /// The injected commands, after substitution.
    pub fn commands(&self) -> impl Iterator<Item = &str> {
        self.commands.iter().map(|command| command.text.as_str())
    }
}

/// `None` for a file that defines no skill or command.
pub fn preview(file: &SourceFile<'_>, options: PreviewOptions<'_>) -> Option<Preview> {
    let document = definition_near(file, options.offset)?;
    let arguments = sample::arguments(&document, options.arguments);
    let reading = document.read_by(options.harness.unwrap_or(document.facts().id));
    let by = usual_invoker(&reading);
    let rendering = reading.render(&Invocation { arguments: &arguments, by, shell: options.shell });
    let remark = misplacement(&document).map(|reason| {
        format!("This file does not load: {reason}. Here is what it would send if it did.")
    });
    let loads = remark.is_none() && reading.summary().identity.rejected.is_none();
    let (outcome, message, prompt) = match rendering.outcome {
        Outcome::Rendered(prompt) => ("rendered", remark, prompt),
        Outcome::Aborted { message, .. } => ("aborted", Some(message), Default::default()),
        Outcome::NoPrompt(reason) => ("no-prompt", Some(reason), Default::default()),
        Outcome::UnknownCommand(reason) => ("no-prompt", reason, Default::default()),
    };
    let segments = prompt.segments().into_iter();
    let commands = rendering.commands.into_iter().map(|command| PreviewCommand {
        text: command.text,
        permission: command.verdict.permission,
        reason: command.verdict.reason,
    });
    Some(Preview {
        invocation: reading.invocation(),
        harness: reading.facts().id,
        harnesses: choices(&document),
        arguments,
        outcome,
        message,
        segments: segments.map(|(text, kind)| Segment { text: text.to_owned(), kind }).collect(),
        commands: commands.collect(),
        attached: prompt.attached.iter().map(|path| short_path(&reading, path)).collect(),
        listing: reading.harness().listing_entry(&reading).filter(|_| loads),
        tokens: estimate_tokens(&prompt.text),
    })
}

/// The skill or command at `offset`, or else the first in the file.
pub fn definition_near<'f>(
    file: &'f SourceFile<'_>,
    offset: Option<usize>,
) -> Option<Document<'f>> {
    let here = offset.map(|offset| file.document_at(offset).0);
    here.into_iter().chain(file.documents()).find(|document| document.place.role.is_definition())
}

/// The file's own harnesses, then the others, unless it is part of one harness's configuration.
fn choices(document: &Document<'_>) -> Vec<Choice> {
    let own = document.harnesses();
    let others = HarnessId::ALL.iter().filter(|id| !document.is_embedded() && !own.contains(id));
    own.iter().chain(others).map(|&id| Choice { id, title: id.facts().title }).collect()
}

/// A rule of thumb: four ASCII characters make a token, and so does one of any other script.
pub(super) fn estimate_tokens(text: &str) -> usize {
    let ascii = text.bytes().filter(u8::is_ascii).count();
    ascii.div_ceil(4) + text.chars().count() - ascii
}
