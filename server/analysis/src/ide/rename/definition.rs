//! Renaming a skill or command: its folder or file, its `name`, and whatever names it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use skill_lsp_syntax::outline::scalar;
use skill_lsp_syntax::{Edit, Span};

use super::Refusal;
use super::paths::Move;
use crate::catalog::Entry;
use crate::ide::neighbours;
use crate::ide::standing::short_path;
use crate::ide::symbol::{self, Symbol};
use crate::place::{Place, Scope, Session};
use crate::wording::code;
use crate::{Document, FileChange, Fix, SourceFile};

/// The longest that every harness takes.
const LONGEST_NAME: usize = 64;

/// The part of the name that a rename replaces: without its plugin's or folders' prefix.
pub(super) fn name(document: &Document<'_>) -> Result<String, Refusal> {
    if document.place.scope == Scope::Managed {
        return Err("An administrator manages this file.".into());
    }
    let label = document.field("name").and_then(|field| field.value.as_str());
    Ok(label.map_or(&*document.place.id, str::trim).rsplit([':', '/']).next().unwrap_or("").into())
}

/// `origin` is the file in which the author asked.
pub(super) fn rename(
    document: &Document<'_>,
    new: &str,
    origin: &SourceFile<'_>,
    other_files: &[PathBuf],
) -> Result<Fix, Refusal> {
    name(document)?;
    let new = new.trim_start_matches(['/', '$', '@']);
    let new = new.strip_prefix(prefix(&document.place.id)).unwrap_or(new);
    let renaming = Renaming { document, new, moved: Move::of(document, new) };
    let sessions = symbol::sessions(document);
    check_spelling(new)?;
    sessions.iter().try_for_each(|session| renaming.check_free(session))?;

    let mut edits = BTreeMap::<PathBuf, Vec<Edit>>::new();
    let mut add =
        |path: &Path, found: Vec<Edit>| edits.entry(path.into()).or_default().extend(found);
    let mut files = other_files.to_vec();
    files.push(document.path.to_owned());
    neighbours::each(origin, document.path, &files, |file| {
        if file.path == origin.path || renaming.may_edit(file, &files) {
            add(file.path, renaming.edits_in(file));
        }
    });
    for session in &sessions {
        renaming.edit_settings(session, &mut add)?;
    }
    let mut fix = Fix::unsafe_(format!("Rename to {}", code(new)), []);
    for (path, mut edits) in edits.into_iter().filter(|(_, edits)| !edits.is_empty()) {
        edits.sort_by_key(|edit| edit.span);
        edits.dedup_by(|later, earlier| later.span.start < earlier.span.end);
        if path == origin.path {
            fix.edits = edits;
        } else {
            fix.files.push(FileChange::Edit { path, edits });
        }
    }
    fix.files.extend(renaming.moved.map(|Move { from, to, .. }| FileChange::Move { from, to }));
    Ok(fix)
}

/// What a plugin or a folder of commands puts before a name.
fn prefix(name: &str) -> &str {
    name.trim_end_matches(|c| c != ':' && c != '/')
}

fn check_spelling(name: &str) -> Result<(), Refusal> {
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name.ends_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    if is_plain && name.chars().count() <= LONGEST_NAME {
        return Ok(());
    }
    Err(format!(
        "{} would not work as a name. Use up to {LONGEST_NAME} letters and digits, with `-` or `_` between them.",
        code(name)
    ))
}

struct Renaming<'r, 'd> {
    document: &'r Document<'d>,
    new: &'r str,
    moved: Option<Move>,
}

impl Renaming<'_, '_> {
    fn symbol(&self) -> Symbol {
        Symbol::defined(self.document.path, &self.document.place)
    }

    fn is_subject(&self, entry: &Entry) -> bool {
        Symbol::defined(&entry.path, &entry.place).is(&self.symbol(), self.document.workspace)
    }

    /// Refuses a name that would not load in the session, or that something else has there.
    fn check_free(&self, session: &Session) -> Result<(), Refusal> {
        let (document, harness) = (self.document, session.harness.harness());
        let (title, workspace) = (harness.facts().title, document.workspace);
        let full = format!("{}{}", prefix(&document.place.id), self.new);
        let shown = code(&full);
        if let Some(problem) = harness.name_fault(&document.place, &full) {
            return Err(format!("{shown} would not work in {title}: {problem}."));
        }
        let catalog = workspace.catalog(session);
        if let Some(shipped) = catalog.shipped(&full) {
            return Err(format!("{shown} is the name of a {} of {title}.", shipped.noun()));
        }
        let namesakes = catalog.entries.iter().filter(|it| it.name == full || it.place.id == full);
        let rival = namesakes.chain(catalog.find(&full)).find(|entry| !self.is_subject(entry));
        let rival = rival.map(|entry| &entry.path);
        let Some(moved) = &self.moved else { return self.taken_by(rival, &shown) };
        self.taken_by(rival.or(moved.obstacle(workspace)), &shown)?;
        let mut own = catalog.entries.iter().filter(|entry| self.is_subject(entry));
        match own.find(|entry| moved.breaks_link(workspace, &entry.path)) {
            Some(link) => Err(format!(
                "{} is a link to it, and would break. Remove the link first.",
                code(&short_path(document, &link.path))
            )),
            None => Ok(()),
        }
    }

