//! Which exit statuses abort an invocation.

use skill_lsp_syntax::shell::{self, Command, Operator, Word};

/// For these, status 1 is taken for an answer.
const ANSWERS_WITH_ONE: &[&str] = &["grep", "egrep", "fgrep", "rg", "diff", "find", "test", "["];
const GIT_ANSWERS_WITH_ONE: &[&str] = &["diff", "grep"];

/// Status 1 is judged by the last command in the text, whether or not that one ran.
pub(super) fn aborts(command: &str, status: i32) -> bool {
    if status != 1 {
        return status != 0;
    }
    let script = shell::parse(command);
    let last =
        script.steps.last().and_then(|step| script.commands[step.command?].call().split_first());
    !last.is_some_and(|(name, arguments)| match name.span.text(command) {
        "git" => git_subcommand(arguments)
            .first()
            .is_some_and(|word| GIT_ANSWERS_WITH_ONE.contains(&word.value.as_str())),
        name => ANSWERS_WITH_ONE.contains(&name),
    })
}

/// The arguments of `git` without git's own options.
pub(crate) fn git_subcommand(mut arguments: &[Word]) -> &[Word] {
    while let Some(option) = arguments.first().filter(|word| word.value.starts_with('-')) {
        let takes_value =
            matches!(option.value.as_str(), "-C" | "-c" | "--git-dir" | "--work-tree");
        arguments = arguments.get(1 + usize::from(takes_value)..).unwrap_or_default();
    }
    arguments
}

/// Whether the status is always 0, as after `|| true`.
pub(crate) fn cannot_fail(command: &str) -> bool {
    let script = shell::parse(command);
    let succeeds = |command: &Command| matches!(command.name(), "true" | ":" | "echo" | "printf");
    let mut certain = false;
    for step in &script.steps {
        let own = step.command.is_some_and(|index| succeeds(&script.commands[index]));
        certain = match step.after {
            Operator::Sequence => own,
            Operator::And | Operator::Pipe => certain && own,
            Operator::Or => certain || own,
        };
    }
    certain && script.is_understood && !script.commands.iter().any(|found| found.name() == "exit")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_last_search_or_test_may_exit_with_one() {
        for command in ["a | grep b 2>&1 # c", "A=1 rg a;", "git -C . diff", "false && [ -f a ]"] {
            assert!(!aborts(command, 1) && aborts(command, 2), "{command}");
        }
        for command in ["test -f a && cat a", "'grep' a", "(grep a)", "! grep a", "[[ -f a ]]", ""]
        {
            assert!(aborts(command, 1) && !aborts(command, 0), "{command}");
        }
    }

    #[test]
    fn a_last_fallback_cannot_fail() {
        assert!(cannot_fail("a && b || echo none") && cannot_fail("a\ntrue"));
        assert!(!cannot_fail("a && echo b") && !cannot_fail("a || exit 1; true"));
    }
}
