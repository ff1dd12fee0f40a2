//! The things that a document can name, and where it names them. Navigation and rename share this.

use std::path::{Path, PathBuf};

use skill_lsp_syntax::Span;
use skill_lsp_syntax::template::PlaceholderKind;

use crate::files::normalize;
use crate::place::{Place, Role, Session};
use crate::references::{Reference, Referent};
use crate::{Document, Workspace};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Symbol {
    /// By position, from 0.
    Argument(usize),
    /// A skill or command, by its file and, in a file that holds several, its id.
    Definition(PathBuf, Option<String>),
    Agent(PathBuf),
    File(PathBuf),
}

#[derive(Clone, Debug)]
pub(super) struct Occurrence {
    pub symbol: Symbol,
    /// A name is without its sigil.
    pub span: Span,
    pub is_declaration: bool,
    /// False where it stands for the symbol without naming it, as `$0` or the opening `---` do.
    pub is_name: bool,
}

impl Symbol {
    pub fn defined(path: &Path, place: &Place) -> Self {
        let is_markdown = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("md"));
        Self::Definition(path.to_owned(), (!is_markdown).then(|| place.id.clone()))
    }

    /// `None` for one that only its own document can name.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Argument(_) => None,
            Self::Definition(path, _) | Self::Agent(path) | Self::File(path) => Some(path),
        }
    }

    /// Like `==`, but it sees through links.
    pub fn is(&self, other: &Self, workspace: &Workspace) -> bool {
        match (self, other) {
            (Self::Definition(a, a_id), Self::Definition(b, b_id)) => {
                a_id == b_id && is_same_file(workspace, a, b)
            }
            (Self::Agent(a), Self::Agent(b)) | (Self::File(a), Self::File(b)) => {
                is_same_file(workspace, a, b)
            }
            _ => self == other,
        }
    }
}

pub(super) fn is_same_file(workspace: &Workspace, a: &Path, b: &Path) -> bool {
    let real = |path| workspace.files().canonical(path);
    a == b || real(a).is_some_and(|a| Some(a) == real(b))
}

/// What the cursor is on, or on the sigil of.
pub(super) fn at(document: &Document<'_>, offset: usize) -> Option<Occurrence> {
    let is_sigil = document.text[offset..].starts_with(['$', '/', '@']);
    let is_here =
        |it: &Occurrence| it.span.touches(offset) || is_sigil && it.span.start == offset + 1;
    let here = arguments(document).find(is_here);
    here.or_else(|| mentioned(document).into_iter().find(is_here)).or_else(|| {
        let declared = declared(document)?;
        let first_line = skill_lsp_syntax::line_around(document.text, 0);
        let is_title =
            offset == 0 || document.body().start > offset || document.text.starts_with('#');
        let name_key = document.outline().entry(document.text, "name").map(|entry| entry.key);
        let handle = name_key
            .into_iter()
            .chain(is_title.then_some(first_line))
            .find(|span| span.touches(offset));
        let by_handle = handle.map(|span| Occurrence { span, is_name: false, ..declared.clone() });
        (declared.is_name && is_here(&declared)).then_some(declared).or(by_handle)
    })
}

pub(super) fn occurrences_of(document: &Document<'_>, symbol: &Symbol) -> Vec<Occurrence> {
    let mut found = match symbol {
        Symbol::Argument(_) => arguments(document).collect(),
        Symbol::Definition(..) => {
            let named = document.skill_references().into_iter().filter_map(occurrence);
            declared(document).into_iter().chain(named).collect()
        }
        _ => Vec::from_iter(declared(document).into_iter().chain(mentioned(document))),
    };
    found.retain(|it| it.symbol.is(symbol, document.workspace));
    found.sort_by_key(|it| it.span);
    found.dedup_by_key(|it| it.span);
    found
}

fn arguments(document: &Document<'_>) -> impl Iterator<Item = Occurrence> {
    let declared =
        document.argument_names().iter().enumerate().map(|(position, name)| Occurrence {
            symbol: Symbol::Argument(position),
            span: name.span,
            is_declaration: true,
            is_name: true,
        });
    let live = document.template().placeholders.iter().filter(|it| it.is_live());
    declared.chain(live.filter_map(|placeholder| {
        let (is_name, span) =
            (matches!(placeholder.kind, PlaceholderKind::Named(_)), placeholder.span);
        Some(Occurrence {
            symbol: Symbol::Argument(document.position_of(placeholder)?),
            span: Span::new(span.start + usize::from(is_name), span.end),
            is_declaration: false,
            is_name,
        })
    }))
}

/// The skill, command or agent that the document is: at its `name`, or else at its first line.
pub(super) fn declared(document: &Document<'_>) -> Option<Occurrence> {
    let symbol = match document.place.role {
        Role::Skill | Role::Command => Symbol::defined(document.path, &document.place),
        Role::Subagent => Symbol::Agent(document.path.to_owned()),
        _ => return None,
    };
    let name = name_span(document);
    let span = name.unwrap_or_else(|| skill_lsp_syntax::line_around(document.text, 0));
    Some(Occurrence { symbol, span, is_declaration: true, is_name: name.is_some() })
}

/// The value of `name`, inside its quotes.
pub(super) fn name_span(document: &Document<'_>) -> Option<Span> {
    let written = document.fields().get("name")?.value.span.text(document.text);
    let name = written.trim().trim_matches(['"', '\'']);
    (!name.is_empty()).then(|| Span::of_slice(name, document.text))
}

/// The skills, agents and files that the document names, as far as they exist.
pub(super) fn mentioned(document: &Document<'_>) -> Vec<Occurrence> {
    let mut found = Vec::from_iter(document.references().into_iter().filter_map(occurrence));
    found.extend(supporting_files(document));
    found.sort_by_key(|it| it.span.start);
    found.dedup_by_key(|it| it.span.start);
    found
}

/// Plain paths into a skill's folder, as in "run `scripts/fill.py`". The model is told that folder.
fn supporting_files(document: &Document<'_>) -> Vec<Occurrence> {
    if document.place.role != Role::Skill {
        return Vec::new();
    }
    let (files, folder) = (document.workspace.files(), document.folder());
    let listed = files.list(folder);
    let words = document
        .body()
        .text(document.text)
        .split(|c: char| c.is_whitespace() || "`\"'()*,;".contains(c));
    let file = |word: &str| {
        let written = word.trim_end_matches(['.', ':']);
        let relative = written.strip_prefix("./").unwrap_or(written);
        let top = relative.split('/').next().filter(|_| relative.contains(['.', '/']))?;
        listed.iter().find(|entry| *entry.name == *top)?;
        let path = normalize(&folder.join(relative));
        (path != document.path && files.is_file(&path)).then(|| Occurrence {
            symbol: Symbol::File(path),
            span: Span::of_slice(written, document.text),
            is_declaration: false,
            is_name: true,
        })
    };
    words.filter_map(file).collect()
}

fn occurrence((reference, referent): (Reference, Referent<'_>)) -> Option<Occurrence> {
    let symbol = match referent {
        Referent::Entry(entry) => Symbol::defined(&entry.path, &entry.place),
        Referent::Agent(agent) => Symbol::Agent(agent.path.clone()?),
        Referent::File(path) => Symbol::File(path),
    };
    Some(Occurrence { symbol, span: reference.span, is_declaration: false, is_name: true })
}

/// The document's session in each of its harnesses.
pub(super) fn sessions(document: &Document<'_>) -> Vec<Session> {
    let session = |harness| Session { harness, ..document.place.session.clone() };
    document.harnesses().into_iter().map(session).collect()
}
