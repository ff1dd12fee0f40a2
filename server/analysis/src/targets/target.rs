//! What a project can be checked for.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::harness::HarnessId;
use crate::wording::{code, list, near_miss};

/// A harness, an agent that is known only from tables, or the Agent Skills specification.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&str")]
pub enum Target {
    ClaudeCode,
    OpenCode,
    OpenCodeV2,
    Codex,
    AgentSkills,
    Cursor,
    Copilot,
    Gemini,
}

impl Target {
    pub const ALL: [Self; 8] = [
        Self::ClaudeCode,
        Self::OpenCode,
        Self::OpenCodeV2,
        Self::Codex,
        Self::AgentSkills,
        Self::Cursor,
        Self::Copilot,
        Self::Gemini,
    ];

    /// As on the command line and in `skill-lsp.toml`.
    pub fn name(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude-code",
            Self::OpenCode => "opencode",
            Self::OpenCodeV2 => "opencode-v2",
            Self::Codex => "codex",
            Self::AgentSkills => "agent-skills",
            Self::Cursor => "cursor",
            Self::Copilot => "copilot",
            Self::Gemini => "gemini",
        }
    }

    /// Its full model, if there is one.
    pub fn harness(self) -> Option<HarnessId> {
        HarnessId::ALL.into_iter().find(|&harness| Self::from(harness) == self)
    }
}

impl From<HarnessId> for Target {
    fn from(harness: HarnessId) -> Self {
        match harness {
            HarnessId::ClaudeCode => Self::ClaudeCode,
            HarnessId::OpenCode => Self::OpenCode,
            HarnessId::OpenCodeV2 => Self::OpenCodeV2,
            HarnessId::Codex => Self::Codex,
        }
    }
}

impl From<Target> for &str {
    fn from(target: Target) -> Self {
        target.name()
    }
}

impl FromStr for Target {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let names = Self::ALL.map(Self::name);
        Self::ALL.into_iter().find(|target| target.name() == name).ok_or_else(|| {
            let advice = match near_miss(name, names) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("expected {}", list(names.map(code), "or")),
            };
            format!("unknown target {}: {advice}", code(name))
        })
    }
}

impl TryFrom<String> for Target {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_parse_back() {
        assert_eq!(Target::ALL.map(|target| target.name().parse()), Target::ALL.map(Ok));
    }

    #[test]
    fn a_wrong_name_gets_advice() {
        let error = |name: &str| name.parse::<Target>().unwrap_err();
        assert_eq!(error("open-code"), "unknown target `open-code`: did you mean `opencode`?");
        assert!(error("zed").ends_with("`copilot` or `gemini`"));
    }
}
