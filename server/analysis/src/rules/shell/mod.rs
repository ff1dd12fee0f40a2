//! Injected commands that fail or are refused, and the rules that are meant to permit them.

mod arguments_in_shell;
mod failure;
mod fence_language;
mod grants;
pub(super) mod injected;
mod injection_may_fail;
mod injection_not_allowed;
mod misread_tool_rule;
mod never_empty_output;
mod relative_script_path;

use super::Group;

pub(super) static GROUP: Group = Group {
    title: "Shell commands and permissions",
    rules: &[
        &injection_not_allowed::RULE,
        &injection_may_fail::RULE,
        &misread_tool_rule::RULE,
        &arguments_in_shell::RULE,
        &relative_script_path::RULE,
        &fence_language::RULE,
        &never_empty_output::RULE,
    ],
};
