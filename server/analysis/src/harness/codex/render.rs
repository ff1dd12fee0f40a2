//! The model gets the file as it is, frontmatter and all.

use skill_lsp_syntax::template::{
    Inert, Injection, Placeholder, Skipped, Template, claude_injections, claude_placeholders,
};

use super::mentions::{self, Origin};
use crate::Document;
use crate::harness::Invoker;
use crate::place::Role;
use crate::render::{Invocation, MarkKind, Outcome, Prompt, Rendering};

/// Nothing is live. What Claude Code would replace or run comes back as unavailable.
pub(super) fn template(document: &Document<'_>) -> Template {
    let (text, start) = (document.text, document.body().start);
    let placeholders = claude_placeholders::find(text, start, &[]).into_iter();
    let injections = claude_injections::find(text, start).into_iter();
    Template {
        placeholders: placeholders
            .filter(Placeholder::is_live)
            .map(|placeholder| Placeholder { inert: Some(Inert::Unavailable), ..placeholder })
            .collect(),
        injections: injections
            .filter(Injection::is_live)
            .map(|injection| Injection { skipped: Some(Skipped::Unavailable), ..injection })
            .collect(),
    }
}

/// The user's own message, arguments included, goes first and unchanged; this follows it.
/// The model gets no wrapper, since it reads the file itself.
pub(super) fn render(document: &Document<'_>, invocation: &Invocation<'_>) -> Rendering {
    if document.place.role != Role::Skill {
        let reason = "Codex reads only skills, not prompt or command files";
        return Outcome::UnknownCommand(Some(reason.to_owned())).into();
    }
    let mut prompt = Prompt::default();
    if invocation.by == Invoker::Model {
        prompt.push(document.text, None);
    } else {
        let (name, origin) =
            (mentions::name(document), Origin::of(document.workspace, document.path));
        let opener =
            format!("<skill>\n<name>{name}</name>\n<path>{}</path>\n", origin.path.display());
        prompt.push(&opener, Some(MarkKind::Added));
        prompt.push(document.text, None);
        prompt.push("\n</skill>", Some(MarkKind::Added));
    }
    Outcome::Rendered(prompt).into()
}
