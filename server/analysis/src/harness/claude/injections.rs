//! The last steps of rendering: finding the injected commands, and putting their output in.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use skill_lsp_syntax::template::{Form, Injection, Skipped, claude_injections};
use skill_lsp_syntax::{Span, js};

use super::settings::Settings;
use super::{exit, launch, permission};
use crate::harness::Permission;
use crate::render::{
    AbortReason, Command, MarkKind, Outcome, Output, Prompt, Rendering, Shell, Splice, stand_in,
};
use crate::{Document, wording};

/// Longer output is saved to a file, and the model gets its start.
const OUTPUT_CEILING_BYTES: usize = 30_000;
const OUTPUT_PREVIEW_CHARS: usize = 2_000;

fn live(text: &str) -> Vec<Injection> {
    let mut injections = claude_injections::find(text, 0);
    injections.retain(Injection::is_live);
    injections
}

/// Puts a space into each injection that the arguments made, until none is left.
pub(super) fn break_new(prompt: &mut Prompt) {
    // Breaking one can uncover another. The bound keeps a crafted chain of them from taking long.
    for _ in 0..16 {
        let new = live(&prompt.text)
            .into_iter()
            .filter(|found| prompt.injection_at(found.span.start).is_none());
        let mut gaps: Vec<_> =
            new.map(|found| found.bang() + usize::from(found.form == Form::Inline)).collect();
        if gaps.is_empty() {
            return;
        }
        gaps.sort_unstable();
        prompt.splice(
            &gaps.into_iter().map(|gap| Splice::plain(Span::at(gap, 0), " ")).collect::<Vec<_>>(),
        );
    }
}

pub(super) fn run(
    document: &Document<'_>,
    mut prompt: Prompt,
    shell: Option<&dyn Shell>,
) -> Rendering {
    if Settings::of(document.workspace, &document.place.session).shell_disabled {
        disable(&mut prompt);
        return Outcome::Rendered(prompt).into();
    }
    let injections = live(&prompt.text);
    let commands: Vec<_> = injections
        .iter()
        .map(|injection| {
            let text = injection.command.text(&prompt.text).replace("\r\n", "\n");
            let verdict = permission::verdict(document, &text);
            Command { text, verdict, source: prompt.injection_at(injection.span.start) }
        })
        .collect();
    let outcome = match replacements(document, &prompt.text, &injections, &commands, shell) {
        Ok((preamble, replacements)) => {
            put_in(&mut prompt, &injections, &commands, replacements);
            if !preamble.is_empty() {
                prompt.splice(&[Splice::marked(Span::default(), preamble, MarkKind::Added, None)]);
            }
            Outcome::Rendered(prompt)
        }
        Err(abort) => abort,
    };
    Rendering { outcome, commands }
}

fn disable(prompt: &mut Prompt) {
    for find in [claude_injections::fences, claude_injections::inline] {
        let matched = find(&prompt.text, 0)
            .into_iter()
            .filter(|found| matches!(found.skipped, None | Some(Skipped::Blank)));
        let notice = "[shell command execution disabled by policy]";
        let splices = matched.map(|found| {
            Splice::marked(
                found.span,
                notice,
                MarkKind::Added,
                prompt.injection_at(found.span.start),
            )
        });
        prompt.splice(&splices.collect::<Vec<_>>());
    }
}

type Replacement = (String, MarkKind);

