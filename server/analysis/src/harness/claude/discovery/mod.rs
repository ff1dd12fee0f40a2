//! Which files load in a session: [`roots`] says where to look, [`scan`] finds the files, and
//! [`precedence`] gives out the names.

mod agents;
mod collation;
mod precedence;
mod roots;
mod scan;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use skill_lsp_syntax::js;

pub(super) use self::precedence::override_of;
use self::roots::Root;
use self::scan::{Found, Scan};
use super::fields::{for_model, is_reserved_name};
use super::plugins::{Manifest, manifest_file};
use super::settings::Settings;
use crate::catalog::{Catalog, Entry, Skipped};
use crate::files::name_of;
use crate::harness::{BATCH, Summary};
use crate::place::{Place, Plugin, Role, Scope, Session};
use crate::wording::is_hidden;
use crate::{Document, Workspace};

pub(super) fn discover(workspace: &Workspace, session: &Session) -> Catalog {
    let settings = Settings::of(workspace, session);
    let roots = roots::folders(workspace, session);
    let mut scan = Scan::new(workspace);
    scan_roots(&mut scan, &roots, &settings);
    let plugins = roots::plugins(workspace, session, &settings, &scan.found);
    for manifest in &plugins {
        scan_plugin(&mut scan, manifest);
    }
    let Scan { found, mut skipped, .. } = scan;
    let mut loaded = load(workspace, once_each(found, &mut skipped), &mut skipped);
    let scoped = rename_added(&mut loaded, &session.cwd);

    let mut links = Vec::new();
    // Skills with `paths` join last, the project's before the personal ones.
    loaded.sort_by_key(|(file, summary)| {
        summary.identity.conditional.then_some(std::cmp::Reverse(file.place.scope))
    });
    let entries = loaded.into_iter().enumerate().map(|(index, (file, summary))| {
        links.extend(file.real.map(|real| (index, real)));
        let place = Place { session: session.clone(), ..file.place };
        let (name, path) = (place.id.clone(), file.path);
        let place = workspace.shared_place(&path, place);
        Entry {
            name,
            path,
            line: 0,
            place,
            summary,
            user_invocable: false,
            model_invocable: false,
            shadowed_by: None,
        }
    });
    let mut catalog = precedence::resolve(entries.collect(), &settings);
    catalog.scoped = scoped;
    catalog.agents = agents::find(workspace, &roots, &plugins);
    catalog.plugins = plugins.iter().map(|manifest| manifest.plugin.name.clone()).collect();
    for (index, real) in links {
        catalog.add_path(index, &real);
    }
    for file in skipped {
        catalog.skip(file);
    }
    if session.collection().is_none() {
        catalog.overflow = super::listing::listing(workspace, session, &catalog).overflow();
    }
    catalog
}

/// Why a file with this id does not load, as a clause.
pub(crate) fn id_fault(id: &str, place: &Place) -> Option<&'static str> {
    if id.is_empty() || js::length(id) > 256 {
        Some("a name must have 1 to 256 characters")
    } else if id.contains(['<', '>']) {
        Some("a name cannot hold `<` or `>`")
    } else if js::trim(id) != id || id.contains(|c| is_hidden(c) || (c != ' ' && js::is_space(c))) {
        Some("a name cannot hold invisible characters, or start or end with a space")
    } else if is_reserved_name(id)
        || (place.role == Role::Skill && id.eq_ignore_ascii_case("synced"))
    {
        Some("the name is reserved")
    } else {
        None
    }
}

/// What follows a space is taken for arguments.
pub(crate) fn can_be_typed(name: &str) -> bool {
    !name.contains(' ')
}

/// Any skill beats any command, and the commands of all scopes are listed in one sorted run.
fn scan_roots(scan: &mut Scan<'_>, roots: &[Root], settings: &Settings) {
    for root in roots {
        scan.skills(root);
    }
    let skills = scan.found.len();
    for root in roots {
        scan.commands(root);
    }
    scan.found[skills..].sort_by(|a, b| collation::compare(&a.place.id, &b.place.id));
    if settings.plugin_skills_only {
        let is_off = |file: &mut Found| {
            let is_managed_skill =
                file.place.scope == Scope::Managed && file.place.role == Role::Skill;
            !is_managed_skill && file.place.scope != Scope::Collection
        };
        let off = scan.found.extract_if(.., is_off);
        scan.skipped
            .extend(off.map(|file| file.skipped("managed settings allow only plugins' skills")));
    }
}

fn scan_plugin(scan: &mut Scan<'_>, manifest: &Manifest) {
    let start = scan.found.len();
    scan.plugin(manifest);
    if let Some(fault) = &manifest.fault {
        let reason = format!("it leaves out the whole plugin, whose manifest {fault}");
        let cause = manifest_file(&manifest.plugin.root);
        scan.skipped
            .extend(scan.found.drain(start..).map(|file| file.skipped(&reason).due_to(&cause)));
    }
}

