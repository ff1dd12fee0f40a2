//! The name of a skill, and which names a `$name` in the user's message can reach.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files::name_of;
use crate::{Document, Workspace};

/// The skills that Codex installs by itself.
pub(crate) const SHIPPED: &[&str] = &[
    "create-statusline",
    "imagegen",
    "openai-docs",
    "review-agent",
    "skill-creator",
    "skill-installer",
];

const ENVIRONMENT_VARIABLES: &[&str] = &[
    "PATH",
    "HOME",
    "USER",
    "SHELL",
    "PWD",
    "TMPDIR",
    "TEMP",
    "TMP",
    "LANG",
    "TERM",
    "XDG_CONFIG_HOME",
];

/// The first that exists in a folder names its plugin.
const PLUGIN_FOLDERS: [&str; 3] = [".codex-plugin", ".claude-plugin", ".cursor-plugin"];

/// Whether `c` can be part of a mention.
pub(crate) fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_:-".contains(c)
}

/// Whether Codex takes `$name` for an environment variable.
pub(crate) fn is_environment_variable(name: &str) -> bool {
    ENVIRONMENT_VARIABLES.iter().any(|variable| variable.eq_ignore_ascii_case(name))
}

pub(crate) fn can_be_mentioned(name: &str) -> bool {
    name.chars().all(is_name_char) && !is_environment_variable(name)
}

/// `name` in lower case and dashes, which a mention can reach. `None` if nothing of it is left.
pub(crate) fn spellable(name: &str) -> Option<String> {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    let suffix = if is_environment_variable(&name) { "-skill" } else { "" };
    (!name.is_empty()).then(|| name + suffix)
}

/// Where a skill really is, and what that adds to its name.
pub(super) struct Origin {
    /// Canonical.
    pub path: PathBuf,
    plugin: Option<String>,
}

impl Origin {
    pub fn of(workspace: &Workspace, path: &Path) -> Arc<Self> {
        workspace.memo(path, || {
            let path = workspace.files().canonical(path).unwrap_or_else(|| path.to_owned());
            let plugin = path.ancestors().skip(1).find_map(|folder| plugin_name(workspace, folder));
            Self { path, plugin }
        })
    }

    /// The full name of the skill, given its `name` field.
    pub fn name(&self, label: Option<&str>) -> String {
        let name = label.unwrap_or_else(|| self.path.parent().map_or("", name_of));
        self.plugin.as_ref().map_or_else(|| name.to_owned(), |plugin| format!("{plugin}:{name}"))
    }
}

fn plugin_name(workspace: &Workspace, folder: &Path) -> Option<String> {
    struct PluginName(Option<String>);
    let read = || {
        let read = |name| workspace.files().read(&folder.join(name).join("plugin.json")).ok();
        let text = PLUGIN_FOLDERS.into_iter().find_map(read)?;
        let manifest: serde_json::Value = serde_json::from_str(&text).ok()?;
        let name = manifest["name"].as_str().filter(|name| !name.trim().is_empty());
        Some(name.unwrap_or(name_of(folder)).to_owned())
    };
    workspace.memo(folder, || PluginName(read())).0.clone()
}

/// What follows the `$`.
pub(crate) fn name(document: &Document<'_>) -> String {
    Origin::of(document.workspace, document.path).name(document.summary().identity.label.as_deref())
}
