use std::path::Path;

use memchr::memmem;
use skill_lsp_syntax::markdown::CodeKind;
use skill_lsp_syntax::shell::{Command, Word};
use skill_lsp_syntax::{Edit, Span, line_around};

use super::grants;
use super::injected::{self, Injected, SHELLS};
use crate::files::EntryKind;
use crate::harness::claude::permission::{self, listed};
use crate::place::Scope;
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding, Fix, Severity};

rule! {
    /// A script is named by a path that depends on the working directory.
    ///
    /// ## Why it matters
    /// Commands run in the session's working directory, not in the skill's folder. An injection
    /// that names a bundled script by a relative path aborts the invocation. In a code block, the
    /// model's first attempt fails, and it has to look for the script.
    ///
    /// ## Example
    /// ```md
    /// //- .claude/skills/count/SKILL.md
    /// Notes: !`bash scripts/count.sh`
    /// //- .claude/skills/count/scripts/count.sh
    /// ```
    /// Write instead:
    /// ```md
    /// //- .claude/skills/count/SKILL.md
    /// Notes: !`bash ${CLAUDE_SKILL_DIR}/scripts/count.sh`
    /// //- .claude/skills/count/scripts/count.sh
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: the script starts to run, and only Claude Code replaces the variable.
    ///
    /// ## Exceptions
    /// A code block gets a hint, since the model is told the skill's folder, and none in a skill
    /// that other agents read too. A path from the project's root into the skill is `info`: it
    /// works until the session starts or moves elsewhere. Nothing is reported after a `cd`.
    "relative-script-path", Warning
}

const INTERPRETERS: &str =
    "bash sh zsh source . python python3 node ruby perl php tsx bun deno pwsh run";

/// A folder that a variable stands for.
#[derive(Clone, Copy)]
struct Base<'d> {
    variable: &'static str,
    folder: &'d Path,
}

fn bases<'d>(doc: &'d Document<'_>) -> impl Iterator<Item = Base<'d>> {
    let plugin =
        doc.place.plugin.as_ref().map(|plugin| ("CLAUDE_PLUGIN_ROOT", plugin.root.as_path()));
    let folders = [("CLAUDE_SKILL_DIR", doc.folder())].into_iter().chain(plugin);
    let available = folders.filter(|(name, _)| {
        doc.facts().variable(name).is_some_and(|spec| spec.applies_to(&doc.place))
    });
    available.map(|(variable, folder)| Base { variable, folder })
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let Some(nearest) = bases(doc).next() else { return };
    findings.extend(injected::all(doc).iter().filter_map(|injected| in_injection(doc, injected)));
    // The variable would be text to any other agent.
    if nearest.folder == doc.folder() && doc.compared_readers().next().is_none() {
        findings.extend(in_code_blocks(doc, nearest));
    }
}

fn in_injection(doc: &Document<'_>, injected: &Injected) -> Option<Finding> {
    let script = injected.script(doc);
    let before_cd = script.commands.iter().take_while(|command| command.name() != "cd");
    let (word, base, inner) = before_cd.filter_map(script_word).find_map(|word| {
        bases(doc).find_map(|base| Some((word, base, bundled(doc, base, &word.value)?)))
    })?;
    let span = injected.in_document(word.span);
    let path = Span::at(span.start + span.text(doc.text).find(&word.value)?, word.value.len());
    let works_here = is_in_project(doc, &word.value);
    let effect = if works_here {
        "only while that is the project's root"
    } else {
        "nowhere, and the invocation aborts"
    };
    let meant = format!("${{{}}}/{inner}", base.variable);
    let message = format!(
        "Commands run in the working directory, so {} is found {effect}. Write {}.",
        code(&word.value),
        code(&meant)
    );
    let edits = grants::keeping_permission(doc, injected, vec![Edit::replace(path, &meant)]);
    let fix = edits.map(|edits| Fix::unsafe_(format!("Write {}", code(&meant)), edits));
    (!injected.is_sample(doc)).then(|| Finding::new(path, message).loud_if(!works_here).fix(fix))
}

/// The relative path that a command runs, itself or through an interpreter.
fn script_word(command: &Command) -> Option<&Word> {
    let mut words = permission::program(command).iter().filter(|word| !word.value.starts_with('-'));
    let first = words.next()?;
    let word = match first.value.as_str() {
        name if listed(INTERPRETERS, name) || listed("uv npx", name) => {
            words.find(|word| !listed(INTERPRETERS, &word.value))?
        }
        name => name.contains('/').then_some(first)?,
    };
    (!word.value.starts_with(['/', '~']) && !word.value.contains('$')).then_some(word)
}

fn is_in_project(doc: &Document<'_>, path: &str) -> bool {
    doc.place.scope == Scope::Project
        && doc.workspace.files().is_file(&doc.place.session.cwd.join(path))
}

/// The path from `base` to the file there that `path` means.
fn bundled(doc: &Document<'_>, base: Base<'_>, path: &str) -> Option<String> {
    let path = path.trim_start_matches("./");
    if is_in_project(doc, path) {
        let inner = doc.place.session.cwd.join(path).strip_prefix(base.folder).ok()?.to_owned();
        return Some(doc.workspace.environment().platform.slashed(&inner));
    }
    doc.workspace.files().is_file(&base.folder.join(path)).then(|| path.to_owned())
}

