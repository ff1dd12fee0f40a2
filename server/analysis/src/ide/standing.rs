//! Who can start a definition, and what stands in their way.

use std::path::Path;

use super::symbol::is_same_file;
use crate::Document;
use crate::catalog::Entry;
use crate::harness::Invoker;
use crate::place::Role;

pub(super) struct Standing<'d> {
    /// Why the harness leaves it out.
    pub rejected: Option<String>,
    pub user: bool,
    pub model: bool,
    /// It exists only once the model has touched a matching file.
    pub conditional: bool,
    pub shadowed_by: Option<&'d Entry>,
}

impl<'d> Standing<'d> {
    /// What the frontmatter says, and what settings and other files add once the index has them.
    pub fn of(document: &'d Document<'_>) -> Self {
        let exact = document.exact();
        let identity = &exact.summary().identity;
        let entry = entry_of(document);
        let current =
            entry.filter(|entry| entry.summary.identity == *identity && !identity.conditional);
        Self {
            rejected: misplacement(document).map(str::to_owned).or(identity.rejected.clone()),
            user: current.map_or(!identity.hidden_from_user, |entry| entry.user_invocable),
            model: current
                .map_or_else(|| !identity.hidden_from_model, |entry| entry.model_invocable),
            conditional: identity.conditional,
            shadowed_by: entry
                .and_then(|entry| document.catalog()?.entries.get(entry.shadowed_by?)),
        }
    }

    pub fn invokers(&self) -> &'static str {
        match (self.user, self.model) {
            (true, true) => "you or the model",
            (true, false) => "only you",
            (false, true) => "only the model",
            (false, false) => "neither you nor the model",
        }
    }
}

/// Why nothing loads the file from where it is, unless a link brings it in.
pub(super) fn misplacement(document: &Document<'_>) -> Option<&'static str> {
    let misplaced = document.misplacement()?;
    let mut entries = document.catalog().into_iter().flat_map(|catalog| &catalog.entries);
    let is_linked = entries.any(|it| is_same_file(document.workspace, &it.path, document.path));
    (!is_linked).then(|| misplaced.reason())
}

/// The user, unless only the model may invoke it.
pub(super) fn usual_invoker(document: &Document<'_>) -> Invoker {
    let identity = &document.summary().identity;
    if identity.hidden_from_user && !identity.hidden_from_model {
        Invoker::Model
    } else {
        Invoker::User
    }
}

/// The document's own entry in the catalog.
fn entry_of<'d>(document: &'d Document<'_>) -> Option<&'d Entry> {
    let mut entries = document.catalog()?.entries_in(document.path);
    entries.find(|entry| !document.is_embedded() || entry.place.id == document.place.id)
}

/// What the user types to start an entry.
pub(super) fn invocation_of(entry: &Entry) -> String {
    format!("{}{}", sigil_of(entry), entry.name)
}

pub(super) fn sigil_of(entry: &Entry) -> char {
    let is_skill = entry.place.role == Role::Skill;
    if is_skill { entry.place.session.harness.facts().skill_sigil } else { '/' }
}

/// The invocation with its hint, as the harness's menu has it.
pub(super) fn usage(document: &Document<'_>) -> String {
    let usage = format!("{} {}", document.invocation(), document.summary().argument_hint);
    usage.trim_end().to_owned()
}

/// `path` from the document's project or from the home folder.
pub(super) fn short_path(document: &Document<'_>, path: &Path) -> String {
    let home = document.workspace.environment().home.as_deref();
    let in_project = path.strip_prefix(&document.place.session.cwd).ok().map(Path::to_owned);
    let in_home = || Some(Path::new("~").join(path.strip_prefix(home?).ok()?));
    in_project.or_else(in_home).as_deref().unwrap_or(path).display().to_string()
}
