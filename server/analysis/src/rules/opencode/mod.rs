//! Faults that only OpenCode has.

use super::Group;

pub(super) static GROUP: Group = Group { title: "OpenCode", rules: &[] };
