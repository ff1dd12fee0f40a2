//! The move that a rename makes, and the paths that lead through what is moved.

use std::path::{Path, PathBuf};

use skill_lsp_syntax::{Edit, Span};

use crate::files::name_of;
use crate::ide::symbol::{self, Symbol, is_same_file};
use crate::place::{SKILL_FILE, Scope};
use crate::{Document, Workspace};

pub(super) struct Move {
    pub from: PathBuf,
    pub to: PathBuf,
    /// What paths to it start from: its plugin, its project or the home folder.
    root: PathBuf,
    is_personal: bool,
}

impl Move {
    /// `None` where the name is in no path, or in that of a whole plugin or repository.
    pub fn of(document: &Document<'_>, new: &str) -> Option<Self> {
        let (place, workspace) = (&document.place, document.workspace);
        let is_folder = name_of(document.path).eq_ignore_ascii_case(SKILL_FILE);
        let (from, to) = if is_folder {
            (document.folder(), document.folder().with_file_name(new))
        } else {
            (document.path, document.path.with_file_name(format!("{new}.md")))
        };
        let is_personal = place.scope == Scope::Personal;
        let root = match &place.session.plugin {
            _ if is_personal => {
                workspace.environment().home.as_deref().unwrap_or(&place.session.cwd)
            }
            Some(plugin) => &plugin.root,
            None => &place.session.cwd,
        };
        (!document.is_embedded() && from != to && !root.starts_with(from)).then(|| Self {
            from: from.to_owned(),
            to,
            root: root.to_owned(),
            is_personal,
        })
    }

    /// The target, if something else is there. A file system may ignore case.
    pub fn obstacle(&self, workspace: &Workspace) -> Option<&PathBuf> {
        let is_recased = name_of(&self.from).eq_ignore_ascii_case(name_of(&self.to))
            && is_same_file(workspace, &self.from, &self.to);
        (workspace.files().kind(&self.to).is_some() && !is_recased).then_some(&self.to)
    }

    /// Whether `path`, another way to the same definition, is a link that the move leaves dangling.
    pub fn breaks_link(&self, workspace: &Workspace, path: &Path) -> bool {
        let is_link = |path: &Path| {
            let siblings = workspace.files().list(path.parent().unwrap_or(path));
            siblings.iter().any(|entry| entry.is_link && *entry.name == *name_of(path))
        };
        let points_here =
            |it: &Path| it != self.from && is_link(it) && is_same_file(workspace, it, &self.from);
        !is_link(&self.from) && path.ancestors().take(2).any(points_here)
    }

    /// Edits to the links and other paths that the document's harness resolves through it.
    pub fn linked(&self, document: &Document<'_>) -> Vec<Edit> {
        let edit = |occurrence: symbol::Occurrence| {
            let Symbol::File(target) = occurrence.symbol else { return None };
            let depth = target.strip_prefix(&self.from).ok()?.components().count();
            let written = occurrence.span.text(document.text).trim_end_matches('/');
            let part =
                written.rsplit('/').nth(depth).filter(|&part| part == name_of(&self.from))?;
            Some(Edit::replace(Span::of_slice(part, document.text), name_of(&self.to)))
        };
        symbol::mentioned(document).into_iter().filter_map(edit).collect()
    }

    /// Edits to paths written from its root, as commands, permission rules and manifests have them.
    pub fn spelt_out(&self, file: &Path, text: &str) -> Vec<Edit> {
        let Ok(relative) = self.from.strip_prefix(&self.root) else { return Vec::new() };
        let path = relative.to_string_lossy().replace('\\', "/");
        let root = format!("{}/", self.root.to_string_lossy().replace('\\', "/"));
        let is_name_char = |c: char| c.is_alphanumeric() || "-_".contains(c);
        let starts_at_root = |before: &str| {
            let lead = &before
                [before.trim_end_matches(|c| is_name_char(c) || "/.~${}".contains(c)).len()..];
            let from_home = ["~/", "$HOME/", "${HOME}/"].contains(&lead);
            let from_project = matches!(lead, "" | "./")
                || lead.starts_with('$') && lead.matches('/').count() == 1;
            lead == root
                || if self.is_personal {
                    from_home
                } else {
                    !from_home && from_project && file.starts_with(&self.root)
                }
        };
        let old = name_of(&self.from);
        let found = memchr::memmem::find_iter(text.as_bytes(), &path).filter(|&start| {
            let after = &text[start + path.len()..];
            // A bare name is a path only with a slash after it.
            (path.contains('/') || after.starts_with('/'))
                && starts_at_root(&text[..start])
                && !after.strip_prefix('.').unwrap_or(after).starts_with(is_name_char)
        });
        let name_at = |start| Span::at(start + path.len() - old.len(), old.len());
        found.map(|start| Edit::replace(name_at(start), name_of(&self.to))).collect()
    }
}
