//! A document's entry in one catalog, and the words and fixes that all its findings share.

use crate::catalog::{Catalog, Entry};
use crate::files::name_of;
use crate::place::Scope;
use crate::rules::names::{rename, shown};
use crate::wording::code;
use crate::{Document, Finding, Fix};

pub(super) struct Subject<'a, 'd> {
    pub doc: &'a Document<'d>,
    pub catalog: &'a Catalog,
    pub entry: &'a Entry,
    pub title: &'static str,
    pub noun: &'static str,
}

impl<'a, 'd> Subject<'a, 'd> {
    pub fn of(doc: &'a Document<'d>, catalog: &'a Catalog) -> Option<Self> {
        let entry = doc.entry_in(catalog)?;
        Some(Self { doc, catalog, entry, title: doc.facts().title, noun: entry.place.role.noun() })
    }

    pub fn is(&self, other: &Entry) -> bool {
        std::ptr::eq(self.entry, other)
    }

    pub fn finding(&self, message: String) -> Finding {
        Finding::new(self.doc.title_span(), message).fix(self.rename())
    }

    pub fn note(&self, message: String) -> Finding {
        self.finding(message).loud_if(false)
    }

    pub fn typed(&self, name: &str) -> String {
        code(&format!("{}{name}", self.entry.sigil()))
    }

    /// "the personal skill `~/.claude/skills/a/SKILL.md`".
    pub fn describe(&self, other: &Entry) -> String {
        let scope = other.place.scope;
        let scope = (scope != self.entry.place.scope).then(|| format!("{} ", scope.name()));
        let within = if is_in_config(other) { "in " } else { "" };
        let (noun, path) = (other.place.role.noun(), shown(self.doc, &other.path));
        format!("the {}{noun} {within}{path}", scope.unwrap_or_default())
    }

    /// To a name that says whose it is, and that nothing else has.
    fn rename(&self) -> Option<Fix> {
        let (doc, id) = (self.doc, &self.entry.place.id);
        // Where the `name` field gives the name, moving the folder would not change it.
        let by_label = self.entry.name != *id && self.catalog.find(id).is_none_or(|it| self.is(it));
        let stem =
            if by_label { doc.field("name")?.value.as_str()? } else { rename::own_part(doc) };
        let project = rename::slug(name_of(&doc.place.session.cwd));
        let telling = match doc.place.scope {
            Scope::Project if !project.is_empty() => format!("{project}-{stem}"),
            Scope::Plugin => format!("{stem}-{}", self.noun),
            _ => format!("my-{stem}"),
        };
        let names = [telling, format!("{stem}-2")];
        let to = if by_label { rename::label_to } else { rename::to };
        names.iter().filter(|name| self.catalog.find(name).is_none()).find_map(|name| to(doc, name))
    }
}

pub(super) fn is_in_config(entry: &Entry) -> bool {
    entry.path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("md"))
}
