mod clashes;
mod subject;
#[cfg(test)]
mod tests;

use subject::Subject;

use crate::catalog::Clash;
use crate::files::name_of;
use crate::place::{Scope, Session, is_dotfiles};
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding};

rule! {
    /// Another definition wins this name, or this one hides another or a built-in.
    ///
    /// ## Why it matters
    /// A name starts one definition, and no harness says that it passed over the others.
    ///
    /// In Claude Code any skill beats any command, except inside a plugin, where the command wins.
    /// Then managed beats personal, and personal beats the project. All of them replace what
    /// Claude Code ships. A `name` field loses to any file of that name. A winner with
    /// `disable-model-invocation` does not count for the model, which runs the hidden file instead.
    ///
    /// In OpenCode the source that is read last wins. In Codex nothing wins: `$name` injects none
    /// of the skills that share it.
    ///
    /// ## Example
    /// ```md
    /// //- .claude/commands/notes.md
    /// Write the release notes.
    /// //- .claude/skills/notes/SKILL.md
    /// Summarise the meeting.
    /// ```
    /// Write instead:
    /// ```md
    /// //- .claude/commands/changes.md
    /// Write the release notes.
    /// //- .claude/skills/notes/SKILL.md
    /// Summarise the meeting.
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe, and offered only in editors: the hidden file starts to load, and whatever calls it by
    /// its old name is not updated. The editor's rename does update that.
    ///
    /// ## Exceptions
    /// The winner is told as `info`, also where it replaces a built-in, which is often the point.
    /// So are files in a collection, which may be installed apart, a file that still runs for the
    /// model or under another name, and a skill whose `SKILL.md` the winning command points to.
    "shadowed-name", Warning
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    findings.extend(in_own_session(doc).or_else(|| in_open_projects(doc)));
}

fn in_own_session(doc: &Document<'_>) -> Option<Finding> {
    let subject = Subject::of(doc, doc.catalog()?)?;
    let finding = match subject.catalog.clash {
        Clash::Ambiguous => subject.ambiguous(),
        _ => subject.loses().or_else(|| subject.wins()).or_else(|| subject.replaces_shipped()),
    };
    Some(finding?.loud_if(doc.place.session.collection().is_none_or(is_dotfiles)))
}

/// A personal or managed file also loads in each project that is open.
fn in_open_projects(doc: &Document<'_>) -> Option<Finding> {
    if doc.place.scope > Scope::Personal {
        return None;
    }
    doc.workspace.projects().iter().find_map(|project| {
        let catalog = doc.catalog_of(&Session::new(doc.facts().id, project))?;
        let subject = Subject::of(doc, &catalog)?;
        let finding = match catalog.clash {
            Clash::Ambiguous => subject.ambiguous(),
            // It still runs in every other project.
            _ => subject.loses().map(|it| it.loud_if(false)).or_else(|| subject.wins()),
        }?;
        Some(Finding {
            message: format!("In {}: {}", code(name_of(project)), finding.message),
            ..finding
        })
    })
}
