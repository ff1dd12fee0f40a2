//! OpenCode, in its two generations. One implementation serves both; [`V1`] and [`V2`] say how
//! they differ.

pub(crate) mod agents;
pub(crate) mod attachments;
pub(crate) mod config;
mod discovery;
pub(crate) mod faults;
mod fields;
mod frontmatter;
mod generation;
mod js_yaml;
mod listing;
mod renaming;
mod render;
mod unguard;

pub(crate) use config::deny::deny_skill;
pub(crate) use discovery::config_files;
pub(crate) use fields::flag;
pub use generation::generation;
use skill_lsp_syntax::template::Template;

use super::{Facts, Grant, Harness, HarnessId, Header, SettingsFile, Summary, Verdict};
use crate::catalog::{Catalog, Listing};
use crate::place::{Place, Role, Session};
use crate::render::{Invocation, Prompt, Rendering};
use crate::{Document, Fix, Workspace};

pub struct OpenCode {
    facts: &'static Facts,
    /// `$0` and `$01` are placeholders.
    zero_is_placeholder: bool,
    /// Positions are replaced first, then `$ARGUMENTS` in the result by JavaScript's `replaceAll`.
    substitutes_twice: bool,
    /// The prompt is trimmed after shell blocks have run, rather than before.
    trims_last: bool,
    keeps_stderr: bool,
    pub(crate) attaches_files: bool,
    /// What the prompt of a child session starts with.
    child_preamble: &'static str,
    /// `/name` renders a skill as a command.
    pub(crate) skills_are_commands: bool,
    /// `name` decides what a skill, command or agent is called.
    pub(crate) named_by_field: bool,
    /// A file whose YAML is invalid and untouched by the repair loads as plain text.
    keeps_unparsed_files: bool,
    repairs_after_bom: bool,
    /// Invalid configuration stops the project from opening, rather than being skipped.
    pub(crate) is_strict: bool,
    /// Definitions of one name merge field by field, rather than replace each other.
    merges: bool,
    /// Which key of a configuration file wins a name that both have.
    pub(crate) stronger_section: config::Section,
    reads_permission_list: bool,
    layout: discovery::Layout,
}

pub static V1: OpenCode = OpenCode {
    facts: &Facts {
        id: HarnessId::OpenCode,
        name: "opencode",
        title: "OpenCode V1",
        version: "1.19.5",
        skill_sigil: '/',
        fields: fields::V1,
        ..V2_FACTS
    },
    zero_is_placeholder: true,
    substitutes_twice: true,
    trims_last: true,
    keeps_stderr: false,
    attaches_files: true,
    child_preamble: "",
    skills_are_commands: true,
    named_by_field: true,
    keeps_unparsed_files: true,
    repairs_after_bom: false,
    is_strict: true,
    merges: true,
    stronger_section: config::Section::Singular,
    reads_permission_list: false,
    layout: discovery::V1,
};

pub static V2: OpenCode = OpenCode {
    facts: &V2_FACTS,
    zero_is_placeholder: false,
    substitutes_twice: false,
    trims_last: false,
    keeps_stderr: true,
    attaches_files: false,
    child_preamble: "You are a subagent spawned by another session.\n",
    skills_are_commands: false,
    named_by_field: false,
    keeps_unparsed_files: false,
    repairs_after_bom: true,
    is_strict: false,
    merges: false,
    stronger_section: config::Section::Plural,
    reads_permission_list: true,
    layout: discovery::V2,
};

const V2_FACTS: Facts = Facts {
    id: HarnessId::OpenCodeV2,
    name: "opencode-v2",
    title: "OpenCode V2",
    product: "OpenCode",
    version: "2.2.5",
    skill_sigil: '@',
    first_position: 1,
    backslash_escapes: false,
    description_limit: None,
    fields: fields::V2,
    variables: &[],
};

impl OpenCode {
    /// `None` for another harness.
    pub(crate) fn of(harness: HarnessId) -> Option<&'static Self> {
        [&V1, &V2].into_iter().find(|generation| generation.facts.id == harness)
    }
}

impl Harness for OpenCode {
    fn facts(&self) -> &'static Facts {
        self.facts
    }

    fn header(&self, document: &Document<'_>) -> Header {
        frontmatter::header(self, document)
    }

    fn summarize(&self, document: &Document<'_>) -> Summary {
        fields::summarize(self, document)
    }

    fn has_value_rules(&self) -> bool {
        true
    }

    fn template(&self, document: &Document<'_>) -> Template {
        render::template(self, document)
    }

    fn fills_arguments(&self, role: Role) -> bool {
        role == Role::Command
    }

    fn split_arguments(&self, typed: &str) -> Vec<String> {
        render::split(typed).into_iter().map(str::to_owned).collect()
    }

    fn verdict(&self, _document: &Document<'_>, _command: &str) -> Verdict {
        Verdict::allowed(Grant::Unchecked, "OpenCode runs shell blocks without asking")
    }

    fn substituted(&self, document: &Document<'_>, invocation: &Invocation<'_>) -> Option<Prompt> {
        render::substituted(self, document, invocation)
    }

    fn render(&self, document: &Document<'_>, invocation: &Invocation<'_>) -> Rendering {
        render::render(self, document, invocation)
    }

    fn discover(&self, workspace: &Workspace, session: &Session) -> Catalog {
        discovery::discover(self, workspace, session)
    }

    fn listing_entry(&self, document: &Document<'_>) -> Option<String> {
        listing::entry(self, document)
    }

    fn listing(&self, workspace: &Workspace, _session: &Session, catalog: &Catalog) -> Listing {
        listing::listing(self, workspace, catalog)
    }

    fn settings_files(&self, workspace: &Workspace, place: &Place) -> Vec<SettingsFile> {
        renaming::settings_files(workspace, place)
    }

    fn unguard(&self, document: &Document<'_>) -> Option<Fix> {
        unguard::unguard(document)
    }

    fn guard(&self, document: &Document<'_>) -> Option<Fix> {
        const KEY: &str = "disable-model-invocation";
        if document.place.role != Role::Skill {
            return None;
        }
        if self.facts.field(KEY).is_some() {
            let edit = document.outline().set(document.text, KEY, "true");
            return Some(Fix::unsafe_(format!("Add `{KEY}: true`"), [edit]));
        }
        let name = document.summary().identity.label.as_ref().unwrap_or(&document.place.id);
        deny_skill(document.workspace, &document.place.session, name)
    }
}