    fn taken_by(&self, rival: Option<&PathBuf>, shown: &str) -> Result<(), Refusal> {
        let rival = rival.map(|path| code(&short_path(self.document, path)));
        rival.map_or(Ok(()), |rival| Err(format!("{shown} is taken by {rival}.")))
    }

    /// Not what serves other projects too, where the name means something else, or what is installed.
    fn may_edit(&self, file: &SourceFile<'_>, workspace_files: &[PathBuf]) -> bool {
        let subject = &self.document.place;
        match file.place.scope {
            Scope::Managed => false,
            Scope::Personal => subject.scope == Scope::Personal,
            Scope::Plugin => {
                file.place.plugin == subject.plugin
                    || workspace_files.iter().any(|it| it == file.path)
            }
            Scope::Project | Scope::Collection => true,
        }
    }

    /// The new name in place of the one at `span`, which keeps its prefix.
    fn edit_name(&self, text: &str, span: Span) -> Edit {
        Edit::replace(Span::new(span.start + prefix(span.text(text)).len(), span.end), self.new)
    }

    fn edits_in(&self, file: &SourceFile<'_>) -> Vec<Edit> {
        let mut edits =
            Vec::from_iter(self.moved.iter().flat_map(|it| it.spelt_out(file.path, file.text)));
        for document in file.documents() {
            let mut found = Vec::new();
            for it in symbol::occurrences_of(&document, &self.symbol()) {
                match it.is_declaration {
                    true if document.is_embedded() => {
                        edits.push(self.edit_name(file.text, document.file_span(it.span)));
                    }
                    true => found.extend(self.edit_label(&document)),
                    false => found.push(self.edit_name(document.text, it.span)),
                }
            }
            found.extend(self.moved.iter().flat_map(|moved| moved.linked(&document)));
            edits.extend(found.into_iter().filter_map(|edit| document.file_edit(edit)));
        }
        edits
    }

    /// Sets `name` where it is written, and adds it where no path can carry the new name.
    fn edit_label(&self, document: &Document<'_>) -> Option<Edit> {
        let Some(span) = symbol::name_span(document) else {
            let is_needed = self.moved.is_none() && name(document).is_ok_and(|old| old != self.new);
            return is_needed
                .then(|| document.outline().set(document.text, "name", &scalar(self.new)));
        };
        let is_a_title = document.field("name").is_none()
            && !document.place.id.ends_with(span.text(document.text));
        let mut edit = self.edit_name(document.text, span);
        if edit.span == document.fields().get("name")?.value.span {
            edit.text = scalar(self.new);
        }
        (!is_a_title).then_some(edit)
    }

    fn edit_settings(
        &self,
        session: &Session,
        add: &mut impl FnMut(&Path, Vec<Edit>),
    ) -> Result<(), Refusal> {
        let workspace = self.document.workspace;
        let catalog = workspace.catalog(session);
        let place = Place { session: session.clone(), ..Place::clone(&self.document.place) };
        // A skill that the settings turn off may be reachable by no name.
        let is_ours = |name: &str| match catalog.find(name) {
            Some(entry) => self.is_subject(entry),
            None => {
                name == self.document.place.id
                    || catalog
                        .entries_in(self.document.path)
                        .any(|it| it.name == name && self.is_subject(it))
            }
        };
        for settings in session.harness.harness().settings_files(workspace, &place) {
            let Ok(text) = workspace.files().read(&settings.path) else { continue };
            let names =
                (settings.skill_names)(&text).into_iter().filter(|it| is_ours(it.text(&text)));
            let mut edits = Vec::from_iter(names.map(|span| self.edit_name(&text, span)));
            edits
                .extend(self.moved.iter().flat_map(|moved| moved.spelt_out(&settings.path, &text)));
            if settings.is_managed && !edits.is_empty() {
                let path = code(&settings.path.to_string_lossy());
                return Err(format!("{path} names it, and an administrator manages that file."));
            }
            add(&settings.path, edits);
        }
        Ok(())
    }
}
