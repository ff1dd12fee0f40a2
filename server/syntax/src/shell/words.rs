//! Cuts a simple command into words. The grammar's own cuts differ from bash's in tests and at `==`.

use super::{Expansion, Word};
use crate::Span;

/// The words in `text[span]`. `expansions` are those of the whole text, in order.
pub(super) fn split(text: &str, span: Span, expansions: &[Expansion]) -> Vec<Word> {
    let mut words = Vec::new();
    let mut at = span.start;
    while let Some(c) = text[at..span.end].chars().next() {
        let rest = &text[at..span.end];
        if c.is_ascii_whitespace() || rest.starts_with("\\\n") || rest.starts_with("\\\r") {
            at += 1;
        } else {
            let word = word(text, Span::new(at, span.end), expansions);
            at = word.span.end;
            words.push(word);
        }
    }
    words
}

/// The word at the start of `within`.
fn word(text: &str, within: Span, expansions: &[Expansion]) -> Word {
    let mut word = Word { span: within, value: String::new(), has_glob: false, has_brace: false };
    let (mut quote, mut in_brackets) = (None, false);
    let mut at = within.start;
    while let Some(c) = text[at..within.end].chars().next() {
        if matches!(c, '$' | '`' | '<' | '>')
            && let Ok(index) = expansions.binary_search_by_key(&at, |found| found.span.start)
        {
            let end = expansions[index].span.end.clamp(at + 1, within.end);
            word.value.push_str(&text[at..end]);
            at = end;
            continue;
        }
        if quote.is_none() && c.is_ascii_whitespace() {
            break;
        }
        at += c.len_utf8();
        match (quote, c, text[at..within.end].chars().next()) {
            (None, '\'' | '"', _) => quote = Some(c),
            (Some(open), _, _) if c == open => quote = None,
            (None, '\\', Some(next)) | (Some('"'), '\\', Some(next @ ('$' | '`' | '"' | '\\'))) => {
                word.value.extend((next != '\n').then_some(next));
                at += next.len_utf8();
            }
            (Some(_), _, _) => word.value.push(c),
            (None, _, _) => {
                word.has_glob |= matches!(c, '*' | '?') || (c == ']' && in_brackets);
                word.has_brace |= c == '{';
                in_brackets |= c == '[';
                word.value.push(c);
            }
        }
    }
    word.span.end = at;
    word
}
