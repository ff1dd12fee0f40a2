//! The list of skills that the model is given. It has no budget, and no command is in it.

use std::path::Path;

use super::OpenCode;
use crate::Document;
use crate::catalog::{Catalog, Listing, ListingLine};
use crate::harness::Summary;

pub(super) fn entry(generation: &OpenCode, document: &Document<'_>) -> Option<String> {
    let summary = document.summary();
    let name = summary.identity.label.as_ref().unwrap_or(&document.place.id);
    let is_listed = !summary.identity.hidden_from_model && summary.identity.rejected.is_none();
    is_listed.then(|| text(generation, name, summary, document.path))
}

pub(super) fn listing(generation: &OpenCode, catalog: &Catalog) -> Listing {
    let listed = catalog.entries.iter().enumerate().filter(|(_, entry)| entry.model_invocable);
    let lines = listed.map(|(index, entry)| ListingLine {
        entry: index,
        text: text(generation, &entry.name, &entry.summary, &entry.path),
        over_budget: false,
    });
    Listing { lines: lines.collect(), budget: None }
}

fn text(generation: &OpenCode, name: &str, summary: &Summary, path: &Path) -> String {
    let description = format!("<description>{}</description>", summary.description);
    let lines = if generation.named_by_field {
        format!("<name>{name}</name>\n  {description}\n  <location>{}</location>", path.display())
    } else {
        format!("<id>{name}</id>\n  {description}")
    };
    format!("<skill>\n  {lines}\n</skill>")
}
