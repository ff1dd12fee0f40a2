//! Hovers: what the model will receive for the thing under the cursor. Nothing is executed.

mod attachment;
mod frontmatter;
mod injection;
mod placeholder;
mod reference;
#[cfg(test)]
mod tests;

use skill_lsp_syntax::Span;

use super::Markup;
use super::standing::usual_invoker;
use crate::harness::Invoker;
use crate::render::Invocation;
use crate::{Document, SourceFile, wording};

pub struct Hover {
    pub span: Span,
    pub markup: Markup,
}

/// `arguments` are the samples that the author has set, if any.
pub fn hover(file: &SourceFile<'_>, offset: usize, arguments: Option<&str>) -> Option<Hover> {
    let (document, offset) = file.document_at(offset);
    let (span, markup) = if !document.place.role.is_definition() {
        reference::hover(&document, offset)
    } else if offset < document.body().start {
        frontmatter::hover(&document, offset, arguments)
    } else {
        placeholder::hover(&document, offset, arguments)
            .or_else(|| injection::hover(&document, offset, arguments))
            .or_else(|| reference::hover(&document, offset))
            .or_else(|| attachment::hover(&document, offset))
    }?;
    Some(Hover { span: document.file_span(span), markup })
}

/// The document exactly as each of its harnesses reads it, its own first.
fn readings<'a>(document: &Document<'a>) -> Vec<Document<'a>> {
    document.harnesses().into_iter().map(|harness| document.read_by(harness)).collect()
}

/// Describes an invocation in each harness, and by the model where that differs.
fn each_invocation(
    readings: &[Document<'_>],
    arguments: &str,
    describe: impl Fn(&Document<'_>, &Invocation<'_>) -> Markup,
) -> Markup {
    let typed = Invocation::typed(arguments);
    let called = Invocation { by: Invoker::Model, ..typed };
    let mut variants = Variants::default();
    for reading in readings {
        if let Some(rejection) = rejection(reading) {
            variants.add(reading, Invoker::User, rejection);
            continue;
        }
        let by_user = describe(reading, &Invocation { by: usual_invoker(reading), ..typed });
        let is_listed = reading.harness().listing_entry(reading).is_some();
        let by_model = is_listed.then(|| describe(reading, &called)).filter(|it| *it != by_user);
        variants.add(reading, Invoker::User, by_user);
        if let Some(by_model) = by_model {
            variants.add(reading, Invoker::Model, by_model);
        }
    }
    variants.into_markup()
}

/// Describes the document in each harness.
fn each_harness(readings: &[Document<'_>], describe: impl Fn(&Document<'_>) -> Markup) -> Markup {
    let mut variants = Variants::default();
    for reading in readings {
        let markup = rejection(reading).unwrap_or_else(|| describe(reading));
        variants.add(reading, Invoker::User, markup);
    }
    variants.into_markup()
}

fn rejection(reading: &Document<'_>) -> Option<Markup> {
    reading.summary().identity.rejected.as_deref().map(does_not_load)
}

fn does_not_load(reason: &str) -> Markup {
    Markup::default().prose(format!("This file does not load: {}.", reason.trim_end_matches('.')))
}

/// Descriptions of one thing. Equal ones are shown once, and a lone one needs no title.
#[derive(Default)]
struct Variants(Vec<(Vec<&'static str>, Invoker, Markup)>);

impl Variants {
    fn add(&mut self, reading: &Document<'_>, by: Invoker, markup: Markup) {
        let title = reading.facts().title;
        match self.0.iter_mut().find(|known| known.1 == by && known.2 == markup) {
            Some((titles, ..)) => titles.push(title),
            None => self.0.push((vec![title], by, markup)),
        }
    }

    fn into_markup(self) -> Markup {
        let is_alone = self.0.len() == 1;
        self.0.into_iter().fold(Markup::default(), |all, (titles, by, markup)| {
            let when = if by == Invoker::Model { ", when the model loads it" } else { "" };
            let title = format!("{}{when}", wording::list(titles, "and"));
            if is_alone { markup } else { all.title(title).then(markup) }
        })
    }
}

/// The line that says which arguments a hover used.
fn sample_note(document: &Document<'_>, arguments: &str, are_chosen: bool) -> Markup {
    let typed = wording::code(format!("{} {arguments}", document.invocation()).trim_end());
    let origin = match (are_chosen, arguments.is_empty()) {
        (false, true) => return Markup::default(),
        (false, false) => " (made-up arguments)",
        (true, true) => " with no arguments",
        (true, false) => "",
    };
    Markup::default().prose(format!("Shown for {typed}{origin}."))
}
