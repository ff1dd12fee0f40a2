//! The agents that a file is meant for, besides the one whose folder it is in.

mod guard;
pub(crate) mod profile;
mod readers;
mod route;
mod target;
#[cfg(test)]
mod tests;

pub(crate) use guard::GUARD_FIELD;
use profile::Flaw;
pub(crate) use readers::{Reader, titles};
pub use target::Target;

use crate::Document;
use crate::harness::HarnessId;
use crate::place::Role;

/// A further target's limit on a skill's description.
pub(crate) struct DescriptionLimit {
    /// In code points.
    pub limit: usize,
    /// A clause, as in "Copilot CLI will reject the skill".
    pub consequence: String,
    pub is_loud: bool,
}

impl Document<'_> {
    /// The harnesses that will read this file, its own first.
    pub fn harnesses(&self) -> Vec<HarnessId> {
        let further = self.compared_readers().filter_map(|reader| reader.target.harness());
        let own = self.own_harnesses();
        own.into_iter().chain(further).collect()
    }

    /// False if the configuration names targets, and not this one.
    pub(crate) fn may_target(&self, target: Target) -> bool {
        self.config().targets.is_empty() || self.config().targets.contains(&target)
    }

    pub(crate) fn further_description_limit(&self) -> Option<DescriptionLimit> {
        const SPECIFIED: usize = 1024;
        let readers = || self.compared_readers().filter(|_| self.place.role == Role::Skill);
        let refusing: Vec<_> = readers().filter(|it| it.refuses(Flaw::LongDescription)).collect();
        if !refusing.is_empty() {
            return Some(DescriptionLimit {
                limit: SPECIFIED,
                consequence: format!("{} will reject the skill", titles(&refusing)),
                is_loud: refusing.iter().any(Reader::minds_losing_the_file),
            });
        }
        readers().find_map(|reader| {
            let facts = reader.target.harness()?.facts();
            Some(DescriptionLimit {
                limit: facts.description_limit?,
                consequence: format!("{} cuts the rest", facts.title),
                is_loud: reader.is_loud(),
            })
        })
    }
}
