//! Injected commands that are refused, fail or do something else.

use super::Group;

pub(super) static GROUP: Group = Group { title: "Injected commands", rules: &[] };
