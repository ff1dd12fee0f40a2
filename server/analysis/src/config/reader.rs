//! Reads a configuration. Whatever is wrong is skipped and reported, and the rest holds.

use std::path::Path;

use skill_lsp_syntax::yaml::{Field, Node, Value};
use skill_lsp_syntax::{Span, json, line_around};

use super::keys::{self, Key, LEVELS, PERMISSION_MODES};
use super::{Config, Patterns, toml_tree};
use crate::wording::{closest, code, list, visible};
use crate::{Target, rules};

/// Sections that an editor keeps under our name for its own use.
const CLIENT_KEYS: [&str; 2] = ["server", "trace"];

/// Patterns and suggestions are costly, and no real configuration comes near this.
const MOST_BYTES: usize = 64 << 10;

#[derive(Debug)]
pub struct Problem {
    pub span: Span,
    pub message: String,
    /// The word that was written at `span`, and the one that was probably meant.
    pub(crate) slip: Option<(String, &'static str)>,
}

impl Config {
    /// Its patterns start from `folder`.
    pub fn from_toml(text: &str, folder: &Path) -> (Self, Vec<Problem>) {
        let mut reader = Reader { root: Some(folder), problems: Vec::new() };
        if text.len() > MOST_BYTES {
            let message = format!(
                "This file has no effect: it is over the limit of {} KiB",
                MOST_BYTES >> 10
            );
            reader.report(line_around(text, 0), message);
            return (Self::default(), reader.problems);
        }
        let (root, error) = toml_tree::parse(text);
        let config = reader.table(json::members(&root), &keys::at_top());
        if let Some(error) = error {
            let line = line_around(text, error.span.start);
            let span = if error.span.is_empty() { line } else { error.span };
            reader.report(span, format!("This is not valid TOML: {}", visible(&error.message)));
        }
        (config, reader.problems)
    }

    /// An editor's settings. Their patterns start from each workspace folder.
    pub fn from_json(settings: &serde_json::Value) -> (Self, Vec<Problem>) {
        let root = json::parse(&settings.to_string()).root;
        let mut fields = root.map(Node::into_fields).unwrap_or_default().0;
        // A settings form cannot leave a text unset, only empty.
        fields.retain(|it| !CLIENT_KEYS.contains(&&*it.key) && it.value.as_str() != Some(""));
        let mut reader = Reader { root: None, problems: Vec::new() };
        (reader.table(&fields, &keys::at_top()), reader.problems)
    }
}

struct Reader<'r> {
    root: Option<&'r Path>,
    problems: Vec<Problem>,
}

