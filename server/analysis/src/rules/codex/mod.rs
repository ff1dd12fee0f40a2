//! Faults that only Codex has.

mod ignored_policy;
mod nested_skill;
mod unmentionable_name;

use super::Group;
use crate::Document;
use crate::harness::HarnessId;

pub(super) static GROUP: Group = Group {
    title: "Codex",
    rules: &[&ignored_policy::RULE, &nested_skill::RULE, &unmentionable_name::RULE],
};

/// `None` unless Codex reads the file. Otherwise, whether the author surely means it to.
fn is_meant_for_codex(doc: &Document<'_>) -> Option<bool> {
    if doc.facts().id == HarnessId::Codex {
        return Some(true);
    }
    let codex = doc.compared_readers().find(|reader| reader.target == HarnessId::Codex.into());
    codex.map(|reader| reader.is_loud())
}
