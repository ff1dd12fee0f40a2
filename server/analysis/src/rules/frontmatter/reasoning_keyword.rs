use memchr::memmem;
use skill_lsp_syntax::{Span, js};

use super::is_fork;
use crate::rules::rule;
use crate::{Document, Finding};

rule! {
    /// The word `ultrathink` asks for deeper reasoning on every invocation.
    ///
    /// ## Why it matters
    /// Wherever the word is in the body, in any letter case and also in quotes or code, Claude Code
    /// tells the model that the user has asked for deeper reasoning on this turn.
    ///
    /// ## Example
    /// ```md
    /// A reviewer who writes "ultrathink" wants the design revisited.
    /// ```
    /// Write instead:
    /// ```md
    /// A reviewer who asks for more thought wants the design revisited.
    /// ```
    ///
    /// ## Exceptions
    /// Ignore the hint if that is what the word is there for. With `context: fork` it has no effect.
    "reasoning-keyword", Hint
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let Some(keyword) = doc.harness().reasoning_keyword().filter(|_| !is_fork(doc)) else { return };
    let (text, body) = (doc.text, doc.body());
    let is_keyword = |span: &Span| {
        text.get(span.range()).is_some_and(|word| word.eq_ignore_ascii_case(keyword))
            && !text[..span.start].ends_with(js::is_word)
            && !text[span.end..].starts_with(js::is_word)
    };
    // These letters are all lowercase or all capitals in every usual spelling.
    let stem = &keyword[1..5];
    let found = [stem, &stem.to_ascii_uppercase()].map(|stem| {
        let starts =
            memmem::find_iter(body.text(text).as_bytes(), stem).filter_map(|at| at.checked_sub(1));
        starts.map(|at| Span::at(body.start + at, keyword.len())).find(is_keyword)
    });
    let Some(span) = found.into_iter().flatten().min() else { return };
    let message = format!(
        "This word makes {} ask the model for deeper reasoning on every invocation, even where it is only quoted. Reword it if that is not meant.",
        doc.facts().title
    );
    findings.push(Finding::new(span, message));
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_quiet};

    #[test]
    fn reports_the_first_use_in_any_case() {
        check(&RULE, "`«ULTRATHINK»` or UltraThink", &["hint: deeper reasoning"]);
    }

    #[test]
    fn quiet_where_it_has_no_effect() {
        check_quiet(&RULE, "ultrathinking éltra");
        check_quiet(&RULE, "---\ncontext: fork\n---\nultrathink");
    }
}
