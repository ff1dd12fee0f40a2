//! The harnesses that a file is meant for.

mod target;

pub use target::Target;

use crate::Document;
use crate::harness::HarnessId;

impl Document<'_> {
    /// The harnesses that will read this file, its own first.
    pub fn harnesses(&self) -> Vec<HarnessId> {
        vec![self.facts().id] // PENDING
    }
}
