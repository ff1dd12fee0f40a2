//! The machine that harnesses would run on, as data.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Platform {
    #[default]
    Linux,
    MacOs,
    Windows,
}

impl Platform {
    /// Where administrators put Claude Code's managed files.
    pub fn managed_dir(self) -> &'static str {
        match self {
            Self::Linux => "/etc/claude-code",
            Self::MacOs => "/Library/Application Support/ClaudeCode",
            Self::Windows => r"C:\Program Files\ClaudeCode",
        }
    }

    /// `path` with forward slashes, for the text of a skill: a shell takes a backslash for an escape.
    pub fn slashed(self, path: &Path) -> String {
        let path = path.to_string_lossy();
        if self == Self::Windows { path.replace('\\', "/") } else { path.into_owned() }
    }

    /// Windows ignores the case of a variable's name.
    fn variable_key(self, name: &str) -> String {
        if self == Self::Windows { name.to_ascii_uppercase() } else { name.to_owned() }
    }

    fn home_variable(self) -> &'static str {
        if self == Self::Windows { "USERPROFILE" } else { "HOME" }
    }
}

/// All paths are absolute.
#[derive(Clone, Debug, Default)]
pub struct Environment {
    pub platform: Platform,
    pub home: Option<PathBuf>,
    pub managed_dir: PathBuf,
    pub plugin_dirs: Vec<PathBuf>,
    pub add_dirs: Vec<PathBuf>,
    variables: BTreeMap<String, String>,
}

impl Environment {
    pub fn new(platform: Platform, variables: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut environment = Self {
            platform,
            managed_dir: platform.managed_dir().into(),
            variables: variables
                .into_iter()
                .map(|(name, value)| (platform.variable_key(&name), value))
                .collect(),
            ..Self::default()
        };
        environment.home = environment.folder(platform.home_variable());
        environment
    }

    /// An environment variable, unless it is empty.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables
            .get(&self.platform.variable_key(name))
            .map(String::as_str)
            .filter(|value| !value.is_empty())
    }

    /// The folder that `variable` names, or else `default` below the home folder.
    pub fn personal_dir(&self, variable: &str, default: &str) -> Option<PathBuf> {
        self.folder(variable).or_else(|| Some(self.home.as_ref()?.join(default)))
    }

    /// With the platform's own separator, since paths are looked up by their spelling.
    fn folder(&self, variable: &str) -> Option<PathBuf> {
        let path = self.variable(variable)?;
        Some(if self.platform == Platform::Windows {
            path.replace('/', r"\").into()
        } else {
            path.into()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn home_and_managed_folders_follow_the_platform() {
        let variables = [("HOME", "/home/a"), ("USERPROFILE", r"C:\Users\a")]
            .map(|(k, v)| (k.into(), v.into()));
        let windows = Environment::new(Platform::Windows, variables.clone());
        assert_eq!(windows.home, Some(r"C:\Users\a".into()));
        assert_eq!(windows.managed_dir, PathBuf::from(r"C:\Program Files\ClaudeCode"));
        assert_eq!(Environment::new(Platform::MacOs, variables).home, Some("/home/a".into()));
    }

    #[test]
    fn only_windows_ignores_the_spelling_of_variables() {
        let folder = |platform, name: &str| {
            let environment = Environment::new(platform, [(name.into(), "D:/a/codex".into())]);
            environment.personal_dir("CODEX_HOME", ".codex").map(PathBuf::into_os_string)
        };
        assert_eq!(folder(Platform::Windows, "Codex_Home"), Some(r"D:\a\codex".into()));
        assert_eq!(folder(Platform::MacOs, "Codex_Home"), None);
        assert_eq!(folder(Platform::MacOs, "CODEX_HOME"), Some("D:/a/codex".into()));
    }

    #[test]
    fn a_backslash_is_a_separator_only_on_windows() {
        assert_eq!(Platform::Windows.slashed(Path::new(r"C:\a b\c")), "C:/a b/c");
        assert_eq!(Platform::Linux.slashed(Path::new(r"/a\b")), r"/a\b");
    }
}
