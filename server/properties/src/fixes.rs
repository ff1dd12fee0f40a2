//! Fixes come to an end, and leave alone what they are not about.

use skill_lsp_analysis::fix::fix_all;
use skill_lsp_analysis::harness::Status;
use skill_lsp_analysis::{Fix, SourceFile, check, rules};
use skill_lsp_syntax::outline::after_bom;
use skill_lsp_syntax::{Edit, Span};

use crate::with_file;

pub fn fixes_are_sound(place: &str, text: &str) {
    let rules: Vec<_> = rules::all().collect();
    let fixed = |text: &str| with_file(place, text, |file| fix_all(file, &rules, true).text);
    let once = fixed(text);
    if once != text {
        assert_eq!(fixed(&once), once, "fixing {text:?} does not come to an end");
        assert!(!has_only_crlf(text) || has_only_crlf(&once), "{text:?} → {once:?}");
    }
    with_file(place, text, |file| {
        for finding in check(file) {
            let in_file = finding.fixes.iter().filter(|fix| fix.files.is_empty());
            in_file.for_each(|fix| keeps_other_fields(place, file, fix));
        }
    });
}

fn has_only_crlf(text: &str) -> bool {
    text.contains("\r\n") && text.matches('\n').count() == text.matches("\r\n").count()
}

/// Frontmatter that loaded still does, and each field that the fix does not touch reads as it did.
fn keeps_other_fields(place: &str, file: &SourceFile<'_>, fix: &Fix) {
    let (old, text) = (file.whole(), file.text);
    let new_text = Edit::apply_all(text, &fix.edits);
    let change = || format!("{:?} makes {new_text:?} of {text:?}", fix.title);
    if old.header().status != Status::Parsed {
        return;
    }
    assert_eq!(after_bom(text), after_bom(&new_text), "{}", change());
    with_file(place, &new_text, |new| {
        let new = new.whole();
        assert!(new.header().is_intact(), "{}", change());
        for field in &old.header().fields.0 {
            // What its author wrote may go on past the value, as in `description: fix #12`.
            let end = old.outline().entry(text, &field.key).map_or(0, |entry| entry.value.end);
            let written = Span::new(field.key_span.start, end.max(field.value.span.end));
            let is_touched = |edit: &Edit| {
                edit.span.start <= written.end && written.start <= edit.span.end
                    || edit.text.contains(&field.key)
            };
            let is_last = old
                .header()
                .fields
                .get(&field.key)
                .is_some_and(|last| last.key_span == field.key_span);
            if is_last && !fix.edits.iter().any(is_touched) {
                let now = new.header().fields.get(&field.key).map(|it| it.value.to_js_string());
                assert_eq!(now, Some(field.value.to_js_string()), "{}", change());
            }
        }
    });
}
