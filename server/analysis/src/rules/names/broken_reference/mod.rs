#[cfg(test)]
mod tests;

use std::collections::hash_map::Entry;
use std::path::{Component, Path};

use rustc_hash::{FxHashMap, FxHashSet};
use skill_lsp_syntax::markdown::CodeKind;
use skill_lsp_syntax::{Edit, Span};

use super::shown;
use crate::files::{EntryKind, name_of, normalize};
use crate::place::{Role, SKILL_FILE, Scope};
use crate::references::{self, FileReference, Kind};
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding, Fix, Platform};

rule! {
    /// A link, an `@path` or a path after a variable names a file that is not there.
    ///
    /// ## Why it matters
    /// The model is sent to a file that it cannot read, and goes on without it. A name that differs
    /// only in letter case works on macOS and Windows, and breaks on Linux.
    ///
    /// `@path` starts from the project, never from the skill's folder, and a path that is not found
    /// attaches nothing.
    ///
    /// ## Example
    /// ```md
    /// //- .claude/skills/invoice/SKILL.md
    /// Follow [the field list](FIELDS.md).
    /// //- .claude/skills/invoice/fields.md
    /// Customer, date and total.
    /// ```
    /// Write instead:
    /// ```md
    /// //- .claude/skills/invoice/SKILL.md
    /// Follow [the field list](fields.md).
    /// //- .claude/skills/invoice/fields.md
    /// Customer, date and total.
    /// ```
    ///
    /// ## Fix safety
    /// Correcting a link's letter case is safe. The other fixes are unsafe: a file starts to be
    /// read, attached or run.
    ///
    /// ## Exceptions
    /// Links in code and comments are samples, and so are paths with placeholders. A missing file
    /// that may be made later, or that belongs to the project where the skill is used, is `info` at
    /// most.
    "broken-reference", Warning
}

/// Where skills keep their supporting files.
const SUPPORT: [&str; 7] =
    ["references", "reference", "scripts", "assets", "templates", "examples", "resources"];

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let mut seen = FxHashSet::default();
    let mut in_missing_folder = FxHashMap::<_, usize>::default();
    let ignores_case = doc.workspace.environment().platform != Platform::Linux;
    for file in references::files(doc) {
        let written = file.reference.span.text(doc.text);
        if seen.contains(&(file.reference.kind, written)) {
            continue;
        }
        let exists = doc.workspace.files().kind(&file.path).is_some();
        if (!exists || ignores_case) && is_sample(doc, &file) {
            continue;
        }
        seen.insert((file.reference.kind, written));
        let respelt = (!exists || ignores_case).then(|| wrong_case(doc, &file)).flatten();
        let Some(mut finding) =
            respelt.or_else(|| (!exists).then(|| missing(doc, &file)).flatten())
        else {
            continue;
        };
        let is_missing =
            |folder: &&Path| finding.fixes.is_empty() && !doc.workspace.files().is_folder(folder);
        match file
            .path
            .parent()
            .filter(is_missing)
            .map(|folder| in_missing_folder.entry(folder.to_owned()))
        {
            Some(Entry::Occupied(first)) => findings[*first.get()].absorb(doc, finding),
            Some(Entry::Vacant(first)) => {
                first.insert(findings.len());
                finding.message += " Its whole folder is missing.";
                findings.push(finding);
            }
            None => findings.push(finding),
        }
    }
}

fn is_sample(doc: &Document<'_>, file: &FileReference) -> bool {
    let span = file.reference.span;
    let written = span.text(doc.text);
    let is_made_up = |part: &str| {
        ["path", "foo", "bar", "xxx", "example", "file", "filename", "name", "url", "link"]
            .contains(&part.split('.').next().unwrap_or(part))
    };
    if written.split('/').any(is_made_up) || !written.contains(['/', '.']) {
        return true;
    }
    let markdown = doc.markdown();
    match file.reference.kind {
        Kind::Link => markdown.link_to(span.start).is_none(),
        Kind::Attachment => markdown.is_in_code(span.start) || markdown.is_in_comment(span.start),
        _ => markdown.is_in_comment(span.start),
    }
}

fn wrong_case(doc: &Document<'_>, file: &FileReference) -> Option<Finding> {
    let span = file.reference.span;
    let written = span.text(doc.text);
    // Only the parts that are written here can be corrected here.
    let parts: Vec<_> = written
        .split('/')
        .rev()
        .skip_while(|part| part.is_empty())
        .take_while(|part| !matches!(*part, "." | ".." | "~" | ""))
        .collect();
    let mut folder = file.path.ancestors().nth(parts.len())?.to_owned();
    let mut spelt = written.to_owned();
    for part in parts.into_iter().rev() {
        let entries = doc.workspace.files().list(&folder);
        let exact = entries.iter().find(|entry| *entry.name == *part);
        let entry =
            exact.or_else(|| entries.iter().find(|entry| entry.name.eq_ignore_ascii_case(part)))?;
        spelt.replace_range(Span::of_slice(part, written).range(), &entry.name);
        folder.push(&*entry.name);
    }
    let message = format!(
        "The file on disk is {}. This spelling is not found where letter case counts, as on Linux.",
        code(&spelt)
    );
    let (title, edit) = (format!("Change to {}", code(&spelt)), Edit::replace(span, &spelt));
    let fix = if file.reference.kind == Kind::Link {
        Fix::safe(title, [edit])
    } else {
        Fix::unsafe_(title, [edit])
    };
    (spelt != written).then(|| Finding::new(span, message).fix(fix))
}

