//! The arguments that hovers, inlay hints and the preview use.

use skill_lsp_syntax::template::{Placeholder, PlaceholderKind};

use crate::{Document, wording};

/// More positions than anyone types; `$999` must not make up a thousand words.
const MOST_WORDS: usize = 12;

/// The arguments that the author chose, or else one plain word for each position.
pub(super) fn arguments(document: &Document<'_>, chosen: Option<&str>) -> String {
    chosen.map_or_else(|| made_up(document), str::to_owned)
}

fn made_up(document: &Document<'_>) -> String {
    let names = position_names(document);
    if !names.is_empty() {
        return names.iter().map(|name| plain_word(name)).collect::<Vec<_>>().join(" ");
    }
    let mut live = document.template().placeholders.iter().filter(|p| p.takes_arguments());
    match live.clone().filter_map(|p| position(document, p)).filter(|&at| at < MOST_WORDS).max() {
        Some(last) => {
            let words = (0..=last).map(|position| plain_word(&wording::nth_argument(position)));
            words.collect::<Vec<_>>().join(" ")
        }
        None if live.next().is_some() => "your arguments".to_owned(),
        None => String::new(),
    }
}

/// One word that means nothing to a shell, so that the sample changes no command's verdict.
fn plain_word(name: &str) -> String {
    let parts = name.split(|c: char| !c.is_alphanumeric() && c != '_');
    let word = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("-");
    if word.is_empty() { "value".to_owned() } else { word }
}

pub(super) fn position_names(document: &Document<'_>) -> Vec<String> {
    document.argument_names().iter().map(|name| name.name.clone()).collect()
}

/// The argument that a placeholder stands for, from 0.
pub(super) fn position(document: &Document<'_>, placeholder: &Placeholder) -> Option<usize> {
    match placeholder.kind {
        PlaceholderKind::Digit(number) => number.checked_sub(document.facts().first_position),
        PlaceholderKind::Bracket(position) | PlaceholderKind::Named(position) => Some(position),
        PlaceholderKind::All | PlaceholderKind::Variable => None,
    }
}
