//! The harnesses. Each is one module that implements [`Harness`], and its tables in [`Facts`].
//!
//! Rules and previews ask the trait and the tables. They never branch on a harness's name.

pub mod claude;
pub mod codex;
mod facts;
mod header;
pub mod opencode;
mod settings_file;
mod summary;
mod verdict;

pub use facts::{Applies, Facts, FieldSpec, Values};
pub use header::{Header, Status};
use serde::{Deserialize, Serialize};
pub use settings_file::SettingsFile;
use skill_lsp_syntax::Span;
use skill_lsp_syntax::template::Template;
pub use summary::{Cut, Identity, Summary};
pub use verdict::{Grant, Permission, Verdict};

use crate::catalog::{Catalog, Listing};
use crate::place::{Place, Role, Session};
use crate::render::{Invocation, Prompt, Rendering};
use crate::{Document, Fix, Workspace};

/// Fewer files than this are not worth another thread.
const BATCH: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum HarnessId {
    #[serde(rename = "claude-code")]
    ClaudeCode,
    #[serde(rename = "opencode")]
    OpenCode,
    #[serde(rename = "opencode-v2")]
    OpenCodeV2,
    #[serde(rename = "codex")]
    Codex,
}

impl HarnessId {
    pub const ALL: [Self; 4] = [Self::ClaudeCode, Self::OpenCode, Self::OpenCodeV2, Self::Codex];

    pub fn harness(self) -> &'static dyn Harness {
        match self {
            Self::ClaudeCode => &claude::ClaudeCode,
            Self::OpenCode => &opencode::V1,
            Self::OpenCodeV2 => &opencode::V2,
            Self::Codex => &codex::Codex,
        }
    }

    pub fn facts(self) -> &'static Facts {
        self.harness().facts()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invoker {
    User,
    Model,
}

/// A name declared for an argument.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ArgumentName {
    pub name: String,
    pub span: Span,
}

pub trait Harness: Sync {
    fn facts(&self) -> &'static Facts;

    /// Splits and parses the frontmatter.
    fn header(&self, document: &Document<'_>) -> Header;

    /// What the fields mean. It may read the document's place, but no catalog.
    fn summarize(&self, document: &Document<'_>) -> Summary;

    fn argument_names(&self, _document: &Document<'_>) -> Vec<ArgumentName> {
        Vec::new()
    }

    /// The placeholders and injections in the body, for an invocation by the user.
    fn template(&self, document: &Document<'_>) -> Template;

    /// Whether it puts arguments into this kind of file, whoever invokes it.
    fn fills_arguments(&self, _role: Role) -> bool {
        false
    }

    /// Splits what the user types after the name.
    fn split_arguments(&self, _typed: &str) -> Vec<String> {
        Vec::new()
    }

    /// Whether an injected command, after substitution, may run.
    fn verdict(&self, document: &Document<'_>, command: &str) -> Verdict;

    /// What the model gets in place of an injected command's empty output.
    fn empty_output_notice(&self) -> Option<&'static str> {
        None
    }

    /// Whether `command` exiting with `status` aborts the invocation.
    fn aborts_on_exit(&self, _command: &str, _status: i32) -> bool {
        false
    }

    /// The prompt once arguments and variables are in, before any command is judged or run.
    /// `None` where the harness substitutes nothing.
    fn substituted(
        &self,
        _document: &Document<'_>,
        _invocation: &Invocation<'_>,
    ) -> Option<Prompt> {
        None
    }

    /// What the model receives.
    fn render(&self, document: &Document<'_>, invocation: &Invocation<'_>) -> Rendering;

    /// Finds what loads in a session.
    fn discover(&self, workspace: &Workspace, session: &Session) -> Catalog;

    /// The document's entry in the model's list, budget aside. `None` if it has none.
    fn listing_entry(&self, document: &Document<'_>) -> Option<String>;

    /// What becomes of a description that is too long, under the session's settings.
    fn description_cut(&self, _document: &Document<'_>) -> Option<Cut> {
        None
    }

    /// Whether rules of its own report the values that it refuses.
    fn has_value_rules(&self) -> bool {
        false
    }

    /// A word in the body that asks the model for deeper reasoning.
    fn reasoning_keyword(&self) -> Option<&'static str> {
        None
    }

    /// The model's whole list.
    fn listing(&self, _workspace: &Workspace, _session: &Session, _catalog: &Catalog) -> Listing {
        Listing::default()
    }

    /// The change that keeps the model from starting the document by itself, if there is one.
    fn guard(&self, _document: &Document<'_>) -> Option<Fix> {
        None
    }

    /// Undoes a [`Self::guard`] that is kept outside the frontmatter.
    fn unguard(&self, _document: &Document<'_>) -> Option<Fix> {
        None
    }

    /// Why a plain word would not do as the name of what is at `place`, as a clause.
    fn name_fault(&self, _place: &Place, _name: &str) -> Option<&'static str> {
        None
    }

    /// The settings that may name what is at `place`.
    fn settings_files(&self, workspace: &Workspace, place: &Place) -> Vec<SettingsFile>;

    /// What the user types to start the document.
    fn invocation(&self, document: &Document<'_>) -> String {
        let sigil = if document.place.role == Role::Skill { self.facts().skill_sigil } else { '/' };
        format!(
            "{sigil}{}",
            document.summary().identity.label.as_ref().unwrap_or(&document.place.id)
        )
    }
}
