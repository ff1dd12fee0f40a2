//! The `$1` that is money.

use crate::intent::words::{Around, is_listed, words};

pub(super) const PRICE_LEADS: &str = "cost costs costing price priced pricing pay pays paying paid fee fees \
                           charge charges budget spend spends worth roughly approximately";
const PRICE_UNITS: &str = "mo month monthly day week yr year hr hour min user seat unit gb tb m k \
                           kw kwh mwh million billion usd usdc dollars request";

pub(super) fn is_price(Around { before, after }: Around<'_>) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let is_amount = after.starts_with(['K', 'k', 'M', 'B'])
        && !after[1..].starts_with(char::is_alphabetic)
        || after.strip_prefix(['.', ',']).is_some_and(|rest| rest.starts_with(is_digit));
    // `$1-$2` joins two arguments, but `$5-$10` and `$1–$5` are ranges.
    let is_range = after.strip_prefix(['-', '/']).is_some_and(|rest| rest.starts_with(is_digit))
        || after.starts_with('–')
        || before.ends_with('–');
    let unit = [" per ", " a ", " an ", "/", " "].iter().find_map(|it| after.strip_prefix(it));
    let has_unit = !before.ends_with('/')
        && unit.is_some_and(|unit| {
            let word = unit.split([' ', ',', ')', '"', '|', '*', '?', ';']).next().unwrap_or("");
            is_listed(word.trim_end_matches('.'), PRICE_UNITS)
        });
    let is_bare = before.ends_with([' ', '(', '~', '"', '*', '-']) && !after.starts_with('/');
    let has_lead = || words(before).rev().take(2).any(|word| is_listed(word, PRICE_LEADS));
    let has_other_price = |text: &str| {
        memchr::memchr_iter(b'$', text.as_bytes())
            .any(|at| matches!(text.as_bytes()[at + 1..], [b'0'..=b'9', b'0'..=b'9', ..]))
    };
    is_amount
        || is_range
        || has_unit
        || (is_bare && !before.ends_with("of ") && !before.ends_with("for ") && has_lead())
        || (is_bare && !before.ends_with('"') && !before.contains("$9") && !after.contains("$9"))
            && (has_other_price(before) || has_other_price(after))
}
