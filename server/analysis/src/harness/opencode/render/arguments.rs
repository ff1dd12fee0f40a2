//! Splitting what the user types, and putting it in.

use skill_lsp_syntax::template::opencode::{self, ALL_ARGUMENTS};
use skill_lsp_syntax::template::{Placeholder, PlaceholderKind};
use skill_lsp_syntax::{Span, js};

use crate::files::MAX_FILE_BYTES;
use crate::harness::opencode::OpenCode;
use crate::render::{MarkKind, Prompt, Splice};

const QUOTES: [char; 2] = ['"', '\''];

/// There are no escapes. A quote ends a word, and one without a partner is lost.
pub fn split(typed: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = js::trim_start(typed);
    while let Some(first) = rest.chars().next() {
        let after = if !QUOTES.contains(&first) {
            let plain = || rest.find(|c| js::is_space(c) || QUOTES.contains(&c));
            let (word, after) =
                rest.split_at(image_length(rest).or_else(plain).unwrap_or(rest.len()));
            words.push(word);
            after
        } else if let Some((word, after)) = rest[1..].split_once(first) {
            words.push(word);
            after
        } else {
            &rest[1..]
        };
        rest = js::trim_start(after);
    }
    words
}

/// The length of the `[Image 1]` that `text` starts with. It stands for a pasted picture.
fn image_length(text: &str) -> Option<usize> {
    let (_, rest) =
        text.split_at_checked(6).filter(|(start, _)| start.eq_ignore_ascii_case("[image"))?;
    let number = js::trim_start(rest);
    let after = number.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_image =
        after.len() < number.len() && number.len() < rest.len() && after.starts_with(']');
    is_image.then(|| text.len() - after.len() + 1)
}

pub(super) fn substitute(generation: &OpenCode, prompt: &mut Prompt, typed: &str) {
    let mut placeholders = opencode::placeholders(&prompt.text, 0, generation.zero_is_placeholder);
    placeholders.retain(Placeholder::is_live);
    if placeholders.is_empty() && !js::trim(typed).is_empty() {
        prompt.push("\n\n", None);
        prompt.push(typed, Some(MarkKind::Argument));
        return;
    }
    let position = |placeholder: &Placeholder| match placeholder.kind {
        PlaceholderKind::Digit(position) => Some(position),
        _ => None,
    };
    let (words, highest) = (split(typed), placeholders.iter().filter_map(position).max());
    let values = placeholders.iter().filter_map(|placeholder| match position(placeholder) {
        Some(position) => {
            Some((placeholder.span, word(&words, position, Some(position) == highest)))
        }
        None => (!generation.substitutes_twice).then(|| (placeholder.span, typed.to_owned())),
    });
    put_in(prompt, values);
    if generation.substitutes_twice {
        let text = prompt.text.clone();
        let spans = text.match_indices(ALL_ARGUMENTS).map(|(at, found)| Span::at(at, found.len()));
        // Each pattern can copy the whole prompt, and a preview must not exhaust the memory.
        let copies = spans.clone().count().saturating_mul(typed.matches('$').count());
        let is_bounded = copies.saturating_mul(text.len()) <= MAX_FILE_BYTES;
        let value =
            |span| if is_bounded { replacement(typed, &text, span) } else { typed.to_owned() };
        put_in(prompt, spans.map(|span| (span, value(span))));
    }
}

/// The value of `$position`. The highest position takes the rest of the words.
fn word(words: &[&str], position: usize, is_highest: bool) -> String {
    // Position 0 is index -1 to JavaScript: the end for `slice`, and `undefined` in brackets.
    match (position.checked_sub(1), is_highest) {
        (None, true) => words.last().copied().unwrap_or_default().to_owned(),
        (None, false) => "undefined".to_owned(),
        (Some(index), true) => words.get(index..).unwrap_or_default().join(" "),
        (Some(index), false) => words.get(index).copied().unwrap_or_default().to_owned(),
    }
}

/// `typed` as the replacement string of JavaScript's `replaceAll`, for the match at `span`.
fn replacement(typed: &str, text: &str, span: Span) -> String {
    let mut result = String::new();
    let mut rest = typed;
    while let Some((before, after)) = rest.split_once('$') {
        let (meaning, length) = match after.bytes().next() {
            Some(b'$') => ("$", 1),
            Some(b'&') => (span.text(text), 1),
            Some(b'`') => (&text[..span.start], 1),
            Some(b'\'') => (&text[span.end..], 1),
            _ => ("$", 0),
        };
        result.extend([before, meaning]);
        rest = &after[length..];
    }
    result + rest
}

/// Replaces spans with arguments. Each inherits the source of the placeholder that stood there.
fn put_in(prompt: &mut Prompt, values: impl Iterator<Item = (Span, String)>) {
    let source = |span: Span| {
        let from = prompt.marks.partition_point(|mark| mark.span.start < span.start);
        let mut here = prompt.marks[from..].iter().take_while(|mark| mark.span.start == span.start);
        here.find(|mark| mark.span == span)?.source
    };
    let splice = |(span, value)| Splice::marked(span, value, MarkKind::Argument, source(span));
    let splices: Vec<_> = values.map(splice).collect();
    prompt.splice(&splices);
}
