//! Applies every fix that needs no choice, until none is left.

use std::collections::BTreeMap;

use skill_lsp_syntax::{Edit, Span};

use crate::check::check_uncapped;
use crate::rules::Rule;
use crate::{Finding, Fix, SourceFile};

/// Fixes that touch wait for the next round, and one fix can uncover another.
const MOST_ROUNDS: usize = 64;

pub struct Fixed {
    pub text: String,
    /// How many findings were fixed.
    pub count: usize,
    pub remaining: Vec<Finding>,
    /// The next fix, for `text`, that also changes other files. The caller applies it.
    pub across_files: Option<Fix>,
}

pub fn fix_all(file: &SourceFile<'_>, rules: &[&'static Rule], allow_unsafe: bool) -> Fixed {
    let wanted = |fix: &&Fix| fix.automatic && (fix.safe || allow_unsafe);
    // What lies below a warning may well be meant, so it is only ever fixed safely.
    let chosen = |finding: &'_ Finding| {
        finding
            .fixes
            .first()
            .filter(wanted)
            .filter(|fix| fix.safe || finding.severity.is_loud())
            .cloned()
    };
    let recheck = |text: &str| {
        let changed = file.with_text(text);
        (check_uncapped(&changed, rules.iter().copied()), changed.whole().header().is_intact())
    };
    let (mut text, mut count) = (file.text.to_owned(), 0);
    let (mut remaining, mut was_intact) = recheck(&text);
    let mut earlier: Vec<(String, usize)> = Vec::new();
    for _ in 0..MOST_ROUNDS {
        let mut batch = Batch::default();
        let in_file = remaining.iter().filter_map(chosen).filter(|fix| fix.files.is_empty());
        let taken = in_file.filter(|fix| batch.take(&fix.edits)).count();
        let new_text = Edit::apply_all(&text, batch.0.values());
        if new_text == text {
            break;
        }
        let (findings, is_intact) = recheck(&new_text);
        // Where two rules undo each other's fixes, the author has to choose.
        if let Some((_, count_then)) = earlier.iter().find(|(old, _)| *old == new_text) {
            (text, count, remaining) = (new_text, *count_then, findings);
            break;
        }
        if was_intact && !is_intact {
            break;
        }
        earlier.push((std::mem::replace(&mut text, new_text), count));
        (remaining, was_intact) = (findings, is_intact);
        count += taken;
    }
    let across_files = remaining.iter().filter_map(chosen).find(|fix| !fix.files.is_empty());
    Fixed { text, count, remaining, across_files }
}

/// Edits that neither overlap nor touch those of another fix.
#[derive(Default)]
struct Batch(BTreeMap<(Span, usize), Edit>);

impl Batch {
    /// Takes all of the edits, or none.
    fn take(&mut self, edits: &[Edit]) -> bool {
        let is_free = |span: Span| {
            let mut starting_before_end = self.0.range(..(Span::at(span.end + 1, 0), 0));
            starting_before_end.next_back().is_none_or(|(_, earlier)| earlier.span.end < span.start)
        };
        let fits = edits.iter().all(|edit| is_free(edit.span));
        if fits {
            self.0.extend(
                edits.iter().enumerate().map(|(order, edit)| ((edit.span, order), edit.clone())),
            );
        }
        fits
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Document;
    use crate::fixture::Fixture;

    #[test]
    fn fixes_that_undo_each_other_change_nothing() {
        let check = |doc: &Document<'_>, findings: &mut Vec<Finding>| {
            let (span, other) = (Span::at(0, 1), if doc.text == "a" { "b" } else { "a" });
            findings.push(Finding::new(span, "").fix(Fix::safe("", [Edit::replace(span, other)])));
        };
        let swap =
            Box::leak(Box::new(Rule { check, ..*crate::rules::named("glued-injection").unwrap() }));
        let fixed = fix_all(&Fixture::new("a").subject(), &[swap], false);
        assert_eq!((&*fixed.text, fixed.count, fixed.remaining.len()), ("a", 0, 1));
    }
}
