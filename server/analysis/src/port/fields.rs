//! Translating the frontmatter. Comments, order and the author's own keys stay.

use rustc_hash::FxHashSet;
use skill_lsp_syntax::outline::{self, Outline, after_bom, line_ending, scalar};
use skill_lsp_syntax::yaml::{Field, Value};
use skill_lsp_syntax::{Edit, Span};

use super::Notes;
use super::destination::{Home, Syntax};
use super::source::Source;
use crate::harness::{HarnessId, Status};
use crate::place::Role;
use crate::targets::GUARD_FIELD;
use crate::wording::code;

/// They do no harm where they are not read.
const ALWAYS_KEPT: &[&str] =
    &["description", "argument-hint", "license", "compatibility", "metadata"];
/// Each has a function of its own below.
const TRANSLATED: &[&str] = &[
    "name",
    "when_to_use",
    "arguments",
    GUARD_FIELD,
    "model",
    "agent",
    "context",
    "subtask",
    "subagent",
];
/// The subagents that both ship: Claude Code's name, then OpenCode's.
const AGENTS: [[&str; 2]; 3] =
    [["Explore", "explore"], ["general-purpose", "general"], ["Plan", "plan"]];

struct Translation<'t, 'a> {
    source: &'t Source<'a>,
    home: &'t Home,
    notes: &'t mut Notes,
    /// The frontmatter so far, with its markers.
    text: String,
}

pub(super) fn header(source: &Source<'_>, home: &Home, notes: &mut Notes) -> String {
    let (document, eol) = (&source.document, line_ending(source.document.text));
    let end = document.body().start;
    let text = match &document.text[after_bom(document.text).min(end)..end] {
        "" => format!("---{eol}---{eol}"),
        text if text.ends_with('\n') => text.to_owned(),
        text => format!("{text}{eol}"),
    };
    let mut translation = Translation { source, home, notes, text };
    translation.quote_loose_values();
    translation.name();
    translation.description();
    translation.guard();
    if Syntax::of(document.facts().id) != Syntax::Claude || home.syntax() != Syntax::Claude {
        translation.argument_names();
        translation.model();
        translation.agent();
        translation.other_keys();
    }
    if Outline::parse(&translation.text).entries.is_empty() {
        String::new()
    } else {
        translation.text
    }
}

