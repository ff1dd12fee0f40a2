//! The JSON of `list`.

use std::path::Path;

use serde::Serialize;
use skill_lsp_analysis::catalog::{Budget, Catalog, Entry, Listing};
use skill_lsp_analysis::place::{Role, Scope};

use super::shown_path;

#[derive(Serialize)]
pub struct ListReport<'a> {
    entries: Vec<ListEntry<'a>>,
    listing: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<&'a str>,
    not_loaded: &'a [LeftOut],
    budget: Option<Budget>,
    /// The entries whose descriptions the budget keeps from the model.
    over_budget: Vec<&'a str>,
}

/// A file that does not load.
#[derive(Serialize)]
pub struct LeftOut {
    pub name: String,
    pub path: String,
    pub reason: String,
}

#[derive(Serialize)]
pub struct ListEntry<'a> {
    name: &'a str,
    kind: Role,
    scope: Scope,
    path: String,
    description: &'a str,
    argument_hint: &'a str,
    user_invocable: bool,
    model_invocable: bool,
    shadowed_by: Option<String>,
}

impl<'a> ListReport<'a> {
    /// `entries` are the indices of those to report, in order.
    pub fn new(
        catalog: &'a Catalog,
        listing: &'a Listing,
        entries: &[usize],
        not_loaded: &'a [LeftOut],
        cwd: &Path,
    ) -> Self {
        let lines = listing.lines.iter().filter(|line| entries.binary_search(&line.entry).is_ok());
        let over_budget = lines.clone().filter(|line| line.over_budget);
        Self {
            entries: entries
                .iter()
                .map(|&index| ListEntry::new(&catalog.entries[index], catalog, cwd))
                .collect(),
            listing: lines.map(|line| line.text.as_str()).collect(),
            failure: catalog.failure.as_deref(),
            not_loaded,
            budget: listing.budget,
            over_budget: over_budget
                .map(|line| catalog.entries[line.entry].name.as_str())
                .collect(),
        }
    }
}

impl<'a> ListEntry<'a> {
    pub fn new(entry: &'a Entry, catalog: &Catalog, cwd: &Path) -> Self {
        Self {
            name: &entry.name,
            kind: entry.place.role,
            scope: entry.place.scope,
            path: shown_path(&entry.path, cwd),
            description: &entry.summary.description,
            argument_hint: &entry.summary.argument_hint,
            user_invocable: entry.user_invocable,
            model_invocable: entry.model_invocable,
            shadowed_by: entry
                .shadowed_by
                .map(|winner| shown_path(&catalog.entries[winner].path, cwd)),
        }
    }
}