impl Reader<'_> {
    fn table(&mut self, fields: &[Field], known: &[(&'static str, Key)]) -> Config {
        let mut config = Config::default();
        for field in fields {
            match self.key(field, known) {
                Some(Key::Targets) => {
                    let targets = Target::ALL.map(|target| (target.name(), target));
                    let names = self.strings(field).into_iter();
                    config.targets = names
                        .filter_map(|(span, name)| self.one_of("target", span, name, &targets))
                        .collect();
                }
                Some(Key::PermissionMode) => {
                    let modes = PERMISSION_MODES.map(|mode| (mode, mode));
                    config.permission_mode =
                        self.choice("permission mode", field, &modes).map(str::to_owned);
                }
                Some(Key::KnownKeys) => config.known_keys = self.names(field),
                Some(Key::KnownTools) => config.known_tools = self.names(field),
                Some(Key::KnownModels) => config.known_models = self.names(field),
                Some(Key::Rules) => self.levels(field, &mut config),
                Some(Key::Exclude) => config.exclude.extend(self.patterns(field)),
                Some(Key::Overrides) => config.sections = self.sections(field),
                Some(Key::Paths) | None => {}
            }
        }
        config
    }

    fn key(&mut self, field: &Field, known: &[(&'static str, Key)]) -> Option<Key> {
        if rules::named(&field.key).is_some() {
            let message = format!("{} has no effect here: put it under `rules`", code(&field.key));
            self.report(field.key_span, message);
            return None;
        }
        if known.iter().all(|(name, _)| *name != field.key) && self.is_below_its_place(field) {
            return None;
        }
        self.one_of("key", field.key_span, &field.key, known)
    }

    /// In TOML a key belongs to the last table header above it, which is easy to forget.
    fn is_below_its_place(&mut self, field: &Field) -> bool {
        let is_top_level = keys::at_top().iter().any(|(name, _)| *name == field.key);
        if is_top_level {
            let key = code(&field.key);
            self.report(
                field.key_span,
                format!("{key} has no effect in this table: move it above the table's header"),
            );
        }
        is_top_level
    }

    fn levels(&mut self, field: &Field, config: &mut Config) {
        let Value::Map(entries) = &field.value.value else {
            return self.expected(field, &field.value, "a table of rule names and severities");
        };
        let names: Vec<_> = rules::all().map(|rule| (rule.name, rule.name)).collect();
        for entry in &entries.0 {
            if !self.is_below_its_place(entry) {
                let rule = self.one_of("rule", entry.key_span, &entry.key, &names);
                config.levels.extend(rule.zip(self.choice("severity", entry, &LEVELS)));
            }
        }
    }

    fn sections(&mut self, field: &Field) -> Vec<(Patterns, Config)> {
        const SHAPE: &str = "a list of tables, each under `[[overrides]]`";
        let Value::List(tables) = &field.value.value else {
            self.expected(field, &field.value, SHAPE);
            return Vec::new();
        };
        let section = |table: &Node| {
            let Value::Map(fields) = &table.value else {
                self.expected(field, table, SHAPE);
                return None;
            };
            let config = self.table(&fields.0, &keys::in_override());
            let is_misspelt = |it: &Field| closest(&it.key, ["paths"]).is_some();
            if !fields.0.iter().any(is_misspelt) {
                self.report(table.span, "This override applies to no file: give it `paths`".into());
            }
            Some((self.patterns(fields.get("paths")?)?, config))
        };
        tables.iter().filter_map(section).collect()
    }

    fn patterns(&mut self, field: &Field) -> Option<Patterns> {
        let mut patterns = self.strings(field);
        patterns.retain(|&(span, pattern)| {
            let error = Patterns::new(None, [pattern]).err();
            error
                .map(|error| {
                    self.report(
                        span,
                        format!("This pattern has no effect: {}", visible(&error.to_string())),
                    )
                })
                .is_none()
        });
        Patterns::new(self.root, patterns.iter().map(|(_, pattern)| *pattern))
            .map_err(|_| {
                self.report(
                    field.key_span,
                    "These patterns have no effect: they are too many".into(),
                )
            })
            .ok()
    }

    fn names(&mut self, field: &Field) -> Vec<String> {
        self.strings(field).into_iter().map(|(_, name)| name.to_owned()).collect()
    }

    fn strings<'f>(&mut self, field: &'f Field) -> Vec<(Span, &'f str)> {
        const SHAPE: &str = "a list of strings, as in `[\"a\", \"b\"]`";
        let Value::List(items) = &field.value.value else {
            self.expected(field, &field.value, SHAPE);
            return Vec::new();
        };
        let string = |item: &'f Node| {
            if item.as_str().is_none() {
                self.expected(field, item, SHAPE);
            }
            Some((item.span, item.as_str()?))
        };
        items.iter().filter_map(string).collect()
    }

    fn choice<T: Copy>(
        &mut self,
        noun: &str,
        field: &Field,
        choices: &[(&'static str, T)],
    ) -> Option<T> {
        let Some(word) = field.value.as_str() else {
            let shape = list(choices.iter().map(|(name, _)| format!("`\"{name}\"`")), "or");
            self.expected(field, &field.value, &shape);
            return None;
        };
        self.one_of(noun, field.value.span, word, choices)
    }

    fn one_of<T: Copy>(
        &mut self,
        noun: &str,
        span: Span,
        word: &str,
        choices: &[(&'static str, T)],
    ) -> Option<T> {
        const MOST_LISTED: usize = 10;
        if let Some(&(_, value)) = choices.iter().find(|(name, _)| *name == word) {
            return Some(value);
        }
        let names = || choices.iter().map(|(name, _)| *name);
        let meant = closest(word, names());
        let advice = match meant {
            Some(meant) => format!("did you mean `{meant}`?"),
            None if choices.len() > MOST_LISTED => "`skill-lsp explain` lists the rules".to_owned(),
            None => format!("use {}", list(names().map(code), "or")),
        };
        let message = format!("There is no {noun} {}, so this has no effect: {advice}", code(word));
        self.problems.push(Problem {
            span,
            message,
            slip: meant.map(|meant| (word.to_owned(), meant)),
        });
        None
    }

    fn expected(&mut self, field: &Field, found: &Node, shape: &str) {
        self.report(
            found.span,
            format!("This value has no effect: {} takes {shape}", code(&field.key)),
        );
    }

    fn report(&mut self, span: Span, message: String) {
        self.problems.push(Problem { span, message, slip: None });
    }
}
