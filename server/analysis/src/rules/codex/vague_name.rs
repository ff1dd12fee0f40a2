use crate::files::name_of;
use crate::harness::HarnessId;
use crate::place::Role;
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding};

rule! {
    /// A skill's name says nothing about its job, and Codex's model has only the name to choose by.
    ///
    /// ## Why it matters
    /// By default Codex lists skills to the model by name and path, without their descriptions.
    ///
    /// ## Example
    /// ```md
    /// //- .agents/skills/helper/SKILL.md
    /// ---
    /// description: Convert CSV exports to invoices.
    /// ---
    /// ```
    /// Write instead:
    /// ```md
    /// //- .agents/skills/csv-to-invoice/SKILL.md
    /// ---
    /// description: Convert CSV exports to invoices.
    /// ---
    /// ```
    ///
    /// ## Exceptions
    /// Only names made wholly of words such as `my`, `helper` and `utils` are reported. Ignore it if
    /// you set `omit_skill_descriptions = false` under `[features]` in Codex's `config.toml`.
    "vague-name", Hint, Role::Skill
}

const EMPTY_WORDS: &[&str] = &[
    "assistant",
    "common",
    "custom",
    "default",
    "general",
    "helper",
    "main",
    "misc",
    "my",
    "new",
    "skill",
    "stuff",
    "tool",
    "util",
    "utilitie",
    "utility",
];

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let identity = &doc.summary().identity;
    let name = identity.label.as_deref().unwrap_or(name_of(doc.folder()));
    let is_vague =
        name.split(['-', '_']).all(|word| EMPTY_WORDS.contains(&word.trim_end_matches('s')));
    let is_offered = identity.rejected.is_none() && !identity.hidden_from_model;
    if is_vague && is_offered && doc.facts().id == HarnessId::Codex {
        let message = format!(
            "By default Codex tells the model only this skill's name, and {} does not say when to use it. Name it for its job.",
            code(name)
        );
        findings.push(Finding::new(doc.title_span(), message));
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_quiet};

    fn skill(root: &str, name: &str) -> String {
        format!("//- {root}/skills/a/SKILL.md\n---\nname: {name}\ndescription: d\n---\n")
    }

    #[test]
    fn reports_a_name_of_empty_words() {
        check(&RULE, &skill(".agents", "«my-utils»"), &["hint: only this skill's name"]);
    }

    #[test]
    fn quiet_with_one_telling_word_or_a_listed_description() {
        check_quiet(&RULE, &skill(".agents", "pdf-helper"));
        check_quiet(&RULE, &skill(".claude", "helper"));
    }
}
