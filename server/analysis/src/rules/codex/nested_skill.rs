use crate::files::name_of;
use crate::harness::HarnessId;
use crate::place::{Role, SKILL_FILE};
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, FileChange, Finding, Fix};

rule! {
    /// A sample `SKILL.md` inside another skill is a live skill in Codex.
    ///
    /// ## Why it matters
    /// Codex loads every `SKILL.md` up to six folders below a skills folder, also inside another
    /// skill and under `node_modules`. A template or an example is then offered to the user and
    /// to the model like any other skill.
    ///
    /// ## Example
    /// ```md
    /// //- .agents/skills/author/templates/SKILL.md
    /// ---
    /// name: your-skill
    /// description: Say what it does.
    /// ---
    /// //- .agents/skills/author/SKILL.md
    /// ---
    /// description: Write a skill from the template.
    /// ---
    /// ```
    /// Write instead:
    /// ```md
    /// //- .agents/skills/author/SKILL.md
    /// ---
    /// description: Write a skill from the template.
    /// ---
    /// //- .agents/skills/author/templates/SKILL.sample.md
    /// ---
    /// name: your-skill
    /// description: Say what it does.
    /// ---
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: the skill stops loading, and links to the file need its new name.
    ///
    /// ## Exceptions
    /// Only a file below a folder such as `examples`, `templates` or `assets` is reported.
    /// Elsewhere it is taken to be a sub-skill.
    "nested-skill", Warning, Role::Skill
}

const SAMPLE_FOLDERS: &[&str] =
    &["asset", "example", "fixture", "node_module", "sample", "template", "test", "testdata"];

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    if doc.facts().id != HarnessId::Codex || doc.summary().identity.rejected.is_some() {
        return;
    }
    let folders = || doc.folder().ancestors().take_while(|it| *it != &*doc.place.session.cwd);
    let samples = folders().find(|it| SAMPLE_FOLDERS.contains(&name_of(it).trim_end_matches('s')));
    let Some(samples) = samples else { return };
    let above = folders().skip_while(|folder| *folder != samples).skip(1);
    let outer = above.map(|it| it.join(SKILL_FILE)).find(|it| doc.workspace.files().is_file(it));
    let is_loaded = || doc.catalog().is_some_and(|all| all.entries_in(doc.path).next().is_some());
    let Some(outer) = outer.filter(|_| is_loaded()) else { return };
    let message = format!(
        "Codex loads this file as the skill {}, although it lies in another skill's {}. Rename it if it is only a sample.",
        code(&doc.invocation()),
        code(&format!("{}/", name_of(samples))),
    );
    let rename =
        FileChange::Move { from: doc.path.into(), to: doc.folder().join("SKILL.sample.md") };
    let fix = Fix::unsafe_("Rename it to `SKILL.sample.md`", []).with(rename).by_choice();
    findings.push(
        Finding::new(doc.title_span(), message).related(outer, 0, "The outer skill").fix(fix),
    );
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    fn outer_and(root: &str, inner: &str, name: &str) -> String {
        format!(
            "//- {root}/a/SKILL.md\n---\ndescription: d\n---\n//- {root}/{inner}\n---\nname: {name}\ndescription: d\n---\n"
        )
    }

    #[test]
    fn reports_and_renames_a_sample() {
        let source = outer_and(".agents/skills", "a/examples/b/SKILL.md", "«b»");
        check(&RULE, &source, &["warning: as the skill `$b`"]);
        check_fix(
            &RULE,
            &source,
            &outer_and(".agents/skills", "a/examples/b/SKILL.sample.md", "b"),
        );
    }

    #[test]
    fn quiet_for_real_skills_and_for_samples_that_do_not_load() {
        check_quiet(&RULE, &outer_and(".agents/skills", "a/b/SKILL.md", "b"));
        check_quiet(&RULE, &outer_and(".agents/skills", "templates/SKILL.md", "b"));
        check_quiet(&RULE, &outer_and(".agents/skills", "a/.hidden/examples/SKILL.md", "b"));
        check_quiet(&RULE, &outer_and(".claude/skills", "a/examples/SKILL.md", "b"));
    }
}
