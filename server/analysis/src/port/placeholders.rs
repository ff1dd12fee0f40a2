//! Renumbering placeholders, or putting them into words.

use skill_lsp_syntax::template::{Inert, Placeholder, PlaceholderKind, Template};
use skill_lsp_syntax::{Edit, Span};

use super::Notes;
use super::destination::{Home, Syntax};
use super::source::Source;
use crate::place::Role;
use crate::wording::{code, list, nth_argument};

const ALL: &str = "$ARGUMENTS";

/// The edits to the body, and a sentence to put before it. `misread` is what the new harness
/// would find in the text as it is.
pub(super) fn edits(
    source: &Source<'_>,
    home: &Home,
    misread: &Template,
    notes: &mut Notes,
) -> (Vec<Edit>, Option<String>) {
    let all = &source.template.placeholders;
    let variables = all.iter().filter(|it| it.is_live() && it.kind == PlaceholderKind::Variable);
    let mut edits: Vec<_> = variables.filter_map(|it| variable(source, home, it, notes)).collect();
    if Syntax::of(source.document.facts().id) == Syntax::Claude && home.syntax() == Syntax::Claude {
        return (edits, None);
    }
    let escaped = all.iter().filter(|it| it.inert == Some(Inert::Escaped));
    edits.extend(escaped.map(|it| Edit::delete(Span::at(it.span.start - 1, 1))));
    edits.extend(kept_as_text(source, home, misread, notes));

    let arguments: Vec<_> = all.iter().filter(|it| it.takes_arguments()).collect();
    let mut preface = None;
    match home.syntax() {
        Syntax::Claude => edits.extend(for_claude(source, &arguments, misread, notes)),
        Syntax::OpenCode => edits.extend(for_opencode(source, &arguments, notes)),
        Syntax::Words => preface = in_words(source, &arguments, &mut edits, notes),
    }
    (edits, preface)
}

fn is_live_at(template: &Template, placeholder: &Placeholder) -> bool {
    template.placeholders_in(Span::at(placeholder.span.start, 1)).iter().any(Placeholder::is_live)
}

/// Escapes what was text, and would now be replaced.
fn kept_as_text(
    source: &Source<'_>,
    home: &Home,
    misread: &Template,
    notes: &mut Notes,
) -> Vec<Edit> {
    let is_new = |it: &&Placeholder| it.takes_arguments() && !is_live_at(&source.template, it);
    let new: Vec<_> = misread.placeholders.iter().filter(is_new).collect();
    if home.facts().backslash_escapes {
        let digits = new.iter().filter(|it| it.kind != PlaceholderKind::All);
        return digits.map(|it| Edit::insert(it.span.start, "\\")).collect();
    }
    if let Some(first) = new.first() {
        let (text, line) = (code(first.span.text(source.document.text)), source.line(first.span));
        let sentence = format!(
            "OpenCode has no escape for text such as {text} on {line}, so a space now follows each such `$`. Check them."
        );
        notes.lose(format!("literal {text}"), sentence);
    }
    new.iter().map(|it| Edit::insert(it.span.start + 1, " ")).collect()
}

fn for_claude(
    source: &Source<'_>,
    arguments: &[&Placeholder],
    misread: &Template,
    notes: &mut Notes,
) -> Vec<Edit> {
    let is_greedy = Syntax::of(source.document.facts().id) == Syntax::OpenCode;
    let highest = arguments
        .iter()
        .filter_map(|it| source.document.position_of(it))
        .max()
        .filter(|_| is_greedy);
    let digits = arguments.iter().filter(|it| matches!(it.kind, PlaceholderKind::Digit(_)));
    let edits = digits.map(|it| {
        let text = match source.document.position_of(it) {
            None => {
                notes.lose("`$0`", "`$0` was not one of OpenCode's positions, and is now text.");
                format!("\\{}", it.span.text(source.document.text))
            }
            Some(0) if highest == Some(0) => {
                notes.change("A lone `$1` takes every argument, so it became `$ARGUMENTS`.");
                ALL.to_owned()
            }
            Some(position) => {
                notes.change("Positions are renumbered to count from `$0`.");
                // Claude Code leaves `$10`, `$1st` and the like alone.
                if is_live_at(misread, it) {
                    format!("${position}")
                } else {
                    format!("{ALL}[{position}]")
                }
            }
        };
        let after_backslash = source.document.text[..it.span.start].ends_with('\\');
        Edit::replace(it.span, if after_backslash { format!("\\{text}") } else { text })
    });
    let edits = edits.collect();
    if let Some(highest) = highest.filter(|&highest| highest > 0) {
        let sentence = format!(
            "`${}` took all the remaining arguments; `${highest}` takes one, so put quotes around several words.",
            highest + 1,
        );
        notes.lose("trailing arguments", sentence);
    }
    edits
}