/// The text to put before the prompt, and the text to put in each injection's place.
fn replacements(
    document: &Document<'_>,
    text: &str,
    injections: &[Injection],
    commands: &[Command],
    shell: Option<&dyn Shell>,
) -> Result<(String, Vec<Replacement>), Outcome> {
    let pattern = |index: usize| injections[index].span.text(text);
    let is_refused = |command: &Command| command.verdict.permission == Permission::Refused;
    if let Some(index) =
        commands.iter().position(|command| is_refused(command) && !command.verdict.left_to_model)
    {
        let (pattern, reason) = (pattern(index), &commands[index].verdict.reason);
        let message =
            format!("Shell command permission check failed for pattern \"{pattern}\": {reason}");
        return Err(Outcome::Aborted { reason: AbortReason::Permission, message });
    }
    let (handed_over, permitted): (Vec<_>, Vec<_>) =
        commands.iter().partition(|command| is_refused(command));
    let scripts: Vec<_> =
        permitted.iter().map(|command| launch::script(document, &command.text)).collect();
    let permitted: Vec<_> = scripts.iter().map(String::as_str).collect();
    let mut outputs = shell
        .map(|shell| shell.run(&permitted, &document.place.session.cwd, true))
        .unwrap_or_default()
        .into_iter();

    let mut number = 0;
    let replacements = commands.iter().enumerate().map(|(index, command)| {
        if is_refused(command) {
            number += 1;
            return Ok((instruction(&command.text, number, handed_over.len()), MarkKind::Added));
        }
        let Some(output) = outputs.next() else {
            return Ok((stand_in(&command.text), MarkKind::Command));
        };
        let shown = output_text(&output);
        if output.status.is_some_and(|status| exit::aborts(&command.text, status)) {
            let detail =
                if shown.is_empty() { String::new() } else { format!("[stderr]\n{shown}") };
            let message =
                format!("Shell command failed for pattern \"{}\": {detail}", pattern(index));
            return Err(Outcome::Aborted { reason: AbortReason::Exit, message });
        }
        Ok((if shown.is_empty() { launch::NO_OUTPUT.to_owned() } else { shown }, MarkKind::Output))
    });
    Ok((preamble(&handed_over), replacements.collect::<Result<_, _>>()?))
}

fn output_text(output: &Output) -> String {
    let text = String::from_utf8_lossy(&output.bytes).replace('\0', " ");
    let text = js::trim_end(&text);
    let blank_lead = &text[..text.len() - js::trim_start(text).len()];
    let text = &text[blank_lead.rfind('\n').map_or(0, |at| at + 1)..];
    if output.status.is_none() {
        format!("<timed out: the model is told that the command goes on in the background>\n{text}")
    } else if output.bytes.len() > OUTPUT_CEILING_BYTES {
        let (ceiling, start) =
            (wording::thousands(OUTPUT_CEILING_BYTES), text.chars().take(OUTPUT_PREVIEW_CHARS));
        let start: String = start.collect();
        format!(
            "<persisted-output>\nOutput over {ceiling} bytes is saved to a file. Its start:\n{start}\n</persisted-output>"
        )
    } else {
        text.to_owned()
    }
}

/// What auto mode writes in place of command `number` of the `total` that it leaves to the model.
fn instruction(command: &str, number: usize, total: usize) -> String {
    const ONLY: &str = "[run this first, exactly as written, and use its output:";
    match (total, command.contains('\n')) {
        (1, false) => format!("{ONLY} `{command}`]"),
        (1, true) => format!("{ONLY}]\n```\n{command}\n```"),
        (_, false) => format!("[output of command {number}, `{command}`]"),
        (_, true) => format!("[output of command {number}]"),
    }
}

fn preamble(handed_over: &[&Command]) -> String {
    if handed_over.len() < 2 {
        return String::new();
    }
    let items = handed_over.iter().zip(1..).map(|(Command { text, .. }, number)| {
        if text.contains('\n') {
            format!("{number}.\n```\n{text}\n```\n")
        } else {
            format!("{number}. `{text}`\n")
        }
    });
    format!(
        "[Run these {} commands first, exactly as written, and use their output where each is named \
         below. Run them one per call, or all in one Bash call joined with &&.]\n{}\n",
        handed_over.len(),
        items.collect::<String>()
    )
}

/// Claude Code replaces the first copy of an injection's text, even a copy that did not run.
fn put_in(
    prompt: &mut Prompt,
    injections: &[Injection],
    commands: &[Command],
    replacements: Vec<Replacement>,
) {
    let text = &prompt.text;
    let mut copies = FxHashMap::<&str, VecDeque<Span>>::default();
    for shape in claude_injections::inline_shapes(text, 0) {
        copies.entry(shape.span.text(text)).or_default().push_back(shape.span);
    }
    let mut splices: Vec<_> = (injections.iter().zip(commands).zip(replacements))
        .map(|((injection, command), (replacement, kind))| {
            let copy = copies.get_mut(injection.span.text(text)).and_then(VecDeque::pop_front);
            Splice::marked(copy.unwrap_or(injection.span), replacement, kind, command.source)
        })
        .collect();
    splices.sort_by_key(|splice| splice.span);
    splices.dedup_by(|later, earlier| later.span.start < earlier.span.end);
    prompt.splice(&splices);
}
