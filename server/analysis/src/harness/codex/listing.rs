//! What the model is told about skills that nobody has mentioned.

use std::path::Path;

use super::config::Config;
use super::mentions;
use crate::catalog::{Catalog, Listing, ListingLine};
use crate::files::name_of;
use crate::{Document, Workspace};

/// In code points.
pub(super) const LONGEST_DESCRIPTION: usize = 1024;

pub(super) fn entry(document: &Document<'_>) -> Option<String> {
    let summary = document.summary();
    let is_listed = summary.identity.rejected.is_none() && !summary.identity.hidden_from_model;
    let config = Config::load(document.workspace);
    is_listed.then(|| line(&config, &mentions::name(document), &summary.description, document.path))
}

pub(super) fn listing(workspace: &Workspace, catalog: &Catalog) -> Listing {
    let config = Config::load(workspace);
    let listed = catalog.entries.iter().enumerate().filter(|(_, entry)| entry.model_invocable);
    let lines = listed.map(|(index, entry)| ListingLine {
        entry: index,
        text: line(&config, &entry.name, &entry.summary.description, &entry.path),
        over_budget: false,
    });
    Listing { lines: lines.collect(), ..Listing::default() }
}

/// The `…` stands for the short name that Codex gives each root.
fn line(config: &Config, name: &str, description: &str, path: &Path) -> String {
    let description = if !config.lists_descriptions() {
        String::new()
    } else if description.chars().count() > LONGEST_DESCRIPTION {
        description.chars().take(LONGEST_DESCRIPTION - 3).chain("... ".chars()).collect()
    } else {
        format!("{description} ")
    };
    format!("- {name}: {description}(file: …/{}/SKILL.md)", path.parent().map_or("", name_of))
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    fn entry(description: &str, more: &str) -> Option<String> {
        let skill =
            format!("//- .agents/skills/s/SKILL.md\n---\ndescription: {description}\n---\n");
        let fixture = Fixture::new(&(skill + more));
        super::entry(&fixture.subject().whole())
    }

    #[test]
    fn descriptions_are_listed_only_on_request() {
        let on = "//- ~/.codex/config.toml\n[features]\nomit_skill_descriptions = false\n";
        assert_eq!(entry("Lint", "").unwrap(), "- s: (file: …/s/SKILL.md)");
        assert_eq!(entry("Lint", on).unwrap(), "- s: Lint (file: …/s/SKILL.md)");
        let cut = format!("- s: {}... (file: …/s/SKILL.md)", "é".repeat(1021));
        assert_eq!(entry(&"é".repeat(1025), on).unwrap(), cut);
    }

    #[test]
    fn a_manual_skill_has_no_entry() {
        let policy =
            "//- .agents/skills/s/agents/openai.yaml\npolicy: {allow_implicit_invocation: false}";
        assert_eq!(entry("Lint", policy), None);
    }
}
