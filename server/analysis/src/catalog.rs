//! Everything that loads in one session, and who wins each name.

mod remarks;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::Document;
use crate::harness::{Invoker, Summary};
use crate::place::{Place, Role, Session};

/// A definition that loads from a file or from configuration, winner or not.
#[derive(Clone, Debug)]
pub struct Entry {
    /// As the harness's menu has it.
    pub name: String,
    pub path: PathBuf,
    /// Where in the file it starts, from 0.
    pub line: usize,
    pub place: Arc<Place>,
    pub summary: Arc<Summary>,
    /// Whether the user's menu offers it at start-up.
    pub user_invocable: bool,
    /// Whether the model's list offers it at start-up.
    pub model_invocable: bool,
    /// The winner of its name, as an index into the entries.
    pub shadowed_by: Option<usize>,
}

impl Entry {
    pub fn sigil(&self) -> char {
        if self.place.role == Role::Skill {
            self.place.session.harness.facts().skill_sigil
        } else {
            '/'
        }
    }

    /// What the user types to start it.
    pub fn invocation(&self) -> String {
        format!("{}{}", self.sigil(), self.name)
    }
}

/// A subagent that a definition can name.
#[derive(Clone, Debug)]
pub struct Agent {
    pub name: String,
    /// `None` for one that the harness ships.
    pub path: Option<PathBuf>,
}

/// A name that the harness itself brings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shipped {
    Command,
    Skill,
    /// Another name for this one.
    Alias(&'static str),
    /// A command of the interactive terminal, where no recording shows who wins.
    TerminalCommand,
}

impl Shipped {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Command | Self::TerminalCommand => "built-in command",
            Self::Skill => "bundled skill",
            Self::Alias(_) => "built-in alias",
        }
    }
}

/// What a harness does with two skills of one name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Clash {
    /// One wins, and the others are shadowed by it.
    #[default]
    Precedence,
    /// As `Precedence`, but the winner can differ between runs.
    Race,
    /// All stay listed, and the name starts none of them.
    Ambiguous,
}

/// A file in a folder that the harness reads, which it leaves out all the same.
#[derive(Clone, Debug)]
pub struct Skipped {
    /// The name that it would have.
    pub name: String,
    pub path: PathBuf,
    /// A clause, as in "it is more than 6 folders down".
    pub reason: String,
    /// The file that is to blame, if it is another.
    pub cause: Option<PathBuf>,
    /// Whether `undiscovered-file` reports it: not if it is deliberate, or another rule's business.
    pub is_fault: bool,
}

#[derive(Debug, Default)]
pub struct Catalog {
    pub entries: Vec<Entry>,
    pub agents: Vec<Agent>,
    /// Why the harness refuses the whole project.
    pub failure: Option<String>,
    pub clash: Clash,
    /// Whether skills and commands compete for names, shipped ones included.
    pub(crate) has_one_namespace: bool,
    /// The names of the plugins that load.
    pub(crate) plugins: Vec<String>,
    /// Every spelling that starts an entry, for the user and for the model.
    pub(crate) typed: FxHashMap<String, usize>,
    pub(crate) called: FxHashMap<String, usize>,
    /// Names that belong to an entry and yet do not start it when typed.
    pub(crate) dormant: FxHashMap<String, usize>,
    /// The entries whose `name` field has no effect, by that name.
    pub(crate) lost_labels: FxHashMap<String, Vec<usize>>,
    /// The ids that also exist as `folder:id`. A note about that follows their prompts.
    pub(crate) scoped: Vec<String>,
    /// What else keeps an entry from the user or the model, as a clause.
    pub(crate) notes: FxHashMap<usize, String>,
    pub(crate) overflow: Option<Overflow>,
    /// Whether any entry is kept from the model.
    pub(crate) has_manual_only: bool,
    pub(crate) shipped: FxHashMap<&'static str, Shipped>,
    skipped: FxHashMap<PathBuf, Skipped>,
    /// The entries in the order of their paths. A map would hold every path a second time.
    by_path: Vec<usize>,
    /// Further paths that lead to entries.
    by_link: FxHashMap<OsString, Vec<usize>>,
    losers: FxHashMap<usize, Vec<usize>>,
    /// Only the names that several entries have.
    namesakes: FxHashMap<String, Vec<usize>>,
}

impl Catalog {
    pub fn new(entries: Vec<Entry>) -> Self {
        let mut catalog = Self::default();
        catalog.by_path.extend(0..entries.len());
        catalog.by_path.sort_by_key(|&index| entries[index].path.as_os_str());
        let mut first_named = FxHashMap::default();
        for (index, entry) in entries.iter().enumerate() {
            catalog.has_manual_only |= entry.summary.identity.hidden_from_model;
            if let Some(winner) = entry.shadowed_by {
                catalog.losers.entry(winner).or_default().push(index);
            }
            let first = *first_named.entry(entry.name.as_str()).or_insert(index);
            if first != index {
                catalog
                    .namesakes
                    .entry(entry.name.clone())
                    .or_insert_with(|| vec![first])
                    .push(index);
            }
        }
        Self { entries, ..catalog }
    }

