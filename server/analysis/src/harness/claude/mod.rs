//! Claude Code.

mod arguments;
mod builtins;
pub(crate) mod discovery;
pub(crate) mod exit;
pub(crate) mod fields;
pub(crate) mod frontmatter;
mod injections;
mod launch;
pub(crate) mod listing;
pub(crate) mod permission;
pub(crate) mod plugins;
mod renaming;
mod render;
pub(crate) mod settings;
mod variables;

use skill_lsp_syntax::template::Template;

use super::{ArgumentName, Facts, Harness, HarnessId, Header, SettingsFile, Summary, Verdict};
use crate::catalog::{Catalog, Listing};
use crate::place::{Place, Role, Session};
use crate::render::{Invocation, Prompt, Rendering};
use crate::{Document, Fix, Workspace};

pub struct ClaudeCode;

static FACTS: Facts = Facts {
    id: HarnessId::ClaudeCode,
    name: "claude-code",
    title: "Claude Code",
    product: "Claude Code",
    version: "2.1.358",
    skill_sigil: '/',
    first_position: 0,
    backslash_escapes: true,
    description_limit: Some(1536),
    fields: fields::FIELDS,
    variables: variables::VARIABLES,
};

impl Harness for ClaudeCode {
    fn facts(&self) -> &'static Facts {
        &FACTS
    }

    fn header(&self, document: &Document<'_>) -> Header {
        frontmatter::header(document)
    }

    fn summarize(&self, document: &Document<'_>) -> Summary {
        fields::summarize(document)
    }

    fn argument_names(&self, document: &Document<'_>) -> Vec<ArgumentName> {
        arguments::declared_names(document)
    }

    fn template(&self, document: &Document<'_>) -> Template {
        render::template(document)
    }

    fn fills_arguments(&self, role: Role) -> bool {
        role.is_definition()
    }

    fn split_arguments(&self, typed: &str) -> Vec<String> {
        arguments::split(typed)
    }

    fn verdict(&self, document: &Document<'_>, command: &str) -> Verdict {
        permission::verdict(document, command)
    }

    fn empty_output_notice(&self) -> Option<&'static str> {
        Some(launch::NO_OUTPUT)
    }

    fn aborts_on_exit(&self, command: &str, status: i32) -> bool {
        exit::aborts(command, status)
    }

    fn render(&self, document: &Document<'_>, invocation: &Invocation<'_>) -> Rendering {
        render::render(document, invocation)
    }

    fn substituted(&self, document: &Document<'_>, invocation: &Invocation<'_>) -> Option<Prompt> {
        Some(render::substituted(document, invocation))
    }

    fn discover(&self, workspace: &Workspace, session: &Session) -> Catalog {
        discovery::discover(workspace, session)
    }

    fn settings_files(&self, workspace: &Workspace, place: &Place) -> Vec<SettingsFile> {
        renaming::settings_files(workspace, place)
    }

    fn name_fault(&self, place: &Place, name: &str) -> Option<&'static str> {
        discovery::id_fault(name, place)
    }

    fn guard(&self, document: &Document<'_>) -> Option<Fix> {
        let edit = document.outline().set(document.text, "disable-model-invocation", "true");
        Some(Fix::unsafe_("Add `disable-model-invocation: true`", [edit]))
    }

    fn description_cut(&self, document: &Document<'_>) -> Option<super::Cut> {
        fields::description_cut(document)
    }

    fn reasoning_keyword(&self) -> Option<&'static str> {
        Some("ultrathink")
    }

    fn listing_entry(&self, document: &Document<'_>) -> Option<String> {
        listing::entry(document)
    }

    fn listing(&self, workspace: &Workspace, session: &Session, catalog: &Catalog) -> Listing {
        listing::listing(workspace, session, catalog)
    }
}
