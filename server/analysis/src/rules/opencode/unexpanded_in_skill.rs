use skill_lsp_syntax::template::{Form, Injection, Placeholder, PlaceholderKind};
use skill_lsp_syntax::{Edit, Span};

use super::audience::Audience;
use crate::place::Role;
use crate::rules::portability::possible_arguments;
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding, Fix};

rule! {
    /// A shell block or placeholder in an OpenCode skill reaches the model as text.
    ///
    /// ## Why it matters
    /// When the model loads a skill, OpenCode hands over the body as it is. Only V1 runs shell
    /// blocks and fills in arguments, and only when the user types `/name`, so a skill that works
    /// when you try it can fail when the model picks it.
    ///
    /// ## Example
    /// ```md
    /// //- .opencode/skills/recent/SKILL.md
    /// ---
    /// name: recent
    /// description: Summarise recent commits
    /// ---
    /// Commits: !`git log -10`
    /// ```
    /// Write instead:
    /// ```md
    /// //- .opencode/skills/recent/SKILL.md
    /// ---
    /// name: recent
    /// description: Summarise recent commits
    /// ---
    /// Commits: run `git log -10`
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: the model then decides whether to run the command, and needs permission for it.
    ///
    /// ## Exceptions
    /// Samples in code spans and blocks, and V1 skills that the model is not offered.
    "unexpanded-in-skill", Warning, Role::Skill
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let Some(audience) = Audience::of(doc) else { return };
    let template = doc.template();
    if template.injections.is_empty() && template.placeholders.is_empty() {
        return;
    }
    let is_typed = audience.any(|it| it.skills_are_commands);
    let is_hidden = || {
        doc.catalog().is_some_and(|it| it.entries_in(doc.path).any(|entry| !entry.model_invocable))
    };
    if is_typed && is_hidden() {
        return;
    }
    let when = if is_typed { "when the model loads a skill" } else { "in a skill" };
    let is_prose = |offset| !doc.markdown().is_in_code(offset);

    let is_block = |it: &&Injection| {
        it.form == Form::Inline && stands_alone(doc.text, it) && is_prose(it.bang())
    };
    let blocks = template.injections.iter().filter(is_block).map(|block| {
        let message = format!(
            "OpenCode does not run shell blocks {when}, so the model gets {} instead of its output. Tell the model to run the command.",
            code(block.command.text(doc.text)),
        );
        let bang = Span::at(block.bang(), 1);
        let fix = Fix::unsafe_("Tell the model to run it", [Edit::replace(bang, "run ")]);
        Finding::new(block.span, message).fix(fix)
    });
    findings.extend(blocks.reduce(|mut first, later| {
        first.absorb(doc, later);
        first
    }));

    let possible = if doc.hint().is_present { possible_arguments(doc) } else { Vec::new() };
    let is_argument = |it: &&Placeholder| match it.kind {
        PlaceholderKind::All => is_prose(it.span.start),
        PlaceholderKind::Digit(1) => {
            possible.binary_search(&it.span).is_ok() && is_prose(it.span.start)
        }
        _ => false,
    };
    if let Some(first) = template.placeholders.iter().find(is_argument) {
        let message = format!(
            "OpenCode does not replace {} {when}. Refer to the user's request in words, or make this a command.",
            code(first.span.text(doc.text)),
        );
        findings.push(Finding::new(first.span, message).loud_if(!is_typed));
    }
}

/// Not the end of a word, as in "Done!`next`".
fn stands_alone(text: &str, block: &Injection) -> bool {
    !text[..block.bang()].ends_with(char::is_alphanumeric)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    fn skill(body: &str) -> String {
        format!("//- .opencode/skills/a/SKILL.md\n---\nname: a\ndescription: d\n---\n{body}\n")
    }

    #[test]
    fn v1_expands_only_for_the_user() {
        let source = skill("«!`date`» «$ARGUMENTS» $ARGUMENTS");
        check(&RULE, &source, &["warning: when the model loads", "info: when the model loads"]);
        check_quiet(
            &RULE,
            &(source + "//- opencode.json\n{\"permission\": {\"skill\": \"deny\"}}"),
        );
    }

    #[test]
    fn v2_never_expands() {
        let source = skill("«$ARGUMENTS»") + "//- opencode.json\n{\"agents\": {}}";
        check(&RULE, &source, &["warning: does not replace `$ARGUMENTS` in a skill"]);
    }

    #[test]
    fn fix_asks_the_model() {
        let source = skill("Today: «!`date`»\nHere: !`pwd`");
        check(&RULE, &source, &["warning: gets `date`"]);
        check_fix(&RULE, &source, &skill("Today: run `date`\nHere: run `pwd`"));
    }

    #[test]
    fn quiet_on_samples_and_prices() {
        check_quiet(&RULE, &skill("Free below $1M.").replace("d\n---", "d\nargument-hint: x\n---"));
        check_quiet(
            &RULE,
            &skill("Use `$ARGUMENTS`, `a!` or `b`. It costs $1.\n```\n!`date`\n```"),
        );
    }
}