    /// Notes that entry number `index` is the file at `path` too, through a link.
    pub(crate) fn add_path(&mut self, index: usize, path: &Path) {
        if !self.indices_in(path).any(|known| known == index) {
            self.by_link.entry(path.into()).or_default().push(index);
        }
    }

    fn indices_in<'c>(&'c self, path: &Path) -> impl Iterator<Item = usize> + use<'c> {
        let (path, path_of) =
            (path.as_os_str(), |index: usize| self.entries[index].path.as_os_str());
        let rest = &self.by_path[self.by_path.partition_point(|&index| path_of(index) < path)..];
        let own = &rest[..rest.partition_point(|&index| path_of(index) == path)];
        own.iter().chain(self.by_link.get(path).into_iter().flatten()).copied()
    }

    pub(crate) fn skip(&mut self, file: Skipped) {
        self.skipped.insert(file.path.clone(), file);
    }

    /// The entry that `name` reaches.
    pub fn resolve(&self, name: &str, by: Invoker) -> Option<&Entry> {
        let names = if by == Invoker::User { &self.typed } else { &self.called };
        names.get(name).map(|&index| &self.entries[index])
    }

    /// The entry that has `name`, whoever may start it.
    pub fn find(&self, name: &str) -> Option<&Entry> {
        let index =
            [&self.typed, &self.dormant, &self.called].iter().find_map(|names| names.get(name))?;
        Some(&self.entries[*index])
    }

    /// The entries that asked for `name` in their frontmatter, and did not get it.
    pub fn denied(&self, name: &str) -> impl Iterator<Item = &Entry> {
        self.at(self.lost_labels.get(name))
    }

    pub fn agent(&self, name: &str) -> Option<&Agent> {
        self.agents.iter().find(|agent| agent.name == name)
    }

    pub fn entries_in(&self, path: &Path) -> impl Iterator<Item = &Entry> {
        self.indices_in(path).map(|index| &self.entries[index])
    }

    pub fn winner_over(&self, loser: &Entry) -> Option<&Entry> {
        loser.shadowed_by.map(|index| &self.entries[index])
    }

    /// The entries that `winner`, one of this catalog's, shadows.
    pub fn losers_to(&self, winner: &Entry) -> impl Iterator<Item = &Entry> {
        let index =
            self.indices_in(&winner.path).find(|&index| std::ptr::eq(&self.entries[index], winner));
        self.at(index.and_then(|index| self.losers.get(&index)))
    }

    /// The other entries that the menu would show under `entry`'s name.
    pub fn namesakes_of<'c>(&'c self, entry: &'c Entry) -> impl Iterator<Item = &'c Entry> {
        self.at(self.namesakes.get(&entry.name)).filter(move |other| !std::ptr::eq(*other, entry))
    }

    /// What the harness ships under `name`, even if an entry replaces it.
    pub fn shipped(&self, name: &str) -> Option<Shipped> {
        self.shipped.get(name).copied()
    }

    pub fn skipped(&self, path: &Path) -> Option<&Skipped> {
        self.skipped.get(path)
    }

    /// In no order.
    pub fn all_skipped(&self) -> impl Iterator<Item = &Skipped> {
        self.skipped.values()
    }

    fn at<'c>(
        &'c self,
        indices: Option<&'c Vec<usize>>,
    ) -> impl Iterator<Item = &'c Entry> + use<'c> {
        indices.into_iter().flatten().map(|&index| &self.entries[index])
    }
}

impl Document<'_> {
    /// The document's own entry.
    pub(crate) fn entry_in<'c>(&self, catalog: &'c Catalog) -> Option<&'c Entry> {
        let is_own =
            |entry: &&Entry| entry.line == self.first_line() && entry.place.id == self.place.id;
        catalog.entries_in(self.path).find(|entry| !self.is_embedded() || is_own(entry))
    }

    /// Like `catalog`, for another session that the document loads in.
    pub(crate) fn catalog_of(&self, session: &Session) -> Option<Arc<Catalog>> {
        if self.waits_for_index {
            Some(self.workspace.catalog(session))
        } else {
            self.workspace.last_catalog(session)
        }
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

/// The descriptions that the budget costs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Overflow {
    /// An index into the catalog's entries.
    pub first: usize,
    pub dropped: usize,
    pub budget: Budget,
}

impl Listing {
    pub(crate) fn overflow(&self) -> Option<Overflow> {
        let mut dropped = self.lines.iter().filter(|line| line.over_budget);
        Some(Overflow {
            first: dropped.next()?.entry,
            dropped: 1 + dropped.count(),
            budget: self.budget?,
        })
    }
}
