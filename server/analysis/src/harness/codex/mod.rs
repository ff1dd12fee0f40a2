//! Codex. It has skills and nothing else: no commands, no arguments, no injections.

mod config;
mod discovery;
mod fields;
mod frontmatter;
mod listing;
pub(crate) mod mentions;
pub(crate) mod policy;
mod renaming;
mod render;
pub(crate) mod shape;
mod tabs;
mod unguard;

use skill_lsp_syntax::template::Template;

use super::{Facts, Harness, HarnessId, Header, SettingsFile, Summary, Verdict};
use crate::catalog::{Catalog, Listing};
use crate::place::{Place, Session};
use crate::render::{Invocation, Rendering};
use crate::{Document, Fix, Workspace};

pub struct Codex;

static FACTS: Facts = Facts {
    id: HarnessId::Codex,
    name: "codex",
    title: "Codex",
    product: "Codex",
    version: "0.177.4",
    skill_sigil: '$',
    first_position: 1,
    backslash_escapes: false,
    description_limit: Some(listing::LONGEST_DESCRIPTION),
    fields: fields::FIELDS,
    variables: &[],
};

impl Harness for Codex {
    fn facts(&self) -> &'static Facts {
        &FACTS
    }

    fn header(&self, document: &Document<'_>) -> Header {
        frontmatter::header(document.text)
    }

    fn summarize(&self, document: &Document<'_>) -> Summary {
        fields::summarize(document)
    }

    fn template(&self, document: &Document<'_>) -> Template {
        render::template(document)
    }

    fn verdict(&self, _document: &Document<'_>, _command: &str) -> Verdict {
        Verdict::refused("Codex runs no commands from a skill")
    }

    fn render(&self, document: &Document<'_>, invocation: &Invocation<'_>) -> Rendering {
        render::render(document, invocation)
    }

    fn discover(&self, workspace: &Workspace, session: &Session) -> Catalog {
        discovery::discover(workspace, session)
    }

    fn listing_entry(&self, document: &Document<'_>) -> Option<String> {
        listing::entry(document)
    }

    fn description_cut(&self, _document: &Document<'_>) -> Option<super::Cut> {
        let consequence = format!(
            "older Codex releases refuse such a skill, while {} loads it and cuts the rest",
            FACTS.version
        );
        let (limit, unit) = (listing::LONGEST_DESCRIPTION, skill_lsp_syntax::Unit::Char);
        Some(super::Cut { limit, unit, ellipsis: "...", consequence })
    }

    fn listing(&self, workspace: &Workspace, _session: &Session, catalog: &Catalog) -> Listing {
        listing::listing(workspace, catalog)
    }

    fn settings_files(&self, workspace: &Workspace, _place: &Place) -> Vec<SettingsFile> {
        renaming::settings_files(workspace)
    }

    fn name_fault(&self, _place: &Place, name: &str) -> Option<&'static str> {
        (!mentions::can_be_mentioned(name)).then_some("no `$` mention can reach it")
    }

    fn unguard(&self, document: &Document<'_>) -> Option<Fix> {
        unguard::unguard(document)
    }

    fn guard(&self, document: &Document<'_>) -> Option<Fix> {
        policy::guard(document.workspace, document.folder())
    }

    fn invocation(&self, document: &Document<'_>) -> String {
        format!("${}", mentions::name(document))
    }
}
