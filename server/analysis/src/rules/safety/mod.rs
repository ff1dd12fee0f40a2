//! What the model may start by itself.

use super::Group;

pub(super) static GROUP: Group = Group { title: "Safety", rules: &[] };
