//! The machine that harnesses would run on, as data.

use std::collections::BTreeMap;
use std::path::PathBuf;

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
            variables: variables.into_iter().collect(),
            ..Self::default()
        };
        environment.home = environment.variable(platform.home_variable()).map(PathBuf::from);
        environment
    }

    /// An environment variable, unless it is empty.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// The folder that `variable` names, or else `default` below the home folder.
    pub fn personal_dir(&self, variable: &str, default: &str) -> Option<PathBuf> {
        self.variable(variable)
            .map(PathBuf::from)
            .or_else(|| Some(self.home.as_ref()?.join(default)))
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
}
