use skill_lsp_syntax::outline::scalar;

use crate::files::name_of;
use crate::place::Role;
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding, Fix};

rule! {
    /// A skill's `name` differs from its folder, so its harnesses know it by different names.
    ///
    /// ## Why it matters
    /// Codex and OpenCode V1 go by `name`, and OpenCode V2 by the folder. Claude Code takes both.
    /// A prompt or a `permission.skill` rule that names the skill then holds in only some of them.
    ///
    /// ## Example
    /// ```md
    /// //- .opencode/skills/notes/SKILL.md
    /// ---
    /// name: release-notes
    /// description: Draft the notes for a release.
    /// ---
    /// ```
    /// Write instead:
    /// ```md
    /// //- .opencode/skills/notes/SKILL.md
    /// ---
    /// name: notes
    /// description: Draft the notes for a release.
    /// ---
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe, and offered only in editors: the old name stops working.
    ///
    /// ## Exceptions
    /// Nothing is reported where one name works in every harness that reads the skill.
    "two-names", Info, Role::Skill
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let folder = name_of(doc.folder());
    let Some(value) = doc.fields().get("name").map(|field| &field.value) else { return };
    let Some(name) = value.as_str().filter(|name| *name != folder) else { return };
    let harnesses = doc.harnesses();
    let going_by = |wanted: &str| {
        harnesses.iter().find_map(|&harness| {
            let invocation = doc.read_by(harness).invocation();
            (invocation[1..] == *wanted).then(|| (harness.facts().title, code(&invocation)))
        })
    };
    // Where `name` cannot be typed at all, other rules say so.
    let by_name = going_by(name).filter(|_| !name.contains(char::is_whitespace));
    let Some(((one, named), (other, placed))) = by_name.zip(going_by(folder)) else { return };
    let message = format!(
        "This skill is {named} in {one}, but {placed} in {other}. Give `name` and the folder the same name."
    );
    let edit = doc.outline().set(doc.text, "name", &scalar(folder));
    let fix = Fix::unsafe_(format!("Set `name` to {}", code(folder)), [edit]).by_choice();
    findings.push(Finding::new(value.span, message).fix(fix));
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    fn skill(root: &str, name: &str) -> String {
        format!("//- {root}/skills/a/SKILL.md\n---\nname: {name}\ndescription: d\n---\n")
    }

    #[test]
    fn names_both_spellings() {
        check(&RULE, &skill(".opencode", "«b»"), &["`/b` in OpenCode V1, but `@a` in OpenCode V2"]);
        check_fix(&RULE, &skill(".opencode", "b"), &skill(".opencode", "a"));
    }

    #[test]
    fn quiet_where_one_name_works_everywhere() {
        check_quiet(&RULE, &skill(".claude", "b"));
        check_quiet(&RULE, &(skill(".agents", "b") + "//- CLAUDE.md\n"));
    }
}
