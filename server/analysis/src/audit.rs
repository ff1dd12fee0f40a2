//! Every shell command that a file would run, for someone who does not trust it.
//!
//! No configuration, suppression or setting removes a line, since the repository controls those.

use serde::Serialize;
use skill_lsp_syntax::yaml::{Node, Value};
use skill_lsp_syntax::{LineIndex, Span};

use crate::harness::{Grant, HarnessId, Invoker, Permission, Verdict};
use crate::place::{Role, Session};
use crate::render::Invocation;
use crate::{Document, SourceFile};

/// A project that has one of these is used with OpenCode, which reads other harnesses' skills too.
const SIGNS_OF_OPENCODE: [&str; 3] = [".opencode", "opencode.json", "opencode.jsonc"];

#[derive(Debug)]
pub struct Line {
    /// From 0.
    pub line: usize,
    pub harness: HarnessId,
    pub kind: Kind,
    /// As written.
    pub command: String,
    pub verdict: Verdict,
    /// Whether the model can set it off without the user's typing anything.
    pub model_invocable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Injection,
    Hook,
}

/// What lets a command run, the most alarming first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Approval {
    /// The file itself, or nobody is asked.
    Own,
    Settings,
    Unknown,
    ReadOnly,
    Refused,
}

impl Line {
    pub fn approval(&self) -> Approval {
        match (self.verdict.granted_by, self.verdict.permission) {
            (Some(Grant::Frontmatter | Grant::Unchecked), _) => Approval::Own,
            (Some(Grant::Settings), _) => Approval::Settings,
            (Some(Grant::ReadOnly), _) => Approval::ReadOnly,
            (None, Permission::Refused) => Approval::Refused,
            (None, _) => Approval::Unknown,
        }
    }
}

pub fn audit(file: &SourceFile<'_>) -> Vec<Line> {
    let mut found = Vec::new();
    for document in file.documents() {
        let own = commands(&document.exact());
        let mut foreign = commands_in_opencode(&document);
        let known: rustc_hash::FxHashSet<_> = own.iter().map(|(span, _)| span.start).collect();
        foreign.retain(|(span, _)| !known.contains(&span.start));
        found.extend(
            own.into_iter().chain(foreign).map(|(span, line)| (document.file_span(span), line)),
        );
    }
    found.sort_by_key(|(span, _)| *span);
    let lines = LineIndex::new(file.text);
    found.into_iter().map(|(span, line)| Line { line: lines.line_of(span.start), ..line }).collect()
}

/// OpenCode V1 runs some text that the file's own harness does not.
fn commands_in_opencode(document: &Document<'_>) -> Vec<(Span, Line)> {
    let session = Session { harness: HarnessId::OpenCode, ..document.place.session.clone() };
    let is_present =
        |sign: &&str| document.workspace.files().kind(&session.cwd.join(sign)).is_some();
    let is_found =
        || document.workspace.catalog(&session).entries_in(document.path).next().is_some();
    let loads = document.place.role == Role::Skill
        && match document.facts().id {
            HarnessId::OpenCode => false,
            // Which generation reads it is only the repository's own word.
            HarnessId::OpenCodeV2 => true,
            _ => SIGNS_OF_OPENCODE.iter().any(is_present) && is_found(),
        };
    if loads { commands(&document.read_by(session.harness)) } else { Vec::new() }
}

fn commands(document: &Document<'_>) -> Vec<(Span, Line)> {
    let mut found = hooks(document);
    if document.place.role.is_definition() {
        found.extend(injections(document));
    }
    let by_model = Invocation { by: Invoker::Model, ..Invocation::typed("") };
    let model_invocable = !found.is_empty()
        && !document.summary().identity.hidden_from_model
        && document.harness().substituted(document, &by_model).is_some();
    let harness = document.facts().id;
    let lines = found.into_iter().map(|(span, kind, command, verdict)| {
        (span, Line { line: 0, harness, kind, command, verdict, model_invocable })
    });
    lines.collect()
}

type Found = (Span, Kind, String, Verdict);

fn injections(document: &Document<'_>) -> Vec<Found> {
    let written = document.template().live_injections().map(|injection| {
        let verdict =
            document.harness().verdict(document, &document.sample_command(injection, &[]));
        let command = injection.command.text(document.text).replace("\r\n", "\n");
        (injection.span, Kind::Injection, command, verdict)
    });
    // A placeholder that turns into nothing can join two pieces of text into an injection.
    let rendered = document.render(&Invocation::typed("")).commands;
    let assembled =
        rendered.into_iter().filter(|command| command.source.is_none()).map(|command| {
            let body = document.body();
            let at = body.text(document.text).find(&format!("`{}", command.text)).unwrap_or(0);
            (Span::at(body.start + at, 0), Kind::Injection, command.text, command.verdict)
        });
    written.chain(assembled).collect()
}

fn hooks(document: &Document<'_>) -> Vec<Found> {
    let field = document.facts().field("hooks").and(document.fields().get("hooks"));
    let mut pending: Vec<&Node> = field.map(|field| &field.value).into_iter().collect();
    let mut found = Vec::new();
    while let Some(node) = pending.pop() {
        match &node.value {
            Value::List(items) => pending.extend(items),
            Value::Map(fields) => {
                pending.extend(fields.0.iter().map(|field| &field.value));
                let Some(command) = fields.get("command") else { continue };
                let Some(program) = command.value.as_str() else { continue };
                let arguments = match fields.get("args").map(|field| &field.value.value) {
                    Some(Value::List(items)) => items.as_slice(),
                    _ => &[],
                };
                let words = [program.trim_end()]
                    .into_iter()
                    .chain(arguments.iter().filter_map(Node::as_str));
                let verdict =
                    Verdict::allowed(Grant::Frontmatter, "a hook needs no `allowed-tools` rule");
                found.push((
                    command.key_span,
                    Kind::Hook,
                    words.collect::<Vec<_>>().join(" "),
                    verdict,
                ));
            }
            _ => {}
        }
    }
    found
}
