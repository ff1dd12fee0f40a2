//! From a body to a prompt, in the order in which Claude Code does it.

use skill_lsp_syntax::template::{
    Inert, Placeholder, PlaceholderKind, Template, claude_injections, claude_placeholders,
};
use skill_lsp_syntax::{Span, js};

use super::{arguments, injections, variables};
use crate::Document;
use crate::harness::Invoker;
use crate::place::Role;
use crate::render::{Invocation, Mark, MarkKind, Prompt, Rendering, Splice};

pub(super) fn template(document: &Document<'_>) -> Template {
    let (text, start) = (document.text, document.body().start);
    Template {
        placeholders: placeholders(document, text, start),
        injections: claude_injections::find(text, start),
    }
}

fn placeholders(document: &Document<'_>, text: &str, start: usize) -> Vec<Placeholder> {
    let names: Vec<_> =
        document.argument_names().iter().map(|declared| declared.name.as_str()).collect();
    let mut placeholders = claude_placeholders::find(text, start, &names);
    for variable in placeholders.iter_mut().filter(|p| p.kind == PlaceholderKind::Variable) {
        let spec = document.facts().variable(variable.name(text));
        if !spec.is_some_and(|spec| spec.applies_to(&document.place)) {
            variable.inert = Some(Inert::Unavailable);
        }
    }
    placeholders
}

pub(super) fn render(document: &Document<'_>, invocation: &Invocation<'_>) -> Rendering {
    injections::run(document, substituted(document, invocation), invocation.shell)
}

/// The prompt with its arguments and variables in, before any command is judged.
pub(super) fn substituted(document: &Document<'_>, invocation: &Invocation<'_>) -> Prompt {
    let typed = if invocation.by == Invoker::User {
        js::trim(invocation.arguments)
    } else {
        invocation.arguments
    };
    let mut prompt = Prompt::default();
    if document.place.role == Role::Skill {
        let line = format!("Base directory for this skill: {}\n\n", document.folder().display());
        prompt.push(&line, Some(MarkKind::Added));
    }
    let (prefix, body) = (prompt.text.len(), document.body());
    prompt.push(&arguments::without_noncharacters(body.text(document.text)), None);

    let source =
        |span: Span| Some(Span::at(span.start.checked_sub(prefix)? + body.start, span.len()));
    let written = claude_injections::find(&prompt.text, 0)
        .into_iter()
        .filter(|injection| injection.is_live());
    prompt.marks.extend(written.map(|injection| Mark {
        kind: MarkKind::Command,
        span: injection.span,
        source: source(injection.span),
    }));

    substitute(document, &mut prompt, typed, source);
    injections::break_new(&mut prompt);
    prompt
}

/// Replaces arguments and variables in one pass, so that no value is searched for placeholders.
fn substitute(
    document: &Document<'_>,
    prompt: &mut Prompt,
    typed: &str,
    source: impl Fn(Span) -> Option<Span>,
) {
    let inserted = |value: &str| variables::substitute(document, &arguments::defuse(value));
    let whole = inserted(typed);
    let words: Vec<_> = arguments::split(typed).iter().map(|word| inserted(word)).collect();
    let mut received = false;
    let mut splices = Vec::new();
    for placeholder in placeholders(document, &prompt.text, 0) {
        let span = placeholder.span;
        let value = match (placeholder.inert, placeholder.kind) {
            (Some(Inert::Escaped), _) => {
                splices.push(Splice::plain(Span::at(span.start - 1, 1), ""));
                None
            }
            (Some(_), _) => None,
            (None, PlaceholderKind::All) => Some(whole.clone()),
            (None, PlaceholderKind::Named(position)) => {
                Some(words.get(position).cloned().unwrap_or_default())
            }
            (None, PlaceholderKind::Digit(position) | PlaceholderKind::Bracket(position)) => {
                words.get(position).cloned()
            }
            (None, PlaceholderKind::Variable) => {
                variables::value(document, placeholder.name(&prompt.text))
            }
        };
        if let Some(value) = value {
            received |= placeholder.takes_arguments();
            let kind =
                if placeholder.takes_arguments() { MarkKind::Argument } else { MarkKind::Variable };
            splices.push(Splice::marked(span, value, kind, source(span)));
        }
    }
    prompt.splice(&splices);
    if !received && !typed.is_empty() {
        prompt.push("\n\nARGUMENTS: ", Some(MarkKind::Added));
        prompt.push(&whole, Some(MarkKind::Argument));
    }
}
