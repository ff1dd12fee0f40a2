//! Faults that only Codex has.

use super::Group;

pub(super) static GROUP: Group = Group { title: "Codex", rules: &[] };
