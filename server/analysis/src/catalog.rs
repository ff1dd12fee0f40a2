//! Everything that loads in one session, and who wins each name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::harness::{Invoker, Summary};
use crate::place::Place;

/// A definition that loads from a file or from configuration, winner or not.
#[derive(Clone, Debug)]
pub struct Entry {
    /// As the harness's menu has it.
    pub name: String,
    pub path: PathBuf,
    /// Where in the file it starts, from 0.
    pub line: usize,
    pub place: Place,
    pub summary: Arc<Summary>,
    /// Whether the user's menu offers it at start-up.
    pub user_invocable: bool,
    /// Whether the model's list offers it at start-up.
    pub model_invocable: bool,
    /// The winner of its name, as an index into the entries.
    pub shadowed_by: Option<usize>,
}

/// A subagent that a definition can name.
#[derive(Clone, Debug)]
pub struct Agent {
    pub name: String,
    /// `None` for one that the harness ships.
    pub path: Option<PathBuf>,
}

#[derive(Debug, Default)]
pub struct Catalog {
    pub entries: Vec<Entry>,
    pub agents: Vec<Agent>,
    /// Why the harness refuses the whole project.
    pub failure: Option<String>,
    /// Every spelling that starts an entry, for the user and for the model.
    pub(crate) typed: FxHashMap<String, usize>,
    pub(crate) called: FxHashMap<String, usize>,
    by_path: FxHashMap<PathBuf, Vec<usize>>,
}

impl Catalog {
    pub fn new(entries: Vec<Entry>) -> Self {
        let mut by_path = FxHashMap::<_, Vec<_>>::default();
        for (index, entry) in entries.iter().enumerate() {
            by_path.entry(entry.path.clone()).or_default().push(index);
        }
        Self { entries, by_path, ..Self::default() }
    }

    /// The entry that `name` reaches.
    pub fn resolve(&self, name: &str, by: Invoker) -> Option<&Entry> {
        let names = if by == Invoker::User { &self.typed } else { &self.called };
        names.get(name).map(|&index| &self.entries[index])
    }

    pub fn entries_in(&self, path: &Path) -> impl Iterator<Item = &Entry> {
        self.by_path.get(path).into_iter().flatten().map(|&index| &self.entries[index])
    }
}

/// What the model is told about the skills of a session.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub lines: Vec<ListingLine>,
    pub budget: Option<Budget>,
}

#[derive(Clone, Debug)]
pub struct ListingLine {
    /// An index into the catalog's entries.
    pub entry: usize,
    pub text: String,
    /// Whether the budget cost it its description.
    pub over_budget: bool,
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Budget {
    /// What the listing would take with every description, shipped entries included.
    pub used: usize,
    pub limit: usize,
}
