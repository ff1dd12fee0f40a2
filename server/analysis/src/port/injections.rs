//! Keeping commands running, and keeping text from starting to run.

use skill_lsp_syntax::outline::line_ending;
use skill_lsp_syntax::template::{Form, Injection, Template, claude_injections, opencode};
use skill_lsp_syntax::{Edit, Span};

use super::Notes;
use super::destination::{Home, Syntax};
use super::source::Source;
use crate::harness::opencode::OpenCode;

/// `misread` is what the new harness would find in the text as it is.
pub(super) fn edits(
    source: &Source<'_>,
    home: &Home,
    misread: &Template,
    notes: &mut Notes,
) -> Vec<Edit> {
    if Syntax::of(source.document.facts().id) == Syntax::Claude && home.syntax() == Syntax::Claude {
        return Vec::new();
    }
    note_attachments(source, home, notes);
    let mut edits = defused(source, home, misread, notes);
    for injection in source.template.live_injections() {
        match home.syntax() {
            Syntax::Claude => edits.extend(for_claude(source, injection, notes)),
            Syntax::OpenCode => edits.extend(for_opencode(source, injection, notes)),
            Syntax::Words => edits.extend(in_words(source, injection, notes)),
        }
    }
    edits
}

fn defused(source: &Source<'_>, home: &Home, misread: &Template, notes: &mut Notes) -> Vec<Edit> {
    let document = &source.document;
    let ran: Vec<_> = source.template.live_injections().map(|it| it.span).collect();
    let is_new = |it: &Injection| {
        let next = ran.get(ran.partition_point(|span| span.end <= it.bang()));
        !next.is_some_and(|span| span.contains(it.bang()))
    };
    // Defusing one of OpenCode's blocks can lay bare the next.
    let risky: Vec<_> = match home.syntax() {
        Syntax::OpenCode if misread.live_injections().next().is_some() => {
            claude_injections::inline_shapes(document.text, document.body().start)
                .filter(is_new)
                .collect()
        }
        _ => misread.live_injections().copied().filter(is_new).collect(),
    };
    if let Some(first) = risky.first() {
        notes.change(format!(
            "A space beside `!` keeps text from running as a command, first on {}.",
            source.line(first.span),
        ));
    }
    risky
        .iter()
        .map(|it| Edit::insert(it.bang() + usize::from(it.form == Form::Inline), " "))
        .collect()
}

fn for_claude(source: &Source<'_>, injection: &Injection, notes: &mut Notes) -> Option<Edit> {
    notes.change("An injected command that fails, or is not permitted, now aborts the invocation.");
    let before = &source.document.text[source.document.body().start..injection.span.start];
    before.ends_with(|c: char| !c.is_whitespace()).then(|| {
        notes.change(
            "A space was put before each `!` that followed other text, or it would not run.",
        );
        Edit::insert(injection.span.start, " ")
    })
}

fn for_opencode(source: &Source<'_>, injection: &Injection, notes: &mut Notes) -> Vec<Edit> {
    if injection.command.text(source.document.text).contains('`') {
        let line = source.line(injection.span);
        notes.lose(
            "a command",
            format!("The command on {line} has a backtick in it, which OpenCode cannot run."),
        );
        return Vec::new();
    }
    let sentence =
        "OpenCode runs injected commands without any permission check, and ignores their failure.";
    notes.lose("permission checks", sentence);
    if injection.form == Form::Inline {
        return Vec::new();
    }
    let (span, command) = (injection.span, injection.command);
    vec![
        Edit::replace(Span::new(span.start, command.start), "!`"),
        Edit::replace(Span::new(command.end, span.end), "`"),
    ]
}

fn in_words(source: &Source<'_>, injection: &Injection, notes: &mut Notes) -> Vec<Edit> {
    notes.lose(
        "injections",
        "Codex runs no injections. The model is asked to run each command instead.",
    );
    let bang = Span::at(injection.bang(), 1);
    match injection.form {
        Form::Inline => vec![
            Edit::replace(bang, "(run "),
            Edit::insert(injection.span.end, " and use its output)"),
        ],
        Form::Fence => {
            let eol = line_ending(source.document.text);
            let opener = Span::new(injection.span.start, injection.command.start);
            vec![Edit::replace(opener, format!("Run this and use its output:{eol}```sh{eol}"))]
        }
    }
}

fn note_attachments(source: &Source<'_>, home: &Home, notes: &mut Notes) {
    let attaches = |harness| {
        Syntax::of(harness) == Syntax::Claude
            || OpenCode::of(harness).is_some_and(|it| it.attaches_files)
    };
    let document = &source.document;
    if !attaches(document.facts().id) || attaches(home.facts().id) {
        return;
    }
    let is_file = |path: &Span| {
        document.workspace.files().kind(&home.top.join(path.text(document.text))).is_some()
    };
    if let Some(path) = opencode::mentions(document.text, document.body().start).find(is_file) {
        let (title, line) = (home.facts().title, source.line(path));
        notes.lose(
            "`@` files",
            format!("{title} attaches no `@` file, as on {line}. The model has to read it."),
        );
    }
}
