use crate::rules::rule;
use crate::wording::{count, thousands};
use crate::{Document, Finding};

rule! {
    /// The model's list of skills is over its budget, so some descriptions are left out.
    ///
    /// ## Why it matters
    /// Claude Code gives the whole list a budget: 30,000 columns by default, and 8,000 on a model
    /// with a 200k context, of which its own skills take about 6,400. Past that it drops whole
    /// descriptions, and the model has only a name to choose by. `skill-lsp list` shows which.
    ///
    /// ## Example
    /// ```md
    /// //- .claude/commands/triage.md
    /// Sort the open issues.
    /// //- .claude/settings.json
    /// {"skillListingBudgetFraction": 0.002}
    /// ```
    /// Write instead:
    /// ```md
    /// //- .claude/commands/triage.md
    /// Sort the open issues.
    /// //- .claude/settings.json
    /// {"skillListingBudgetFraction": 0.01}
    /// ```
    ///
    /// ## Exceptions
    /// It is reported once, on the first file that loses its description. Claude Code's manual says
    /// that the most used skills keep theirs first, so on a used machine others may lose.
    "description-over-budget", Info
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let Some(catalog) = doc.catalog() else { return };
    let Some(overflow) =
        catalog.overflow.filter(|overflow| catalog.entries[overflow.first].path == doc.path)
    else {
        return;
    };
    let message = format!(
        "The model's list needs {} columns and has {}, so {} drops {}, starting with this one. Shorten some, or make rarely used skills manual-only.",
        thousands(overflow.budget.used),
        thousands(overflow.budget.limit),
        doc.facts().title,
        count(overflow.dropped, "description"),
    );
    findings.push(Finding::new(
        doc.field("description").map_or_else(|| doc.title_span(), |field| field.key_span),
        message,
    ));
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_quiet};

    fn commands(marked: usize, settings: &str) -> String {
        let command = |number| {
            let key = if number == marked { "«description»" } else { "description" };
            format!("//- .claude/commands/c{number}.md\n---\n{key}: {}\n---\n", "x".repeat(1000))
        };
        (0..3).map(command).collect::<String>() + "//- .claude/settings.json\n" + settings
    }

    #[test]
    fn reported_once_on_the_first_file_that_loses() {
        check(
            &RULE,
            &commands(1, r#"{"model": "claude-haiku-4-5"}"#),
            &["has 8,000, so Claude Code drops 2 descriptions"],
        );
    }

    #[test]
    fn quiet_within_the_budget() {
        check_quiet(&RULE, &commands(1, "{}"));
    }
}