/// One finding for them all, since they have one cause.
fn in_code_blocks(doc: &Document<'_>, base: Base<'_>) -> Option<Finding> {
    let mut paths: Vec<_> =
        mentions(doc, base).into_iter().filter(|&path| is_run_in_block(doc, base, path)).collect();
    paths.sort();
    let first = *paths.first()?;
    let prefix = format!("${{{}}}/", base.variable);
    let message = format!(
        "{} lies beside this skill, but commands run in the working directory, so the model's first attempt may fail. Put {} in front.",
        code(first.text(doc.text)),
        code(&prefix),
    );
    let edits = paths.iter().map(|path| {
        let dot = if path.text(doc.text).starts_with("./") { 2 } else { 0 };
        Edit::replace(Span::at(path.start, dot), &prefix)
    });
    Some(
        Finding::new(first, message)
            .at_most(Severity::Hint)
            .fix(Fix::unsafe_(format!("Put {} in front", code(&prefix)), edits)),
    )
}

/// The paths in the body that start with a script or folder of the skill's, where a command may be.
fn mentions(doc: &Document<'_>, base: Base<'_>) -> Vec<Span> {
    struct Starts(Vec<String>);
    let starts = doc.workspace.memo(base.folder, || {
        let entries = doc.workspace.files().list(base.folder);
        let starts = entries.iter().filter_map(|entry| match entry.kind {
            EntryKind::Folder => listed("scripts script bin tools src lib", &entry.name)
                .then(|| format!("{}/", entry.name)),
            _ => listed("sh py js mjs ts rb", entry.name.rsplit_once('.')?.1)
                .then(|| entry.name.to_string()),
        });
        Starts(starts.take(16).collect())
    });
    let body = doc.body();
    let found =
        starts.0.iter().flat_map(|start| memmem::find_iter(body.text(doc.text).as_bytes(), start));
    let paths = found.filter_map(|at| {
        let before = &doc.text[..body.start + at];
        let before = before.strip_suffix("./").unwrap_or(before);
        let lead = before.trim_end_matches([' ', '\t']);
        let is_interpreted = lead.len() < before.len()
            && lead.rsplit([' ', '\t', '\n']).next().is_some_and(|word| listed(INTERPRETERS, word));
        let rest = (is_interpreted || lead.ends_with('\n')).then(|| &doc.text[before.len()..])?;
        Some(Span::at(before.len(), rest.find(char::is_whitespace).unwrap_or(rest.len())))
    });
    paths.collect()
}

fn is_run_in_block(doc: &Document<'_>, base: Base<'_>, path: Span) -> bool {
    let written = path.text(doc.text);
    if is_in_project(doc, written) || !doc.workspace.files().is_file(&base.folder.join(written)) {
        return false;
    }
    doc.markdown().code_at(path.start).is_some_and(|block| {
        let starts_line =
            doc.text[line_around(doc.text, path.start).start..path.start].trim().is_empty();
        let is_command = match block.kind {
            CodeKind::Fenced("") => !starts_line || written.starts_with("./"),
            CodeKind::Fenced(language) => listed(SHELLS, language),
            _ => false,
        };
        is_command && !doc.text[block.span.start..path.start].contains("cd ")
    })
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    fn skill(text: &str) -> String {
        format!(
            "//- .claude/skills/a/SKILL.md\n{text}\n//- .claude/skills/a/scripts/b.sh\n//- tools/c.sh\n"
        )
    }

    #[test]
    fn an_injection_does_not_find_a_bundled_script() {
        check(&RULE, &skill("!`bash \"«scripts/b.sh»\"`"), &["warning: aborts"]);
        check(
            &RULE,
            &skill("!`«.claude/skills/a/scripts/b.sh»`"),
            &["info: Write `${CLAUDE_SKILL_DIR}/scripts/b.sh`"],
        );
    }

    #[test]
    fn the_fix_keeps_the_command_permitted() {
        check_fix(
            &RULE,
            &skill("---\nallowed-tools: Bash(./scripts/b.sh)\n---\n!`./scripts/b.sh`"),
            &skill(
                "---\nallowed-tools: Bash(./scripts/b.sh) Bash(${CLAUDE_SKILL_DIR}/scripts/b.sh)\n---\n!`${CLAUDE_SKILL_DIR}/scripts/b.sh`",
            ),
        );
    }

    #[test]
    fn code_blocks_get_one_finding() {
        check(
            &RULE,
            &skill("```bash\nbash «scripts/b.sh» a\n./scripts/b.sh\n```"),
            &["hint: working directory"],
        );
        check_fix(
            &RULE,
            &skill("```sh\nsh scripts/b.sh\n./scripts/b.sh\n```"),
            &skill(
                "```sh\nsh ${CLAUDE_SKILL_DIR}/scripts/b.sh\n${CLAUDE_SKILL_DIR}/scripts/b.sh\n```",
            ),
        );
    }

    #[test]
    fn quiet_where_the_path_is_right() {
        check_quiet(
            &RULE,
            &skill("!`tools/c.sh` !`cd a && scripts/b.sh` !`${CLAUDE_SKILL_DIR}/scripts/b.sh`"),
        );
        check_quiet(
            &RULE,
            &skill("Read\nscripts/b.sh\n```\nscripts/b.sh\n```\n```sh\ncd a\nsh scripts/b.sh\n```"),
        );
        check_quiet(&RULE, &skill("```sh\nsh scripts/b.sh\n```").replace(".claude", ".agents"));
    }
}
