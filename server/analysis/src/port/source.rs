//! What the original means to its own harness.

use memchr::memchr_iter;
use skill_lsp_syntax::Span;
use skill_lsp_syntax::template::{Inert, Placeholder, PlaceholderKind, Template};

use crate::Document;
use crate::harness::codex::mentions::is_environment_variable;
use crate::harness::{HarnessId, Status};
use crate::place::{Fault, Role};

pub(super) struct Source<'a> {
    pub document: Document<'a>,
    pub template: Template,
    /// Of the named placeholders, by position.
    pub names: Vec<String>,
    /// Whether only the user can, or is meant to, start it.
    pub is_manual: bool,
    pub is_old_prompt: bool,
}

impl<'a> Source<'a> {
    pub fn read(document: &Document<'a>) -> Result<Self, String> {
        if !document.place.role.is_definition() || document.origin.is_some() {
            return Err("it is not the Markdown file of a skill or command".to_owned());
        }
        let fault = document.misplacement().map(|it| it.fault);
        let document = match fault {
            Some(Fault::NoCommands) => document.read_by(HarnessId::ClaudeCode),
            _ => document.exact(),
        };
        // A guard that the harness has lost must not get lost here.
        let status = &document.header().status;
        if !document.header().is_intact()
            && (*status != Status::Absent || document.outline().opener.is_some())
        {
            return Err("its frontmatter cannot be read; `skill-lsp check` says why".to_owned());
        }
        let is_old_prompt =
            document.place.role == Role::Command && document.facts().id == HarnessId::Codex;
        let (template, names) = if is_old_prompt {
            old_prompt(&document)
        } else {
            let names = document.argument_names().iter().map(|declared| declared.name.clone());
            (document.template().clone(), names.collect())
        };
        let is_manual = document.is_kept_from_model() || document.guard_field().is_some();
        Ok(Self { document, template, names, is_manual, is_old_prompt })
    }

    pub fn is_template(&self) -> bool {
        self.template.placeholders.iter().any(Placeholder::takes_arguments)
            || self.template.live_injections().next().is_some()
    }

    /// Such as "line 7".
    pub fn line(&self, span: Span) -> String {
        format!("line {}", self.document.lines().line_of(span.start) + 1)
    }
}

/// Codex's custom prompts had `$1` to `$9`, `$ARGUMENTS`, `$NAME` for `NAME=value`, and `$$`.
fn old_prompt(document: &Document<'_>) -> (Template, Vec<String>) {
    const MOST_NAMES: usize = 64;
    let (text, start) = (document.text, document.body().start);
    let (mut placeholders, mut names) = (Vec::<Placeholder>::new(), hinted_names(document));
    for at in memchr_iter(b'$', &text.as_bytes()[start..]).map(|at| start + at) {
        let rest = &text[at + 1..];
        let word = &rest[..rest.len() - rest.trim_start_matches(is_in_name).len()];
        let (span, kind, inert) = match rest.bytes().next() {
            _ if placeholders.last().is_some_and(|last| last.span.contains(at)) => continue,
            Some(b'$') => (Span::at(at + 1, 1), PlaceholderKind::All, Some(Inert::Escaped)),
            Some(digit @ b'1'..=b'9') => {
                (Span::at(at, 2), PlaceholderKind::Digit((digit - b'0').into()), None)
            }
            _ if word == "ARGUMENTS" => (Span::at(at, word.len() + 1), PlaceholderKind::All, None),
            Some(b'A'..=b'Z') if !is_environment_variable(word) && names.len() < MOST_NAMES => {
                let position = names.iter().position(|name| name == word).unwrap_or_else(|| {
                    names.push(word.to_owned());
                    names.len() - 1
                });
                (Span::at(at, word.len() + 1), PlaceholderKind::Named(position), None)
            }
            _ => continue,
        };
        placeholders.push(Placeholder { span, kind, inert });
    }
    put_names_last(&mut placeholders, &mut names);
    (Template { placeholders, injections: Vec::new() }, names)
}

/// Elsewhere a name is a position, so it must not take one that a `$1` has.
fn put_names_last(placeholders: &mut [Placeholder], names: &mut Vec<String>) {
    let numbers = placeholders.iter().filter_map(|it| match it.kind {
        PlaceholderKind::Digit(number) => Some(number),
        _ => None,
    });
    let Some(taken) = numbers.max().filter(|_| !names.is_empty()) else { return };
    names.splice(..0, (1..=taken).map(|number| format!("arg{number}")));
    for placeholder in placeholders {
        if let PlaceholderKind::Named(position) = &mut placeholder.kind {
            *position += taken;
        }
    }
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_'
}

/// The names before each `=` in `argument-hint`, which give the order that the user knows.
fn hinted_names(document: &Document<'_>) -> Vec<String> {
    let hint =
        document.fields().get("argument-hint").map_or("", |it| it.value.span.text(document.text));
    let before_signs = hint.split_inclusive('=').filter_map(|part| part.strip_suffix('='));
    let names = before_signs.filter_map(|part| part.rsplit(|c| !is_in_name(c)).next());
    names.filter(|name| !name.is_empty()).map(str::to_owned).collect()
}