impl<'t> Translation<'t, '_> {
    fn field(&self, key: &str) -> Option<&'t Field> {
        self.source.document.fields().get(key)
    }

    fn text_of(&self, key: &str) -> Option<&'t str> {
        let value = &self.field(key)?.value;
        let text = value.as_str().unwrap_or(value.span.text(self.source.document.text)).trim();
        (value.value != Value::Null && !text.is_empty()).then_some(text)
    }

    fn set(&mut self, key: &str, yaml: &str) {
        self.text =
            Edit::apply_all(&self.text, [&Outline::parse(&self.text).set(&self.text, key, yaml)]);
    }

    fn remove(&mut self, key: &str) {
        let entries = Outline::parse(&self.text).entries.into_iter();
        let namesakes = entries.filter(|entry| entry.key.text(&self.text) == key);
        let edits: Vec<_> = namesakes.map(|entry| Edit::delete(entry.lines)).collect();
        self.text = Edit::apply_all(&self.text, &edits);
    }

    fn lose(&mut self, key: &str, why: &str) {
        if self.field(key).is_some() {
            self.remove(key);
            self.notes.lose(code(key), format!("{} is left out: {why}.", code(key)));
        }
    }

    fn unknown_there(&self) -> String {
        format!(
            "{} has no such field in a {}",
            self.home.facts().title,
            self.home.place.role.noun()
        )
    }

    /// Each harness has another repair, and some have none.
    fn quote_loose_values(&mut self) {
        let document = &self.source.document;
        if let Status::Repaired { quoted, .. } = &document.header().status {
            let quote = |span: &Span| {
                let value = span.text(document.text).trim_end();
                let start = span.start - after_bom(document.text);
                Edit::replace(Span::at(start, value.len()), outline::quoted(value))
            };
            self.text = Edit::apply_all(&self.text, &quoted.iter().map(quote).collect::<Vec<_>>());
        }
        for key in ["description", "argument-hint"] {
            match (self.field(key), self.text_of(key)) {
                (Some(field), Some(text)) if field.value.as_str().is_none() => {
                    self.set(key, &scalar(text))
                }
                (Some(_), None) => self.remove(key),
                _ => {}
            }
        }
    }

    /// In an OpenCode V1 command, `name` would rename it.
    fn name(&mut self) {
        let name = &self.home.place.id;
        match self.home.place.role {
            Role::Skill if self.field("name").is_none() => {
                let line = format!("name: {}{}", scalar(name), line_ending(&self.text));
                let outline = Outline::parse(&self.text);
                let first = outline.entries.first().map(|entry| entry.lines).or(outline.closer);
                self.text.insert_str(first.map_or(0, |span| span.start), &line);
            }
            Role::Skill if self.text_of("name") == Some(name) => {}
            Role::Skill => self.set("name", &scalar(name)),
            _ => self.remove("name"),
        }
    }

    fn description(&mut self) {
        let mut description = self.text_of("description").map(str::to_owned);
        if description.is_none() && self.home.place.role == Role::Skill {
            let body = self.source.document.body().text(self.source.document.text);
            let mut lines =
                body.lines().map(|line| line.trim_start_matches(['\u{feff}', '#']).trim());
            let first = lines.find(|line| !line.is_empty()).unwrap_or(&self.home.place.id);
            let first: String = first.chars().take(100).collect();
            self.set("description", &scalar(&first));
            self.notes
                .change("A skill needs a `description`, so the first line became one. Check it.");
            description = Some(first);
        }
        if let Some(when) =
            self.text_of("when_to_use").filter(|_| self.home.syntax() != Syntax::Claude)
        {
            let joined =
                description.map_or_else(|| when.to_owned(), |text| format!("{text} - {when}"));
            self.set("description", &scalar(&joined));
            self.remove("when_to_use");
            self.notes.change("`when_to_use` is now part of `description`.");
        }
    }

    /// Codex ignores the field, but other agents that read its folder do not.
    fn guard(&mut self) {
        if !self.home.takes_guard_field() {
            self.remove(GUARD_FIELD);
        } else if self.source.is_manual && self.source.document.guard_field().is_none() {
            self.set(GUARD_FIELD, "true");
            self.notes.change(format!(
                "Only the user could start the original, so it has `{GUARD_FIELD}: true`."
            ));
        }
    }

    fn argument_names(&mut self) {
        self.remove("arguments");
        let names = &self.source.names;
        if !names.is_empty() && self.home.syntax() == Syntax::Claude {
            self.set("arguments", &scalar(&names.join(" ")));
        }
        let is_hint_wrong = self.source.is_old_prompt && self.home.syntax() != Syntax::Words;
        if !names.is_empty() && (is_hint_wrong || self.field("argument-hint").is_none()) {
            let hint: Vec<_> = names.iter().map(|name| format!("[{name}]")).collect();
            self.set("argument-hint", &scalar(&hint.join(" ")));
        }
        if !names.is_empty() && is_hint_wrong {
            self.notes.lose("`NAME=value`", "Arguments go by position now, not as `NAME=value`.");
        }
    }

    fn model(&mut self) {
        let model = self.text_of("model").unwrap_or_default();
        let (translated, why) = match (self.home.syntax(), self.home.place.role) {
            (Syntax::Claude, _) => {
                let id = model.strip_prefix("anthropic/").and_then(|id| id.split('#').next());
                (id.map(str::to_owned), "Claude Code runs only Anthropic's models".to_owned())
            }
            (Syntax::OpenCode, Role::Command) => (
                model
                    .starts_with("claude-")
                    .then(|| format!("anthropic/{}", model.trim_end_matches("[1m]"))),
                "OpenCode needs `provider/model`; `opencode models` lists them".to_owned(),
            ),
            _ => (None, self.unknown_there()),
        };
        match translated {
            Some(new) => {
                self.set("model", &scalar(&new));
                self.notes.change(format!("`model` is now {}.", code(&new)));
            }
            None => self.lose("model", &why),
        }
    }

    /// Claude Code's `context: fork` is OpenCode's `subtask`.
    fn agent(&mut self) {
        let known =
            AGENTS.iter().find(|names| self.text_of("agent").is_some_and(|it| names.contains(&it)));
        let switch = ["subagent", "subtask"].iter().find_map(|key| self.field(key));
        let is_forked = match Syntax::of(self.source.document.facts().id) {
            Syntax::OpenCode => {
                switch.map_or(known.is_some_and(|it| it[1] != "plan"), |it| it.value.is_truthy())
            }
            _ => self.text_of("context") == Some("fork"),
        };
        let (key, value, column) = match (self.home.facts().id, self.home.place.role) {
            (HarnessId::ClaudeCode, _) => ("context", "fork", 0),
            (HarnessId::OpenCode, Role::Command) => ("subtask", "true", 1),
            (HarnessId::OpenCodeV2, Role::Command) => ("subagent", "true", 1),
            _ => {
                let why = self.unknown_there();
                return ["context", "subtask", "subagent", "agent"]
                    .iter()
                    .for_each(|key| self.lose(key, &why));
            }
        };
        ["context", "subtask", "subagent"].iter().for_each(|key| self.remove(key));
        if is_forked {
            self.set(key, value);
            self.notes.change(format!("`{key}: {value}` runs it in a subagent, as before."));
        }
        match known.filter(|_| is_forked) {
            Some(names) => self.set("agent", names[column]),
            None if is_forked => self.lose("agent", "each harness has its own agents"),
            None => self.lose("agent", "it has no counterpart outside a subagent"),
        }
    }

    fn other_keys(&mut self) {
        let document = &self.source.document;
        let mut seen = FxHashSet::default();
        let keys = document.fields().0.iter().map(|field| field.key.as_str());
        let keys = keys.filter(|key| seen.insert(*key));
        for key in keys.filter(|key| !ALWAYS_KEPT.contains(key) && !TRANSLATED.contains(key)) {
            let is_read_there =
                self.home.facts().field(key).is_some_and(|spec| spec.applies_to(&self.home.place));
            match (document.field(key).is_some(), is_read_there) {
                (true, false) => self.lose(key, &self.unknown_there()),
                (false, true) => self
                    .notes
                    .change(format!("{} did nothing before, and now takes effect.", code(key))),
                _ => {}
            }
        }
    }
}
