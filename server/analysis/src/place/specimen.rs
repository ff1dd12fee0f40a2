//! Files in a collection that are there to be looked at or filled in, and not to be run.

use super::Scope;
use crate::Document;

const SPECIMEN_FOLDERS: [&str; 7] =
    ["__fixtures__", "_templates", "fixtures", "references", "test", "testdata", "tests"];
const MANUAL_FOLDERS: [&str; 4] = ["docs", "example", "examples", "samples"];

impl Document<'_> {
    /// Whether it is a test's input or a form to fill in, which may well be broken on purpose.
    pub(crate) fn is_specimen(&self) -> bool {
        let is_form = || self.text.lines().take(4).any(|line| line.starts_with("name: {"));
        self.place.scope == Scope::Collection && (self.lies_below(&SPECIMEN_FOLDERS) || is_form())
    }

    /// Whether it is shown in a manual, often without its supporting files.
    pub(crate) fn is_illustration(&self) -> bool {
        self.lies_below(&MANUAL_FOLDERS)
    }

    fn lies_below(&self, folders: &[&str]) -> bool {
        let collection = self.place.session.collection();
        let way = collection.and_then(|it| it.strip_prefix(self.workspace.repository(it)?).ok());
        way.is_some_and(|way| way.iter().any(|part| folders.iter().any(|folder| part == *folder)))
    }
}

#[cfg(test)]
mod tests {
    use crate::Severity;
    use crate::fixture::Fixture;

    fn severities(folder: &str, name: &str) -> Vec<Severity> {
        let source = format!("//- {folder}/a/SKILL.md\n---\nname: {name}\nagent: x\n---\n");
        crate::check(&Fixture::new(&source).subject()).iter().map(|it| it.severity).collect()
    }

    #[test]
    fn a_specimen_is_at_most_info() {
        assert_eq!(severities("kit/skills", "a"), [Severity::Warning]);
        assert_eq!(severities("tests/cases/skills", "a"), [Severity::Info]);
        assert!(severities("kit/skills", "{{name}}").iter().all(|&it| it >= Severity::Info));
    }
}
