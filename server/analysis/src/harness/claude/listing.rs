//! The list of skills that the model is given.

use skill_lsp_syntax::js;
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};
use unicode_width::UnicodeWidthStr;

use super::discovery::override_of;
use super::settings::{Settings, SkillOverride};
use super::{FACTS, builtins};
use crate::catalog::{Budget, Catalog, Entry, Listing, ListingLine, Shipped};
use crate::harness::{Invoker, Summary};
use crate::place::{Place, Session};
use crate::{Document, Workspace};

pub(super) fn entry(document: &Document<'_>) -> Option<String> {
    let (summary, place) = (document.summary(), &document.place);
    let (identity, settings) =
        (&summary.identity, Settings::of(document.workspace, &place.session));
    if identity.hidden_from_model || identity.rejected.is_some() || !is_described(place, summary) {
        return None;
    }
    let catalog = document.catalog();
    let has_lost = |label: &&str| {
        catalog
            .is_some_and(|catalog| catalog.denied(label).any(|entry| entry.path == document.path))
    };
    let label = identity.label.as_deref().filter(|label| !has_lost(label));
    let head = head(&place.id, label.unwrap_or(&place.id), catalog);
    match override_of(place, &settings) {
        SkillOverride::On => Some(head + &tail(summary, &settings)),
        SkillOverride::NameOnly => Some(head),
        SkillOverride::UserInvocableOnly | SkillOverride::Off => None,
    }
}

/// A plugin's file is listed only if it describes itself.
pub(super) fn is_described(place: &Place, summary: &Summary) -> bool {
    place.plugin.is_none() || summary.identity.has_description || summary.when_to_use.is_some()
}

/// `- id (label)`.
fn head(id: &str, label: &str, catalog: Option<&Catalog>) -> String {
    use GeneralCategoryGroup::{Letter, Mark, Number};
    let is_plain = |c: char| {
        "_.:-".contains(c) || matches!(c.general_category_group(), Letter | Mark | Number)
    };
    let is_terminal_command =
        || catalog.and_then(|catalog| catalog.shipped(label)) == Some(Shipped::TerminalCommand);
    if label != id && label.chars().all(is_plain) && !is_terminal_command() {
        format!("- {id} ({label})")
    } else {
        format!("- {id}")
    }
}

/// `: description - when to use`, cut to the limit.
fn tail(summary: &Summary, settings: &Settings) -> String {
    let (text, limit) = (text(summary), limit(settings));
    if js::length(&text) <= limit {
        return format!(": {text}");
    }
    let kept: Vec<_> = text.encode_utf16().take(limit.saturating_sub(1)).collect();
    format!(": {}…", String::from_utf16_lossy(&kept))
}

fn text(summary: &Summary) -> String {
    match &summary.when_to_use {
        Some(when) => format!("{} - {when}", summary.description),
        None => summary.description.clone(),
    }
}

fn limit(settings: &Settings) -> usize {
    settings.description_limit.or(FACTS.description_limit).unwrap_or(usize::MAX)
}

/// Every name is listed. Descriptions are put back in order, each if it still fits.
pub(super) fn listing(workspace: &Workspace, session: &Session, catalog: &Catalog) -> Listing {
    let settings = Settings::of(workspace, session);
    let listed = catalog.entries.iter().enumerate().filter(|(_, entry)| entry.model_invocable);
    let line = |(index, entry): (usize, &Entry)| ListingLine {
        entry: index,
        text: head(&entry.place.id, &entry.name, Some(catalog)),
        over_budget: false,
    };
    let mut lines: Vec<_> = listed.map(line).collect();
    let shipped = shipped_widths(catalog, &settings);
    let widths =
        lines.iter().map(|line| columns(&line.text)).chain(shipped.iter().map(|(kept, _)| *kept));
    let mut taken = widths.map(|width| width + 1).sum::<usize>().saturating_sub(1);
    let mut budget = Budget { used: taken, limit: budget(workspace, &settings) };
    for line in &mut lines {
        let entry = &catalog.entries[line.entry];
        if override_of(&entry.place, &settings) == SkillOverride::NameOnly {
            continue;
        }
        let tail = tail(&entry.summary, &settings);
        let width = columns(&tail);
        budget.used += width;
        line.over_budget = taken + width > budget.limit;
        if !line.over_budget {
            taken += width;
            line.text += &tail;
        }
    }
    budget.used += shipped.iter().map(|(kept, whole)| whole - kept).sum::<usize>();
    Listing { lines, budget: Some(budget) }
}

fn columns(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}

/// For each shipped entry, the columns that it keeps whatever the budget, and its whole width.
fn shipped_widths(catalog: &Catalog, settings: &Settings) -> Vec<(usize, usize)> {
    let listed = builtins::LISTED.iter().filter(|(name, _)| {
        !builtins::is_disabled(name, settings) && catalog.resolve(name, Invoker::Model).is_none()
    });
    let widths = listed.filter_map(|&(name, whole)| {
        let bare = "- ".len() + name.len();
        match settings.skill_overrides.get(name).map_or(SkillOverride::On, |set| set.value) {
            SkillOverride::On if catalog.shipped(name) == Some(Shipped::Command) => {
                Some((bare, whole))
            }
            SkillOverride::On => Some((whole, whole)),
            SkillOverride::NameOnly => Some((bare, bare)),
            SkillOverride::UserInvocableOnly | SkillOverride::Off => None,
        }
    });
    widths.collect()
}

/// In terminal columns.
fn budget(workspace: &Workspace, settings: &Settings) -> usize {
    /// What the whole context window holds, by the start of the model's id.
    const WINDOWS: [(&str, f64); 3] =
        [("claude-sonnet-4-6[1m]", 4e6), ("claude-haiku-4-5", 8e5), ("claude-sonnet-4-5", 8e5)];
    let variable = |name| {
        settings.env.get(name).map(String::as_str).or(workspace.environment().variable(name))
    };
    let fixed = variable("SLASH_COMMAND_TOOL_CHAR_BUDGET").and_then(|columns| columns.parse().ok());
    fixed.unwrap_or_else(|| {
        let model = settings.model.as_deref().unwrap_or("");
        let window =
            WINDOWS.iter().find(|(id, _)| model.starts_with(id)).map_or(3e6, |(_, window)| *window);
        (window * settings.budget_fraction.unwrap_or(0.01)) as usize
    })
}
