use skill_lsp_syntax::markdown::CodeKind;
use skill_lsp_syntax::template::{Injection, Skipped};
use skill_lsp_syntax::{Edit, Span, line_around};

use crate::intent::samples::{is_shell, looks_like_command, teaches_syntax};
use crate::intent::words::{Around, has_word};
use crate::place::Role;
use crate::rules::rule;
use crate::{Document, Finding, Fix};

rule! {
    /// A command is nearly written as an injection, and is never run.
    ///
    /// ## Why it matters
    /// An inline injection is a `!` directly before the command in single backticks. In Claude Code
    /// a fence also runs, if it opens with three backticks and a `!` and is closed. With any other
    /// spelling the model gets the command's text, and may answer as if it had seen the output.
    ///
    /// ## Example
    /// ```md
    /// Status: `!git status --short`
    /// ```
    /// Write instead:
    /// ```md
    /// Status: !`git status --short`
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: the command starts to run.
    ///
    /// ## Exceptions
    /// Text that tells the user to type `!command` at the prompt, and code blocks.
    "malformed-injection", Warning, Role::Skill | Role::Command
}

struct NearMiss {
    span: Span,
    cause: &'static str,
    remedy: &'static str,
    edit: Option<Edit>,
}

const INLINE: &str = "Write it as `` !`command` ``";

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    if !doc.fills_arguments() {
        return;
    }
    let body = doc.body();
    let bangs = memchr::memchr_iter(b'!', body.text(doc.text).as_bytes()).map(|at| body.start + at);
    let mut reported_to = 0;
    let misspelt = bangs.filter_map(|bang| {
        (bang >= reported_to).then_some(())?;
        let miss = inline(doc, bang).or_else(|| fence(doc, bang))?;
        reported_to = miss.span.end;
        Some(miss)
    });
    let skipped = doc.template().injections.iter().filter_map(|it| skipped(doc, it));
    for miss in misspelt.chain(skipped).filter(|_| !teaches_syntax(doc)) {
        let NearMiss { span, cause, remedy, edit } = miss;
        let message = format!(
            "{} will not run this command, because {cause}; the model gets its text. {remedy}.",
            doc.facts().product,
        );
        let fix = edit.map(|edit| Fix::unsafe_("Make it an injection", [edit]));
        findings.push(Finding::new(span, message).fix(fix));
    }
}

fn inline(doc: &Document<'_>, bang: usize) -> Option<NearMiss> {
    let text = doc.text;
    let is_in_span = text[..bang].ends_with('`');
    let start = bang - usize::from(is_in_span);
    let after = &text[bang + 1..];
    let is_proper = after.starts_with('`') && !after.starts_with("``");
    if is_proper || !(start == doc.body().start || text[..start].ends_with(char::is_whitespace)) {
        return None;
    }
    let around = Around::new(text, Span::at(start, 1));
    if !around.follows_label() || has_word(around.before, "example type prompt user tell") {
        return None;
    }
    let markdown = doc.markdown();
    let span_at =
        |at| markdown.code_at(at).filter(|it| it.kind == CodeKind::Inline && it.span.start == at);
    let inside = |span: Span| span.text(text).trim_start_matches('`').trim_end_matches('`').trim();
    let (end, command, cause) = if is_in_span {
        let code = span_at(start)?.span;
        (code.end, &inside(code)[1..], "its `!` is inside the backticks")
    } else if markdown.is_in_code(bang) || markdown.is_in_comment(bang) {
        return None;
    } else if let Some(code) = span_at(bang + 1) {
        (code.span.end, inside(code.span), "its backticks are doubled")
    } else if let Some(code) = after.strip_prefix(' ').and_then(|_| span_at(bang + 2)) {
        (code.span.end, inside(code.span), "a space follows its `!`")
    } else {
        let line = line_around(text, bang);
        let command = text[bang + 1..line.end].trim_end();
        (bang + 1 + command.len(), command, "it has no backticks")
    };
    let is_whole_line =
        around.before.is_empty() && command.contains(' ') && !command.ends_with('.');
    let is_own_program = is_whole_line && command.starts_with(|c: char| c.is_ascii_lowercase());
    // With a space, it is the shell's negation.
    (looks_like_command(command) && !command.starts_with(' ') || is_own_program && !is_in_span)
        .then_some(())?;
    let span = Span::new(start, end);
    // A continued line, or one cut at the reach of `line_around`, is not the whole command.
    let is_whole = !command.ends_with('\\')
        && (text[..end].ends_with('`')
            || text[end..].chars().find(|c| !" \t".contains(*c)).is_none_or(char::is_whitespace));
    let edit = (is_whole && !command.contains('`'))
        .then(|| Edit::replace(span, format!("!`{}`", command.trim())));
    Some(NearMiss { span, cause, remedy: INLINE, edit })
}

