use super::rename::own_part;
use crate::files::name_of;
use crate::place::{Role, Scope, is_folder_notes};
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding};

rule! {
    /// A file that was not meant as a skill or command loads as one.
    ///
    /// ## Why it matters
    /// Every Markdown file below `commands/` is a command, a `README.md` too. It shows in the menu,
    /// and Claude Code offers it to the model. Nor does a name such as `.deploy` or
    /// `deploy.disabled` turn a skill off: the model can still run it.
    ///
    /// ## Example
    /// ```md
    /// //- .claude/commands/README.md
    /// These are the team's commands.
    /// ```
    /// Write instead:
    /// ```md
    /// //- .claude/README.md
    /// These are the team's commands.
    /// ```
    ///
    /// ## Exceptions
    /// A file with a `description`, and a `readme.md` in lower case, are taken to be meant.
    "accidental-definition", Warning
}

const RETIRED: [&str; 6] = [".disabled", ".bak", ".backup", ".old", ".off", ".orig"];

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let own = own_part(doc);
    let is_retired = RETIRED.iter().any(|suffix| own.ends_with(suffix));
    let is_notes = !doc.is_embedded()
        && is_folder_notes(name_of(doc.path))
        && own != "readme"
        && !doc.summary().identity.has_description;
    if !(is_notes || is_retired || own.starts_with('.')) || doc.place.scope == Scope::Collection {
        return;
    }
    let mut entries = doc.catalog().into_iter().flat_map(|catalog| catalog.entries_in(doc.path));
    let Some(entry) = entries.find(|entry| entry.user_invocable || entry.model_invocable) else {
        return;
    };
    let (title, noun, name) = (doc.facts().title, entry.place.role.noun(), code(&doc.invocation()));
    let folder = if entry.place.role == Role::Skill { "skills" } else { "commands" };
    let message = if is_notes {
        format!("{title} makes this file the {noun} {name}. Move it out of `{folder}/`.")
    } else {
        format!(
            "A name like {} does not turn this {noun} off: {title} loads it as {name}. Move it out of `{folder}/`.",
            code(own)
        )
    };
    findings.push(Finding::new(doc.title_span(), message).loud_if(is_notes || is_retired));
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_quiet};

    #[test]
    fn notes_become_commands() {
        check(
            &RULE,
            "//- .claude/commands/git/README.md\n«# Git»\nUse $ARGUMENTS.",
            &["warning: the command `/git:README`"],
        );
        check(&RULE, "//- .opencode/commands/AGENTS.md\n«Notes»", &["`/AGENTS`"]);
    }

    #[test]
    fn a_new_name_turns_nothing_off() {
        check(
            &RULE,
            "//- .claude/skills/ship.disabled/SKILL.md\n«Ship»",
            &["warning: does not turn this skill off"],
        );
        check(&RULE, "//- .claude/skills/.ship/SKILL.md\n«Ship»", &["info: `/.ship`"]);
    }

    #[test]
    fn quiet_for_a_command_that_writes_a_readme() {
        check_quiet(&RULE, "//- .claude/commands/README.md\n---\ndescription: Write one\n---\n");
        check_quiet(&RULE, "//- .claude/commands/readme.md\nWrite a README for this project.");
        check_quiet(&RULE, "//- .claude/commands/changelog.md\nUpdate the changelog.");
    }
}
