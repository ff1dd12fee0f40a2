//! The folders and plugins of a session, strongest first.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;

use super::scan::Found;
use crate::Workspace;
use crate::files::normalize;
use crate::harness::HarnessId;
use crate::harness::claude::plugins::{self, Manifest, manifest_file, read_json};
use crate::harness::claude::settings::Settings;
use crate::place::{Place, Role, Scope, Session};

/// A `.claude` folder, or what stands in for one.
pub(super) struct Root {
    pub skills: PathBuf,
    pub commands: PathBuf,
    pub agents: PathBuf,
    /// The `--add-dir` that holds it.
    pub added: Option<Arc<Path>>,
    scope: Scope,
    /// The same for every session that reads it, so that each file is read once.
    own_session: Session,
}

impl Root {
    fn new(folder: &Path, scope: Scope) -> Self {
        let [skills, commands, agents] =
            ["skills", "commands", "agents"].map(|name| folder.join(name));
        let own_session = Session::new(HarnessId::ClaudeCode, folder.parent().unwrap_or(folder));
        Self { skills, commands, agents, added: None, scope, own_session }
    }

    fn project(folder: &Path) -> Self {
        Self::new(&folder.join(".claude"), Scope::Project)
    }

    pub fn place(&self, role: Role, id: String) -> Place {
        Place { session: self.own_session.clone(), role, scope: self.scope, id, plugin: None }
    }
}

fn personal(workspace: &Workspace) -> Option<PathBuf> {
    workspace.environment().personal_dir("CLAUDE_CONFIG_DIR", ".claude")
}

pub(super) fn folders(workspace: &Workspace, session: &Session) -> Vec<Root> {
    let (environment, files) = (workspace.environment(), workspace.files());
    if let Some(folder) = session.collection() {
        let root = Root::new(folder, Scope::Collection);
        let skills =
            if files.is_folder(&root.skills) { root.skills.clone() } else { folder.into() };
        return vec![Root { skills, ..root }];
    }
    let mut roots = vec![Root::new(&environment.managed_dir.join(".claude"), Scope::Managed)];
    roots.extend(personal(workspace).map(|folder| Root::new(&folder, Scope::Personal)));
    let repository = workspace.repository(&session.cwd);
    for folder in
        session.cwd.ancestors().take_while(|folder| environment.home.as_deref() != Some(folder))
    {
        if repository.as_deref() == Some(folder) {
            roots.push(repository_root(workspace, folder));
            break;
        }
        roots.extend(files.is_folder(&folder.join(".claude")).then(|| Root::project(folder)));
    }
    let added = environment.add_dirs.iter();
    roots.extend(
        added.map(|folder| Root { added: Some(folder.as_path().into()), ..Root::project(folder) }),
    );
    roots
}

/// A linked worktree borrows each folder that it lacks from the main checkout.
fn repository_root(workspace: &Workspace, folder: &Path) -> Root {
    let (files, mut root) = (workspace.files(), Root::project(folder));
    let main_checkout = || {
        let own =
            folder.join(files.read(&folder.join(".git")).ok()?.strip_prefix("gitdir:")?.trim());
        let common = normalize(&own.join(files.read(&own.join("commondir")).ok()?.trim()));
        Some(Root::project(common.parent()?))
    };
    if let Some(main) = main_checkout() {
        for (own, borrowed) in [
            (&mut root.skills, main.skills),
            (&mut root.commands, main.commands),
            (&mut root.agents, main.agents),
        ] {
            if !files.is_folder(own) {
                *own = borrowed;
            }
        }
    }
    root
}

/// A plugin under development takes the place of an installed one of its name.
pub(super) fn plugins(
    workspace: &Workspace,
    session: &Session,
    settings: &Settings,
    found: &[Found],
) -> Vec<Manifest> {
    if session.collection().is_some() {
        return Vec::new();
    }
    let own = session.plugin.iter().filter_map(|plugin| {
        plugins::around(workspace, &plugin.root)
            .iter()
            .find(|manifest| manifest.plugin == *plugin)
            .cloned()
    });
    let personal_skills =
        found.iter().filter(|file| file.place.scope == Scope::Personal && file.has_manifest_folder);
    let in_skills = personal_skills.filter_map(|file| file.path.parent());
    let in_skills = in_skills.filter(|folder| workspace.files().is_file(&manifest_file(folder)));
    let read = |folder: &Path| Manifest::read(workspace, folder, None);
    let named = workspace.environment().plugin_dirs.iter().map(|folder| read(folder));
    let enabled = settings.enabled_plugins.iter().filter(|(_, enabled)| **enabled);
    let installed =
        enabled.filter_map(|(key, _)| installed(workspace, key, &session.cwd, settings));
    let mut plugins: Vec<Manifest> = Vec::new();
    for manifest in own.chain(named).chain(installed).chain(in_skills.map(read)) {
        if plugins.iter().all(|earlier| earlier.plugin.name != manifest.plugin.name) {
            plugins.push(manifest);
        }
    }
    plugins
}

/// The plugin that `enabledPlugins` calls `name@marketplace`.
fn installed(
    workspace: &Workspace,
    key: &str,
    cwd: &Path,
    settings: &Settings,
) -> Option<Manifest> {
    let (name, market) = key.rsplit_once('@')?;
    let store = personal(workspace)?.join("plugins");
    let known = read_json(workspace, &store.join("known_marketplaces.json"));
    let market = settings
        .marketplace_dirs
        .get(market)
        .cloned()
        .or_else(|| known[market]["installLocation"].as_str().map(PathBuf::from));
    let mut entries =
        market.into_iter().flat_map(|market| plugins::marketplace(workspace, &market));
    let (source, entry) =
        entries.find(|(_, entry)| entry["name"] == name).unwrap_or((None, json!({ "name": name })));
    let record = read_json(workspace, &store.join("installed_plugins.json"));
    let copies = record["plugins"][key].as_array().into_iter().flatten();
    let mut here = copies
        .filter(|copy| copy["projectPath"].as_str().is_none_or(|project| cwd.starts_with(project)));
    let root = here.find_map(|copy| copy["installPath"].as_str()).map(PathBuf::from).or(source)?;
    Some(Manifest::read(workspace, &root, Some(&entry)))
}
