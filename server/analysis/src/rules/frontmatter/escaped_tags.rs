use skill_lsp_syntax::Span;

use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding};

rule! {
    /// Tags in a description reach the model escaped.
    ///
    /// ## Why it matters
    /// Claude Code lists a description on one line, with `<` as `&lt;` and `>` as `&gt;`. An
    /// `<example>` block loses its shape, and each bracket takes four of the 1,536 characters.
    ///
    /// ## Example
    /// ```md
    /// ---
    /// description: Review a diff. <example>Is this ready?</example>
    /// ---
    /// ```
    /// Write instead:
    /// ```md
    /// ---
    /// description: Review a diff, as for "Is this ready?"
    /// ---
    /// ```
    ///
    /// ## Exceptions
    /// A placeholder such as `<file>`, with no closing tag, is not reported.
    "escaped-tags", Info
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let mut fields = ["description", "when_to_use"].into_iter().filter_map(|key| doc.field(key));
    let tag = fields.find_map(|field| {
        let written = field.value.span.text(doc.text);
        let (name, _) = written.split_once("</")?.1.split_once('>')?;
        let tag = format!("<{name}>");
        Some(Span::at(field.value.span.start + written.find(&tag)?, tag.len()))
    });
    let Some(tag) = tag else { return };
    let summary = doc.summary();
    let is_escaped =
        summary.when_to_use.iter().chain([&summary.description]).any(|text| text.contains("&lt;/"));
    if is_escaped && !summary.identity.hidden_from_model {
        let shown = tag.text(doc.text).replace('<', "&lt;").replace('>', "&gt;");
        let message = format!(
            "{} gives the model this tag as {}, with all lines joined. Use plain sentences.",
            doc.facts().title,
            code(&shown)
        );
        findings.push(Finding::new(tag, message));
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_quiet};

    #[test]
    fn reports_the_first_pair_of_tags() {
        check(&RULE, "---\ndescription: A <b> «<i>»c</i> <i>d</i>\n---\n", &["`&lt;i&gt;`"]);
    }

    #[test]
    fn quiet_on_placeholders() {
        check_quiet(&RULE, "---\ndescription: Open <file> if a < b\n---\n");
    }
}
