//! Which commands and skills load in a session, and who wins each name.

mod sources;
mod walk;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
pub(crate) use sources::config_files;
pub(super) use sources::{Layout, Source, V1, V2, personal_folder, sources, up_to_repository};
pub(super) use walk::{files, markdown_files};

use super::config::permission::Permissions;
use super::faults::Effect;
use super::{OpenCode, agents, config};
use crate::catalog::{Agent, Catalog, Clash, Entry, Shipped, Skipped};
use crate::harness::{BATCH, Summary};
use crate::place::{Place, Role, Scope, Session};
use crate::{SourceFile, Workspace};

pub(super) fn discover(generation: &OpenCode, workspace: &Workspace, session: &Session) -> Catalog {
    let mut found = Found {
        generation,
        workspace,
        session,
        entries: Vec::new(),
        skipped: Vec::new(),
        failure: None,
    };
    for (source, scope) in sources(generation, workspace, session) {
        match source {
            Source::Json(path) => found.add_config(&path, scope),
            Source::Folder(folder) => {
                let commands = markdown_files(workspace, &folder, &["command", "commands"]);
                found.add_files(commands, Role::Command, scope);
            }
        }
    }
    for (root, scope) in sources::skill_roots(generation, workspace, session) {
        let skills = walk::skills(&generation.layout, workspace, &root, &mut found.skipped);
        found.add_files(skills, Role::Skill, scope);
    }
    found.into_catalog()
}

struct Found<'a> {
    generation: &'a OpenCode,
    workspace: &'a Workspace,
    session: &'a Session,
    /// Weakest first.
    entries: Vec<Entry>,
    skipped: Vec<Skipped>,
    failure: Option<String>,
}

impl Found<'_> {
    fn place(&self, role: Role, scope: Scope, id: String) -> Place {
        Place { session: self.session.clone(), role, scope, id, plugin: None }
    }

    fn fail(&mut self, path: &Path, reason: &str) {
        self.failure.get_or_insert_with(|| format!("{}: {reason}", path.display()));
    }

    fn add_config(&mut self, path: &Path, scope: Scope) {
        let Some(file) = config::load(self.workspace, path) else { return };
        let faults = config::faults(self.generation, self.workspace, &file);
        if let Some(fault) = faults.iter().find(|fault| fault.effect == Effect::BreaksProject) {
            self.fail(path, &fault.problem.to_string());
        }
        if file.root().is_none() {
            return;
        }
        let place = self.place(Role::HarnessConfig, scope, String::new());
        let file = SourceFile::at(self.workspace, path, &file.text, place);
        let mut commands: Vec<_> = file.documents().skip(1).collect();
        let generation = self.generation;
        commands.sort_by_key(|it| generation.section_of(it) == generation.stronger_section);
        for command in commands {
            let (place, summary) = (Place::clone(&command.place), command.summary().clone());
            self.add(path.to_owned(), command.first_line(), place, Arc::new(summary));
        }
    }

    fn add_files(&mut self, files: Vec<(String, PathBuf)>, role: Role, scope: Scope) {
        let read = files.into_par_iter().with_min_len(BATCH).filter_map(|(id, path)| {
            let place = self.place(role, scope, id);
            Some((self.workspace.summary(&path, &place)?, path, place))
        });
        for (summary, path, place) in read.collect::<Vec<_>>() {
            self.add(path, 0, place, summary);
        }
    }

    fn add(&mut self, path: PathBuf, line: usize, place: Place, summary: Arc<Summary>) {
        let name = summary.identity.label.as_ref().unwrap_or(&place.id).clone();
        if let Some(reason) = summary.identity.rejected.clone() {
            if summary.identity.breaks_project {
                self.fail(&path, &reason);
            }
            self.skipped.push(Skipped { name, path, reason, cause: None, is_fault: false });
            return;
        }
        let place = self.workspace.shared_place(&path, place);
        self.entries.push(Entry {
            name,
            path,
            line,
            place,
            summary,
            user_invocable: false,
            model_invocable: false,
            shadowed_by: None,
        });
    }

    fn into_catalog(self) -> Catalog {
        let Self { generation, workspace, session, .. } = self;
        let (mut entries, links) = without_links(workspace, self.entries);
        settle_names(generation, &mut entries);
        let mut catalog = Catalog::new(entries);
        links.iter().for_each(|(index, path)| catalog.add_path(*index, path));
        self.skipped.into_iter().for_each(|file| catalog.skip(file));
        catalog.failure = self.failure;
        catalog.clash = if generation.layout.skills_race { Clash::Race } else { Clash::Precedence };
        let layout = &generation.layout;
        catalog.shipped.extend(layout.shipped_skills.iter().map(|&name| (name, Shipped::Skill)));
        catalog
            .shipped
            .extend(layout.shipped_commands.iter().map(|&name| (name, Shipped::Command)));
        let agents = agents::all(generation, workspace, session).into_iter();
        catalog.agents = agents.map(|agent| Agent { name: agent.name, path: agent.path }).collect();
        offer(generation, workspace, session, &mut catalog);
        catalog
    }
}

