//! The JSON of `list`.

use std::path::Path;

use serde::Serialize;
use skill_lsp_analysis::catalog::{Catalog, Entry, Listing};
use skill_lsp_analysis::place::{Role, Scope};

use super::shown_path;

#[derive(Serialize)]
pub struct ListReport<'a> {
    entries: Vec<ListEntry<'a>>,
    listing: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<&'a str>,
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
    pub fn new(catalog: &'a Catalog, listing: &'a Listing, cwd: &Path) -> Self {
        Self {
            entries: catalog
                .entries
                .iter()
                .map(|entry| ListEntry::new(entry, catalog, cwd))
                .collect(),
            listing: listing.lines.iter().map(|line| line.text.as_str()).collect(),
            failure: catalog.failure.as_deref(),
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
