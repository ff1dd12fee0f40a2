mod on_purpose;

use std::path::Path;

use skill_lsp_syntax::{Edit, Span};

use crate::catalog::Catalog;
use crate::files::name_of;
use crate::harness::HarnessId;
use crate::place::{Fault, Misplaced, Role, SKILL_FILE, Scope, Session};
use crate::port::Destination;
use crate::rules::names::shown;
use crate::rules::rule;
use crate::{Document, FileChange, Finding, Fix, Severity};

rule! {
    /// No harness loads a file of this name in this place.
    ///
    /// ## Why it matters
    /// Harnesses skip such files without a word. The usual slips:
    ///
    /// | Written | Loads as |
    /// |---|---|
    /// | `skills/a/skill.md`, `skills/a/a.md`, `skills/a.md` | `skills/a/SKILL.md` |
    /// | `.claude/skills/group/a/SKILL.md` | `.claude/skills/a/SKILL.md` |
    /// | `.claude/command/a.md`, `.agents/commands/a.md` | `.claude/commands/a.md` |
    /// | `.claude-plugin/commands/a.md` | `commands/a.md`, beside `.claude-plugin` |
    /// | `.codex/prompts/a.md` | `.agents/skills/a/SKILL.md` |
    ///
    /// A `SKILL.md` directly in `commands/` hides the commands beside it, and a broken
    /// `plugin.json` hides the whole plugin.
    ///
    /// ## Example
    /// ```md
    /// //- .claude/skills/changelog.md
    /// Summarise the commits since the last tag.
    /// ```
    /// Write instead:
    /// ```md
    /// //- .claude/skills/changelog/SKILL.md
    /// Summarise the commits since the last tag.
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: the file starts to load, and relative links in it are not rewritten.
    ///
    /// ## Exceptions
    /// A file that loads through a symbolic link is not reported. One that has a copy in the right
    /// place, that is put away in a folder such as `archive/`, or whose group another skill names
    /// by its path or a plugin's manifest passes over, is reported as `info`. So are plain notes
    /// among skills.
    "undiscovered-file", Error
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    match doc.misplacement() {
        Some(misplaced) => {
            findings.extend(is_unlinked(doc, misplaced).then(|| report(doc, misplaced)))
        }
        None => findings.extend(skipped(doc)),
    }
}

/// By its own harness, or else by the other generation that the project may use.
fn skipped(doc: &Document<'_>) -> Option<Finding> {
    skipped_in(doc, doc.catalog()?, doc.facts().title).or_else(|| {
        // OpenCode's search passes over no command, and a second catalog is dear.
        let harness = *doc.own_harnesses().get(1).filter(|_| doc.place.role == Role::Skill)?;
        let catalog = doc.catalog_of(&Session { harness, ..doc.place.session.clone() })?;
        Some(skipped_in(doc, &catalog, harness.facts().title)?.loud_if(false))
    })
}

fn skipped_in(doc: &Document<'_>, catalog: &Catalog, title: &str) -> Option<Finding> {
    let skipped = catalog.skipped(doc.path).filter(|skipped| skipped.is_fault)?;
    let noun = doc.place.role.noun();
    let message = format!("{title} does not load this {noun}: {}.", skipped.reason);
    let finding = Finding::new(doc.title_span(), message);
    Some(
        skipped.cause.iter().fold(finding, |finding, cause| finding.related(cause, 0, "the cause")),
    )
}

/// Whether no link puts the file where a harness finds it.
fn is_unlinked(doc: &Document<'_>, misplaced: &Misplaced) -> bool {
    if misplaced.fault == Fault::LetterCase {
        return true;
    }
    let (files, cwd) = (doc.workspace.files(), &doc.place.session.cwd);
    let Some(real) = files.canonical(doc.path) else { return true };
    let command = misplaced.belongs.strip_prefix(cwd.join(".claude/commands")).ok();
    let folders = [".opencode/commands", ".opencode/command", ".cursor/commands"];
    let elsewhere = command
        .into_iter()
        .flat_map(|command| folders.map(|folder| cwd.join(folder).join(command)));
    let own = (misplaced.belongs != doc.path).then(|| misplaced.belongs.clone());
    let session = Session { harness: HarnessId::ClaudeCode, ..doc.place.session.clone() };
    elsewhere.chain(own).all(|path| files.canonical(&path).as_ref() != Some(&real))
        && doc.catalog_of(&session).is_none_or(|catalog| catalog.entries_in(&real).next().is_none())
}

