//! Placeholders and skill names.

use skill_lsp_syntax::Span;
use skill_lsp_syntax::template::Placeholder;

use super::{Completion, CompletionKind, Cursor, paths};
use crate::catalog::Entry;
use crate::ide::Markup;
use crate::ide::standing::{invocation_of, sigil_of};
use crate::{Document, wording};

pub(super) fn complete(cursor: Cursor<'_>) -> Vec<Completion> {
    let mut found = paths::complete(cursor);
    let (lead, name) = cursor.word(|c| c.is_alphanumeric() || "-_:{".contains(c));
    let Some(sigil @ ('$' | '/' | '@')) = lead.chars().next_back() else { return found };
    let typed = cursor.last(name.len() + 1);
    let previous = lead[..lead.len() - 1].chars().next_back();
    if sigil == '$' && previous != Some('\\') {
        found.extend(arguments(cursor.document, typed).into_iter().chain(variables(cursor)));
    }
    if previous.is_none_or(|c| c.is_whitespace() || "`(\"'*".contains(c)) && !lead.ends_with("](/")
    {
        found.extend(skills(cursor.document, sigil, typed));
    }
    found
}

fn arguments(document: &Document<'_>, typed: Span) -> Vec<Completion> {
    let placeholder = |label: String, detail: &str| {
        Completion::new(label, CompletionKind::Placeholder, typed).detail(detail)
    };
    let named = document.argument_names().iter().enumerate();
    let named =
        named.map(|(at, it)| placeholder(format!("${}", it.name), &wording::nth_argument(at)));
    let is_likely = |&position: &usize| position < 3 || document.position_name(position).is_some();
    let positions = (0..9).take_while(is_likely).map(|position| {
        let nth = wording::nth_argument(position);
        let detail =
            document.position_name(position).map_or(nth.clone(), |name| format!("{nth}: {name}"));
        placeholder(format!("${}", position + document.facts().first_position), &detail)
    });
    let all = placeholder("$ARGUMENTS".to_owned(), "everything typed after the name");
    let unnamed = std::iter::once(all).chain(positions);
    named.chain(unnamed.filter(|it| is_substituted(document, &it.label))).collect()
}

/// Whether the harness replaces `placeholder` in this kind of file.
fn is_substituted(document: &Document<'_>, placeholder: &str) -> bool {
    let probe =
        Document::new(document.workspace, document.path, placeholder, document.place.clone());
    probe.template().placeholders.iter().any(Placeholder::is_live)
}

/// For a cursor in a word that starts with `$`.
pub(super) fn variables(cursor: Cursor<'_>) -> Vec<Completion> {
    let document = cursor.document;
    let (_, name) = cursor.word(|c| c != '$');
    let is_closed = name.text(document.text).starts_with('{') && cursor.after().starts_with('}');
    let typed = Span::new(name.start - 1, name.end + usize::from(is_closed));
    let available = document.facts().variables.iter().filter(|it| it.applies_to(&document.place));
    available
        .map(|variable| {
            Completion::new(format!("${{{}}}", variable.key), CompletionKind::Placeholder, typed)
                .docs(Markup::default().docs(variable.doc))
        })
        .collect()
}

fn skills(document: &Document<'_>, sigil: char, typed: Span) -> Vec<Completion> {
    if sigil != '/' && sigil != document.facts().skill_sigil {
        return Vec::new();
    }
    let entries = document.catalog().into_iter().flat_map(|catalog| &catalog.entries);
    entries
        .filter(|entry| sigil_of(entry) == sigil && entry.shadowed_by.is_none())
        .filter(|entry| entry.user_invocable || entry.model_invocable)
        .map(|entry| skill(entry, invocation_of(entry), typed))
        .collect()
}

pub(super) fn skill(entry: &Entry, label: String, typed: Span) -> Completion {
    Completion::new(label, CompletionKind::Skill, typed).detail(&entry.summary.description)
}
