//! The rules. Each is one file, with its page, check, fixes and tests, and one line in its group.

mod codex;
mod frontmatter;
mod names;
mod opencode;
mod own;
#[cfg(test)]
mod pages;
mod portability;
mod safety;
mod shell;
mod template;

pub(crate) use own::sole_cause;

use crate::place::Role;
use crate::{Document, Finding, Severity};

pub struct Rule {
    pub name: &'static str,
    /// The highest that it reports.
    pub severity: Severity,
    pub(crate) doc_lines: &'static [&'static str],
    pub(crate) reads: fn(Role) -> bool,
    pub(crate) check: fn(&Document<'_>, &mut Vec<Finding>),
}

impl Rule {
    /// The rule's page in Markdown. Its first paragraph is the summary.
    pub fn page(&self) -> String {
        self.doc_lines
            .iter()
            .flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"])
            .collect()
    }

    /// The page under a heading, as `explain` and the manual show it.
    pub fn titled_page(&self) -> String {
        format!("# {} ({})\n\n{}", self.name, self.severity.name(), self.page())
    }

    pub fn summary(&self) -> String {
        self.page().lines().take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
    }
}

pub struct Group {
    pub title: &'static str,
    pub rules: &'static [&'static Rule],
}

pub static GROUPS: &[&Group] = &[
    &frontmatter::GROUP,
    &template::GROUP,
    &shell::GROUP,
    &safety::GROUP,
    &names::GROUP,
    &opencode::GROUP,
    &codex::GROUP,
    &portability::GROUP,
    &own::GROUP,
];

pub fn all() -> impl Iterator<Item = &'static Rule> + Clone {
    GROUPS.iter().flat_map(|group| group.rules).copied()
}

pub fn named(name: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.name == name)
}

/// Defines `RULE` from its page, name and severity, with the module's `check` function.
/// It reads skills and commands, or the roles that a last pattern names.
macro_rules! rule {
    ($(#[doc = $doc:literal])+ $name:literal, $severity:ident) => {
        rule!($(#[doc = $doc])+ $name, $severity, $crate::place::Role::Skill | $crate::place::Role::Command);
    };
    ($(#[doc = $doc:literal])+ $name:literal, $severity:ident, $roles:pat) => {
        pub(super) static RULE: $crate::rules::Rule = $crate::rules::Rule {
            name: $name,
            severity: $crate::Severity::$severity,
            doc_lines: &[$($doc),+],
            reads: |role| matches!(role, $roles),
            check,
        };
    };
}
use rule;
