//! Plugins: their manifests, and the marketplaces that list them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use crate::Workspace;
use crate::files::{name_of, normalize};
use crate::harness::HarnessId;
use crate::place::{Plugin, SKILL_FILE, Session};

/// The folder that holds `plugin.json` and `marketplace.json`.
pub(crate) const FOLDER: &str = ".claude-plugin";

/// Where a plugin keeps what, defaults included.
#[derive(Clone)]
pub(crate) struct Manifest {
    pub plugin: Arc<Plugin>,
    /// Why Claude Code loses the whole plugin.
    pub fault: Option<String>,
    /// Each holds a skill, or folders that do.
    pub skills: Vec<PathBuf>,
    pub commands: Vec<Commands>,
    pub agents: Vec<PathBuf>,
}

/// A folder of commands or one file, or else a command that the manifest itself defines.
#[derive(Clone, Default)]
pub(crate) struct Commands {
    pub path: PathBuf,
    pub name: Option<String>,
    pub description: Option<String>,
    pub argument_hint: Option<String>,
    /// The text of a command that has no file.
    pub content: Option<String>,
}

impl Manifest {
    /// The plugin in `root`, with what a marketplace's entry adds to it.
    pub fn read(workspace: &Workspace, root: &Path, listed: Option<&Value>) -> Self {
        let file = manifest_file(root);
        let parsed = workspace.files().read(&file).ok().map(|text| parse(&text));
        let own = parsed.as_ref().and_then(Option::as_ref);
        let sources = || own.into_iter().chain(listed);
        let declared = |key: &'static str| sources().filter_map(move |source| source.get(key));
        let paths = |key| -> Vec<_> {
            declared(key).flat_map(strings).map(|path| normalize(&root.join(path))).collect()
        };
        // Only the plugin's own manifest replaces a default folder.
        let with_default = |key| {
            let default = own.is_none_or(|own| own.get(key).is_none()).then(|| root.join(key));
            default.into_iter().chain(paths(key))
        };
        let (mut skills, default) = (paths("skills"), root.join("skills"));
        // Entries that share a marketplace's root pick their skills from one folder.
        let picks = own.is_none() && !skills.is_empty() && has_marketplace(workspace, root);
        if workspace.files().is_folder(&default) && !picks {
            skills.insert(0, default);
        } else if skills.is_empty() && workspace.files().is_file(&root.join(SKILL_FILE)) {
            skills.push(root.into());
        }
        let folders = with_default("commands").map(|path| Commands { path, ..Commands::default() });
        let named = declared("commands").filter_map(Value::as_object).flatten();
        let name = declared("name").find_map(Value::as_str).filter(|name| !name.is_empty());
        Self {
            plugin: Arc::new(Plugin {
                root: root.into(),
                name: name.unwrap_or(name_of(root)).into(),
            }),
            fault: parsed.as_ref().and_then(|manifest| fault(manifest.as_ref())),
            skills,
            commands: folders
                .chain(named.map(|(name, fields)| Commands::named(root, &file, name, fields)))
                .collect(),
            agents: with_default("agents").collect(),
        }
    }

    /// The session in which the plugin's files are judged.
    pub fn session(&self) -> Session {
        Session {
            plugin: Some(self.plugin.clone()),
            ..Session::new(HarnessId::ClaudeCode, &self.plugin.root)
        }
    }
}

impl Commands {
    fn named(root: &Path, manifest: &Path, name: &str, fields: &Value) -> Self {
        let text = |key: &str| fields[key].as_str().map(str::to_owned);
        let source = text("source").map(|source| normalize(&root.join(source)));
        Self {
            content: text("content").filter(|_| source.is_none()),
            path: source.unwrap_or_else(|| manifest.into()),
            name: Some(name.into()),
            description: text("description"),
            argument_hint: text("argumentHint"),
        }
    }
}

fn fault(manifest: Option<&Value>) -> Option<String> {
    let Some(manifest) = manifest else { return Some("is not valid JSON".into()) };
    let mut paths =
        ["skills", "commands", "agents"].into_iter().flat_map(|key| strings(&manifest[key]));
    match manifest["name"].as_str() {
        None | Some("") => Some("has no `name`".into()),
        Some(name) if name.contains(' ') => Some("has a space in its `name`".into()),
        Some(_) => paths.find(|path| !path.starts_with("./") && *path != ".").map(|path| {
            format!("has a path that does not start with `./`, {}", crate::wording::code(path))
        }),
    }
}

pub(super) fn manifest_file(root: &Path) -> PathBuf {
    root.join(FOLDER).join("plugin.json")
}

/// A plugin skill's name, without the prefix.
pub(crate) fn skill_id(folder: &Path) -> String {
    name_of(folder).replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-")
}

fn parse(text: &str) -> Option<Value> {
    serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()
}

/// `Null` for a file that is missing or broken.
pub(super) fn read_json(workspace: &Workspace, path: &Path) -> Arc<Value> {
    let read = || parse(&workspace.files().read(path).ok()?);
    workspace.memo(path, || read().unwrap_or_default())
}

/// A string, or the strings in a list.
fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
        .iter()
        .filter_map(Value::as_str)
}

fn has_marketplace(workspace: &Workspace, folder: &Path) -> bool {
    workspace.files().is_file(&folder.join(FOLDER).join("marketplace.json"))
}

/// The entries of the marketplace in `root`, each with its folder if that is in the same tree.
pub(super) fn marketplace(workspace: &Workspace, root: &Path) -> Vec<(Option<PathBuf>, Value)> {
    let market = read_json(workspace, &root.join(FOLDER).join("marketplace.json"));
    let base = market["metadata"]["pluginRoot"].as_str().unwrap_or("");
    let folder = |source: &str| {
        normalize(&root.join(if source.starts_with('.') { "" } else { base }).join(source))
    };
    let entries = market["plugins"].as_array().into_iter().flatten();
    entries.map(|entry| (entry["source"].as_str().map(folder), entry.clone())).collect()
}

/// The plugins and the marketplace that a folder lies in.
#[derive(Clone, Default)]
struct Surroundings {
    plugins: Arc<[Manifest]>,
    listed: Arc<[(Option<PathBuf>, Value)]>,
}

/// The plugins made of the nearest plugin folder, from `folder` upward.
pub(crate) fn around(workspace: &Workspace, folder: &Path) -> Arc<[Manifest]> {
    surroundings(workspace, folder).plugins.clone()
}

fn surroundings(workspace: &Workspace, folder: &Path) -> Arc<Surroundings> {
    workspace.memo(folder, || {
        let outer = folder.parent().map(|parent| surroundings(workspace, parent));
        let mut here = outer.as_deref().cloned().unwrap_or_default();
        let is_marked = workspace.files().is_folder(&folder.join(FOLDER));
        if is_marked && has_marketplace(workspace, folder) {
            here.listed = marketplace(workspace, folder).into();
        }
        let entries = here
            .listed
            .iter()
            .filter(|(root, _)| root.as_ref().is_some_and(|root| root.as_os_str() == folder));
        let mut plugins: Vec<_> =
            entries.map(|(_, entry)| Manifest::read(workspace, folder, Some(entry))).collect();
        let has_manifest = is_marked && workspace.files().is_file(&manifest_file(folder));
        if plugins.is_empty()
            && (has_manifest || workspace.environment().plugin_dirs.iter().any(|dir| dir == folder))
        {
            plugins.push(Manifest::read(workspace, folder, None));
        }
        if !plugins.is_empty() {
            here.plugins = plugins.into();
        }
        here
    })
}
