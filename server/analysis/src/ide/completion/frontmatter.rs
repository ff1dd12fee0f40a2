//! Keys, and the values of each.

use skill_lsp_syntax::Span;

use super::{Completion, CompletionKind, Cursor, body};
use crate::Document;
use crate::catalog::Entry;
use crate::harness::{FieldSpec, Invoker, Values};
use crate::ide::fields;
use crate::place::Role;

/// Finding a command's rules tries each on the model, which a keystroke cannot do without end.
const MOST_INJECTIONS: usize = 50;

pub(super) fn complete(cursor: Cursor<'_>) -> Vec<Completion> {
    let document = cursor.document;
    let (lead, typed) = cursor.word(|c| c.is_alphanumeric() || "-_".contains(c));
    if lead.is_empty() {
        return keys(cursor, typed);
    }
    let entries = document.outline().entries.iter();
    let Some(entry) = entries.take_while(|entry| entry.key.end < cursor.offset).last() else {
        return Vec::new();
    };
    let key = entry.key.text(document.text);
    if document.place.role == Role::Subagent {
        return if key == "skills" { skills(cursor) } else { Vec::new() };
    }
    let mut found = fields::spec(document, key).map_or(Vec::new(), |spec| values(cursor, spec));
    if entry.key.end + 1 == cursor.offset {
        found.iter_mut().for_each(|glued| glued.edit.text.insert(0, ' '));
    }
    found
}

fn keys(cursor: Cursor<'_>, typed: Span) -> Vec<Completion> {
    let document = cursor.document;
    if !document.place.role.is_definition() {
        return Vec::new();
    }
    let rest = cursor.after().trim_start_matches(|c: char| c.is_alphanumeric() || "-_".contains(c));
    let whole = Span::new(typed.start, Span::of_slice(rest, document.text).start);
    let is_taken = |key| {
        let entry = document.outline().entry(document.text, key);
        entry.is_some_and(|entry| entry.key.start != typed.start)
    };
    // In JSON, a command's name is its key.
    let is_useless = |key| key == "name" && document.is_embedded();
    let free = fields::specs(document).filter(|spec| !is_taken(spec.key) && !is_useless(spec.key));
    free.map(|spec| {
        let key = Completion::new(spec.key, CompletionKind::Key, whole).docs(fields::docs(spec));
        if rest.starts_with(':') {
            return key;
        }
        let continues = !matches!(spec.values, Values::Text | Values::List | Values::Map);
        Completion { continues, ..key.inserting(format!("{}: ", spec.key)) }
    })
    .collect()
}

fn values(cursor: Cursor<'_>, spec: &FieldSpec) -> Vec<Completion> {
    let document = cursor.document;
    let typed = scalar_before(cursor);
    let value = |word: &str| Completion::new(word, CompletionKind::Value, typed);
    match spec.values {
        Values::Boolean => ["true", "false"].map(value).into(),
        Values::OneOf(words) | Values::Model(words) => words.iter().map(|it| value(it)).collect(),
        Values::Agent => {
            let agents = document.catalog().into_iter().flat_map(|catalog| &catalog.agents);
            let origin = |is_file| if is_file { "agent" } else { "built-in agent" };
            agents.map(|agent| value(&agent.name).detail(origin(agent.path.is_some()))).collect()
        }
        Values::Tools(tools) => rules(cursor, spec, tools),
        Values::Text | Values::List | Values::Map => Vec::new(),
    }
}

/// What has been typed of a value or list item. It may hold a colon, but not the key's.
fn scalar_before(cursor: Cursor<'_>) -> Span {
    let (lead, typed) = cursor.word(|c| !c.is_whitespace() && !",[\"'".contains(c));
    let key = typed.text(cursor.document.text).find(':').filter(|_| lead.is_empty());
    Span::new(typed.start + key.map_or(0, |colon| colon + 1), typed.end)
}

/// The rules that the file's own commands need, then the tools.
fn rules(cursor: Cursor<'_>, spec: &FieldSpec, tools: &[&str]) -> Vec<Completion> {
    if cursor.word(|c| c.is_alphanumeric() || "_{".contains(c)).0.ends_with('$') {
        return body::variables(cursor);
    }
    let open =
        cursor.before().rfind(['(', ')']).filter(|&at| cursor.before()[at..].starts_with('('));
    let mut typed = scalar_before(cursor);
    if let Some(open) = open {
        let offset = cursor.offset - cursor.before().len() + open;
        let closer = usize::from(cursor.after().starts_with(')'));
        typed = Span::new(scalar_before(Cursor { offset, ..cursor }).start, cursor.offset + closer);
    }
    let value = |word: &str| Completion::new(word, CompletionKind::Value, typed);
    if typed.text(cursor.document.text).starts_with("Skill(") {
        let rule = |entry: &Entry| body::skill(entry, format!("Skill({})", entry.name), typed);
        return callable(cursor.document).map(rule).collect();
    }
    let grants = spec.key.starts_with("allowed");
    let needed = if grants { needed_rules(cursor.document) } else { Vec::new() };
    let needed = needed.iter().map(|(rule, command)| value(rule).detail(&format!("for {command}")));
    needed.chain(tools.iter().filter(|_| open.is_none()).map(|tool| value(tool))).collect()
}

/// The rules that the injected commands lack, each with the first command that needs it.
fn needed_rules<'d>(document: &Document<'d>) -> Vec<(String, &'d str)> {
    let mut rules: Vec<(String, &str)> = Vec::new();
    for injection in document.template().live_injections().take(MOST_INJECTIONS) {
        let command = injection.command.text(document.text);
        for rule in document.missing_rules(injection) {
            if rules.iter().all(|(known, _)| *known != rule) {
                rules.push((rule, command));
            }
        }
    }
    rules
}

/// The skills that a subagent can preload.
fn skills(cursor: Cursor<'_>) -> Vec<Completion> {
    let typed = scalar_before(cursor);
    callable(cursor.document).map(|entry| body::skill(entry, entry.name.clone(), typed)).collect()
}

/// The skills and commands that the model reaches by their name.
fn callable<'d>(document: &'d Document<'_>) -> impl Iterator<Item = &'d Entry> {
    document.catalog().into_iter().flat_map(|catalog| {
        catalog.entries.iter().filter(|entry| {
            catalog.resolve(&entry.name, Invoker::Model).is_some_and(|it| std::ptr::eq(it, *entry))
        })
    })
}
