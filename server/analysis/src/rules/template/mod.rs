//! Placeholders and injections that are live by accident, or only look live.

mod accidental_injection;
mod accidental_placeholder;
mod argument_off_by_one;
mod argument_zero_as_name;
mod dollar_words;
mod glued_injection;
mod malformed_injection;
mod unknown_placeholder;
mod unknown_variable;
mod unused_argument;

use super::Group;

pub(super) static GROUP: Group = Group {
    title: "Placeholders and injections",
    rules: &[
        &argument_off_by_one::RULE,
        &argument_zero_as_name::RULE,
        &accidental_placeholder::RULE,
        &unknown_placeholder::RULE,
        &unused_argument::RULE,
        &unknown_variable::RULE,
        &glued_injection::RULE,
        &malformed_injection::RULE,
        &accidental_injection::RULE,
    ],
};
