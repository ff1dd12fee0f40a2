//! Everything that loads, at a glance.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::standing::invocation_of;
use crate::Workspace;
use crate::catalog::{Budget, Catalog, Entry};
use crate::harness::HarnessId;
use crate::place::{Role, Session};

/// What loads in one session.
pub struct Project {
    pub session: Session,
    pub catalog: Arc<Catalog>,
    pub budget: Option<Budget>,
    over_budget: FxHashSet<usize>,
}

pub struct ProjectEntry<'p> {
    pub entry: &'p Entry,
    pub invocation: String,
    /// Whether the listing's budget cost it its description.
    pub over_budget: bool,
}

impl Project {
    pub fn new(workspace: &Workspace, session: Session) -> Self {
        let catalog = workspace.catalog(&session);
        let listing = session.harness.harness().listing(workspace, &session, &catalog);
        let over_budget = listing.lines.iter().filter(|it| it.over_budget).map(|it| it.entry);
        Self { session, catalog, budget: listing.budget, over_budget: over_budget.collect() }
    }

    pub fn entries(&self) -> impl Iterator<Item = ProjectEntry<'_>> {
        self.catalog.entries.iter().enumerate().map(|(index, entry)| ProjectEntry {
            entry,
            invocation: invocation_of(entry),
            over_budget: self.over_budget.contains(&index),
        })
    }
}

/// The sessions that judge the `files` in `folders`, or all the files if there is no folder.
///
/// A folder with no such file gets Claude Code's, where the user's personal skills show.
pub fn sessions(workspace: &Workspace, folders: &[PathBuf], files: &[PathBuf]) -> Vec<Session> {
    let is_inside =
        |file: &&PathBuf| folders.is_empty() || folders.iter().any(|it| file.starts_with(it));
    let places = files.iter().filter(is_inside).filter_map(|file| workspace.place(file));
    let mut sessions: FxHashSet<_> =
        places.filter(|place| place.role != Role::OwnConfig).map(|place| place.session).collect();
    let bare = folders.iter().filter(|folder| !files.iter().any(|file| file.starts_with(folder)));
    sessions.extend(bare.map(|folder| Session::new(HarnessId::ClaudeCode, folder)));
    let mut sessions = Vec::from_iter(sessions);
    sessions.sort_by_cached_key(|it| {
        (it.cwd.clone(), it.plugin.as_ref().map(|plugin| plugin.root.clone()), it.harness)
    });
    sessions
}

/// The definitions whose invocation has the letters of `query` in order, each once.
pub fn search(workspace: &Workspace, sessions: &[Session], query: &str) -> Vec<(String, Entry)> {
    let query = query.to_lowercase();
    let matches = |invocation: &str| {
        let mut letters = invocation.chars().flat_map(char::to_lowercase);
        query.chars().all(|wanted| letters.any(|letter| letter == wanted))
    };
    let mut seen = FxHashSet::default();
    let mut found = Vec::new();
    for session in sessions {
        for entry in &workspace.catalog(session).entries {
            let invocation = invocation_of(entry);
            if matches(&invocation) && seen.insert((entry.path.clone(), entry.name.clone())) {
                found.push((invocation, entry.clone()));
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::Fixture;

    const FILES: &str = "//- .claude/skills/deploy/SKILL.md\nA\n//- ~/.claude/commands/depend.md\nB\n\
        //- .agents/skills/lint/SKILL.md\n---\ndescription: C\n---\n";

    fn sessions_in(fixture: &Fixture, folder: &str) -> Vec<Session> {
        let files: Vec<_> = fixture.files.iter().map(|file| file.path.clone()).collect();
        sessions(&fixture.workspace, &[folder.into()], &files)
    }

    #[test]
    fn each_harness_of_a_folder_is_a_project() {
        let fixture = Fixture::new(FILES);
        let invocations = |session| {
            let project = Project::new(&fixture.workspace, session);
            project.entries().map(|entry| entry.invocation).collect::<Vec<_>>().join(" ")
        };
        let in_folder =
            |folder| Vec::from_iter(sessions_in(&fixture, folder).into_iter().map(invocations));
        assert_eq!(in_folder("/project"), ["/deploy /depend", "$lint"]);
        assert_eq!(in_folder("/elsewhere"), ["/depend"]);
    }

    #[test]
    fn a_search_matches_letters_in_order() {
        let fixture = Fixture::new(FILES);
        let found = search(&fixture.workspace, &sessions_in(&fixture, "/project"), "DPy");
        assert_eq!(Vec::from_iter(found.into_iter().map(|(name, _)| name)), ["/deploy"]);
    }
}
