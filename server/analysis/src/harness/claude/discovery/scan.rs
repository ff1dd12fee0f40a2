//! Finds the files in `skills/` and `commands/`, without reading any.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::roots::Root;
use super::{BATCH, collation};
use crate::Workspace;
use crate::catalog::Skipped;
use crate::files::{DirEntry, EntryKind, FileSystem, child, name_of};
use crate::harness::claude::plugins::{self, Commands, Manifest, skill_id};
use crate::place::{Place, Role, SKILL_FILE, Scope};
use crate::wording::code;

pub(super) struct Found {
    pub path: PathBuf,
    /// Where the file really is, if a link leads to it.
    pub real: Option<PathBuf>,
    pub place: Place,
    pub is_among_commands: bool,
    pub has_manifest_folder: bool,
    /// The `--add-dir` that a skill comes from.
    pub added: Option<Arc<Path>>,
    /// What a plugin's manifest says about it.
    pub declared: Option<Box<Commands>>,
}

impl Found {
    fn new(file: Spot, place: Place) -> Self {
        let Spot { path, real } = file;
        Self {
            path,
            real,
            place,
            is_among_commands: false,
            has_manifest_folder: false,
            added: None,
            declared: None,
        }
    }

    pub fn skipped(&self, reason: &str) -> Skipped {
        let (name, path) = (self.place.id.clone(), self.path.clone());
        Skipped { name, path, reason: reason.into(), cause: None, is_fault: false }
    }
}

impl Skipped {
    /// The same, as a fault of the file at `cause`.
    pub(super) fn due_to(self, cause: &Path) -> Self {
        Self { cause: Some(cause.into()), is_fault: true, ..self }
    }
}

/// A path, and the real one if that differs. Only links cost a look at the disk.
struct Spot {
    path: PathBuf,
    real: Option<PathBuf>,
}

impl Spot {
    fn resolved(files: &dyn FileSystem, path: PathBuf) -> Self {
        Self { real: files.canonical(&path).filter(|real| *real != path), path }
    }

    fn child(&self, files: &dyn FileSystem, entry: &DirEntry) -> Self {
        let path = child(&self.path, &entry.name);
        if entry.is_link {
            return Self::resolved(files, path);
        }
        Self { path, real: self.real.as_ref().map(|real| real.join(&*entry.name)) }
    }

    fn real(&self) -> &Path {
        self.real.as_ref().unwrap_or(&self.path)
    }
}

type Placer<'a> = &'a (dyn Fn(Role, String) -> Place + Sync);

pub(super) struct Scan<'w> {
    files: &'w dyn FileSystem,
    pub found: Vec<Found>,
    pub skipped: Vec<Skipped>,
}

impl<'w> Scan<'w> {
    pub fn new(workspace: &'w Workspace) -> Self {
        Self { files: workspace.files(), found: Vec::new(), skipped: Vec::new() }
    }

    pub fn skills(&mut self, root: &Root) {
        let Some(top) = self.top(&root.skills) else { return };
        let skills =
            self.skills_below(&top, &|folder| root.place(Role::Skill, name_of(folder).into()));
        self.found
            .extend(skills.into_iter().map(|skill| Found { added: root.added.clone(), ..skill }));
    }

    pub fn commands(&mut self, root: &Root) {
        let (Some(top), start) = (self.top(&root.commands), self.found.len()) else { return };
        self.commands_in(&top, "", &|role, id| root.place(role, id), &mut Vec::new());
        self.found[start..].sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
    }

    /// In a plugin the commands come first.
    pub fn plugin(&mut self, manifest: &Manifest) {
        let (session, plugin) = (manifest.session(), &manifest.plugin);
        let place = |role, rest: String| {
            let id = format!("{}:{rest}", plugin.name);
            Place {
                session: session.clone(),
                role,
                scope: Scope::Plugin,
                id,
                plugin: Some(plugin.clone()),
            }
        };
        for commands in &manifest.commands {
            if let Some(top) = self.top(&commands.path) {
                self.commands_in(&top, "", &place, &mut Vec::new());
            } else if self.files.is_file(&commands.path) {
                let name = commands
                    .name
                    .as_deref()
                    .unwrap_or(name_of(&commands.path).trim_end_matches(".md"));
                let file = Spot::resolved(self.files, commands.path.clone());
                let found = Found::new(file, place(Role::Command, name.into()));
                self.found.push(Found { declared: Some(Box::new(commands.clone())), ..found });
            }
        }
        let place = |folder: &Path| place(Role::Skill, skill_id(folder));
        for skills in &manifest.skills {
            let Some(top) = self.top(skills) else { continue };
            let below = self.skills_below(&top, &place);
            let Some(only) = self.skill_in(&top, &place) else {
                self.found.extend(below);
                continue;
            };
            if name_of(skills) == "skills" {
                let reason = "the `SKILL.md` directly in `skills/` hides the folders beside it";
                self.skipped
                    .extend(below.iter().map(|skill| skill.skipped(reason).due_to(&only.path)));
            }
            self.found.push(only);
        }
    }

