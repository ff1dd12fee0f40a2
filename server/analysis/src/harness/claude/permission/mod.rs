//! The permission check that an injected command must pass. Beyond what was recorded, it is unknown.

mod constructs;
mod parts;
mod paths;
mod policy;
mod read_only;
#[cfg(test)]
mod tests;
pub(crate) mod tool_rule;
mod verdict;

use std::path::{Path, PathBuf};

pub(crate) use parts::{listed, program};
pub(crate) use paths::{Access, file_words};
use policy::Policy;
pub(crate) use policy::Rule;
use read_only::ReadOnly;
use skill_lsp_syntax::shell::{self, Command, Construct, ExpansionKind, Script, Word};
use tool_rule::CommandPattern;
pub(crate) use verdict::{aborts_in_auto_mode, verdict};

use super::launch::SESSION_ID;
use super::settings::Mode;
use crate::Document;
use crate::place::Scope;

/// Something that keeps a command from running.
#[derive(Debug, PartialEq)]
pub(crate) enum Obstacle {
    ControlCharacter(char),
    /// A deny rule, described.
    Denied {
        rule: String,
        scope: Scope,
        file: PathBuf,
    },
    /// An ask rule, described.
    Asked {
        rule: String,
        file: PathBuf,
    },
    Construct {
        what: String,
        yields_to_exact_rule: bool,
    },
    Path {
        access: Access,
        written: String,
        path: PathBuf,
    },
    /// The simple command with this index is not read-only, and no rule covers it.
    Uncovered(usize),
    /// Something for which we do not know the answer.
    Unrecorded(&'static str),
}

impl Obstacle {
    pub fn is_certain(&self) -> bool {
        !matches!(self, Self::Unrecorded(_))
    }
}

/// How things might be, for asking "what if".
#[derive(Clone, Copy, Default)]
pub(crate) struct Assumed<'a> {
    /// Further `allowed-tools`.
    pub granted: &'a str,
    /// The folder is trusted, where that is not on record.
    pub trusted: bool,
    /// This folder of the skill or plugin lies outside the project, as it will once installed.
    pub installed: Option<&'a Path>,
}

/// What keeps `command` from running, the weightiest first.
pub(crate) fn obstacles(
    document: &Document<'_>,
    command: &str,
    assumed: Assumed<'_>,
) -> Vec<Obstacle> {
    run(document, command, assumed, |outcome| outcome.err().unwrap_or_default())
}

/// `text` with the variables replaced, as they are in a command before it is checked.
pub(crate) fn with_variables(document: &Document<'_>, text: &str) -> String {
    if text.contains("${") { super::variables::substitute(document, text) } else { text.to_owned() }
}

/// The `Bash` rules in the frontmatter.
pub(crate) fn granted<'d>(
    document: &'d Document<'_>,
) -> impl Iterator<Item = (&'d Rule, &'d CommandPattern)> {
    Policy::of(document).granted.iter().filter_map(|rule| Some((rule, rule.command_pattern()?)))
}

/// The rules that let a command run (none, if it is read-only), or what keeps it from running.
type Outcome<'c> = Result<Vec<&'c Rule>, Vec<Obstacle>>;

