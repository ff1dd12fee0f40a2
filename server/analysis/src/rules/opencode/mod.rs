//! Faults that only OpenCode has.

mod audience;
mod claude_only_syntax;
mod greedy_position;
mod invalid_opencode_config;
mod overridden_permission;
mod refused_value;
mod renamed_command;
mod unattached_file;
mod unexpanded_in_skill;
mod unlisted_skill;
mod unread_field;

use super::Group;

pub(super) static GROUP: Group = Group {
    title: "OpenCode",
    rules: &[
        &refused_value::RULE,
        &invalid_opencode_config::RULE,
        &overridden_permission::RULE,
        &unread_field::RULE,
        &renamed_command::RULE,
        &unlisted_skill::RULE,
        &unexpanded_in_skill::RULE,
        &claude_only_syntax::RULE,
        &greedy_position::RULE,
        &unattached_file::RULE,
    ],
};
