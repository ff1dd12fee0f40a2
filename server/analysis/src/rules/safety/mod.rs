//! What the model may start by itself.

mod unguarded_side_effect;

use super::Group;

pub(super) static GROUP: Group = Group { title: "Safety", rules: &[&unguarded_side_effect::RULE] };
