//! The subagents of a session.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::roots::Root;
use crate::catalog::Agent;
use crate::files::{EntryKind, name_of};
use crate::harness::HarnessId;
use crate::harness::claude::builtins;
use crate::harness::claude::plugins::Manifest;
use crate::place::{Place, Role, Scope, Session};
use crate::{Document, Workspace};

/// Ends a loop of links.
const DEEPEST: usize = 6;

pub(super) fn find(workspace: &Workspace, roots: &[Root], plugins: &[Manifest]) -> Vec<Agent> {
    let mut agents = Vec::new();
    for path in roots.iter().flat_map(|root| files_in(workspace, &root.agents, 0)) {
        agents.extend(declared_name(workspace, &path).map(|name| Agent { name, path: Some(path) }));
    }
    for manifest in plugins.iter().filter(|manifest| manifest.fault.is_none()) {
        for top in &manifest.agents {
            let files = if workspace.files().is_file(top) {
                vec![top.clone()]
            } else {
                files_in(workspace, top, 0)
            };
            agents.extend(files.into_iter().map(|path| in_plugin(workspace, manifest, top, path)));
        }
    }
    agents.extend(builtins::AGENTS.iter().map(|&name| Agent { name: name.into(), path: None }));
    agents
}

/// Only in a plugin do subfolders count, and the file's name stand in for `name`.
fn in_plugin(workspace: &Workspace, manifest: &Manifest, top: &Path, path: PathBuf) -> Agent {
    let own = declared_name(workspace, &path)
        .unwrap_or_else(|| name_of(&path).trim_end_matches(".md").into());
    let folders =
        path.parent().and_then(|folder| folder.strip_prefix(top).ok()).into_iter().flatten();
    let mut parts = vec![manifest.plugin.name.as_str()];
    parts.extend(folders.filter_map(|folder| folder.to_str()).chain([own.as_str()]));
    Agent { name: parts.join(":"), path: Some(path) }
}

fn files_in(workspace: &Workspace, folder: &Path, depth: usize) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for entry in workspace.files().list(folder).iter() {
        match entry.kind {
            EntryKind::Folder if depth < DEEPEST => {
                paths.extend(files_in(workspace, &folder.join(&*entry.name), depth + 1))
            }
            EntryKind::File if entry.name.ends_with(".md") => paths.push(folder.join(&*entry.name)),
            _ => {}
        }
    }
    paths
}

fn declared_name(workspace: &Workspace, path: &Path) -> Option<String> {
    struct AgentName(Option<String>);
    let read = || {
        let text = workspace.files().read(path).ok()?;
        let session = Session::new(HarnessId::ClaudeCode, path.parent()?);
        let place = Place {
            session,
            role: Role::Subagent,
            scope: Scope::Project,
            id: String::new(),
            plugin: None,
        };
        let document = Document::new(workspace, path, &text, Arc::new(place)).read_as_meant();
        Some(document.fields().get("name")?.value.as_str()?.to_owned())
    };
    workspace.memo(path, || AgentName(read())).0.clone()
}