fn report(doc: &Document<'_>, misplaced: &Misplaced) -> Finding {
    let (fault, belongs) = (misplaced.fault, shown(doc, &misplaced.belongs));
    let has_copy = !matches!(fault, Fault::LetterCase | Fault::NotInManifest)
        && doc.workspace.files().is_file(&misplaced.belongs);
    let advice = match fault {
        _ if has_copy => format!("{belongs} loads instead"),
        Fault::NotInManifest => "Add it to that list".into(),
        Fault::OldPrompt => format!("Turn it into the skill {belongs}"),
        Fault::Grouped if doc.place.scope == Scope::Plugin => {
            format!("Add its folder to `skills` in the manifest, or move it to {belongs}")
        }
        _ => format!("Move it to {belongs}"),
    };
    let message = match fault {
        Fault::NoCommands => format!("This command never loads: {}. {advice}.", misplaced.reason()),
        _ => format!(
            "{} does not load this file: {}. {advice}.",
            doc.facts().title,
            misplaced.reason()
        ),
    };
    let other_generation_loads = fault == Fault::NoFolder && doc.own_harnesses().len() > 1;
    let is_certain =
        fault != Fault::LetterCase && doc.place.scope < Scope::Plugin && !other_generation_loads;
    Finding::new(doc.title_span(), message)
        .at_most(if is_certain { Severity::Error } else { Severity::Warning })
        .loud_if(!has_copy && !on_purpose::may_be(doc, misplaced))
        .fix((!has_copy).then(|| fix(doc, misplaced)).flatten())
}

fn fix(doc: &Document<'_>, misplaced: &Misplaced) -> Option<Fix> {
    let (from, to): (&Path, &Path) = match misplaced.fault {
        Fault::NotInManifest => return None,
        Fault::OldPrompt => return into_skill(doc, &misplaced.belongs),
        Fault::NoFolder => (doc.path, &misplaced.belongs),
        _ if name_of(doc.path) == SKILL_FILE => (doc.folder(), misplaced.belongs.parent()?),
        _ => (doc.path, &misplaced.belongs),
    };
    let is_free = misplaced.fault == Fault::LetterCase || doc.workspace.files().kind(to).is_none();
    let verb = if from.parent() == to.parent() { "Rename" } else { "Move" };
    let fix = Fix::unsafe_(format!("{verb} to {}", shown(doc, to)), []);
    is_free.then(|| fix.with(FileChange::Move { from: from.into(), to: to.into() }))
}