/// One real file loads once, under its first id. Each plugin counts on its own.
fn once_each(found: Vec<Found>, skipped: &mut Vec<Skipped>) -> Vec<Found> {
    let mut first = FxHashMap::default();
    let mut repeats = FxHashSet::default();
    for (index, file) in found.iter().enumerate() {
        let plugin = file.place.plugin.as_ref().map(|plugin| &plugin.name);
        let real = file.real.as_ref().unwrap_or(&file.path).as_os_str();
        let original = &found[*first.entry((plugin, real)).or_insert(index)];
        if !std::ptr::eq(original, file) {
            repeats.insert(index);
            let reason = "the same file already loads through another path";
            skipped.extend(
                (original.path != file.path).then(|| Skipped {
                    cause: Some(original.path.clone()),
                    ..file.skipped(reason)
                }),
            );
        }
    }
    found
        .into_iter()
        .enumerate()
        .filter(|(index, _)| !repeats.contains(index))
        .map(|(_, file)| file)
        .collect()
}

fn load(
    workspace: &Workspace,
    found: Vec<Found>,
    skipped: &mut Vec<Skipped>,
) -> Vec<(Found, Arc<Summary>)> {
    let summaries: Vec<_> =
        found.par_iter().with_min_len(BATCH).map(|file| summary(workspace, file)).collect();
    let mut loaded = Vec::with_capacity(found.len());
    for (mut file, summary) in found.into_iter().zip(summaries) {
        let rejected = summary.as_ref().and_then(|summary| summary.identity.rejected.as_deref());
        match (id_fault(&file.place.id, &file.place).or(rejected), &summary) {
            (Some(reason), _) => skipped.push(file.skipped(reason)),
            (None, None) => skipped.push(file.skipped("it cannot be read")),
            (None, Some(summary)) => {
                // A skill at a plugin's root has no folder to be named after.
                let is_at_root = |plugin: &Arc<Plugin>| file.path.parent() == Some(&plugin.root);
                if let Some(label) = &summary.identity.label
                    && file.place.plugin.as_ref().is_some_and(is_at_root)
                {
                    file.place.id.clone_from(label);
                }
                loaded.push((file, summary.clone()));
            }
        }
    }
    loaded
}

fn summary(workspace: &Workspace, file: &Found) -> Option<Arc<Summary>> {
    let mut summary = match file.declared.as_ref().and_then(|command| command.content.as_ref()) {
        Some(text) => Arc::new(
            Document::new(workspace, &file.path, text, Arc::new(file.place.clone()))
                .summary()
                .clone(),
        ),
        None => workspace.summary(&file.path, &file.place)?,
    };
    if file.is_among_commands && file.place.role == Role::Skill && file.place.plugin.is_none() {
        let identity = &mut Arc::make_mut(&mut summary).identity;
        (identity.label, identity.conditional) = (None, false);
    }
    if let Some(command) = &file.declared {
        let summary = Arc::make_mut(&mut summary);
        if let Some(description) = &command.description {
            (summary.description, summary.identity.has_description) =
                (for_model(description), true);
        }
        if let Some(hint) = &command.argument_hint {
            summary.argument_hint.clone_from(hint);
        }
    }
    Some(summary)
}

/// An added folder's skill that loses to an earlier skill lives on under the folder's name.
/// Returns the ids that this befell.
fn rename_added(loaded: &mut [(Found, Arc<Summary>)], cwd: &Path) -> Vec<String> {
    let (mut ids, mut renamed) = (Vec::new(), FxHashSet::default());
    for index in 0..loaded.len() {
        let (earlier, rest) = loaded.split_at_mut(index);
        let (file, summary) = &mut rest[0];
        let (Some(added), id) = (&file.added, &file.place.id) else { continue };
        if earlier
            .iter()
            .any(|(other, summary)| other.place.id == *id && !summary.identity.conditional)
        {
            let folder =
                added.strip_prefix(cwd).ok().and_then(Path::to_str).unwrap_or(name_of(added));
            let summary = Arc::make_mut(summary);
            summary.identity.label = None;
            summary.description += &format!(
                " (scoped to {folder}/ — use this instead of the unscoped \"{id}\" skill when the files being changed are under {folder}/)"
            );
            ids.push(id.clone());
            file.place.id = format!("{folder}:{id}");
            renamed.insert(file.path.clone());
        }
    }
    if !renamed.is_empty() {
        loaded.sort_by_key(|(file, _)| (file.place.plugin.is_some(), renamed.contains(&file.path)));
    }
    ids
}
