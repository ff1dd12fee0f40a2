//! Folders that belong to an agent for which there is no model, such as `.cursor`.

use std::path::Path;

use super::Scope;
use crate::files::name_of;
use crate::rules::Rule;
use crate::{Document, Target};

/// Known by their name alone, as in `templates/cursor/commands`.
const AGENTS: [&str; 9] = [
    "antigravity",
    "cline",
    "codebuddy",
    "copilot",
    "cursor",
    "gemini",
    "kiro",
    "qwen",
    "windsurf",
];
/// Ordinary words, unless a dot comes first.
const DOTTED: [&str; 20] = [
    ".adal",
    ".agent",
    ".amp",
    ".augment",
    ".continue",
    ".crush",
    ".factory",
    ".github",
    ".goose",
    ".hermes",
    ".junie",
    ".kilo",
    ".kilocode",
    ".mastracode",
    ".openclaw",
    ".pi",
    ".qoder",
    ".roo",
    ".rovodev",
    ".trae",
];

const FOR_ANY_AGENT: [&str; 6] = [
    "invalid-encoding",
    "invalid-frontmatter",
    "broken-reference",
    "lost-guard",
    "unportable-frontmatter",
    "unused-suppression",
];

pub(super) fn is_another_agents(folder: &Path) -> bool {
    let name = name_of(folder);
    let stem = name.strip_suffix("-cn").unwrap_or(name);
    DOTTED.contains(&stem) || AGENTS.contains(&name.trim_start_matches('.'))
}

impl Document<'_> {
    /// Another agent's skill is checked only for what goes wrong in any agent.
    pub(crate) fn is_exempt_from(&self, rule: &Rule) -> bool {
        self.is_foreign() && !FOR_ANY_AGENT.contains(&rule.name)
    }

    /// Whether the harness that judges it will never load it.
    fn is_foreign(&self) -> bool {
        let finds_it = || self.is_linked_for(self.facts().id.into());
        let is_configured = || self.config().targets.contains(&Target::from(self.facts().id));
        self.place.scope == Scope::Collection
            && self.place.session.collection().is_some_and(is_another_agents)
            && !finds_it()
            && !is_configured()
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    fn rules_reporting(folder: &str) -> Vec<&'static str> {
        let text = "---\nname: a\ndescription: D\nagent: x\n---\n[More](more.md)\n";
        let fixture = Fixture::new(&format!("//- {folder}/skills/a/SKILL.md\n{text}"));
        crate::check(&fixture.subject()).iter().map(|finding| finding.rule).collect()
    }

    #[test]
    fn another_agents_skill_hears_nothing_of_claude_codes_ways() {
        assert_eq!(rules_reporting("kit"), ["ignored-field", "broken-reference"]);
        for folder in [".cursor", ".github", "dist/windsurf"] {
            assert_eq!(rules_reporting(folder), ["broken-reference"], "{folder}");
        }
    }
}
