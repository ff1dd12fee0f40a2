//! On the name of another skill or command: what it is, and which file the name reaches.

use skill_lsp_syntax::Span;

use crate::Document;
use crate::ide::Markup;
use crate::ide::standing::{invocation_of, short_path};
use crate::references::Referent;
use crate::wording::code;

pub(super) fn hover(document: &Document<'_>, offset: usize) -> Option<(Span, Markup)> {
    let mut references = document.skill_references().into_iter();
    let (reference, Referent::Entry(entry)) = references.find(|it| it.0.span.contains(offset))?
    else {
        return None;
    };
    let usage = format!("{} {}", invocation_of(entry), entry.summary.argument_hint);
    let (scope, noun) = (entry.place.scope.name(), entry.place.role.noun());
    let path = code(&short_path(document, &entry.path));
    let markup = Markup::default()
        .prose(format!("{} is the {scope} {noun} {path}.", code(usage.trim_end())));
    Some((reference.span, markup.code("text", &entry.summary.description)))
}
