//! Gives out the names. Ids come first, then `name` fields, then plugins' bare names.
//!
//! The user and the model resolve separately: what the model may not call is removed before its
//! winner is picked.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::can_be_typed;
use crate::catalog::{Catalog, Entry, Shipped};
use crate::harness::claude::builtins;
use crate::harness::claude::listing::is_described;
use crate::harness::claude::settings::{Settings, SkillOverride};
use crate::place::Place;

type Names = FxHashMap<String, usize>;

/// `entries` are in the order of precedence, and named by their ids.
pub(super) fn resolve(mut entries: Vec<Entry>, settings: &Settings) -> Catalog {
    let shipped: FxHashMap<_, _> = builtins::shipped(settings).collect();
    let mut owners = Names::with_capacity_and_hasher(entries.len(), Default::default());
    for (index, entry) in entries.iter_mut().enumerate() {
        let winner = *owners.entry(entry.place.id.clone()).or_insert(index);
        entry.shadowed_by = (winner != index).then_some(winner);
    }
    let lost_labels = take_labels(&mut entries, &mut owners, &shipped);
    take_bare_names(&entries, &mut owners, &shipped);

    let called = callable(&entries, &owners, settings);
    offer(&mut entries, settings);
    let dormant = owners
        .extract_if(|name, index| !can_be_typed(name) || !is_typeable(&entries[*index], settings))
        .collect();
    let notes = entries
        .iter()
        .enumerate()
        .filter_map(|(index, entry)| Some((index, note(entry, settings)?)))
        .collect();
    let mut catalog = Catalog::new(entries);
    (catalog.notes, catalog.has_one_namespace) = (notes, true);
    (catalog.typed, catalog.called, catalog.dormant) = (owners, called, dormant);
    (catalog.shipped, catalog.lost_labels) = (shipped, lost_labels);
    catalog
}

/// Returns the entries that did not get theirs.
fn take_labels(
    entries: &mut [Entry],
    owners: &mut Names,
    shipped: &FxHashMap<&str, Shipped>,
) -> FxHashMap<String, Vec<usize>> {
    let mut lost = FxHashMap::<_, Vec<_>>::default();
    for (index, entry) in entries.iter_mut().enumerate() {
        let Some(label) =
            entry.summary.identity.label.as_ref().filter(|label| **label != entry.name)
        else {
            continue;
        };
        if owners.contains_key(label)
            || matches!(shipped.get(&**label), Some(Shipped::Command | Shipped::Skill))
        {
            lost.entry(label.clone()).or_default().push(index);
        } else {
            owners.insert(label.clone(), index);
            entry.name.clone_from(label);
        }
    }
    lost
}

fn take_bare_names(entries: &[Entry], owners: &mut Names, shipped: &FxHashMap<&str, Shipped>) {
    // `/help` is the one shipped name that a plugin was seen to take.
    let is_free = |name: &&str| {
        *name == "help" || !(shipped.contains_key(name) || builtins::is_reserved(name))
    };
    for (index, entry) in
        entries.iter().enumerate().filter(|(_, entry)| entry.place.plugin.is_some())
    {
        let identity = &entry.summary.identity;
        let label = identity.label.as_ref().filter(|_| !identity.label_has_colon);
        if let Some(bare) = label.and_then(|label| label.rsplit(':').next()).filter(is_free) {
            owners.entry(bare.into()).or_insert(index);
        }
    }
}

fn callable(entries: &[Entry], owners: &Names, settings: &Settings) -> Names {
    let mut called = Names::with_capacity_and_hasher(owners.len(), Default::default());
    for (index, entry) in
        entries.iter().enumerate().filter(|(_, entry)| is_callable(entry, settings))
    {
        called.entry(entry.place.id.clone()).or_insert(index);
    }
    for (name, &index) in owners {
        if !called.contains_key(name) && is_callable(&entries[index], settings) {
            called.insert(name.clone(), index);
        }
    }
    called
}

/// Decides what the menu and the listing hold.
fn offer(entries: &mut [Entry], settings: &Settings) {
    let has_listing = denied_in(settings).is_none();
    let mut listed = FxHashSet::default();
    for (index, entry) in entries.iter_mut().enumerate() {
        entry.user_invocable = entry.shadowed_by.is_none()
            && is_typeable(entry, settings)
            && can_be_typed(&entry.name);
        entry.model_invocable = has_listing
            && is_described(&entry.place, &entry.summary)
            && is_callable(entry, settings)
            && listed.insert(entry.shadowed_by.unwrap_or(index));
    }
}

/// The settings file that takes the `Skill` tool, and with it the listing, from the model.
fn denied_in(settings: &Settings) -> Option<&Path> {
    settings.deny.iter().find(|rule| rule.value == "Skill").map(|rule| &*rule.source.path)
}

/// What holds an entry back, besides its frontmatter's flags.
fn note(entry: &Entry, settings: &Settings) -> Option<String> {
    let effect = match override_of(&entry.place, settings) {
        SkillOverride::Off => "turns it off",
        SkillOverride::UserInvocableOnly => "keeps it from the model",
        SkillOverride::NameOnly => "leaves the model only its name",
        SkillOverride::On if !can_be_typed(&entry.name) => {
            return Some("a name with a space cannot be typed".into());
        }
        SkillOverride::On if !is_described(&entry.place, &entry.summary) => {
            return Some(
                "a plugin's file without a `description` is not listed to the model".into(),
            );
        }
        SkillOverride::On => {
            return Some(format!(
                "{} denies the model the `Skill` tool",
                denied_in(settings)?.display()
            ));
        }
    };
    let file = &settings.skill_overrides.get(&entry.place.id)?.source.path;
    Some(format!("`skillOverrides` in {} {effect}", file.display()))
}

/// What `skillOverrides` says about a file. It does not reach plugins.
pub(crate) fn override_of(place: &Place, settings: &Settings) -> SkillOverride {
    let set = settings.skill_overrides.get(&place.id).filter(|_| place.plugin.is_none());
    set.map_or(SkillOverride::On, |set| set.value)
}

fn is_typeable(entry: &Entry, settings: &Settings) -> bool {
    let identity = &entry.summary.identity;
    !identity.conditional
        && !identity.hidden_from_user
        && override_of(&entry.place, settings) != SkillOverride::Off
}

fn is_callable(entry: &Entry, settings: &Settings) -> bool {
    let identity = &entry.summary.identity;
    !identity.conditional
        && !identity.hidden_from_model
        && matches!(
            override_of(&entry.place, settings),
            SkillOverride::On | SkillOverride::NameOnly
        )
}
