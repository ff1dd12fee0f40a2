//! The agents that a command can name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use skill_lsp_syntax::json;
use skill_lsp_syntax::yaml::{Field, Value};

use super::discovery::{self, Source};
use super::{OpenCode, config};
use crate::place::{Place, Role, Scope, Session};
use crate::{Document, Workspace};

/// With whether each is a subagent.
const SHIPPED: [(&str, bool); 4] =
    [("build", false), ("plan", false), ("general", true), ("explore", true)];

pub(super) struct Agent {
    pub name: String,
    pub path: Option<PathBuf>,
    pub is_subagent: bool,
}

pub(super) fn all(generation: &OpenCode, workspace: &Workspace, session: &Session) -> Vec<Agent> {
    let shipped =
        |(name, is_subagent): (&str, _)| Agent { name: name.into(), path: None, is_subagent };
    let mut agents = Vec::from(SHIPPED.map(shipped));
    for (source, scope) in discovery::sources(generation, workspace, session) {
        match source {
            Source::Json(path) => in_json(&mut agents, workspace, &path),
            Source::Folder(folder) => {
                let sections = ["agent", "agents", "mode", "modes"];
                for (id, path) in discovery::markdown_files(workspace, &folder, &sections) {
                    let place = Place {
                        session: session.clone(),
                        role: Role::Subagent,
                        scope,
                        id,
                        plugin: None,
                    };
                    in_markdown(&mut agents, generation, workspace, &path, place);
                }
            }
        }
    }
    agents
}

/// Whether the session has plugins, which can add agents that no file shows.
pub(crate) fn may_be_added(workspace: &Workspace, session: &Session) -> bool {
    const KEYS: [&str; 2] = ["plugin", "plugins"];
    let Some(generation) = OpenCode::of(session.harness) else { return false };
    discovery::sources(generation, workspace, session).iter().any(|(source, _)| match source {
        Source::Folder(folder) => {
            KEYS.iter().any(|key| workspace.files().is_folder(&folder.join(key)))
        }
        Source::Json(path) => config::load(workspace, path).is_some_and(|file| {
            let lists = KEYS.iter().filter_map(|key| file.find(&[key]));
            lists.flat_map(|list| json::items(&list.value)).next().is_some()
        }),
    })
}

/// Whether the agents that a command will meet are all known.
pub(super) fn are_known_to(document: &Document<'_>) -> bool {
    document.place.scope == Scope::Project
        && !may_be_added(document.workspace, &document.place.session)
}

fn in_json(agents: &mut Vec<Agent>, workspace: &Workspace, path: &Path) {
    let Some(file) = config::load(workspace, path) else { return };
    let sections = ["agent", "agents", "mode"].into_iter().filter_map(|key| file.find(&[key]));
    for agent in sections.flat_map(|section| json::members(&section.value)) {
        define(agents, &agent.key, path, json::members(&agent.value));
    }
}

fn in_markdown(
    agents: &mut Vec<Agent>,
    generation: &OpenCode,
    workspace: &Workspace,
    path: &Path,
    place: Place,
) {
    let Ok(text) = workspace.files().read(path) else { return };
    let document = Document::new(workspace, path, &text, Arc::new(place));
    let name = document.fields().get("name").filter(|_| generation.named_by_field);
    let name = name.and_then(|name| name.value.as_str()).unwrap_or(&document.place.id);
    define(agents, name, path, &document.fields().0);
}

/// Adds an agent, or changes or disables the one of that name.
fn define(agents: &mut Vec<Agent>, name: &str, path: &Path, fields: &[Field]) {
    let earlier = agents.iter().position(|agent| agent.name == name).map(|at| agents.remove(at));
    let disables = |field: &Field| {
        matches!(&*field.key, "disable" | "disabled") && field.value.value == Value::Bool(true)
    };
    if fields.iter().any(disables) {
        return;
    }
    let is_subagent = match fields.iter().find(|field| field.key == "mode") {
        Some(mode) => mode.value.as_str() == Some("subagent"),
        None => earlier.is_some_and(|agent| agent.is_subagent),
    };
    agents.push(Agent { name: name.to_owned(), path: Some(path.to_owned()), is_subagent });
}
