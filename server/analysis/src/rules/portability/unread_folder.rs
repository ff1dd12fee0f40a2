use std::path::PathBuf;

use crate::place::{Role, SKILL_FILE, Scope};
use crate::rules::rule;
use crate::targets::{Reader, titles};
use crate::wording::list;
use crate::{Document, Finding, Target};

rule! {
    /// One of the project's targets does not look where this file is, and has no copy of it.
    ///
    /// ## Why it matters
    /// No folder reaches every agent. Claude Code skips `.agents/skills`; Codex and Gemini CLI skip
    /// `.claude/skills`; OpenCode skips `.claude/commands`. Keep the skills in one folder and make
    /// the other a symbolic link to it. Link a folder, since Codex skips a `SKILL.md` that is a
    /// link. A command needs a rewritten copy, which `skill-lsp port` and the editor's code actions make.
    ///
    /// ## Example
    /// ```md
    /// //- .claude/skills/review/SKILL.md
    /// ---
    /// description: Review the changes.
    /// ---
    /// //- skill-lsp.toml
    /// targets = ["claude-code", "codex"]
    /// ```
    /// Write instead:
    /// ```md
    /// //- .claude/skills/review/SKILL.md
    /// ---
    /// description: Review the changes.
    /// ---
    /// //- .agents/skills/review/SKILL.md
    /// ---
    /// description: Review the changes.
    /// ---
    /// //- skill-lsp.toml
    /// targets = ["claude-code", "codex"]
    /// ```
    ///
    /// ## Exceptions
    /// It is a warning only for a target that the configuration names. Another one, which has no
    /// folder of its own in the project, is reported once for each folder. Plugins and collections
    /// are not reported, since they are installed somewhere else.
    "unread-folder", Warning
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let is_skill = doc.place.role == Role::Skill;
    // That an agent without commands misses one is news only if it is a configured target.
    let expects_it = |reader: &Reader| {
        is_skill || reader.is_intended || !reader.target.profile().commands.project.is_empty()
    };
    let readers: Vec<_> =
        doc.readers().iter().copied().filter(|it| !it.finds_it && expects_it(it)).collect();
    if readers.is_empty() || doc.place.scope == Scope::Managed {
        return;
    }
    let is_one_cause = readers.iter().all(|it| !it.is_intended && !has_folder(doc, it.target));
    if is_one_cause && !is_first_in_folder(doc) {
        return;
    }
    let mut remedies: Vec<_> =
        readers.iter().filter_map(|reader| remedy(doc, reader.target)).collect();
    remedies.dedup();
    let advice = match (is_skill, list(remedies, "and")) {
        (true, folders) => format!("Link its folder, not the file, into {folders}"),
        (false, ports) if ports.is_empty() => "Make a skill of it".to_owned(),
        (false, ports) => format!("Make a copy with `skill-lsp port` {ports}"),
    };
    let message = format!(
        "{} will not find this {} here{}. {advice}.",
        titles(&readers),
        doc.place.role.noun(),
        if is_one_cause { ", or any beside it" } else { "" },
    );
    let is_certain =
        |reader: &Reader| reader.is_loud() && (is_skill || reader.target.harness().is_some());
    findings.push(Finding::new(doc.title_span(), message).loud_if(readers.iter().any(is_certain)));
}

/// Whether the project gives the target any file of this kind.
fn has_folder(doc: &Document<'_>, target: Target) -> bool {
    let profile = target.profile();
    let folders = if doc.place.role == Role::Skill { &profile.skills } else { &profile.commands };
    let cwd = &doc.place.session.cwd;
    folders.project.iter().any(|folder| doc.workspace.files().is_folder(&cwd.join(folder)))
}

fn is_first_in_folder(doc: &Document<'_>) -> bool {
    let (files, is_skill) = (doc.workspace.files(), doc.place.role == Role::Skill);
    let folder = doc.folder().parent().filter(|_| is_skill).unwrap_or(doc.folder());
    let entries = files.list(folder);
    let paths = entries.iter().map(|entry| folder.join(&*entry.name));
    let mut definitions = paths.map(|path| if is_skill { path.join(SKILL_FILE) } else { path });
    let is_markdown = |path: &PathBuf| path.extension().is_some_and(|it| it == "md");
    definitions
        .find(|path| is_markdown(path) && files.is_file(path))
        .is_none_or(|it| it == doc.path)
}

fn remedy(doc: &Document<'_>, target: Target) -> Option<String> {
    let skills = &target.profile().skills;
    match (doc.place.role, doc.place.scope) {
        (Role::Skill, Scope::Personal) => Some(format!("`~/{}`", skills.personal.first()?)),
        (Role::Skill, _) => Some(format!("`{}`", skills.project.first()?)),
        _ => target.harness().map(|_| format!("`--to {}`", target.name())),
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_quiet};

    #[test]
    fn a_configured_target_gets_a_warning() {
        let config = "//- skill-lsp.toml\ntargets = ['codex', 'gemini', 'copilot']";
        let link = "warning: Codex and Gemini CLI will not find this skill here. Link its folder, not the file, into `.agents/skills`.";
        check(&RULE, &format!("//- .claude/skills/a/SKILL.md\n«Review.»\n{config}"), &[link]);
        check(&RULE, &format!("«Review.»\n{config}"), &["warning: `--to codex`"]);
    }

    #[test]
    fn a_target_that_is_only_in_use_gets_info() {
        check(
            &RULE,
            "«Review.»\n//- opencode.json\n{}",
            &["info: OpenCode will not find this command"],
        );
        check(
            &RULE,
            "//- .agents/skills/a/SKILL.md\n«Review.»\n//- CLAUDE.md\n",
            &["info: `.claude/skills`"],
        );
    }

    #[test]
    fn a_whole_folder_gets_one_finding() {
        let skills = "//- .agents/skills/a/SKILL.md\n«A»\n//- .agents/skills/b/SKILL.md\nB\n";
        check(&RULE, &format!("{skills}//- CLAUDE.md\n"), &["info: or any beside it"]);
    }

    #[test]
    fn quiet_with_a_copy_or_a_folder_that_is_read() {
        check_quiet(&RULE, "Review.\n//- .opencode/commands/demo.md\nReview.");
        check_quiet(&RULE, "Review.\n//- .codex/config.toml\n");
        check_quiet(&RULE, "//- .claude/skills/a/SKILL.md\nReview.\n//- opencode.json\n{}");
    }
}
