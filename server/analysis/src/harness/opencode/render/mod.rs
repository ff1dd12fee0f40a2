//! From a body to a prompt, in the order in which OpenCode does it.

mod arguments;
mod launch;
mod skill;
#[cfg(test)]
mod tests;

pub(super) use arguments::split;
use skill_lsp_syntax::template::{Inert, Skipped, Template, opencode};
use skill_lsp_syntax::{Span, js, json};

use super::{OpenCode, attachments};
use crate::Document;
use crate::harness::{Harness, Invoker};
use crate::place::Role;
use crate::render::{
    AbortReason, Command, Invocation, Mark, MarkKind, Outcome, Prompt, Rendering, Shell, Splice,
    stand_in,
};

pub(super) fn template(generation: &OpenCode, document: &Document<'_>) -> Template {
    if !document.place.role.is_definition() {
        return Template::default();
    }
    let (text, start) = (document.text, document.body().start);
    let mut template = Template {
        placeholders: opencode::placeholders(text, start, generation.zero_is_placeholder),
        injections: opencode::injections(text, start),
    };
    if !is_expanded(generation, document, Invoker::User) {
        template.placeholders.iter_mut().for_each(|it| it.inert = Some(Inert::Unavailable));
        template.injections.iter_mut().for_each(|it| it.skipped = Some(Skipped::Unavailable));
    }
    template
}

/// Whether placeholders are replaced and shell blocks run.
fn is_expanded(generation: &OpenCode, document: &Document<'_>, by: Invoker) -> bool {
    by == Invoker::User && (document.place.role != Role::Skill || generation.skills_are_commands)
}

pub(super) fn render(
    generation: &OpenCode,
    document: &Document<'_>,
    invocation: &Invocation<'_>,
) -> Rendering {
    let Some(mut prompt) = substituted(generation, document, invocation) else {
        return match document.place.role {
            Role::Skill => {
                Outcome::Rendered(skill::loaded(generation, document, invocation)).into()
            }
            _ => Outcome::NoPrompt("OpenCode does not offer commands to the model".into()).into(),
        };
    };
    if !generation.trims_last {
        trim(&mut prompt);
    }
    let launch = launch::launch(generation, document);
    let commands = run_shell_blocks(
        generation,
        document,
        &mut prompt,
        invocation.shell.filter(|_| launch.is_ok()),
    );
    if generation.trims_last {
        trim(&mut prompt);
    }
    if generation.attaches_files {
        prompt.attached = attachments::attached(document, &prompt.text);
    }
    let outcome = match launch {
        Ok(preamble) => {
            if !preamble.is_empty() {
                prompt.splice(&[Splice::marked(Span::default(), preamble, MarkKind::Added, None)]);
            }
            Outcome::Rendered(prompt)
        }
        Err(message) => Outcome::Aborted { reason: AbortReason::Field, message },
    };
    Rendering { outcome, commands }
}

pub(super) fn substituted(
    generation: &OpenCode,
    document: &Document<'_>,
    invocation: &Invocation<'_>,
) -> Option<Prompt> {
    if !is_expanded(generation, document, invocation.by) {
        return None;
    }
    let body = document.body().text(document.text);
    let is_trimmed = document.place.role == Role::Command && !document.is_embedded();
    let body = if is_trimmed { js::trim(body) } else { body };
    let start = Span::of_slice(body, document.text).start;
    let mut prompt = Prompt::default();
    prompt.push(body, None);

    // Marks carry each part's place in the document through the passes.
    let mark = |kind, span: Span| Mark { kind, span, source: Some(span.shifted(start)) };
    let placeholders = opencode::placeholders(body, 0, generation.zero_is_placeholder);
    let live = placeholders.iter().filter(|placeholder| placeholder.is_live());
    prompt.marks.extend(opencode::shell_blocks(body, 0).map(|it| mark(MarkKind::Command, it.span)));
    prompt.marks.extend(live.map(|placeholder| mark(MarkKind::Argument, placeholder.span)));
    prompt.marks.sort_by_key(|mark| mark.span.start);

    if document.is_embedded() {
        put_in_environment(document, &mut prompt);
    }
    if document.place.role == Role::Skill {
        prompt.push(&skill::command_footer(document), Some(MarkKind::Added));
    }
    arguments::substitute(generation, &mut prompt, invocation.arguments);
    Some(prompt)
}

fn put_in_environment(document: &Document<'_>, prompt: &mut Prompt) {
    let environment = document.workspace.environment();
    let splices: Vec<_> = json::variables(&prompt.text, "env")
        .map(|(span, name)| {
            Splice::marked(
                span,
                environment.variable(name).unwrap_or_default(),
                MarkKind::Variable,
                None,
            )
        })
        .collect();
    prompt.splice(&splices);
}

/// The exit status is ignored, and the output goes in as it is, last line break included.
fn run_shell_blocks(
    generation: &OpenCode,
    document: &Document<'_>,
    prompt: &mut Prompt,
    shell: Option<&dyn Shell>,
) -> Vec<Command> {
    let blocks: Vec<_> = opencode::shell_blocks(&prompt.text, 0).collect();
    // Untrimmed, as the shell's own messages show.
    let between_backticks = |span: Span| &prompt.text[span.start + 2..span.end - 1];
    let texts: Vec<_> = blocks.iter().map(|block| between_backticks(block.span)).collect();
    let cwd = &document.place.session.cwd;
    let outputs = shell.map(|shell| shell.run(&texts, cwd, generation.keeps_stderr));
    let mut outputs = outputs.into_iter().flatten();
    let (mut commands, mut splices) = (Vec::new(), Vec::new());
    for (block, text) in blocks.iter().zip(texts.into_iter().map(js::trim)) {
        let source = prompt.injection_at(block.span.start);
        let (shown, kind) = match outputs.next() {
            Some(output) => (String::from_utf8_lossy(&output.bytes).into_owned(), MarkKind::Output),
            None => (stand_in(text), MarkKind::Command),
        };
        splices.push(Splice::marked(block.span, shown, kind, source));
        commands.push(Command {
            text: text.to_owned(),
            verdict: generation.verdict(document, text),
            source,
        });
    }
    prompt.splice(&splices);
    commands
}

fn trim(prompt: &mut Prompt) {
    let end = js::trim_end(&prompt.text).len();
    let start = end - js::trim_start(&prompt.text[..end]).len();
    prompt.text.truncate(end);
    prompt.text.drain(..start);
    let moved = |offset: usize| offset.clamp(start, end) - start;
    for mark in &mut prompt.marks {
        mark.span = Span::new(moved(mark.span.start), moved(mark.span.end));
    }
}
