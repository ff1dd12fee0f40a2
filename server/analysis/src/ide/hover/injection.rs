//! On an injection: the command as the shell gets it, whether it runs, and what a failure does.

use skill_lsp_syntax::Span;
use skill_lsp_syntax::template::{Injection, Skipped};

use super::{each_invocation, readings, sample_note};
use crate::Document;
use crate::harness::claude::exit::cannot_fail;
use crate::harness::{Permission, Verdict};
use crate::ide::{Markup, sample};
use crate::render::{Command, Invocation, MarkKind, Outcome, Rendering};
use crate::wording::code;

pub(super) fn hover(
    document: &Document<'_>,
    offset: usize,
    chosen: Option<&str>,
) -> Option<(Span, Markup)> {
    let readings = readings(document);
    let mut found = readings.iter().filter_map(|reading| injection_at(reading, offset));
    let is_meant = |it: &Injection| it.is_live() || !document.markdown().is_in_code(it.bang());
    let span = found.find(is_meant)?.span;
    let arguments = sample::arguments(document, chosen);
    let markup = each_invocation(&readings, &arguments, |reading, invocation| {
        live_at(reading, offset, invocation).unwrap_or_else(|| {
            let skipped = injection_at(reading, offset).and_then(|injection| injection.skipped);
            not_run(&why_skipped(skipped.unwrap_or(Skipped::Unavailable)))
        })
    });
    let has_arguments =
        document.template().placeholders_in(span).iter().any(|p| p.takes_arguments());
    let note = has_arguments.then(|| sample_note(document, &arguments, chosen.is_some()));
    Some((span, markup.then(note.unwrap_or_default())))
}

/// The injection at `offset`; a live one, where several overlap.
fn injection_at(document: &Document<'_>, offset: usize) -> Option<Injection> {
    let here = document.template().injections.iter().filter(|it| it.span.contains(offset));
    here.max_by_key(|injection| injection.is_live()).copied()
}

/// What becomes of the live injection at `offset`, if there is one.
pub(super) fn live_at(
    reading: &Document<'_>,
    offset: usize,
    invocation: &Invocation<'_>,
) -> Option<Markup> {
    let span = injection_at(reading, offset).filter(Injection::is_live)?.span;
    let rendering = reading.harness().render(reading, invocation);
    Some(match rendering.commands.iter().find(|command| command.source == Some(span)) {
        Some(command) => describe(reading, command, &rendering),
        None => without_command(&rendering.outcome, span),
    })
}

fn describe(reading: &Document<'_>, command: &Command, rendering: &Rendering) -> Markup {
    let markup = Markup::default().code("sh", &command.text).prose(permission(&command.verdict));
    if command.verdict.permission == Permission::Refused {
        return markup;
    }
    let markup = markup.prose(failure(reading, &command.text));
    match rendering.commands.iter().find(|other| aborts(&other.verdict)) {
        Some(other) => markup.prose(format!(
            "The model gets none of it, as the refusal of {} aborts the invocation.",
            code(&other.text)
        )),
        None => markup,
    }
}

fn aborts(verdict: &Verdict) -> bool {
    verdict.permission == Permission::Refused && !verdict.left_to_model
}

fn permission(verdict: &Verdict) -> String {
    let reason = &verdict.reason;
    match verdict.permission {
        Permission::Allowed => {
            format!("Runs before the model sees the prompt. It is allowed because {reason}.")
        }
        Permission::Unknown => format!("May run or be refused, because {reason}."),
        Permission::Refused if verdict.left_to_model => {
            format!("Does not run: it is refused because {reason}. The model is told to run it.")
        }
        Permission::Refused => format!(
            "Does not run: it is refused because {reason}. That aborts the invocation, and \
             nothing reaches the model."
        ),
    }
}

fn failure(reading: &Document<'_>, command: &str) -> &'static str {
    let aborts_on = |status| reading.harness().aborts_on_exit(command, status);
    match (aborts_on(1), aborts_on(2)) {
        (_, true) if cannot_fail(command) => {
            "It always exits with 0, so no failure aborts the invocation."
        }
        (true, _) => "If it fails, with any exit status but 0, the whole invocation aborts.",
        (_, true) => {
            "Exit status 1 is taken as an answer. If it fails with 2 or more, the whole invocation aborts."
        }
        _ => "If it fails, nobody is told: the model gets whatever it printed.",
    }
}

/// For an injection that is written well, but that this invocation does not get to.
fn without_command(outcome: &Outcome, span: Span) -> Markup {
    match outcome {
        Outcome::Rendered(prompt) => {
            let mut added = prompt.marks.iter().filter(|mark| mark.kind == MarkKind::Added);
            match added.find(|mark| mark.source == Some(span)) {
                Some(mark) => Markup::default()
                    .prose("Does not run: a setting turns injections off. The model gets:")
                    .code("text", mark.span.text(&prompt.text)),
                None => not_run("this invocation does not take it for a command"),
            }
        }
        Outcome::Aborted { message, .. } => {
            Markup::default().prose("Does not run: the invocation aborts.").code("text", message)
        }
        Outcome::NoPrompt(reason) | Outcome::UnknownCommand(Some(reason)) => {
            Markup::default().prose(format!("Does not run: {}.", reason.trim_end_matches('.')))
        }
        Outcome::UnknownCommand(None) => not_run("the file does not load"),
    }
}

fn not_run(reason: &str) -> Markup {
    Markup::default().prose(format!("Does not run: {reason}. The model gets it as text."))
}

fn why_skipped(skipped: Skipped) -> String {
    match skipped {
        Skipped::GluedTo(before) => {
            format!("its `!` follows {}, not a space", code(&before.to_string()))
        }
        Skipped::InCodeSpan => "an earlier backtick on the line pairs with its first".to_owned(),
        Skipped::Blank => "the command is blank".to_owned(),
        Skipped::Unclosed => "the fence is not closed".to_owned(),
        Skipped::Unavailable => "the harness runs no command in this form".to_owned(),
    }
}
