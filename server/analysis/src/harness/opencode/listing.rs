//! The list of skills that the model is given. It has no budget, and no command is in it.

use super::OpenCode;
use crate::catalog::{Catalog, Listing, ListingLine};
use crate::{Document, Workspace};

pub(super) fn entry(generation: &OpenCode, document: &Document<'_>) -> Option<String> {
    let (summary, id) = (document.summary(), &document.place.id);
    if summary.identity.hidden_from_model || summary.identity.rejected.is_some() {
        return None;
    }
    let name = document.field("name").and_then(|name| name.value.as_str()).unwrap_or(id);
    let about =
        format!("<name>{name}</name>\n  <description>{}</description>", summary.description);
    Some(if generation.named_by_field {
        format!("<skill>\n  {about}\n  <location>{}</location>\n</skill>", document.path.display())
    } else {
        format!("<skill>\n  <id>{id}</id>\n  {about}\n</skill>")
    })
}

pub(super) fn listing(generation: &OpenCode, workspace: &Workspace, catalog: &Catalog) -> Listing {
    let listed = catalog.entries.iter().enumerate().filter(|(_, skill)| skill.model_invocable);
    let lines = listed.filter_map(|(index, skill)| {
        let text =
            skill.with_document(workspace, |document| entry(generation, document)).ok()??;
        Some(ListingLine { entry: index, text, over_budget: false })
    });
    Listing { lines: lines.collect(), budget: None }
}
