//! How Claude Code cleans the texts that it shows.

use std::sync::LazyLock;

use regex_lite::Regex;
use unicode_properties::UnicodeEmoji;

use crate::wording::is_hidden;

static ANSI_ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\)|[ -/]*[0-~])")
        .expect("it is valid")
});

/// Removes terminal escapes, and turns each run of invisible characters into one space.
pub(crate) fn clean(text: &str) -> String {
    if text.bytes().all(|b| matches!(b, b' '..=b'~')) {
        return text.to_owned();
    }
    let text = if text.contains('\x1b') { ANSI_ESCAPE.replace_all(text, "") } else { text.into() };
    let mut cleaned = String::with_capacity(text.len());
    let mut in_run = false;
    for (at, c) in text.char_indices() {
        let hidden = is_hidden(c) && !is_part_of_emoji(&cleaned, c, &text[at + c.len_utf8()..]);
        if !(hidden && in_run) {
            cleaned.push(if hidden { ' ' } else { c });
        }
        in_run = hidden;
    }
    cleaned
}

fn is_part_of_emoji(before: &str, c: char, after: &str) -> bool {
    let is_picture = |c: Option<char>| c.is_some_and(|c| !c.is_ascii() && c.is_emoji_char());
    match c {
        '\u{fe0f}' => is_picture(before.chars().next_back()) || after.starts_with('\u{20e3}'),
        '\u{200d}' => {
            is_picture(before.trim_end_matches('\u{fe0f}').chars().next_back())
                && is_picture(after.chars().next())
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn invisible_runs_become_one_space_and_emoji_survive() {
        assert_eq!(clean("a\n\n\u{200b}b\u{1b}[31m  c\u{200d}d"), "a b  c d");
        assert_eq!(clean("👩\u{200d}💻 ❤\u{fe0f}"), "👩\u{200d}💻 ❤\u{fe0f}");
    }
}