    fn top(&self, folder: &Path) -> Option<Spot> {
        self.files.is_folder(folder).then(|| Spot::resolved(self.files, folder.into()))
    }

    fn skills_below(&self, top: &Spot, place: &(dyn Fn(&Path) -> Place + Sync)) -> Vec<Found> {
        let entries = self.files.list(&top.path);
        let folders = entries.par_iter().with_min_len(BATCH);
        let folders = folders.filter(|entry| entry.kind == EntryKind::Folder);
        let mut skills: Vec<_> = folders
            .filter_map(|entry| self.skill_in(&top.child(self.files, entry), place))
            .collect();
        skills.sort_by(|a, b| collation::compare(&a.place.id, &b.place.id));
        skills
    }

    fn skill_in(&self, folder: &Spot, place: &dyn Fn(&Path) -> Place) -> Option<Found> {
        let entries = self.files.list(&folder.path);
        let named = |name: &str| entries.iter().find(|entry| &*entry.name == name);
        let file = named(SKILL_FILE).filter(|entry| entry.kind == EntryKind::File)?;
        let found = Found::new(folder.child(self.files, file), place(&folder.path));
        Some(Found { has_manifest_folder: named(plugins::FOLDER).is_some(), ..found })
    }

    /// `above` holds the real folders on the way here, which a link may lead back to.
    fn commands_in(
        &mut self,
        folder: &Spot,
        prefix: &str,
        place: Placer<'_>,
        above: &mut Vec<PathBuf>,
    ) {
        if above.iter().any(|outer| outer == folder.real()) {
            return;
        }
        let listed = self.files.list(&folder.path);
        let mut entries: Vec<_> = listed.iter().collect();
        entries.sort_by(|a, b| collation::compare(&a.name, &b.name));
        let in_plugin = place(Role::Command, String::new()).plugin.is_some();
        let is_command = |entry: &&DirEntry| {
            let extension = entry.name.rsplit_once('.').map_or("", |(_, extension)| extension);
            entry.kind == EntryKind::File
                && (extension == "md" || (in_plugin && extension.eq_ignore_ascii_case("md")))
        };
        let files: Vec<_> = entries.iter().copied().filter(is_command).collect();
        let hides_folders = in_plugin && files.iter().any(|file| is_skill_file(file));
        above.push(folder.real().into());
        for entry in entries {
            // A folder's files stay together, at the place of the first.
            if files.first().is_some_and(|first| first.name == entry.name) {
                self.command_files(folder, &files, prefix, place);
            } else if entry.kind == EntryKind::Folder
                && &*entry.name != "node_modules"
                && !hides_folders
            {
                let prefix = format!("{prefix}{}:", entry.name);
                self.commands_in(&folder.child(self.files, entry), &prefix, place, above);
            }
        }
        above.pop();
    }

    /// A `SKILL.md` takes the folder's name, and the other files are dropped.
    fn command_files(
        &mut self,
        folder: &Spot,
        entries: &[&DirEntry],
        prefix: &str,
        place: Placer<'_>,
    ) {
        let files = self.files;
        let found = |entry, role, id| Found {
            is_among_commands: true,
            ..Found::new(folder.child(files, entry), place(role, id))
        };
        let commands = entries.iter().filter(|entry| !is_skill_file(entry)).map(|entry| {
            let stem = entry.name.strip_suffix(".md").unwrap_or(&entry.name);
            found(entry, Role::Command, format!("{prefix}{stem}"))
        });
        let Some(skill) = entries.iter().find(|entry| is_skill_file(entry)) else {
            return self.found.extend(commands);
        };
        let reason =
            format!("the {} beside it makes the whole folder one skill", code(&skill.name));
        let skill = found(
            skill,
            Role::Skill,
            prefix.strip_suffix(':').unwrap_or(name_of(&folder.path)).into(),
        );
        self.skipped.extend(commands.map(|command| {
            let skipped = command.skipped(&reason);
            // Further down they are that skill's supporting files.
            Skipped { is_fault: prefix.is_empty(), ..skipped.due_to(&skill.path) }
        }));
        self.found.push(skill);
    }
}

fn is_skill_file(entry: &DirEntry) -> bool {
    entry.name.eq_ignore_ascii_case(SKILL_FILE)
}
