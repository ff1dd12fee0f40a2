//! In the frontmatter: the whole invocation, the listing entry, or what a key does.

use skill_lsp_syntax::Span;

use super::{each_harness, each_invocation, readings, sample_note};
use crate::Document;
use crate::harness::FieldSpec;
use crate::ide::standing::{Standing, misplacement, short_path, usage};
use crate::ide::{Markup, fields, preview, sample};
use crate::render::{Invocation, Outcome};
use crate::wording::{code, count, list, near_miss, thousands};

pub(super) fn hover(
    document: &Document<'_>,
    offset: usize,
    chosen: Option<&str>,
) -> Option<(Span, Markup)> {
    let outline = document.outline();
    // In JSON they stand for the command's name and for the key `template`.
    let mut markers = outline.opener.into_iter().chain(outline.closer);
    if let Some(marker) = markers.find(|marker| marker.touches(offset)) {
        return Some((marker, invocation(document, chosen)));
    }
    let whole = |entry: &skill_lsp_syntax::outline::Entry| {
        Span::new(entry.key.start, entry.value.end.max(entry.key.end))
    };
    let entry = outline.entries.iter().find(|entry| whole(entry).touches(offset))?;
    let key = entry.key.text(document.text);
    let markup = match (key, fields::spec(document, key)) {
        ("name", Some(_)) => invocation(document, chosen),
        ("name", None) => key_docs(document, key).then(invocation(document, chosen)),
        ("description" | "when_to_use", Some(_)) => each_harness(&readings(document), listing),
        _ => key_docs(document, key),
    };
    Some((if entry.key.touches(offset) { entry.key } else { whole(entry) }, markup))
}

fn invocation(document: &Document<'_>, chosen: Option<&str>) -> Markup {
    if let Some(reason) = misplacement(document) {
        return super::does_not_load(reason);
    }
    let (readings, arguments) = (readings(document), sample::arguments(document, chosen));
    if let [only] = &readings[..]
        && let Some(rejection) = super::rejection(only)
    {
        return rejection;
    }
    each_standing(&readings)
        .then(sample_note(document, &arguments, chosen.is_some()))
        .then(each_invocation(&readings, &arguments, prompt))
}

/// How it is invoked and by whom: one sentence for all the harnesses that agree.
fn each_standing(readings: &[Document<'_>]) -> Markup {
    let mut groups: Vec<((String, String), Vec<&str>)> = Vec::new();
    for reading in readings.iter().filter(|it| it.summary().identity.rejected.is_none()) {
        let (standing, title) = ((usage(reading), invokers(reading)), reading.facts().title);
        match groups.iter_mut().find(|group| group.0 == standing) {
            Some((_, titles)) => titles.push(title),
            None => groups.push((standing, vec![title])),
        }
    }
    groups.into_iter().fold(Markup::default(), |all, ((usage, invokers), titles)| {
        all.prose(format!("{}: in {}, {invokers}", code(&usage), list(titles, "and")))
    })
}

fn invokers(reading: &Document<'_>) -> String {
    let standing = Standing::of(reading);
    let mut text = format!("{} can invoke this {}", standing.invokers(), reading.place.role.noun());
    if standing.conditional {
        text += ", once the model has touched a file that matches `paths`";
    }
    if let Some(winner) = standing.shadowed_by {
        text += &format!(". It is shadowed by {}", code(&short_path(reading, &winner.path)));
    }
    text + "."
}

fn prompt(reading: &Document<'_>, invocation: &Invocation<'_>) -> Markup {
    let markup = Markup::default();
    match reading.harness().render(reading, invocation).outcome {
        Outcome::Rendered(prompt) => {
            let size = count(preview::estimate_tokens(&prompt.text), "token");
            let markup = markup
                .prose(format!("The model receives about {size}:"))
                .code("text", &prompt.text);
            match list(prompt.attached.iter().map(|path| code(&short_path(reading, path))), "and") {
                files if files.is_empty() => markup,
                files => markup.prose(format!("The contents of {files} go with it.")),
            }
        }
        Outcome::Aborted { message, .. } => markup
            .prose("The invocation aborts, and nothing reaches the model:")
            .code("text", &message),
        Outcome::NoPrompt(reason) | Outcome::UnknownCommand(Some(reason)) => {
            markup.prose(format!("No prompt is sent: {}.", reason.trim_end_matches('.')))
        }
        Outcome::UnknownCommand(None) => markup.prose("No prompt is sent."),
    }
}

fn listing(reading: &Document<'_>) -> Markup {
    let (markup, summary) = (Markup::default(), reading.summary());
    let is_lost = !reading.header().is_intact();
    let markup = if is_lost { markup.prose("This frontmatter is not read.") } else { markup };
    let Some(entry) = reading.harness().listing_entry(reading) else {
        let markup = markup.prose(format!(
            "The model's list has no entry for this {}.",
            reading.place.role.noun()
        ));
        return if summary.identity.hidden_from_user || summary.description.is_empty() {
            markup
        } else {
            markup.prose("Your menu shows:").code("text", &summary.description)
        };
    };
    let markup = markup.prose("The model's list has this entry:").code("text", &entry);
    // Up to the first character that a list may escape.
    let opening = summary.description.split(['&', '<', '>', '"', '\'', '\n']).next().unwrap_or("");
    let is_shown = entry.contains(&opening[..opening.floor_char_boundary(20)]);
    let notes = (!is_shown).then(|| "The description is not part of it.".to_owned());
    notes.into_iter().chain(room(reading)).fold(markup, Markup::prose)
}

fn room(reading: &Document<'_>) -> Option<String> {
    let (cut, summary) = (reading.harness().description_cut(reading)?, reading.summary());
    let limit = cut.limit;
    let addition = summary.when_to_use.as_deref().map_or(0, |it| " - ".len() + cut.unit.count(it));
    let used = cut.unit.count(&summary.description) + addition;
    let room = match limit.checked_sub(used) {
        Some(left) => format!("{} left", thousands(left)),
        None => format!("{} too many, and {}", thousands(used - limit), cut.consequence),
    };
    Some(format!("{} of {}: {room}.", thousands(used), count(limit, "character")))
}

/// What a key does in the first of the file's harnesses that reads it, and which ones ignore it.
fn key_docs(document: &Document<'_>, key: &str) -> Markup {
    let readings = readings(document);
    let (readers, others): (Vec<_>, Vec<_>) =
        readings.iter().partition(|reading| fields::spec(reading, key).is_some());
    let spec: Option<&FieldSpec> = readers.first().and_then(|reader| fields::spec(reader, key));
    let markup = spec.map(fields::docs).unwrap_or_default();
    if others.is_empty() {
        return markup;
    }
    let titles = list(others.iter().map(|reading| reading.facts().title), "or");
    let mut text = format!("{} has no effect in {titles}", code(key));
    if others.iter().any(|reading| reading.facts().field(key).is_some()) {
        text += ", in this kind of file";
    }
    let meant = near_miss(key, fields::specs(document).map(|spec| spec.key));
    match meant.filter(|_| spec.is_none()) {
        Some(meant) => markup.prose(format!("{text}. Did you mean `{meant}`?")),
        None => markup.prose(text + "."),
    }
}
