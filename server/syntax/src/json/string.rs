//! The escapes in JSON strings.

use crate::Span;

/// A string's or key's span without its quotes.
pub fn inside_quotes(string: Span) -> Span {
    Span::new(string.start + 1, string.end - 1)
}

/// Each escape in `text[inside]`, with the character that it stands for.
pub fn escapes(text: &str, inside: Span) -> impl Iterator<Item = (Span, char)> {
    let mut scanned = inside.start;
    std::iter::from_fn(move || {
        let start = scanned + text[scanned..inside.end].find('\\')?;
        let (length, meaning) = unescape(&text[start..inside.end])?;
        scanned = start + length;
        Some((Span::new(start, scanned), meaning))
    })
}

/// The length and meaning of the escape that `text` starts with.
fn unescape(text: &str) -> Option<(usize, char)> {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    if unit(0).is_some() {
        let decoded = char::decode_utf16([0, 6].into_iter().map_while(unit)).next()?;
        let meaning = decoded.unwrap_or(char::REPLACEMENT_CHARACTER);
        return Some((6 * meaning.len_utf16(), meaning));
    }
    let letter = text[1..].chars().next()?;
    let meaning = match letter {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'b' => '\u{8}',
        'f' => '\u{c}',
        other => other,
    };
    Some((1 + letter.len_utf8(), meaning))
}

/// `text` as it is written between quotes.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => escaped.extend(c.escape_default()),
            '\0'..' ' => escaped.push_str(&format!("\\u{:04x}", u32::from(c))),
            _ => escaped.push(c),
        }
    }
    escaped
}

pub fn quote(text: &str) -> String {
    format!("\"{}\"", escape(text))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::Edit;

    fn decoded(written: &str) -> String {
        let escapes = escapes(written, Span::at(0, written.len()));
        let edits: Vec<_> = escapes.map(|(span, meaning)| Edit::replace(span, meaning)).collect();
        Edit::apply_all(written, &edits)
    }

    #[test]
    fn surrogates_pair_up() {
        assert_eq!(decoded(r"\ud83d\ude00\u00e9\u0041\/\ud83d."), "😀éA/\u{fffd}.");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn escaping_is_undone(text in r#"[\x00-\x1f"\\un0é😀]{0,12}"#) {
            prop_assert_eq!(&decoded(&escape(&text)), &text);
            let root = crate::json::parse(&quote(&text)).root.unwrap();
            prop_assert_eq!(root.as_str(), Some(&*text));
        }
    }
}