fn missing(doc: &Document<'_>, file: &FileReference) -> Option<Finding> {
    let is_certain = match file.reference.kind {
        Kind::Attachment => return attachment(doc, file),
        Kind::Link => is_dead_link(doc, file)?,
        _ => is_dead_path(doc, file)?,
    };
    let (span, moved) = (file.reference.span, elsewhere_in_skill(doc, file));
    let advice = moved.as_ref().map_or("Correct the path, or add the file.".into(), |moved| {
        format!("Did you mean {}?", code(moved))
    });
    let message = format!(
        "{} does not exist, so the model cannot read or run it. {advice}",
        shown(doc, &file.path)
    );
    let fix = moved.map(|moved| {
        Fix::unsafe_(format!("Change to {}", code(&moved)), [Edit::replace(span, moved)])
    });
    Some(Finding::new(span, message).loud_if(is_certain && !doc.is_illustration()).fix(fix))
}

/// The path of the skill's only file of that name, beside `SKILL.md` or one folder down.
fn elsewhere_in_skill(doc: &Document<'_>, file: &FileReference) -> Option<String> {
    let (files, name) = (doc.workspace.files(), name_of(&file.path));
    let starts_in_skill =
        normalize(&doc.folder().join(file.reference.span.text(doc.text))) == file.path;
    if doc.place.role != Role::Skill || !starts_in_skill || name == SKILL_FILE {
        return None;
    }
    let entries = files.list(doc.folder());
    let folders = entries.iter().filter(|entry| entry.kind == EntryKind::Folder);
    let paths = folders.map(|folder| format!("{}/{name}", folder.name)).chain([name.to_owned()]);
    let mut found =
        paths.filter(|path| !path.contains(' ') && files.is_file(&doc.folder().join(path)));
    found.next().filter(|_| found.next().is_none())
}

/// `None` where the link is probably fine, and `Some(false)` where it may be.
fn is_dead_link(doc: &Document<'_>, file: &FileReference) -> Option<bool> {
    let (written, cwd) = (file.reference.span.text(doc.text), &doc.place.session.cwd);
    // The model also tries a path from where it works.
    let bases = doc.workspace.repository(cwd).into_iter().chain([cwd.clone()]);
    // A linked file was written for the folder where it really is.
    let real = doc.workspace.files().canonical(doc.path);
    let mut bases = bases.chain(real.as_deref().and_then(Path::parent).map(Into::into));
    if bases.any(|base| doc.workspace.files().kind(&base.join(written)).is_some()) {
        return None;
    }
    let is_own = is_supporting_file(doc, &file.path);
    let is_in_sight = doc.place.scope == Scope::Project
        || (file.path.starts_with(cwd) && written.starts_with('.'));
    // Samples of documents often nest fences, and then spill their links into the prose.
    let may_be_sample = || {
        !written.contains('/') && ["```markdown", "```md"].iter().any(|it| doc.text.contains(it))
    };
    (is_own || is_in_sight).then(|| is_own && !may_be_sample())
}

/// The same for a path after a variable. Guides to plugins are full of made-up ones, in samples.
fn is_dead_path(doc: &Document<'_>, file: &FileReference) -> Option<bool> {
    let block = doc.markdown().code_at(file.reference.span.start).filter(|code| code.is_block());
    let is_live = block
        .is_none_or(|code| matches!(code.kind, CodeKind::Fenced("bash" | "sh" | "shell" | "!")));
    let has_folder =
        file.path.parent().is_some_and(|folder| doc.workspace.files().is_folder(folder));
    (is_live && is_shipped_kind(&file.path)).then_some(has_folder || block.is_none())
}

/// Whether a skill would bring this file itself.
fn is_supporting_file(doc: &Document<'_>, path: &Path) -> bool {
    let first = path.strip_prefix(doc.folder()).ok().and_then(|inside| inside.components().next());
    let Some(Component::Normal(first)) = first.filter(|_| doc.place.role == Role::Skill) else {
        return false;
    };
    let is_markdown_beside =
        path.parent() == Some(doc.folder()) && path.extension().is_some_and(|it| it == "md");
    is_markdown_beside
        || SUPPORT.iter().any(|folder| first == *folder)
        || doc.workspace.files().is_folder(&doc.folder().join(first))
}

/// Instructions and scripts come with a skill. Other files may be built or written later.
fn is_shipped_kind(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| ["md", "sh", "py"].iter().any(|kind| extension == *kind))
}

fn attachment(doc: &Document<'_>, file: &FileReference) -> Option<Finding> {
    let span = file.reference.span;
    let (written, title) = (span.text(doc.text), doc.facts().title);
    let beside = doc.folder().join(written);
    if doc.place.role == Role::Skill && doc.workspace.files().is_file(&beside) {
        let message = format!(
            "{title} attaches nothing here: `@` starts from the project, and {} is in the skill's folder.",
            code(written)
        );
        let variable = doc
            .facts()
            .variable("CLAUDE_SKILL_DIR")
            .map(|variable| format!("${{{}}}/", variable.key));
        let edit = variable
            .map(|variable| Edit::replace(span, variable + written.trim_start_matches("./")));
        return Some(
            Finding::new(span, message)
                .fix(edit.map(|edit| Fix::unsafe_("Start from `${CLAUDE_SKILL_DIR}`", [edit]))),
        );
    }
    // `@types/node` and `@pytest.fixture` are not files.
    let extension = file.path.extension().and_then(|extension| extension.to_str());
    let is_file_name = extension.is_some_and(|it| {
        ["md", "json", "toml", "yaml", "yml", "txt", "js", "ts", "py", "sh"].contains(&it)
    });
    let message = format!(
        "{title} attaches nothing here, and says nothing: {} does not exist.",
        shown(doc, &file.path)
    );
    (is_file_name && doc.place.scope == Scope::Project)
        .then(|| Finding::new(span, message).loud_if(false))
}
