//! The `$1` that belongs to another language.

use memchr::memmem;

use super::Meaning;
use crate::intent::words::{Around, ends_with_word, has_word, words};

/// How far back the start of an awk program or a shell function is looked for.
pub(super) const CODE_REACH: usize = 1000;

/// awk, SQL or a regular expression's replacement, whatever holds them.
pub(super) fn embedded_language(earlier: &str, around: Around<'_>) -> Option<Meaning> {
    let is_in_program_of = |program: &str| {
        memmem::rfind(earlier.as_bytes(), program.as_bytes()).is_some_and(|at| {
            let rest = &earlier.as_bytes()[at..];
            memchr::memchr_iter(b'\'', rest).count() % 2 == 1
        })
    };
    let Around { before, after } = around;
    if before.ends_with("print ") && before.contains("awk") {
        return Some(Meaning::AwkField);
    }
    if memchr::memchr(b'\'', earlier.as_bytes()).is_some() {
        if is_in_program_of("awk ") {
            return Some(Meaning::AwkField);
        }
        if is_in_program_of("perl -") {
            return Some(Meaning::BackReference);
        }
    }
    let lead = before.trim_end();
    if lead.ends_with(['=', '<', '>', '(', ',']) || ends_with_word(lead, "limit offset like") {
        let is_keyword = |word| ["WHERE", "VALUES", "SELECT", "LIMIT", "SET"].contains(&word);
        let is_statement = has_word(before, "select insert update delete")
            && has_word(before, "where values")
            && before.contains(['"', '\'', '`']);
        if words(before).any(is_keyword) || is_statement || after.starts_with("::") {
            return Some(Meaning::SqlParameter);
        }
    }
    let is_replacement = memchr::memchr2(b'(', b':', before.as_bytes()).is_some()
        && [".replace(", ".replaceAll(", "replace_all(", "replacement:"]
            .iter()
            .any(|call| before.contains(call));
    is_replacement.then_some(Meaning::BackReference)
}

/// Whether `earlier`, the part of some code before a `$1`, gives the shell parameters of its own.
pub(crate) fn has_own_parameters(code: &str, earlier: &str) -> bool {
    // Only the search forward is vectorised.
    let last = |text: &str| earlier.contains(text).then(|| earlier.rfind(text)).flatten();
    let is_script = code[..code.floor_char_boundary(200)].contains("#!/");
    let function = last("() {").or_else(|| last("(){")).or_else(|| last("function "));
    let line = earlier.rsplit('\n').next().unwrap_or("");
    is_script
        || function.is_some_and(|start| last("\n}").is_none_or(|end| end < start))
        || last("set -- ").is_some()
        || line.trim_start().starts_with("local ")
        || line.contains("sh -c '") && code.len() < CODE_REACH && code.contains("' _ ")
}
