//! On a placeholder: its value, and its line or command with the values in.

use skill_lsp_syntax::template::{Inert, Placeholder, PlaceholderKind};
use skill_lsp_syntax::{Edit, Span, line_around};

use super::{each_invocation, injection, readings, sample_note};
use crate::Document;
use crate::ide::substitution::Substitution;
use crate::ide::{Markup, sample};
use crate::render::Invocation;
use crate::wording::{code, nth_argument};

pub(super) fn hover(
    document: &Document<'_>,
    offset: usize,
    chosen: Option<&str>,
) -> Option<(Span, Markup)> {
    if !line_around(document.text, offset).text(document.text).contains('$') {
        return None;
    }
    let readings = readings(document);
    let span = readings.iter().chain([document]).find_map(|it| placeholder_at(it, offset))?.span;
    let arguments = sample::arguments(document, chosen);
    let markup = each_invocation(&readings, &arguments, |reading, invocation| {
        describe(reading, span, invocation)
    });
    let variable = span.text(document.text).strip_prefix("${").and_then(|it| it.strip_suffix('}'));
    let note = match variable.map(|name| document.facts().variable(name)) {
        Some(Some(variable)) => Markup::default().docs(variable.doc),
        Some(None) => Markup::default(),
        None => sample_note(document, &arguments, chosen.is_some()),
    };
    Some((span, markup.then(note)))
}

fn placeholder_at(document: &Document<'_>, offset: usize) -> Option<Placeholder> {
    let before = document.template().placeholders_in(Span::new(0, offset + 1));
    before.last().copied().filter(|placeholder| placeholder.span.contains(offset))
}

fn describe(reading: &Document<'_>, span: Span, invocation: &Invocation<'_>) -> Markup {
    let placeholder = placeholder_at(reading, span.start);
    let written = code(placeholder.map_or(span, |it| it.span).text(reading.text));
    let substitution = Substitution::of(reading, invocation);
    let sentence = match (placeholder, &substitution) {
        (_, None) => format!("{written} stays as written: nothing is substituted."),
        (None, _) => format!("{written} stays as written: {}.", why_unknown(reading)),
        (Some(Placeholder { inert: Some(inert), .. }), _) => {
            format!("{written} is not replaced: {}.", why_inert(inert))
        }
        (Some(live), Some(substitution)) => {
            let value = substitution.value(live.span);
            let fate = match value {
                Some("") => "becomes empty".to_owned(),
                Some(value) => format!("becomes {}", code(value)),
                None if live.takes_arguments() => "is not given, so it stays as written".to_owned(),
                None => "stays as written".to_owned(),
            };
            match meaning(reading, &live, invocation.arguments, value) {
                Some(meaning) => format!("{written} is {meaning}. It {fate}."),
                None => format!("{written} {fate}."),
            }
        }
    };
    let context = injection::live_at(reading, span.start, invocation).unwrap_or_else(|| {
        Markup::default().code("text", &rendered_line(reading, span.start, substitution.as_ref()))
    });
    Markup::default().prose(sentence).then(context)
}

fn meaning(
    reading: &Document<'_>,
    placeholder: &Placeholder,
    typed: &str,
    value: Option<&str>,
) -> Option<String> {
    if placeholder.kind == PlaceholderKind::All {
        return Some("everything typed after the name".to_owned());
    }
    let position = reading.position_of(placeholder)?;
    let is_named = matches!(placeholder.kind, PlaceholderKind::Named(_));
    let name = reading.position_name(position).filter(|_| !is_named);
    let name = name.map(|name| format!(" ({})", code(name))).unwrap_or_default();
    let words = reading.harness().split_arguments(typed);
    let rest = words.get(position..).filter(|rest| rest.len() > 1).map(|rest| rest.join(" "));
    let takes_rest = value.is_some() && value == rest.as_deref();
    let more = if takes_rest { " and, as the highest position, all after it" } else { "" };
    Some(format!("the {}{name}{more}", nth_argument(position)))
}

fn why_unknown(reading: &Document<'_>) -> &'static str {
    if reading.outline().opener.is_some() && !reading.header().is_intact() {
        "the frontmatter that declares it is not read"
    } else {
        "there is no such placeholder"
    }
}

fn why_inert(inert: Inert) -> &'static str {
    match inert {
        Inert::Escaped => "the backslash escapes it, and is removed",
        Inert::OddBackslashes => "an odd number of backslashes escapes it, and they all stay",
        Inert::SeveralDigits => "a position has one digit; write `$ARGUMENTS[10]` for a later one",
        Inert::Amount => "it reads as an amount, or as part of a word",
        Inert::PlainAwk => "it is in an `awk` program that only prints fields",
        Inert::Unavailable => "there is no such placeholder in this kind of file",
    }
}

/// The line at `offset` with its values in, and its commands not yet run.
fn rendered_line(
    reading: &Document<'_>,
    offset: usize,
    substitution: Option<&Substitution>,
) -> String {
    let line = line_around(reading.text, offset);
    let placeholders = reading.template().placeholders_in(line).iter();
    let edits = placeholders.filter(|it| line.covers(it.span)).filter_map(|placeholder| {
        let (substitution, start) = (substitution?, placeholder.span.start - line.start);
        if placeholder.inert == Some(Inert::Escaped) {
            return Some(Edit::delete(Span::at(start.checked_sub(1)?, 1)));
        }
        let value = substitution.value(placeholder.span)?;
        Some(Edit::replace(Span::at(start, placeholder.span.len()), value))
    });
    Edit::apply_all(line.text(reading.text), &edits.collect::<Vec<_>>()).trim_start().to_owned()
}