fn for_opencode(source: &Source<'_>, arguments: &[&Placeholder], notes: &mut Notes) -> Vec<Edit> {
    let positions = || {
        arguments
            .iter()
            .filter_map(|it| Some((it.span, source.document.position_of(it)?.saturating_add(1))))
    };
    if let Some(highest) = positions().map(|(_, number)| number).max() {
        notes.change(format!(
            "Positions count from `$1`, and the highest, `${highest}`, takes all the remaining arguments."
        ));
    }
    positions().map(|(span, number)| Edit::replace(span, format!("${number}"))).collect()
}

fn in_words(
    source: &Source<'_>,
    arguments: &[&Placeholder],
    edits: &mut Vec<Edit>,
    notes: &mut Notes,
) -> Option<String> {
    let document = &source.document;
    let is_scripts_own = |it: &Placeholder| {
        matches!(it.kind, PlaceholderKind::Digit(_))
            && document.fields().get("argument-hint").is_none()
            && document.markdown().is_in_code_block(it.span.start)
    };
    let mut slots = std::collections::BTreeSet::new();
    for placeholder in arguments {
        if is_scripts_own(placeholder) {
            notes.change(
                "A `$` and a digit in a code block is taken to be the code's own, and stays.",
            );
            continue;
        }
        let position = source.document.position_of(placeholder);
        let words = position.map_or("arguments".to_owned(), |position| {
            source.names.get(position).cloned().unwrap_or_else(|| nth_argument(position))
        });
        edits.push(Edit::replace(placeholder.span, format!("<{words}>")));
        slots.insert((position, format!("<{words}>")));
    }
    (!slots.is_empty()).then(|| {
        let sentence =
            "Codex replaces no placeholders. A new first sentence asks the model to fill them in.";
        notes.lose("placeholders", sentence);
        let slots = list(slots.into_iter().map(|(_, slot)| slot), "and");
        format!("Take {slots} below from what the user wrote with the skill's name.")
    })
}

fn variable(
    source: &Source<'_>,
    home: &Home,
    variable: &Placeholder,
    notes: &mut Notes,
) -> Option<Edit> {
    let (document, span) = (&source.document, variable.span);
    let name = variable.name(document.text);
    if home.facts().variable(name).is_some_and(|spec| spec.applies_to(&home.place)) {
        return None;
    }
    let starts_path = document.text[span.end..].starts_with('/');
    let edit = match (name, &document.place.plugin) {
        ("CLAUDE_SKILL_DIR", _) if home.place.role != Role::Skill => {
            Edit::replace(span, home.shown(document.folder()))
        }
        ("CLAUDE_SKILL_DIR", _) if starts_path => Edit::delete(Span::new(span.start, span.end + 1)),
        ("CLAUDE_SKILL_DIR", _) => Edit::replace(span, "<this skill's folder>"),
        ("CLAUDE_PROJECT_DIR", _) => Edit::replace(span, "."),
        ("CLAUDE_PLUGIN_ROOT", Some(plugin)) => Edit::replace(span, home.shown(&plugin.root)),
        _ => {
            notes.lose(
                format!("`${{{name}}}`"),
                format!("`${{{name}}}` is not replaced, and stays as text."),
            );
            return None;
        }
    };
    notes.change(format!("`${{{name}}}` became a plain path."));
    Some(edit)
}