/// The port to Codex, which here takes the old file's place rather than standing beside it.
fn into_skill(doc: &Document<'_>, belongs: &Path) -> Option<Fix> {
    let mut fix = Destination::Codex.fix(doc)?;
    let skills = belongs.ancestors().nth(2)?;
    for change in &mut fix.files {
        if let FileChange::Create { path, text } = change
            && name_of(path) == SKILL_FILE
        {
            // A port leaves a dotfiles folder, and the skill would no longer be installed.
            path.starts_with(skills).then_some(())?;
            fix.edits.push(Edit::replace(Span::at(0, doc.text.len()), text.as_str()));
            *change = FileChange::Move { from: doc.path.into(), to: path.clone() };
        }
    }
    Some(Fix { automatic: true, ..fix })
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{Fixture, check, check_fix, check_quiet};

    #[test]
    fn says_why_and_where() {
        check(
            &RULE,
            "//- .claude/skills/a.md\n«A»",
            &["error: Move it to `.claude/skills/a/SKILL.md`"],
        );
        check(&RULE, "//- .claude/skills/a/skill.md\n«A»", &["warning: case-sensitive"]);
        check(&RULE, "//- .agents/commands/a.md\n«A»", &["error: no harness reads commands"]);
        check(&RULE, "//- ~/.codex/prompts/a.md\n«A»", &["`~/.agents/skills/a/SKILL.md`"]);
    }

    #[test]
    fn another_file_can_be_the_cause() {
        check(
            &RULE,
            "//- .claude/commands/a.md\n«A»\n//- .claude/commands/SKILL.md\n",
            &["`SKILL.md` beside it"],
        );
        check(
            &RULE,
            "//- commands/a.md\n«A»\n//- .claude-plugin/plugin.json\n{\"name\": \"p\",}",
            &["not valid JSON"],
        );
    }

    #[test]
    fn fix_takes_a_skills_files_along() {
        check_fix(
            &RULE,
            "//- .claude/skills/web/a/SKILL.md\n//- .claude/skills/web/a/run.sh\n",
            "//- .claude/skills/a/SKILL.md\n//- .claude/skills/a/run.sh\n",
        );
        check_fix(&RULE, "//- .claude/skills/a.md\nA", "//- .claude/skills/a/SKILL.md\nA");
    }

    #[test]
    fn fix_turns_an_old_prompt_into_a_skill() {
        let fixture = Fixture::new("//- .codex/prompts/a.md\n---\ndescription: D\n---\nText\n");
        let fixed = fixture.fixed(0, &fixture.findings(&RULE)[0].1.fixes[0]);
        let catalog = fixed.workspace.catalog(&fixed.subject().place.session);
        assert!(catalog.find("a").is_some_and(|entry| entry.path == fixed.files[0].path));
        assert_eq!(fixed.findings(&RULE), []);
    }

    #[test]
    fn no_fix_moves_a_prompt_out_of_dotfiles() {
        let fixture = Fixture::new("//- dot_codex/prompts/a.md\n---\ndescription: D\n---\nText\n");
        assert!(fixture.findings(&RULE)[0].1.fixes.is_empty());
    }

    #[test]
    fn only_info_where_it_may_be_meant() {
        check(&RULE, "//- .claude/skills/archived/a/SKILL.md\n«A»", &["info: one folder below"]);
        check(
            &RULE,
            "//- .agents/commands/a.md\n«A»\n//- .claude/commands/a.md\nA",
            &["info: loads instead"],
        );
    }

    #[test]
    fn a_group_that_a_skill_points_into_is_meant() {
        let index =
            "//- .claude/skills/index/SKILL.md\nRead one of .claude/skills/topics/*/SKILL.md.";
        check(
            &RULE,
            &format!("//- .claude/skills/topics/a/SKILL.md\n«A»\n{index}"),
            &["info: below"],
        );
        check(
            &RULE,
            &format!("//- .claude/skills/web/a/SKILL.md\n«A»\n{index}"),
            &["error: below"],
        );
    }

    #[test]
    fn a_group_that_the_manifest_passes_over_is_meant() {
        let plugin = |group| {
            format!(
                "//- skills/{group}/a/SKILL.md\n«A»\n//- skills/web/b/SKILL.md\n\
                 //- .claude-plugin/plugin.json\n{{\"name\": \"p\", \"skills\": [\"./skills/web/b\"]}}"
            )
        };
        check(&RULE, &plugin("mine"), &["info: Add its folder"]);
        check(&RULE, &plugin("web"), &["warning: Add its folder"]);
    }

    #[test]
    fn plain_notes_among_skills_are_meant() {
        check(
            &RULE,
            "//- .claude/skills/catalog.md\n«A»\n//- .claude/skills/a/SKILL.md\n",
            &["info: its own"],
        );
    }

    #[test]
    fn an_unknown_generation_hears_which_one_breaks() {
        check(&RULE, "//- .opencode/skills/a.md\n«A»", &["warning: OpenCode V1 does not load"]);
        check(
            &RULE,
            "//- .opencode/skills/a/SKILL.md\n---\nname: «a»\n---\n//- .opencode/skills/SKILL.md\n",
            &["info: OpenCode V2 does not load"],
        );
    }

    #[test]
    fn quiet_for_supporting_files() {
        check_quiet(
            &RULE,
            "//- .claude/skills/a/SKILL.md\n//- .claude/skills/a/samples/b/SKILL.md\n",
        );
        check_quiet(&RULE, "//- ~/.claude/skills/synced/a/SKILL.md\n");
        check_quiet(&RULE, "//- .claude/commands/a/SKILL.md\n//- .claude/commands/a/notes.md\n");
        check_quiet(&RULE, "//- .opencode/skills/web/a/SKILL.md\n---\nname: a\n---\n");
    }
}
