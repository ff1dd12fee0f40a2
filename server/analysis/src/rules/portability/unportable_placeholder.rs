use skill_lsp_syntax::template::{Inert, Placeholder, PlaceholderKind};
use skill_lsp_syntax::{Edit, Span, line_around};

use super::comparison::{Change, Reading, readings};
use super::possible_arguments;
use crate::harness::HarnessId;
use crate::intent::digits::Meaning;
use crate::place::Role;
use crate::rules::rule;
use crate::wording::{code, nth_argument};
use crate::{Document, Finding, Fix};

rule! {
    /// A placeholder or variable stays as text for another target, or means something else there.
    ///
    /// ## Why it matters
    /// Codex and OpenCode V2 replace nothing in a skill, and only Claude Code knows the
    /// `${CLAUDE_…}` variables. OpenCode counts arguments from `$1` and Claude Code from `$0`.
    /// OpenCode also has no escape, so it replaces `\$1` and `$100`, which Claude Code leaves alone.
    ///
    /// ## Example
    /// ```md
    /// //- .agents/skills/count/SKILL.md
    /// ---
    /// description: Count the open notes.
    /// ---
    /// Run `bash ${CLAUDE_SKILL_DIR}/count.sh`.
    /// ```
    /// Write instead:
    /// ```md
    /// //- .agents/skills/count/SKILL.md
    /// ---
    /// description: Count the open notes.
    /// ---
    /// Run `bash count.sh` from this skill's folder.
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: the model has to work out the full path.
    ///
    /// ## Exceptions
    /// Prices and a script's own `$1` are left alone, and a placeholder is fine where the text
    /// says what to do if it is not substituted. It is `info` where the target finds the file by
    /// chance, and for `$ARGUMENTS` in a shared file, since the model still sees what the user typed.
    "unportable-placeholder", Warning
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    if readings(doc).is_empty() {
        return;
    }
    let (is_codex, possible) = (super::is_codex_skill(doc), possible_arguments(doc));
    let is_meant =
        |it: &&Placeholder| it.is_live() || (is_codex && it.inert == Some(Inert::Unavailable));
    let (variables, arguments): (Vec<Placeholder>, Vec<Placeholder>) = (doc
        .template()
        .placeholders
        .iter()
        .filter(is_meant)
        .filter(|it| is_deliberate(doc, it, &possible)))
    .partition(|it| it.kind == PlaceholderKind::Variable);
    findings.extend(unexpanded_variables(doc, &variables));
    findings.extend(unexpanded_arguments(doc, &arguments));
    findings.extend(shifted(doc, &arguments));
    findings.extend(newly_replaced(doc));
}

/// Whether a `$1` can be taken for an argument without further signs.
fn expects_arguments(doc: &Document<'_>) -> bool {
    doc.hint().is_present || doc.place.role == Role::Command
}

/// Not a price, a script's own `$1`, or a variable that nobody has.
fn is_deliberate(doc: &Document<'_>, placeholder: &Placeholder, possible: &[Span]) -> bool {
    let at = placeholder.span.start;
    match placeholder.kind {
        PlaceholderKind::Digit(_) if doc.fills_arguments() => {
            let found = doc.digits().binary_search_by_key(&placeholder.span, |it| it.span);
            found.is_ok_and(|index| doc.digits()[index].meaning == Meaning::Argument)
        }
        PlaceholderKind::Digit(_) if possible.binary_search(&placeholder.span).is_err() => false,
        PlaceholderKind::Digit(number) if doc.hint().is_present => {
            number <= doc.hint().positions.len().max(2) && !doc.markdown().is_in_code_block(at)
        }
        PlaceholderKind::Digit(number) => number <= 2 && !doc.markdown().is_in_code(at),
        PlaceholderKind::Variable => {
            HarnessId::ClaudeCode.facts().variable(placeholder.name(doc.text)).is_some()
        }
        _ => true,
    }
}

fn live_in<'r>(reading: &'r Reading, placeholder: &Placeholder) -> Option<&'r Placeholder> {
    let here = reading.template.placeholders_in(Span::at(placeholder.span.start, 1));
    here.first().filter(|theirs| theirs.is_live())
}

/// Whether the text tells the model what to do if a placeholder is left as it is.
fn has_fallback(doc: &Document<'_>, placeholders: &[Placeholder]) -> bool {
    const WORDS: [&str; 6] =
        ["substitut", "not replace", "not expand", "unexpanded", "unresolved", "literal"];
    /// Beside a variable, these show that it is one of several ways to find a file.
    const ALTERNATIVES: [&str; 5] = ["Claude Code", "Codex", "allback", "otherwise", "Otherwise"];
    const DEFINITIONS: [&str; 6] =
        ["refer to the", "refers to the", "stand for", "stands for", " means ", " denotes "];
    const NEAR_BYTES: usize = 160;
    const REACH: usize = 4;
    let mut outermost =
        placeholders.iter().take(REACH).chain(placeholders.iter().rev().take(REACH));
    outermost.any(|it| {
        let line = line_around(doc.text, it.span.start).text(doc.text);
        let start = doc.text.ceil_char_boundary(it.span.start.saturating_sub(NEAR_BYTES));
        let end = doc.text.floor_char_boundary(it.span.end + NEAR_BYTES);
        let near = &doc.text[start.max(doc.body().start)..end];
        let is_variable = it.kind == PlaceholderKind::Variable;
        let is_defined =
            DEFINITIONS.iter().any(|it| line.contains(it)) && line.contains("argument");
        is_defined
            || WORDS.iter().any(|word| line.contains(word))
            || (is_variable && WORDS.iter().chain(&ALTERNATIVES).any(|word| near.contains(word)))
    })
}