fn run<T>(
    document: &Document<'_>,
    text: &str,
    assumed: Assumed<'_>,
    read: impl FnOnce(Outcome<'_>) -> T,
) -> T {
    let extra: Vec<_> = Rule::granted(document, assumed.granted).collect();
    // The stand-in would be taken for redirections. This has its length.
    let text = &text.replace(SESSION_ID, "_session-id_");
    let (policy, script) = (Policy::of(document), shell::parse(text));
    read(Check { document, policy, assumed, extra: &extra, text, script: &script }.outcome())
}

struct Check<'c, 'd> {
    document: &'c Document<'d>,
    policy: &'c Policy,
    assumed: Assumed<'c>,
    extra: &'c [Rule],
    text: &'c str,
    script: &'c Script,
}

impl<'c> Check<'c, '_> {
    fn outcome(&self) -> Outcome<'c> {
        if let Some(c) = self.text.chars().find(|&c| c.is_control() && !matches!(c, '\t' | '\n')) {
            return Err(vec![Obstacle::ControlCharacter(c)]);
        }
        let mut obstacles = constructs::obstacles(self.script, self.text);
        let yields = |found: &Obstacle| {
            matches!(found, Obstacle::Construct { yields_to_exact_rule: true, .. })
        };
        let is_unreadable = !self.script.is_understood || obstacles.iter().any(yields);
        if let Some(veto) = self.veto(is_unreadable) {
            return Err(vec![veto]);
        }
        let whole = |wanted: fn(&CommandPattern) -> bool| {
            let fits = |pattern: &CommandPattern| wanted(pattern) && pattern.matches(self.text);
            self.allow_rules().find(|rule| rule.command_pattern().is_some_and(fits))
        };
        let exact = whole(|pattern| matches!(pattern, CommandPattern::Exact(_)));
        let rescue = exact.filter(|_| is_unreadable && obstacles.iter().all(yields));
        if let Some(rule) = whole(|pattern| matches!(pattern, CommandPattern::Any)).or(rescue) {
            return Ok(vec![rule]);
        }
        if !self.script.is_understood || (is_unreadable && exact.is_some()) {
            return Err(vec![Obstacle::Unrecorded("syntax like this")]);
        }
        let mut used = Vec::from_iter(exact);
        if !is_unreadable {
            obstacles.extend(self.path_obstacles(&mut used));
        }
        if exact.is_some()
            && self.script.steps.len() > 1
            && obstacles.iter().any(|found| matches!(found, Obstacle::Path { .. }))
        {
            return Err(vec![Obstacle::Unrecorded("paths under a rule for several commands")]);
        }
        if !is_unreadable && exact.is_none() {
            let parts = self.script.commands.iter().enumerate();
            obstacles.extend(
                parts.filter_map(|(index, part)| self.part_obstacle(index, part, &mut used)),
            );
        }
        obstacles.sort_by_key(|obstacle| !obstacle.is_certain());
        if obstacles.is_empty() { Ok(used) } else { Err(obstacles) }
    }

    /// A deny or ask rule that matches. Paths are not looked for in text that cannot be followed.
    fn veto(&self, is_unreadable: bool) -> Option<Obstacle> {
        let configured = &self.policy.configured;
        if configured.deny.is_empty() && configured.ask.is_empty() {
            return None;
        }
        let spellings: Vec<_> = (self.script.commands.iter())
            .flat_map(|command| parts::denied_spellings(command, self.text))
            .collect();
        let matches = |rule: &&Rule| match rule.command_pattern() {
            Some(pattern @ (CommandPattern::Any | CommandPattern::Exact(_)))
                if pattern.matches(self.text) =>
            {
                true
            }
            Some(pattern) => spellings.iter().any(|spelling| pattern.matches(spelling)),
            None => false,
        };
        let denial = configured
            .deny
            .iter()
            .find(matches)
            .or_else(|| self.path_denial().filter(|_| !is_unreadable));
        if let Some(rule) = denial {
            let source = rule.source.as_ref()?;
            return Some(Obstacle::Denied {
                rule: rule.describe(),
                scope: source.scope,
                file: source.path.clone(),
            });
        }
        let rule = configured.ask.iter().find(matches)?;
        Some(Obstacle::Asked { rule: rule.describe(), file: rule.source.as_ref()?.path.clone() })
    }

    fn part_obstacle(
        &self,
        index: usize,
        part: &Command,
        used: &mut Vec<&'c Rule>,
    ) -> Option<Obstacle> {
        if part.call().is_empty() {
            let is_all = self.script.commands.iter().all(|command| command.call().is_empty());
            return is_all.then_some(Obstacle::Unrecorded("a bare assignment"));
        }
        if let Some(rule) = self.covering_rule(part) {
            used.push(rule);
            return None;
        }
        if self.policy.mode == Mode::AcceptEdits && file_words(&part.words).0 == Access::Change {
            return match part.name() {
                "tee" => Some(Obstacle::Uncovered(index)),
                "mv" => Some(Obstacle::Unrecorded("`mv` in this mode")),
                _ => None,
            };
        }
        // The commands substituted into its words must be read-only too.
        let whole = self.script.commands[index..]
            .iter()
            .take_while(|inner| part.span().covers(inner.span()));
        let answers = whole.map(|inner| {
            let call = parts::unwrapped(inner, self.text, parts::READ_ONLY_WRAPPERS);
            read_only::judge(call, self.script, self.text)
        });
        match answers.max()? {
            ReadOnly::Yes if !self.changes_environment() => None,
            ReadOnly::Yes => Some(Obstacle::Unrecorded("read-only commands beside a variable")),
            ReadOnly::No => Some(Obstacle::Uncovered(index)),
            ReadOnly::Unrecorded => Some(Obstacle::Unrecorded("these arguments")),
        }
    }

    fn covering_rule(&self, part: &Command) -> Option<&'c Rule> {
        self.allow_rules().next()?;
        let home = self.document.workspace.environment().home.as_deref().and_then(Path::to_str);
        let spellings = parts::spellings(part, self.text, home.unwrap_or("$HOME"));
        let fed = (part.name() == "xargs").then(|| parts::written(part.arguments(), self.text));
        self.allow_rules().find(|rule| {
            rule.command_pattern().is_some_and(|pattern| {
                let fed = fed.iter().filter(|_| !matches!(pattern, CommandPattern::Exact(_)));
                spellings.iter().chain(fed).any(|spelling| pattern.matches(spelling))
            })
        })
    }

    /// Beside a computed assignment, a loop or an `export`, recordings of read-only commands vary.
    fn changes_environment(&self) -> bool {
        let sets = |command: &Command| match command.name() {
            "" => !self.script.expansions_in(command.span()).is_empty(),
            name => name == "export",
        };
        self.script.has(Construct::For) || self.script.commands.iter().any(sets)
    }

    fn allow_rules(&self) -> impl Iterator<Item = &'c Rule> {
        let rules =
            self.policy.granted.iter().chain(self.extra).chain(&self.policy.configured.allow);
        rules.filter(|rule| match &rule.source {
            Some(file) if file.scope == Scope::Managed => true,
            _ if self.policy.is_locked => false,
            Some(file) => self.counts(file.trusted),
            None => true,
        })
    }

    fn counts(&self, trusted: Option<bool>) -> bool {
        trusted.unwrap_or(self.assumed.trusted)
    }
}

/// Whether a word's value is unknown until the command runs.
fn is_dynamic(word: &Word, script: &Script, text: &str) -> bool {
    let mut expansions = script.expansions_in(word.span).iter();
    expansions
        .any(|found| found.kind != ExpansionKind::Arithmetic && found.span.text(text) != "$HOME")
}
