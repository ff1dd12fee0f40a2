//! Which skills load. There is no precedence: a name that two skills share reaches neither.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::config::{self, Config};
use super::mentions::{self, Origin};
use super::policy;
use crate::Workspace;
use crate::catalog::{Catalog, Clash, Entry, Shipped, Skipped};
use crate::files::{EntryKind, name_of};
use crate::place::{Place, Role, Scope, Session};

/// How many folders may lie between a root and a `SKILL.md`.
const DEEPEST: usize = 6;
const MOST_FOLDERS: usize = 2000;

pub(super) fn discover(workspace: &Workspace, session: &Session) -> Catalog {
    let config = Config::load(workspace);
    let (mut entries, mut skipped, mut spellings) = (Vec::new(), Vec::new(), Vec::new());
    let mut by_origin = FxHashMap::default();
    for (root, scope) in roots(workspace, &config, session) {
        for path in skill_files(workspace, root, &mut skipped) {
            let origin = Origin::of(workspace, &path);
            if let Some(&index) = by_origin.get(&origin.path) {
                spellings.push((index, path));
                continue;
            }
            let id = path.parent().map_or("", name_of).to_owned();
            let place =
                Place { session: session.clone(), role: Role::Skill, scope, id, plugin: None };
            match entry(workspace, &config, &path, &origin, place) {
                Ok(entry) => {
                    by_origin.insert(origin.path.clone(), entries.len());
                    spellings.push((entries.len(), origin.path.clone()));
                    entries.push(entry);
                }
                Err(reason) => skipped.push(left_out(path, reason, false)),
            }
        }
    }
    let mut catalog = with_names(entries);
    spellings.iter().for_each(|(index, path)| catalog.add_path(*index, path));
    skipped.into_iter().for_each(|file| catalog.skip(file));
    catalog
}

fn entry(
    workspace: &Workspace,
    config: &Config,
    path: &Path,
    origin: &Origin,
    place: Place,
) -> Result<Entry, String> {
    let summary = workspace.summary(path, &place).ok_or("it cannot be read")?;
    if let Some(reason) = &summary.identity.rejected {
        return Err(reason.clone());
    }
    let policy = policy::of_skill(workspace, path.parent().unwrap_or(path));
    if policy.excludes_codex {
        return Err(format!("`policy.products` in its `{}` leaves out `codex`", policy::FILE));
    }
    let name = origin.name(summary.identity.label.as_deref());
    let is_enabled = config.enables(&name, &origin.path);
    Ok(Entry {
        name,
        path: path.into(),
        line: 0,
        place: workspace.shared_place(path, place),
        summary,
        user_invocable: is_enabled,
        model_invocable: is_enabled && !policy.is_manual,
        shadowed_by: None,
    })
}

fn left_out(path: PathBuf, reason: String, is_fault: bool) -> Skipped {
    let name = path.parent().map_or("", name_of).to_owned();
    Skipped { name, path, reason, cause: None, is_fault }
}

fn with_names(entries: Vec<Entry>) -> Catalog {
    let mut catalog = Catalog::new(entries);
    catalog.clash = Clash::Ambiguous;
    catalog.shipped.extend(mentions::SHIPPED.iter().map(|&name| (name, Shipped::Skill)));
    // The one enabled skill of each name, or `None` where there are several.
    let mut holders = FxHashMap::default();
    for (index, entry) in catalog.entries.iter().enumerate() {
        if entry.user_invocable {
            holders.entry(&*entry.name).and_modify(|only| *only = None).or_insert(Some(index));
        }
        if entry.model_invocable {
            catalog.called.entry(entry.name.clone()).or_insert(index);
        }
    }
    holders.retain(|name, _| mentions::can_be_mentioned(name) && !mentions::SHIPPED.contains(name));
    catalog
        .typed
        .extend(holders.into_iter().filter_map(|(name, only)| Some((name.to_owned(), only?))));
    catalog
}

fn roots(workspace: &Workspace, config: &Config, session: &Session) -> Vec<(PathBuf, Scope)> {
    if let Some(collection) = session.collection() {
        let skills = collection.join("skills");
        let root = if workspace.files().is_folder(&skills) { skills } else { collection.into() };
        return vec![(root, Scope::Collection)];
    }
    let cwd = &session.cwd;
    let above = cwd.ancestors().position(|folder| config.is_project_root(workspace, folder));
    let personal: Vec<_> = [
        config::home(workspace).map(|home| home.join("skills")),
        workspace.environment().home.as_ref().map(|home| home.join(".agents").join("skills")),
    ]
    .into_iter()
    .flatten()
    .collect();
    let mut roots: Vec<_> = (cwd.ancestors().take(above.unwrap_or(0) + 1))
        .flat_map(|folder| [".agents", ".codex"].map(|own| folder.join(own).join("skills")))
        .filter(|root| !personal.contains(root))
        .map(|root| (root, Scope::Project))
        .collect();
    roots.extend(personal.into_iter().map(|root| (root, Scope::Personal)));
    roots.push(("/etc/codex/skills".into(), Scope::Managed));
    roots
}

/// Looks one folder deeper than Codex, to tell the author of a skill that is just out of reach.
fn skill_files(workspace: &Workspace, root: PathBuf, skipped: &mut Vec<Skipped>) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut queue = VecDeque::from([(root, 0)]);
    for _ in 0..MOST_FOLDERS {
        let Some((folder, depth)) = queue.pop_front() else { break };
        for child in workspace.files().list(&folder).iter() {
            if child.kind == EntryKind::Folder && depth <= DEEPEST && !child.name.starts_with('.') {
                queue.push_back((folder.join(&*child.name), depth + 1));
            } else if child.kind == EntryKind::File && &*child.name == "SKILL.md" {
                let path = folder.join(&*child.name);
                if child.is_link {
                    let reason =
                        "the `SKILL.md` is a symbolic link, and only links to folders are followed";
                    skipped.push(left_out(path, reason.to_owned(), true));
                } else if depth > DEEPEST {
                    skipped.push(left_out(
                        path,
                        format!("it is more than {DEEPEST} folders down"),
                        true,
                    ));
                } else {
                    found.push(path);
                }
            }
        }
    }
    found
}
