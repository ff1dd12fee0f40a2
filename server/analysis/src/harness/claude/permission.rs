//! The permission check that an injected command must pass.

use crate::Document;
use crate::harness::Verdict;

pub(super) fn verdict(_document: &Document<'_>, _command: &str) -> Verdict {
    Verdict::unknown("") // PENDING
}
