//! Where a document names a skill, an agent or a file, and what that leads to.
//!
//! References are found in the raw text. Whether one is only a sample is for the caller to judge.

mod names;
mod paths;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub(crate) use names::{agent, calls, mentions, preloads};
pub use paths::FileReference;
pub(crate) use paths::{attachment_base, files};
use skill_lsp_syntax::Span;

use crate::Document;
use crate::catalog::{Agent, Catalog, Entry};
use crate::harness::Invoker;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference {
    /// The bare name or path: no sigil, quotes, variable or `#fragment`.
    pub span: Span,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// `/name`, or Codex's `$name`. One that does not resolve is just text.
    Mention,
    /// `Skill(name)`, in a rule or in the body, and "the `name` skill".
    Call,
    /// An item of a subagent's `skills`.
    Preload,
    /// The value of `agent`.
    Agent,
    /// `[label](path)`.
    Link,
    /// `@path`.
    Attachment,
    /// `${CLAUDE_SKILL_DIR}/path`, and the like.
    VariablePath,
}

#[derive(Clone, Debug)]
pub enum Referent<'c> {
    Entry(&'c Entry),
    Agent(&'c Agent),
    /// A file or folder that exists.
    File(PathBuf),
}

impl Document<'_> {
    /// The references that lead somewhere, in the order of the text.
    pub fn references(&self) -> Vec<(Reference, Referent<'_>)> {
        let mut found = self.skill_references();
        let files = files(self).into_iter().filter_map(|file| {
            self.workspace.files().kind(&file.path)?;
            Some((file.reference, Referent::File(file.path)))
        });
        found.extend(files);
        found.extend(agent(self).and_then(|reference| {
            let agent = self.catalog()?.agent(reference.span.text(self.text))?;
            Some((reference, Referent::Agent(agent)))
        }));
        found.sort_by_key(|(reference, _)| reference.span);
        found.dedup_by_key(|(reference, _)| reference.span);
        found
    }

    /// Only those to skills and commands, in no order. They cost no look at the disk.
    pub fn skill_references(&self) -> Vec<(Reference, Referent<'_>)> {
        let Some(catalog) = self.catalog() else { return Vec::new() };
        let named = mentions(self).chain(calls(self)).chain(preloads(self));
        let resolved = named.filter_map(|reference| {
            Some((reference, Referent::Entry(self.entry_named(catalog, reference)?)))
        });
        resolved.collect()
    }

    /// The skill or command that a mention, call or preload names.
    pub(crate) fn entry_named<'c>(
        &self,
        catalog: &'c Catalog,
        reference: Reference,
    ) -> Option<&'c Entry> {
        let name = reference.span.text(self.text);
        let for_model =
            || catalog.resolve(name, Invoker::Model).filter(|_| reference.kind != Kind::Mention);
        let found = for_model().or_else(|| catalog.find(name));
        if found.is_some() || reference.kind != Kind::Preload {
            return found;
        }
        // A preload also reaches a plugin's skill by its last part.
        let own = self.place.plugin.as_deref().map(|plugin| &plugin.name);
        own.into_iter()
            .chain(&catalog.plugins)
            .find_map(|plugin| catalog.find(&format!("{plugin}:{name}")))
    }
}
