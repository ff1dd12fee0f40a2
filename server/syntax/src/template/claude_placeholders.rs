//! The argument placeholders and variables of Claude Code.

use std::cell::LazyCell;
use std::sync::LazyLock;

use regex_lite::Regex;
use rustc_hash::FxHashMap;

use super::{Inert, Placeholder, PlaceholderKind, leading_digits, number};
use crate::{Span, js};

/// The placeholders in `text[start..]`. `names` are the declared argument names, in order.
///
/// Every `${CLAUDE_…}` comes back live: which ones exist depends on the file's place.
pub fn find(text: &str, start: usize, names: &[&str]) -> Vec<Placeholder> {
    let body = &text[start..];
    let names = Names::new(names);
    let plain_awk = LazyCell::new(|| plain_awk_programs(body));
    let mut found = Vec::new();
    let mut scanned = 0;
    for dollar in memchr::memchr_iter(b'$', body.as_bytes()) {
        if dollar < scanned {
            continue;
        }
        let (before, after) = (&body[..dollar], &body[dollar + 1..]);
        let Some((kind, length)) = names.at_start_of(after).or_else(|| built_in(after)) else {
            continue;
        };
        let inert = match kind {
            PlaceholderKind::Variable => None,
            PlaceholderKind::Digit(_) => {
                escape(before).or_else(|| exempt_digit(before, after)).or_else(|| {
                    let program =
                        plain_awk.get(plain_awk.partition_point(|span| span.end <= dollar));
                    program.is_some_and(|span| span.contains(dollar)).then_some(Inert::PlainAwk)
                })
            }
            _ => escape(before),
        };
        scanned = dollar + 1 + length;
        found.push(Placeholder { span: Span::new(dollar, scanned).shifted(start), kind, inert });
    }
    found
}

struct Names<'a> {
    positions: FxHashMap<&'a str, usize>,
    /// Longest first, since the longest name wins.
    lengths: Vec<usize>,
}

impl<'a> Names<'a> {
    fn new(names: &[&'a str]) -> Self {
        let mut lengths: Vec<_> = names.iter().map(|name| name.len()).collect();
        lengths.sort_unstable_by(|a, b| b.cmp(a));
        lengths.dedup();
        // Reversed, so that a repeated name keeps its first position.
        let positions = names.iter().enumerate().rev().map(|(position, &name)| (name, position));
        Self { positions: positions.collect(), lengths }
    }

    fn at_start_of(&self, text: &str) -> Option<(PlaceholderKind, usize)> {
        self.lengths.iter().find_map(|&length| {
            let (name, rest) = text.split_at_checked(length)?;
            if rest.starts_with(|c| js::is_word(c) || c == '[') {
                return None;
            }
            Some((PlaceholderKind::Named(*self.positions.get(name)?), length))
        })
    }
}

/// The placeholder that `text`, which follows a `$`, starts with, and its length.
fn built_in(text: &str) -> Option<(PlaceholderKind, usize)> {
    const ALL: &str = "ARGUMENTS";
    if let Some(rest) = text.strip_prefix(ALL) {
        let digits = rest.strip_prefix('[').map_or("", leading_digits);
        return Some(if !digits.is_empty() && rest[digits.len() + 1..].starts_with(']') {
            (PlaceholderKind::Bracket(number(digits)), ALL.len() + digits.len() + 2)
        } else {
            (PlaceholderKind::All, ALL.len())
        });
    }
    if let Some(rest) = text.strip_prefix("{CLAUDE_") {
        let rest = rest.trim_start_matches(js::is_word).strip_prefix('}')?;
        return Some((PlaceholderKind::Variable, text.len() - rest.len()));
    }
    let digits = leading_digits(text);
    (!digits.is_empty()).then(|| (PlaceholderKind::Digit(number(digits)), digits.len()))
}

fn escape(before: &str) -> Option<Inert> {
    match before.len() - before.trim_end_matches('\\').len() {
        1 => Some(Inert::Escaped),
        count if count % 2 == 1 => Some(Inert::OddBackslashes),
        _ => None,
    }
}

fn exempt_digit(before: &str, after: &str) -> Option<Inert> {
    if leading_digits(after).len() > 1 {
        return Some(Inert::SeveralDigits);
    }
    let rest = &after[1..];
    let digits_after = |mark| rest.strip_prefix(mark).map_or(0, |rest| leading_digits(rest).len());
    let is_number =
        rest.starts_with(js::is_word) || digits_after('.') > 0 || digits_after(',') == 3;
    (is_number || ends_in_currency(before)).then_some(Inert::Amount)
}

/// `US$5` and `R$5`, but not the option in `-I$1`.
fn ends_in_currency(before: &str) -> bool {
    let lead = before.trim_end_matches(|c: char| c.is_ascii_uppercase());
    if !(1..=2).contains(&(before.len() - lead.len())) || lead.ends_with(js::is_word) {
        return false;
    }
    let starts_word =
        |text: &str| text.chars().next_back().is_none_or(|c| js::is_space(c) || "\"'`".contains(c));
    !["--", "-", "/"].iter().any(|dash| lead.strip_suffix(dash).is_some_and(starts_word))
}

fn plain_awk_programs(body: &str) -> Vec<Span> {
    static PROGRAM: LazyLock<Regex> = LazyLock::new(|| {
        let separator = r#"(?:-F *(?:'[^'$\n]*'|"[^"$\n]*"|[^\s'"$]+) +)?"#;
        let program = r"'\{ *print *\$\d+(?: *,? *\$\d+)* *\}'";
        Regex::new(&format!("^awk +{separator}{program}")).expect("the pattern is valid")
    });
    memchr::memmem::find_iter(body.as_bytes(), b"awk ")
        .filter(|&at| {
            let before = &body[..at];
            !before.strip_suffix(['g', 'm', 'n']).unwrap_or(before).ends_with(js::is_word)
        })
        .filter_map(|at| Some(Span::at(at, PROGRAM.find(&body[at..])?.len())))
        .collect()
}
