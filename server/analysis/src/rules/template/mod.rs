//! Placeholders and injections that are live by accident, or only look live.

mod glued_injection;

use super::Group;

pub(super) static GROUP: Group =
    Group { title: "Placeholders and injections", rules: &[&glued_injection::RULE] };
