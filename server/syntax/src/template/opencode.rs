//! The placeholders, shell blocks and `@` mentions of OpenCode.

use memchr::memchr_iter;

use super::{
    Inert, Injection, Placeholder, PlaceholderKind, Skipped, claude_injections, leading_digits,
    number,
};
use crate::{Span, js};

pub const ALL_ARGUMENTS: &str = "$ARGUMENTS";

/// The placeholders in `text[start..]`. Nothing escapes one.
///
/// Claude Code's `${CLAUDE_…}` variables come back inert, and so do `$0` and `$01` unless
/// `leading_zero`. `$ARGUMENTS[0]` is a live `$ARGUMENTS`, followed by text.
pub fn placeholders(text: &str, start: usize, leading_zero: bool) -> Vec<Placeholder> {
    let at_dollar = |dollar: usize| {
        let rest = &text[dollar..];
        let digits = leading_digits(&rest[1..]);
        let (kind, length, live) = if !digits.is_empty() {
            let live = leading_zero || !digits.starts_with('0');
            (PlaceholderKind::Digit(number(digits)), digits.len() + 1, live)
        } else if rest.starts_with(ALL_ARGUMENTS) {
            (PlaceholderKind::All, ALL_ARGUMENTS.len(), true)
        } else {
            let name = rest.strip_prefix("${CLAUDE_")?;
            let after = name.trim_start_matches(js::is_word).strip_prefix('}')?;
            (PlaceholderKind::Variable, rest.len() - after.len(), false)
        };
        let inert = (!live).then_some(Inert::Unavailable);
        Some(Placeholder { span: Span::at(dollar, length), kind, inert })
    };
    memchr_iter(b'$', &text.as_bytes()[start..]).filter_map(|at| at_dollar(start + at)).collect()
}

/// Every `` !`…` `` in `text[start..]`. OpenCode runs them wherever they stand.
pub fn shell_blocks(text: &str, start: usize) -> impl Iterator<Item = Injection> {
    let mut matched_to = start;
    claude_injections::inline_shapes(text, start).filter_map(move |block| {
        if block.span.start < matched_to {
            return None;
        }
        matched_to = block.span.end;
        Some(Injection { skipped: None, ..block })
    })
}

/// The shell blocks, and Claude Code's ```` ```! ```` fences, which stay text.
pub fn injections(text: &str, start: usize) -> Vec<Injection> {
    let fences = claude_injections::fences(text, start)
        .into_iter()
        .filter(Injection::is_live)
        .map(|fence| Injection { skipped: Some(Skipped::Unavailable), ..fence });
    let mut injections: Vec<_> = shell_blocks(text, start).chain(fences).collect();
    injections.sort_by_key(|injection| injection.span.start);
    injections
}

/// What follows each `@` in `text[start..]` that V1 takes for a path or an agent's name.
pub fn mentions(text: &str, start: usize) -> impl Iterator<Item = Span> {
    let mut matched_to = start;
    memchr_iter(b'@', &text.as_bytes()[start..]).filter_map(move |at| {
        let sign = start + at;
        if sign < matched_to || text[start..sign].ends_with(|c| js::is_word(c) || c == '`') {
            return None;
        }
        let path = Span::at(sign + 1, path_length(&text[sign + 1..]));
        matched_to = path.end;
        (!path.is_empty()).then_some(path)
    })
}

/// A dot counts at the very start, and where more of the path follows it.
fn path_length(text: &str) -> usize {
    let in_name = |c: char| !js::is_space(c) && !"`,.".contains(c);
    let mut rest = text.strip_prefix('.').unwrap_or(text).trim_start_matches(in_name);
    while let Some(more) = rest.strip_prefix('.').filter(|more| more.starts_with(in_name)) {
        rest = more.trim_start_matches(in_name);
    }
    text.len() - rest.len()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use regex_lite::Regex;

    use super::*;

    fn matches(pattern: &str, text: &str) -> Vec<Span> {
        Regex::new(pattern).unwrap().find_iter(text).map(|found| found.range().into()).collect()
    }

    #[test]
    fn claude_forms_only_look_live() {
        let text = "$0 ${CLAUDE_SKILL_DIR} $ARGUMENTS[1]\n```!\ndate\n```";
        let found = placeholders(text, 0, false);
        let found: Vec<_> = found.iter().map(|p| (p.span.text(text), p.is_live())).collect();
        assert_eq!(found, [("$0", false), ("${CLAUDE_SKILL_DIR}", false), ("$ARGUMENTS", true)]);
        assert_eq!(injections(text, 0)[0].skipped, Some(Skipped::Unavailable));
    }

    #[test]
    fn mentions_leave_out_only_dots_and_commas() {
        let text = "@a.md, @b. (@c) me@d `@e` @../f @.env @ @g..h";
        let found: Vec<_> = mentions(text, 0).map(|path| path.text(text)).collect();
        assert_eq!(found, ["a.md", "b", "c)", "../f", ".env", "g"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

        #[test]
        fn agrees_with_opencodes_patterns(text in r"([$!`01é \n]|ARGUMENTS){0,30}") {
            for (zero, pattern) in [(true, r"\$(\d+|ARGUMENTS)"), (false, r"\$([1-9]\d*|ARGUMENTS)")] {
                let live = placeholders(&text, 0, zero).into_iter().filter(Placeholder::is_live);
                prop_assert_eq!(live.map(|p| p.span).collect::<Vec<_>>(), matches(pattern, &text));
            }
            let blocks: Vec<_> = shell_blocks(&text, 0).map(|block| block.span).collect();
            prop_assert_eq!(blocks, matches("!`[^`]+`", &text));
        }
    }
}
