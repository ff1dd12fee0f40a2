//! Files in a Claude Code plugin.

use std::path::Path;

use super::misplaced::{self, Depth, Fault};
use super::{Location, Role, SKILL_FILE, Scope, Slot, is_folder_notes, root};
use crate::Workspace;
use crate::files::name_of;
use crate::harness::claude::plugins::{self, Manifest, skill_id};

pub(super) fn locate(workspace: &Workspace, path: &Path) -> Option<Location> {
    let manifests = plugins::around(workspace, path.parent()?);
    // A marketplace may make several plugins of one folder.
    let loader =
        manifests.iter().find_map(|manifest| Some((manifest, loaded(workspace, manifest, path)?)));
    let (manifest, mut slot) = loader.or_else(|| {
        let manifest = manifests.first()?;
        Some((manifest, meant(workspace, manifest, path)?))
    })?;
    slot.id = format!("{}:{}", manifest.plugin.name, slot.id);
    Some(slot.within(manifest.session(), Scope::Plugin))
}

fn loaded(workspace: &Workspace, manifest: &Manifest, path: &Path) -> Option<Slot> {
    let folder = path.parent()?;
    let holds = |skills: &Path| skills == folder || Some(skills) == folder.parent();
    if name_of(path) == SKILL_FILE && manifest.skills.iter().any(|skills| holds(skills)) {
        return Some(Slot::new(Role::Skill, skill_id(folder)));
    }
    if let Some(commands) =
        manifest.commands.iter().find(|commands| path.starts_with(&commands.path))
    {
        // Only in `commands/` itself were the files that a `SKILL.md` hides meant as commands.
        let is_default = name_of(&commands.path) == "commands";
        let top = commands.path.parent().filter(|_| !is_default).unwrap_or(&commands.path);
        return match &commands.name {
            Some(name) => Some(Slot::new(Role::Command, name)),
            None if commands.path == path => misplaced::command(path, folder, ":"),
            None if misplaced::is_in_a_skill(workspace, path, top) => None,
            None => misplaced::command(path, &commands.path, ":"),
        };
    }
    root::subagent(path).filter(|_| manifest.agents.iter().any(|agents| path.starts_with(agents)))
}

/// What a file that the plugin does not load was meant as.
fn meant(workspace: &Workspace, manifest: &Manifest, path: &Path) -> Option<Slot> {
    let root = &manifest.plugin.root;
    let (skills, commands, hidden) =
        (root.join("skills"), root.join("commands"), root.join(plugins::FOLDER));
    let skill =
        |found_in: &Path| misplaced::skill(workspace, path, found_in, &skills, Depth::OneFolder);
    let command = |found_in: &Path| {
        misplaced::command(path, found_in, ":").filter(|_| !is_folder_notes(name_of(path)))
    };
    if let Ok(rest) = path.strip_prefix(&hidden) {
        let slot = skill(&hidden.join("skills")).or_else(|| command(&hidden.join("commands")))?;
        return Some(slot.misplaced(Fault::BesideManifest, root.join(rest)));
    }
    let is_listed = |listed: &plugins::Commands| path.starts_with(&listed.path);
    if manifest.commands.iter().any(is_listed) {
        return None;
    }
    // A manifest lists its commands so that their pages and partials are left out.
    let is_described = || {
        let text = workspace.files().read(path).unwrap_or_default();
        misplaced::header_lines(&text).next().is_some()
    };
    skill(&skills).or_else(|| {
        let slot = command(&commands).filter(|_| is_described())?;
        Some(slot.misplaced(Fault::NotInManifest, path.into()))
    })
}
