use skill_lsp_syntax::{Span, line_around};

use crate::place::Role;
use crate::rules::{Rule, rule};
use crate::wording::count;
use crate::{Document, Finding, Severity};

rule! {
    /// The file is not saved as UTF-8.
    ///
    /// ## Why it matters
    /// Harnesses read every file as UTF-8. In Latin-1 or Windows-1252, each accented letter and
    /// curly quote reaches the model as `�`. In UTF-16, which Windows PowerShell's `>` writes, every
    /// other byte is zero: no frontmatter, placeholder or command is recognised.
    ///
    /// ## Example
    /// Saved as Latin-1, and shown as the harness reads it:
    /// ```md
    /// Update my r�sum�.
    /// ```
    /// Saved as UTF-8:
    /// ```md
    /// Update my résumé.
    /// ```
    ///
    /// ## Exceptions
    /// A `�` that is itself saved as UTF-8 is not reported. A file in UTF-16 gets no other finding.
    "invalid-encoding", Error, _
}

const REPLACEMENT: char = char::REPLACEMENT_CHARACTER;

/// This rule, if it explains whatever else may be wrong with `text`.
pub(crate) fn sole_cause(text: &str) -> Option<&'static Rule> {
    is_utf16(text).then_some(&RULE)
}

/// Read as UTF-8, its byte order mark is two bad bytes, and each ASCII character brings a zero.
fn is_utf16(text: &str) -> bool {
    let start = &text.as_bytes()[..text.len().min(32)];
    let zeros = memchr::memchr_iter(0, start).count();
    zeros * 3 > start.len() || (text.starts_with("\u{fffd}\u{fffd}") && text.contains('\0'))
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    if doc.is_embedded() {
        return;
    }
    let reader = if doc.place.role == Role::OwnConfig { "skill-lsp" } else { doc.facts().title };
    if is_utf16(doc.text) {
        let message = format!(
            "This file is saved as UTF-16, but {reader} reads it as UTF-8 and recognises nothing in it. Save it as UTF-8"
        );
        return findings.push(Finding::new(line_around(doc.text, 0), message));
    }
    let mut lost = memchr::memmem::find_iter(doc.text.as_bytes(), "\u{fffd}");
    if let Some(first) = lost.next().filter(|_| !doc.workspace.files().is_utf8(doc.path)) {
        let message = format!(
            "This file is not valid UTF-8, so {reader} reads `{REPLACEMENT}` in {}. Save it as UTF-8",
            count(lost.count() + 1, "place")
        );
        let span = Span::at(first, REPLACEMENT.len_utf8());
        findings.push(Finding::new(span, message).at_most(Severity::Warning));
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{Fixture, check, check_quiet};

    #[test]
    fn bad_bytes_give_one_finding() {
        check(
            &RULE,
            "My r«\u{fffd}»sum\u{fffd}",
            &["warning: not valid UTF-8, so Claude Code reads `\u{fffd}` in 2 places"],
        );
    }

    #[test]
    fn utf16_is_the_only_finding() {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            for text in [
                "\u{feff}---\nname: a\n---\n",
                "---\nname: a\n---\n",
                "\u{feff}部署到生产环境之前先运行全部的测试\n",
            ] {
                let bytes: Vec<_> = text.encode_utf16().flat_map(to_bytes).collect();
                let source =
                    format!("//- .agents/skills/a/SKILL.md\n{}", String::from_utf8_lossy(&bytes));
                let findings = crate::check(&Fixture::new(&source).subject());
                assert!(
                    findings.len() == 1 && findings[0].message.contains("UTF-16"),
                    "{findings:#?}"
                );
            }
        }
    }

    #[test]
    fn quiet_on_a_stray_zero_or_an_empty_file() {
        check_quiet(&RULE, "Split at \0 only.");
        check_quiet(&RULE, "");
    }
}
