//! The settings files of a session, merged.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use crate::place::{Scope, Session};
use crate::{Document, Workspace};

/// Where two files set one key, managed beats local, local beats project, and that beats personal.
#[derive(Debug, Default)]
pub(crate) struct Settings {
    pub allow: Vec<Sourced<String>>,
    pub ask: Vec<Sourced<String>>,
    pub deny: Vec<Sourced<String>>,
    pub additional_directories: Vec<Sourced<String>>,
    mode: Option<Mode>,
    /// A managed `allowManagedPermissionRulesOnly`.
    pub managed_rules_only: bool,
    /// `disableSkillShellExecution`.
    pub shell_disabled: bool,
    pub env: BTreeMap<String, String>,
    pub model: Option<String>,
    pub skill_overrides: BTreeMap<String, Sourced<SkillOverride>>,
    /// By `plugin@marketplace`.
    pub enabled_plugins: BTreeMap<String, bool>,
    /// The folders of the `extraKnownMarketplaces` that are on disk, by name.
    pub marketplace_dirs: BTreeMap<String, PathBuf>,
    pub bundled_skills_disabled: bool,
    /// Whether a managed `strictPluginOnlyCustomization` turns off personal and project skills.
    pub plugin_skills_only: bool,
    /// `skillListingMaxDescChars`.
    pub description_limit: Option<usize>,
    /// `skillListingBudgetFraction`.
    pub budget_fraction: Option<f64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Sourced<T> {
    pub value: T,
    pub source: Arc<Source>,
}

/// A settings file.
#[derive(Debug)]
pub(crate) struct Source {
    pub path: PathBuf,
    /// `Project` for the local file too.
    pub scope: Scope,
    /// The folder that its relative paths start from.
    pub root: PathBuf,
    /// Whether what it allows counts. `None`: that hangs on a trust dialog not yet on record.
    pub trusted: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum SkillOverride {
    On,
    NameOnly,
    UserInvocableOnly,
    Off,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Mode {
    #[default]
    #[serde(alias = "manual")]
    Default,
    AcceptEdits,
    Plan,
    DontAsk,
    Auto,
    BypassPermissions,
}

/// One value of the wrong type voids the whole file, as it does in Claude Code.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct File {
    permissions: Permissions,
    allow_managed_permission_rules_only: bool,
    disable_skill_shell_execution: Option<bool>,
    env: BTreeMap<String, Value>,
    model: Option<String>,
    skill_overrides: BTreeMap<String, SkillOverride>,
    enabled_plugins: BTreeMap<String, Value>,
    extra_known_marketplaces: BTreeMap<String, Value>,
    disable_bundled_skills: Option<bool>,
    strict_plugin_only_customization: Value,
    skill_listing_max_desc_chars: Option<usize>,
    skill_listing_budget_fraction: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Permissions {
    allow: Vec<Value>,
    ask: Vec<Value>,
    deny: Vec<Value>,
    additional_directories: Vec<Value>,
    default_mode: Option<Mode>,
}

impl Settings {
    pub fn of(workspace: &Workspace, session: &Session) -> Arc<Self> {
        workspace.memo(&session.cwd, || {
            let mut settings = Self::default();
            for mut source in sources(workspace, &session.cwd) {
                let Some(file) = read_json::<File>(workspace, &source.path) else { continue };
                let Permissions { allow, additional_directories, .. } = &file.permissions;
                if source.trusted.is_none() && allow.len() + additional_directories.len() > 0 {
                    source.trusted = recorded_trust(workspace, &session.cwd);
                }
                settings.overlay(file, &Arc::new(source));
            }
            settings
        })
    }

    /// The permission mode, unless our own configuration names another for this document.
    pub fn mode(&self, document: &Document<'_>) -> Mode {
        let configured = document.config().permission_mode.as_deref();
        let configured = configured.and_then(|name| Mode::deserialize(Value::from(name)).ok());
        configured.or(self.mode).unwrap_or_default()
    }

    fn overlay(&mut self, file: File, source: &Arc<Source>) {
        let strings = |values: Vec<Value>| {
            values.into_iter().filter_map(|value| {
                Some(Sourced { value: value.as_str()?.to_owned(), source: source.clone() })
            })
        };
        self.allow.extend(strings(file.permissions.allow));
        self.ask.extend(strings(file.permissions.ask));
        self.deny.extend(strings(file.permissions.deny));
        self.additional_directories.extend(strings(file.permissions.additional_directories));
        // A project cannot turn on auto mode.
        let mode = file.permissions.default_mode;
        self.mode =
            mode.filter(|&mode| mode != Mode::Auto || source.scope != Scope::Project).or(self.mode);
        self.managed_rules_only |=
            source.scope == Scope::Managed && file.allow_managed_permission_rules_only;
        self.shell_disabled = file.disable_skill_shell_execution.unwrap_or(self.shell_disabled);
        self.env.extend(file.env.into_iter().map(|(name, value)| {
            (name, value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        }));
        self.model = file.model.or(self.model.take());
        self.skill_overrides.extend(
            (file.skill_overrides.into_iter())
                .map(|(id, value)| (id, Sourced { value, source: source.clone() })),
        );
        self.enabled_plugins
            .extend(file.enabled_plugins.into_iter().map(|(id, value)| (id, value != false)));
        for (name, marketplace) in file.extra_known_marketplaces {
            let from = &marketplace["source"];
            if let Some(path) = from["path"].as_str().filter(|_| from["source"] == "directory") {
                self.marketplace_dirs
                    .insert(name, crate::files::normalize(&source.root.join(path)));
            }
        }
        self.bundled_skills_disabled =
            file.disable_bundled_skills.unwrap_or(self.bundled_skills_disabled);
        let locked = &file.strict_plugin_only_customization;
        self.plugin_skills_only |= source.scope == Scope::Managed
            && locked.as_array().map_or(*locked == true, |kinds| kinds.contains(&"skills".into()));
        self.description_limit = file.skill_listing_max_desc_chars.or(self.description_limit);
        self.budget_fraction = file.skill_listing_budget_fraction.or(self.budget_fraction);
    }
}

/// The files that a session started in `cwd` reads, the weakest first.
pub(crate) fn sources(workspace: &Workspace, cwd: &Path) -> Vec<Source> {
    let environment = workspace.environment();
    let source = |root: &Path, name, scope, trusted| Source {
        path: root.join(name),
        scope,
        root: root.to_owned(),
        trusted,
    };
    let personal = environment.personal_dir("CLAUDE_CONFIG_DIR", ".claude");
    let mut sources = Vec::new();
    sources.extend(
        personal.iter().map(|dir| source(dir, "settings.json", Scope::Personal, Some(true))),
    );
    if personal != Some(cwd.join(".claude")) {
        sources.push(source(cwd, ".claude/settings.json", Scope::Project, None));
    }
    let repository = repository_root(workspace, cwd).filter(|&root| root != cwd);
    for root in [cwd].into_iter().chain(repository) {
        sources.push(source(root, ".claude/settings.local.json", Scope::Project, Some(true)));
    }
    let managed = &environment.managed_dir;
    sources.push(source(managed, "managed-settings.json", Scope::Managed, Some(true)));
    sources
}

fn repository_root<'p>(workspace: &Workspace, cwd: &'p Path) -> Option<&'p Path> {
    cwd.ancestors().find(|folder| workspace.files().kind(&folder.join(".git")).is_some())
}

/// The user's answer to the trust dialog for this folder, or one above it.
fn recorded_trust(workspace: &Workspace, cwd: &Path) -> Option<bool> {
    #[derive(Default, Deserialize)]
    struct State {
        #[serde(default)]
        projects: BTreeMap<PathBuf, Project>,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Project {
        has_trust_dialog_accepted: Option<bool>,
    }
    let path = workspace.environment().personal_dir("CLAUDE_CONFIG_DIR", "")?.join(".claude.json");
    let state = workspace.memo(&path, || read_json::<State>(workspace, &path).unwrap_or_default());
    cwd.ancestors().filter_map(|folder| state.projects.get(folder)?.has_trust_dialog_accepted).max()
}

fn read_json<T: serde::de::DeserializeOwned>(workspace: &Workspace, path: &Path) -> Option<T> {
    serde_json::from_str(workspace.files().read(path).ok()?.trim_start_matches('\u{feff}')).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::Fixture;

    fn settings(files: &str) -> Arc<Settings> {
        let fixture = Fixture::new(&format!("Body\n{files}"));
        Settings::of(&fixture.workspace, &fixture.subject().place.session)
    }

    #[test]
    fn stronger_files_win_and_rules_add_up() {
        let settings = settings(
            r#"//- ~/.claude/settings.json
{"model": "a", "permissions": {"deny": ["Skill(x)"]}, "skillOverrides": {"a": "off", "b": "off"}}
//- .claude/settings.local.json
{"model": "b", "permissions": {"deny": ["Bash", 7]}, "skillOverrides": {"b": "name-only"}}
//- /etc/claude-code/managed-settings.json
{"model": "c", "strictPluginOnlyCustomization": ["skills"]}"#,
        );
        assert_eq!(settings.model.as_deref(), Some("c"));
        assert!(settings.plugin_skills_only);
        let denied: Vec<_> =
            settings.deny.iter().map(|rule| (&*rule.value, rule.source.scope)).collect();
        assert_eq!(denied, [("Skill(x)", Scope::Personal), ("Bash", Scope::Project)]);
        assert_eq!(settings.skill_overrides["a"].value, SkillOverride::Off);
        assert_eq!(settings.skill_overrides["b"].value, SkillOverride::NameOnly);
    }

    #[test]
    fn one_bad_value_voids_its_file() {
        let file = r#"{"skillOverrides": {"a": "disabled"}, "disableBundledSkills": true}"#;
        assert!(!settings(&format!("//- .claude/settings.json\n{file}")).bundled_skills_disabled);
    }

    #[test]
    fn trust_is_unknown_unless_on_record() {
        let project = "//- .claude/settings.json\n{\"permissions\": {\"allow\": [\"Bash\"]}}\n";
        let state = r#"{"projects": {"/project": {"hasTrustDialogAccepted": true}}}"#;
        assert_eq!(settings(project).allow[0].source.trusted, None);
        let trusted = settings(&format!("{project}//- ~/.claude.json\n{state}"));
        assert_eq!(trusted.allow[0].source.trusted, Some(true));
    }
}
