//! Pieces of messages. Text from a file may be a stranger's, so it is shortened and made visible.

use std::borrow::Cow;

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

/// `text` with control and invisible characters spelt out, as in `\n` and `\u{202e}`.
pub fn visible(text: &str) -> Cow<'_, str> {
    if !text.contains(is_hidden) {
        return text.into();
    }
    text.chars()
        .map(|c| if is_hidden(c) { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

/// Whether `c` draws nothing, or moves what is drawn around it.
pub fn is_hidden(c: char) -> bool {
    use GeneralCategory::{
        Control, Format, LineSeparator, ParagraphSeparator, PrivateUse, Unassigned,
    };
    if c.is_ascii() {
        return c.is_ascii_control();
    }
    let ignorable = matches!(c, '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}'
        | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{ffa0}' | '\u{e0100}'..='\u{e01ef}');
    ignorable
        || matches!(
            c.general_category(),
            Control | Format | PrivateUse | Unassigned | LineSeparator | ParagraphSeparator
        )
}

/// `text` in backticks, on one line and at most 80 characters long.
pub fn code(text: &str) -> String {
    const LONGEST: usize = 80;
    let cut = (text.len() > LONGEST).then(|| text.char_indices().nth(LONGEST)).flatten();
    let shown = cut.map_or(text, |(at, _)| &text[..at]);
    let (ellipsis, shown) = (if shown.len() < text.len() { "…" } else { "" }, visible(shown));
    let (opener, closer) = if shown.contains('`') { ("`` ", " ``") } else { ("`", "`") };
    [opener, &shown, ellipsis, closer].concat()
}

/// "a", "a or b", "a, b or c".
pub fn list(items: impl IntoIterator<Item = impl Into<String>>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(Into::into).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => items.concat(),
    }
}

/// "1 file", "2 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

/// "1,536".
pub fn thousands(number: usize) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", thousands(number / 1000), number % 1000)
    }
}

/// "first argument" for position 0.
pub fn nth_argument(position: usize) -> String {
    const ORDINALS: [&str; 10] = [
        "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth",
        "tenth",
    ];
    ORDINALS.get(position).map_or_else(
        || format!("argument number {}", position.saturating_add(1)),
        |nth| format!("{nth} argument"),
    )
}

/// The candidate that `word` is most likely a slip for, ignoring case and separators.
pub fn near_miss<'c>(word: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    // The distance takes quadratic time.
    const LONGEST: usize = 128;
    if word.len() > LONGEST {
        return None;
    }
    let fold = |text: &str| {
        text.chars()
            .filter(|c| !"-_ ".contains(*c))
            .flat_map(char::to_lowercase)
            .collect::<String>()
    };
    let word = fold(word);
    let slips = match word.len() {
        0..=4 => 0,
        5..=9 => 1,
        _ => 2,
    };
    let candidates = candidates.into_iter().filter(|candidate| candidate.len() <= LONGEST);
    candidates
        .map(|candidate| (fold(candidate), candidate))
        .filter(|(folded, _)| folded.len().abs_diff(word.len()) <= slips)
        .map(|(folded, candidate)| (strsim::osa_distance(&word, &folded), candidate))
        .filter(|&(distance, _)| distance <= slips)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// The candidate to suggest for a word that is known to be wrong, so the match may be loose.
pub fn closest<'c>(word: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    let word = word[..word.floor_char_boundary(200)].to_lowercase();
    let score = |candidate: &str| strsim::jaro_winkler(&word, &candidate.to_lowercase());
    let scored = candidates.into_iter().map(|candidate| (score(candidate), candidate));
    let best = scored.filter(|&(score, _)| score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_text_cannot_hide_or_move_anything() {
        assert_eq!(code("a\u{1b}[2J\n\u{202e}é"), r"`a\u{1b}[2J\n\u{202e}é`");
        assert_eq!(code(&"x".repeat(99)), format!("`{}…`", "x".repeat(80)));
    }

    #[test]
    fn near_misses_are_close() {
        let keys = ["user-invocable", "model"];
        assert_eq!(near_miss("userInvokable", keys), Some("user-invocable"));
        assert_eq!(near_miss("mode", keys), None);
    }
}