fn left_as_text(doc: &Document<'_>, placeholders: &[Placeholder]) -> Option<Change> {
    if has_fallback(doc, placeholders) {
        return None;
    }
    Change::find(doc, |reading| {
        placeholders.iter().filter(|it| live_in(reading, it).is_none()).map(|it| it.span).collect()
    })
}

fn unexpanded_variables(doc: &Document<'_>, variables: &[Placeholder]) -> Option<Finding> {
    let mut change = left_as_text(doc, variables)?;
    let starts_path = |span: &Span| doc.text[span.end..].trim_start_matches('"').starts_with('/');
    change.spans.sort_by_key(|span| !starts_path(span));
    let first = change.spans[0];
    let advice = if starts_path(&first) {
        "and a shell makes it empty. Name the file relative to the skill's folder"
    } else {
        "so the model cannot rely on it"
    };
    let message = format!(
        "Only Claude Code replaces {}. It stays as text in {}, {advice}.",
        code(first.text(doc.text)),
        change.whom(),
    );
    Some(
        change
            .finding(doc, message)
            .loud_if(starts_path(&first) && is_needed(doc, first))
            .fix(relative_paths(doc, &change.spans)),
    )
}

/// Guides to Claude Code's plugins are full of made-up paths from `${CLAUDE_PLUGIN_ROOT}`.
fn is_needed(doc: &Document<'_>, variable: Span) -> bool {
    let rest = doc.text[variable.end..].trim_start_matches(['"', '/']);
    let path =
        rest.split(|c: char| c.is_whitespace() || "`'\")".contains(c)).next().unwrap_or(rest);
    let mut roots = doc.folder().ancestors().take(3);
    !variable.text(doc.text).contains("PLUGIN")
        || roots.any(|root| doc.workspace.files().is_file(&root.join(path)))
}

/// Not in an injection, which runs in the project's folder.
fn relative_paths(doc: &Document<'_>, variables: &[Span]) -> Option<Fix> {
    const PREFIX: &str = "${CLAUDE_SKILL_DIR}/";
    let prefixes = variables.iter().filter(|span| doc.text[span.start..].starts_with(PREFIX));
    let edits: Vec<_> =
        prefixes.map(|span| Edit::delete(Span::at(span.start, PREFIX.len()))).collect();
    let is_variable = |it: &Placeholder| it.kind == PlaceholderKind::Variable;
    let template = doc.template();
    let breaks = template
        .live_injections()
        .any(|it| template.placeholders_in(it.span).iter().any(is_variable));
    (!edits.is_empty() && !breaks)
        .then(|| Fix::unsafe_("Make the paths relative to the skill's folder", edits))
}

fn unexpanded_arguments(doc: &Document<'_>, arguments: &[Placeholder]) -> Option<Finding> {
    let change = left_as_text(doc, arguments)?;
    let advice = match doc.place.role {
        Role::Skill => "Say in words what to take from the user's message",
        _ => "Use `$ARGUMENTS`, which they all replace",
    };
    let message = format!(
        "{} is not replaced in {}: the model gets it as text. {advice}.",
        code(change.spans[0].text(doc.text)),
        change.whom(),
    );
    let is_for_claude = doc.harnesses().contains(&HarnessId::ClaudeCode);
    let is_lost = |it: &Placeholder| match it.kind {
        PlaceholderKind::All => {
            !is_for_claude && (doc.hint().is_present || !doc.markdown().is_in_code(it.span.start))
        }
        PlaceholderKind::Digit(_) => expects_arguments(doc),
        _ => true,
    };
    Some(change.finding(doc, message).loud_if(arguments.iter().any(is_lost)))
}

fn shifted(doc: &Document<'_>, arguments: &[Placeholder]) -> Option<Finding> {
    let counts_from =
        |reading: &Reading| reading.reader.target.harness().map(|id| id.facts().first_position);
    let own = doc.facts().first_position;
    let positions = || {
        let is_position = |it: &&Placeholder| {
            matches!(it.kind, PlaceholderKind::Digit(_) | PlaceholderKind::Bracket(_))
        };
        arguments.iter().filter(|it| it.is_live()).filter(is_position)
    };
    let change = Change::find(doc, |reading| {
        let differs =
            |it: &&Placeholder| counts_from(reading) != Some(own) && live_in(reading, it).is_some();
        positions().filter(differs).map(|it| it.span).collect()
    })?;
    let first = positions().find(|it| it.span == change.spans[0])?;
    let meaning = |first_position: usize| match first.kind {
        PlaceholderKind::Digit(number) => number.checked_sub(first_position).map(nth_argument),
        _ => None,
    };
    let there = match (first.kind, meaning(1 - own)) {
        (PlaceholderKind::Bracket(number), _) => {
            format!("all the arguments, followed by `[{number}]`,")
        }
        (_, Some(nth)) => format!("the {nth}"),
        (_, None) => "not the first argument".to_owned(),
    };
    let message = format!(
        "{} is {there} in {}, which counts from `${}`; {} counts from `${own}`. Use `$ARGUMENTS`, or make a copy with `skill-lsp port`.",
        code(first.span.text(doc.text)),
        change.whom(),
        1 - own,
        doc.facts().title,
    );
    Some(change.finding(doc, message).loud_if(expects_arguments(doc)))
}