/// Keeps the strongest of the entries that are one file under one name, as a linked skill is.
/// Returns the others' paths, each with the index of the entry that stands for it.
fn without_links(
    workspace: &Workspace,
    entries: Vec<Entry>,
) -> (Vec<Entry>, Vec<(usize, PathBuf)>) {
    let mut namesakes = FxHashMap::<_, usize>::default();
    entries.iter().for_each(|entry| *namesakes.entry(entry.name.clone()).or_default() += 1);
    let (mut kept, mut links) = (Vec::with_capacity(entries.len()), Vec::new());
    let mut files = FxHashMap::default();
    for entry in entries.into_iter().rev() {
        let real = (namesakes[&entry.name] > 1).then(|| workspace.files().canonical(&entry.path));
        let first = real.flatten().map(|real| {
            *files
                .entry((real, entry.line, entry.place.role, entry.name.clone()))
                .or_insert(kept.len())
        });
        let is_link = |other: &Entry| other.path != entry.path;
        match first {
            Some(index) if kept.get(index).is_some_and(is_link) => links.push((index, entry.path)),
            _ => kept.push(entry),
        }
    }
    kept.reverse();
    links.iter_mut().for_each(|(index, _)| *index = kept.len() - 1 - *index);
    (kept, links)
}

/// The last command of a name shadows the other commands, and the last skill the other skills.
fn settle_names(generation: &OpenCode, entries: &mut [Entry]) {
    let mut winners = FxHashMap::default();
    for index in (0..entries.len()).rev() {
        let role = entries[index].place.role;
        let winner = *winners.entry((role, entries[index].name.clone())).or_insert(index);
        if winner == index {
            continue;
        }
        entries[index].shadowed_by = Some(winner);
        let inherits = generation.merges && role == Role::Command;
        if inherits && entries[winner].summary.description.is_empty() {
            let description = entries[index].summary.description.clone();
            Arc::make_mut(&mut entries[winner].summary).description = description;
        }
    }
}

/// Decides what each spelling starts. Commands come first in `entries`, and so beat skills.
fn offer(generation: &OpenCode, workspace: &Workspace, session: &Session, catalog: &mut Catalog) {
    let files = config_files(workspace, session);
    let permissions = Permissions::new(generation, files.iter().filter_map(|file| file.root()));
    let is_denied = permissions.denier();
    for (index, entry) in catalog.entries.iter_mut().enumerate() {
        if entry.shadowed_by.is_some() {
            continue;
        }
        let is_skill = entry.place.role == Role::Skill;
        let spelling = if is_skill && !generation.skills_are_commands {
            format!("{}{}", generation.facts.skill_sigil, entry.name)
        } else {
            entry.name.clone()
        };
        if !(is_skill && generation.layout.shipped_commands.contains(&&*spelling)) {
            entry.user_invocable = *catalog.typed.entry(spelling).or_insert(index) == index;
        }
        if is_skill && is_denied(&entry.name) {
            catalog.notes.insert(index, "a `permission.skill` rule keeps it from the model".into());
        } else if is_skill {
            entry.model_invocable = !entry.summary.identity.hidden_from_model;
            catalog.called.insert(entry.name.clone(), index);
        }
    }
}
