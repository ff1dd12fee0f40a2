use skill_lsp_syntax::outline::scalar;

use crate::files::name_of;
use crate::harness::codex::mentions;
use crate::place::Role;
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding, Fix};

rule! {
    /// A skill has a name that `$name` cannot reach in Codex.
    ///
    /// ## Why it matters
    /// A mention ends at the first character that is not an ASCII letter, a digit, `_`, `:` or
    /// `-`, and Codex takes `$shell`, `$user`, `$path` and a few more for environment variables.
    /// Typing such a name sends the model the text alone, without the skill and without an error.
    ///
    /// ## Example
    /// ```md
    /// //- .agents/skills/notes/SKILL.md
    /// ---
    /// name: Release Notes
    /// description: Draft the notes for a release.
    /// ---
    /// ```
    /// Write instead:
    /// ```md
    /// //- .agents/skills/notes/SKILL.md
    /// ---
    /// name: release-notes
    /// description: Draft the notes for a release.
    /// ---
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: the skill gets another name, also in other agents.
    ///
    /// ## Exceptions
    /// The model can still choose the skill by itself, and a link to the file,
    /// `[$name](/path/to/SKILL.md)`, still selects it. A name with a space is a title that nobody
    /// expects to type, so it is `info`.
    "unmentionable-name", Warning, Role::Skill
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let written = doc.fields().get("name").and_then(|field| field.value.as_str()).map(str::trim);
    let name = written.filter(|name| !name.is_empty()).unwrap_or(name_of(doc.folder()));
    if mentions::can_be_mentioned(name) || name_of(doc.folder()).starts_with('.') {
        return;
    }
    let Some(is_meant) = super::is_meant_for_codex(doc) else { return };
    let cause = match name.chars().find(|&c| !mentions::is_name_char(c)) {
        Some(' ') => "a mention ends at a space".to_owned(),
        Some(c) => format!("a mention ends at {}", code(&c.to_string())),
        None if mentions::name(doc).contains(':') => return,
        None => "Codex takes it for an environment variable".to_owned(),
    };
    let message = format!(
        "Typing {} in Codex does not start this skill, because {cause}. Give it another `name`, of letters, digits and `-`.",
        code(&format!("${name}")),
    );
    let fix = mentions::spellable(name).map(|name| {
        let edit = doc.outline().set(doc.text, "name", &scalar(&name));
        Fix::unsafe_(format!("Name it `{name}`"), [edit]).by_choice()
    });
    findings.push(
        Finding::new(doc.title_span(), message).loud_if(is_meant && !name.contains(' ')).fix(fix),
    );
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    fn skill(folder: &str, name: &str) -> String {
        format!("//- {folder}/SKILL.md\n---\nname: {name}\ndescription: d\n---\n")
    }

    #[test]
    fn reports_what_a_mention_cannot_spell() {
        check(&RULE, &skill(".agents/skills/a", "«v1.2»"), &["warning: ends at `.`"]);
        check(&RULE, &skill(".agents/skills/a", "«My Notes»"), &["info: ends at a space"]);
        check(&RULE, &skill(".codex/skills/a", "«Shell»"), &["environment variable"]);
        check(
            &RULE,
            "//- .agents/skills/node.js/SKILL.md\n«---»\ndescription: d\n---\n",
            &["`$node.js`"],
        );
    }

    #[test]
    fn fix_spells_the_name() {
        let at = ".agents/skills/a";
        check_fix(&RULE, &skill(at, "Release Notes (v2)"), &skill(at, "release-notes-v2"));
        check_fix(&RULE, &skill(at, "user"), &skill(at, "user-skill"));
    }

    #[test]
    fn quiet_where_the_name_works() {
        check_quiet(&RULE, &skill(".agents/skills/v1.2", "My_skill:2"));
        check_quiet(&RULE, &skill(".claude/skills/a", "v1.2"));
        let plugin = "//- .codex-plugin/plugin.json\n{\"name\": \"kit\"}";
        check_quiet(&RULE, &(skill(".agents/skills/a", "shell") + plugin));
    }
}