fn newly_replaced(doc: &Document<'_>) -> Option<Finding> {
    let is_kept = |it: &&Placeholder| it.inert.is_some_and(|why| why != Inert::Unavailable);
    let change = Change::find(doc, |reading| {
        let kept = doc.template().placeholders.iter().filter(is_kept);
        kept.filter(|it| live_in(reading, it).is_some()).map(|it| it.span).collect()
    })?;
    let message = format!(
        "{} leaves this {} alone, but {} replaces it with an argument or with nothing, and has no escape. Reword it.",
        doc.facts().title,
        code(change.spans[0].text(doc.text)),
        change.whom(),
    );
    Some(change.finding(doc, message).loud_if(doc.place.role == Role::Command))
}

#[cfg(test)]
mod tests {
    use super::super::skill_for;
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    fn codex(body: &str) -> String {
        format!("//- .agents/skills/a/SKILL.md\n---\ndescription: d\n---\n{body}")
    }

    fn hinted(targets: &str, body: &str) -> String {
        skill_for(targets, &format!("argument-hint: x\n---\n{body}"))
    }

    #[test]
    fn claude_syntax_in_a_codex_skill() {
        check(
            &RULE,
            &codex("Fix «$ARGUMENTS», then $ARGUMENTS."),
            &["warning: not replaced in Codex"],
        );
        check(&RULE, &codex("Fix issue «$1»."), &["info: not replaced in Codex"]);
        let script = codex("```sh\nbash «${CLAUDE_SKILL_DIR}»/count.sh\n```");
        check(&RULE, &script, &["warning: Only Claude Code replaces"]);
        check(
            &RULE,
            &codex("Hooks use `«${CLAUDE_PLUGIN_ROOT}»/hook.sh`."),
            &["info: Only Claude"],
        );
        check_fix(&RULE, &script, &codex("```sh\nbash count.sh\n```"));
    }

    #[test]
    fn one_finding_names_every_target() {
        let whom = "warning: in OpenCode V2 and Codex, and probably Gemini CLI";
        check(&RULE, &hinted("codex opencode-v2 gemini", "Fix «$0»."), &[whom]);
        check(&RULE, &hinted("cursor", "Fix «$0»."), &["info: Cursor"]);
        check(&RULE, &hinted("codex", "Fix «$ARGUMENTS»."), &["info: Codex"]);
    }

    #[test]
    fn positions_shift() {
        check(
            &RULE,
            &hinted("opencode", "Use «$1»."),
            &["warning: is the first argument in OpenCode V1"],
        );
        check(&RULE, &hinted("opencode", "Use «$ARGUMENTS[0]»."), &["followed by `[0]`"]);
        let command =
            "//- .opencode/commands/a.md\nUse «$1».\n//- skill-lsp.toml\ntargets = ['claude-code']";
        check(&RULE, command, &["warning: is the second argument in Claude Code"]);
    }

    #[test]
    fn opencode_has_no_escape() {
        check(&RULE, &hinted("opencode", "It costs «$100»."), &["info: has no escape"]);
    }

    #[test]
    fn quiet_where_nothing_that_was_meant_changes() {
        check_quiet(&RULE, &codex("Fix $ARGUMENTS.\n//- skill-lsp.toml\ntargets = ['opencode']"));
        check_quiet(&RULE, &codex("Fix $ARGUMENTS.\nUnless `$ARGUMENTS` was substituted, ask."));
        check_quiet(
            &RULE,
            &codex("In Claude Code:\n`${CLAUDE_SKILL_DIR}/a.sh`. Elsewhere, `a.sh`."),
        );
        check_quiet(&RULE, &codex("Below, $ARGUMENTS stands for the user's arguments."));
        check_quiet(&RULE, &hinted("codex", "Seats are $5, or $1/month."));
        check_quiet(&RULE, &codex("Budget $2-4 a seat."));
        check_quiet(
            &RULE,
            &codex("It costs $5.\n```sh\necho $1 ${CLAUDE_API_KEY}\n```\nSee `$1`."),
        );
        check_quiet(&RULE, &hinted("opencode", "Fix $ARGUMENTS."));
        check_quiet(&RULE, &hinted("claude-code agent-skills", "Fix $0 in ${CLAUDE_SKILL_DIR}/a."));
    }
}
