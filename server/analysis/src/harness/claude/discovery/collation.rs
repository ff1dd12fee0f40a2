//! The order of JavaScript's `localeCompare`, as far as names need it: `A a-10 a-2 b C`.

use std::cmp::Ordering;

const PUNCTUATION: &str = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";

/// The plain letters of U+00E0 to U+00FF.
const UNACCENTED: &[u8; 32] = b"aaaaaaaceeeeiiiidnoooooouuuuuyty";

pub(super) fn compare(a: &str, b: &str) -> Ordering {
    // On a tie, lower case comes first.
    a.chars().map(weight).cmp(b.chars().map(weight)).then_with(|| b.cmp(a))
}

fn weight(c: char) -> (u8, u32) {
    if c.is_ascii_alphanumeric() {
        return (2, c.to_ascii_lowercase().into());
    }
    match (PUNCTUATION.find(c), c.to_lowercase().next().unwrap_or(c)) {
        (Some(position), _) => (0, position as u32),
        (None, accented @ 'à'..='ÿ') => (2, UNACCENTED[accented as usize - 0xe0].into()),
        (None, lower) => (if c.is_alphanumeric() { 2 } else { 1 }, lower.into()),
    }
}