/// An opener such as ```` ```bash! ```` or `~~~!`.
fn fence(doc: &Document<'_>, bang: usize) -> Option<NearMiss> {
    let around = Around::new(doc.text, Span::at(bang, 1));
    let opener = around.before.trim_start();
    let info = opener.strip_prefix("```").or_else(|| opener.strip_prefix("~~~"))?;
    let is_tildes = opener.starts_with('~');
    let is_near =
        (is_tildes || !info.is_empty()) && (info.trim().is_empty() || is_shell(info.trim()));
    let span = Span::new(bang - opener.len(), bang + 1);
    (is_near && around.after.trim().is_empty() && doc.facts().field("shell").is_some())
        .then_some(())?;
    doc.markdown().code_at(bang).filter(|it| it.span.start >= bang - around.before.len())?;
    Some(NearMiss {
        span,
        cause: "its fence does not open with exactly three backticks and `!`",
        remedy: "Open it with ```!",
        edit: (!is_tildes).then(|| Edit::replace(span, "```!")),
    })
}

fn skipped(doc: &Document<'_>, injection: &Injection) -> Option<NearMiss> {
    let before = Around::new(doc.text, injection.span).before;
    let (cause, remedy) = match injection.skipped? {
        Skipped::Unclosed if before.trim().is_empty() => {
            ("its fence is never closed", "Close it with three backticks")
        }
        Skipped::InCodeSpan
            if before.ends_with(' ')
                && looks_like_command(injection.command.text(doc.text))
                && !doc.markdown().is_in_code_block(injection.bang()) =>
        {
            ("an unpaired backtick comes before it on the line", "Pair or remove that backtick")
        }
        _ => return None,
    };
    Some(NearMiss { span: injection.span, cause, remedy, edit: None })
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{Fixture, check, check_fix, check_quiet};

    #[test]
    fn each_inline_slip_is_named_and_mended() {
        for (slip, cause) in [
            ("!git status", "no backticks"),
            ("`!git status`", "inside the backticks"),
            ("! `git status`", "a space"),
            ("!``git status``", "doubled"),
        ] {
            check(&RULE, &format!("- **State:** «{slip}»\r\nGo."), &[cause]);
            check_fix(&RULE, &format!("State: {slip}\r\nGo."), "State: !`git status`\r\nGo.");
        }
        check(&RULE, "«!ourtool status»", &["warning: no backticks"]);
    }

    #[test]
    fn a_command_holds_no_other() {
        check(&RULE, "«!git log: !git status»", &["no backticks"]);
    }

    #[test]
    fn no_fix_cuts_a_long_command() {
        let fixture = Fixture::new(&format!("!git add {}", "a ".repeat(2000)));
        assert!(fixture.findings(&RULE)[0].1.fixes.is_empty());
    }

    #[test]
    fn fences_must_be_exact() {
        check_fix(&RULE, "```bash!\ndate\n```", "```!\ndate\n```");
        check(&RULE, "«~~~!»\ndate\n~~~", &["three backticks"]);
        check(&RULE, "«```!»\ndate", &["never closed"]);
        check(&RULE, "A ` and «!`date`»", &["unpaired backtick"]);
    }

    #[test]
    fn quiet_on_other_bangs() {
        check_quiet(&RULE, "!`date`\n```!\ndate\n```\n![logo](a.png)\n!important\nGo! `ls` lists.");
        check_quiet(&RULE, "1. `! grep -r todo src`");
        check_quiet(&RULE, "Ask them to run `!gh auth login`.\nNegate with `!`: `!done`");
        check_quiet(&RULE, "```gitignore\n!env\n```\n```sh\n! git diff --quiet\n```");
    }
}
