//! Faults that only Codex has.

mod ignored_policy;
mod nested_skill;
mod unmentionable_name;
mod vague_name;

use super::Group;
use crate::harness::HarnessId;
use crate::{Document, Target};

pub(super) static GROUP: Group = Group {
    title: "Codex",
    rules: &[
        &ignored_policy::RULE,
        &nested_skill::RULE,
        &unmentionable_name::RULE,
        &vague_name::RULE,
    ],
};

/// `None` unless Codex reads the file. Otherwise, whether the author surely means it to.
fn is_meant_for_codex(doc: &Document<'_>) -> Option<bool> {
    if doc.facts().id == HarnessId::Codex {
        return doc.may_target(Target::Codex).then_some(true);
    }
    let codex = doc.compared_readers().find(|reader| reader.target == Target::Codex);
    codex.map(|reader| reader.is_loud())
}
