//! What a command's `agent`, `model` and `subtask` do to an invocation.

use skill_lsp_syntax::yaml::{Node, Value};

use crate::Document;
use crate::catalog::Entry;
use crate::harness::opencode::config::Section;
use crate::harness::opencode::faults::{self, Effect};
use crate::harness::opencode::{OpenCode, agents};
use crate::place::Role;
use crate::wording::code;

/// Each one means reading a file. Only a key that is repeated in one file makes more.
const MOST_INHERITED: usize = 16;

/// The text that goes before the prompt, or else why the command fails.
pub(super) fn launch(
    generation: &OpenCode,
    document: &Document<'_>,
) -> Result<&'static str, String> {
    if document.place.role != Role::Command {
        return Ok("");
    }
    let failure = |definition: &Document<'_>| {
        definition.field("model")?;
        let faults = faults::in_fields(generation, definition).into_iter();
        Some(faults.filter(|it| it.effect == Effect::RunFails).map(|it| it.problem).next())
    };
    if let Some(problem) = merged(generation, document, failure).flatten() {
        return Err(format!("The command fails, because {problem}."));
    }
    let field = |key: &str| merged(generation, document, |it| Some(it.field(key)?.value.clone()));
    let mut is_subagent = false;
    if let Some(name) = field("agent").as_ref().and_then(Node::as_str).filter(|it| !it.is_empty()) {
        let agents = agents::all(generation, document.workspace, &document.place.session);
        match agents.iter().find(|agent| agent.name == name) {
            Some(agent) => is_subagent = agent.is_subagent,
            None if agents::are_known_to(document) => {
                return Err(format!(
                    "The command fails, because no agent is called {}.",
                    code(name)
                ));
            }
            None => {}
        }
    }
    let subagent = field("subagent").filter(|_| generation.section_of(document) == Section::Plural);
    let flag = subagent.or_else(|| field("subtask")).map(|flag| flag.value == Value::Bool(true));
    Ok(if flag.unwrap_or(is_subagent) { generation.child_preamble } else { "" })
}

/// What `read` finds in the command, or else in the strongest definition that it inherits from.
fn merged<T>(
    generation: &OpenCode,
    document: &Document<'_>,
    read: impl Fn(&Document<'_>) -> Option<T>,
) -> Option<T> {
    read(document).or_else(|| {
        let catalog = generation.merges.then(|| document.catalog())??;
        let is_this = |entry: &&Entry| entry.place.id == document.place.id;
        let entry = catalog.entries_in(document.path).filter(is_this).last()?;
        let weaker: Vec<_> = catalog.losers_to(entry).collect();
        weaker
            .iter()
            .rev()
            .take(MOST_INHERITED)
            .find_map(|it| it.with_document(document.workspace, &read).ok()?)
    })
}
