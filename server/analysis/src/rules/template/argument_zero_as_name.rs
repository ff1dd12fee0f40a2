use skill_lsp_syntax::{Edit, Span};

use crate::intent::digits::Meaning;
use crate::intent::words::{Around, ends_with_word};
use crate::place::Role;
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding, Fix};

rule! {
    /// `$0` is used as if it were the command's name.
    ///
    /// ## Why it matters
    /// In a shell script `$0` is the script's name. In Claude Code it is the first argument, and
    /// stays as `$0` when there is none. No harness has a placeholder for the name.
    ///
    /// ## Example
    /// ```md
    /// If no file is given, answer "Usage: $0 FILE".
    /// ```
    /// Write instead:
    /// ```md
    /// If no file is given, answer "Usage: /explain FILE".
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: the first argument no longer appears there.
    ///
    /// ## Exceptions
    /// In a sample script, `$0` is the script's own; see `accidental-placeholder`.
    "argument-zero-as-name", Warning, Role::Skill | Role::Command
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let effect = match doc.facts().first_position {
        0 => "is the first argument, not the name",
        _ => "is not the name",
    };
    for span in own_names(doc) {
        let edit = written_name(doc, span);
        let remedy = if is_for_folder(doc, span) {
            "Name the folder, with `${CLAUDE_SKILL_DIR}` in a skill".to_owned()
        } else {
            format!("Write {}", code(&doc.invocation()))
        };
        let message = format!("In {} `$0` {effect} of this file. {remedy}.", doc.facts().product);
        findings.push(
            Finding::new(span, message).fix(edit.map(|it| Fix::unsafe_("Write the name", [it]))),
        );
    }
}

fn own_names(doc: &Document<'_>) -> impl Iterator<Item = Span> {
    doc.digits().iter().filter(|it| it.meaning == Meaning::OwnName).map(|it| it.span)
}

pub(super) fn written_names(doc: &Document<'_>) -> impl Iterator<Item = Edit> {
    own_names(doc).filter_map(|span| written_name(doc, span))
}

fn is_for_folder(doc: &Document<'_>, span: Span) -> bool {
    ends_with_word(Around::new(doc.text, span).before, "dirname")
}

fn written_name(doc: &Document<'_>, span: Span) -> Option<Edit> {
    let before = Around::new(doc.text, span).before;
    let name = doc.invocation();
    let name = if before.ends_with('/') { &name[1..] } else { &name };
    // The name may land in a shell command.
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "/-_:.".contains(c));
    (is_plain && !is_for_folder(doc, span)).then(|| Edit::replace(span, name))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    #[test]
    fn reports_each_way_of_saying_it() {
        for text in [
            "Print: Usage: `«$0» <file>`",
            "You are running the «$0» command.",
            "Command name: «$0»",
            "The «$0» skill was invoked with $ARGUMENTS",
            "This skill («$0») reads a file.",
            "«$0» is the name of this command.",
            "You were invoked as «$0».",
            "Then run /«$0» again.",
            "---\nargument-hint: <file>\n---\nCommand «$0» got $1.",
        ] {
            check(&RULE, text, &["warning: is the first argument, not the name"]);
        }
        check(&RULE, "!`ls $(dirname «$0»)`", &["${CLAUDE_SKILL_DIR}"]);
    }

    #[test]
    fn fix_writes_the_name() {
        check_fix(&RULE, "Usage: $0 FILE", "Usage: /demo FILE");
        check_fix(&RULE, "Usage: /$0 FILE", "Usage: /demo FILE");
    }

    #[test]
    fn quiet_when_it_is_an_argument_or_a_scripts_own() {
        check_quiet(&RULE, "Explain the file $0.");
        check_quiet(&RULE, "Show the memory usage of $0.");
        check_quiet(&RULE, "---\nargument-hint: <command>\n---\nExplain the $0 command.");
        check_quiet(&RULE, "---\nargument-hint: <path>\n---\n!`basename $0`");
        check_quiet(&RULE, "```sh\n#!/bin/sh\necho \"Usage: $0\"\n```");
    }
}
