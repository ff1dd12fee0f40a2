//! The ways in which two definitions meet over a name, each from the side of one of them.

use super::subject::{Subject, is_in_config};
use crate::Finding;
use crate::catalog::{Clash, Entry, Shipped};
use crate::harness::Invoker;
use crate::place::{Role, Scope};
use crate::rules::names::rename;
use crate::wording::count;

/// A file with many namesakes links to the first few.
const MOST_LINKS: usize = 5;

impl Subject<'_, '_> {
    pub(super) fn loses(&self) -> Option<Finding> {
        self.shadowed().or_else(|| self.loses_label()).or_else(|| self.loses_typing())
    }

    fn shadowed(&self) -> Option<Finding> {
        let Self { entry, title, noun, .. } = *self;
        let winner = self.catalog.winner_over(entry)?;
        let (name, other) = (self.typed(contested(winner, entry)), self.describe(winner));
        let is_local = winner.place.scope < Scope::Project && entry.place.scope >= Scope::Project;
        let finding = if self.is_race(winner) {
            let message = format!(
                "{title} loads either this skill or {other} as {name}, and which can change from run to run. Rename or remove one of them."
            );
            self.finding(message).loud_if(entry.summary != winner.summary)
        } else if self.model_gets(entry, winner) {
            // The winner gets the warning, unless it lies outside what is being checked.
            self.finding(format!("Typing {name} runs {other}. Only the model gets this {noun}, as the other is kept from it."))
                .loud_if(is_local)
        } else if is_configured_beside(entry, winner) {
            self.note(format!(
                "{title} does not use this template: {name} takes its text from {other}."
            ))
        } else if entry.name != contested(winner, entry) {
            let label = self.typed(&entry.name);
            self.finding(format!("{name} is {other}, which takes this {noun}'s place in the menu and the model's list. Only {label} runs this one."))
        } else {
            let (here, rule) =
                (if is_local { " on this machine" } else { "" }, winner.rule_over(entry));
            self.finding(format!("{title} never runs this {noun}{here}: {name} is {other}, and {rule}. Rename or remove one of them."))
                .loud_if(winner.place.role != Role::Command || !self.doc.is_read_from(winner))
        };
        Some(finding.related(&winner.path, winner.line, format!("{name} runs this")))
    }

    fn loses_label(&self) -> Option<Finding> {
        let label = self.entry.summary.identity.label.as_ref()?;
        self.catalog.denied(label).find(|denied| self.is(denied))?;
        let (own, name) = (self.typed(&self.entry.name), self.typed(label));
        let finding = self.taken(label, |other| {
            format!("This `name` has no effect: {name} is {other}. This one is {own}.")
        })?;
        let fix = rename::label_to(self.doc, rename::own_part(self.doc));
        Some(Finding { fixes: fix.into_iter().collect(), ..finding.loud_if(false) })
    }

    /// Where skills and commands are kept apart, the model still loads a skill that cannot be typed.
    fn loses_typing(&self) -> Option<Finding> {
        if self.catalog.has_one_namespace || self.entry.user_invocable {
            return None;
        }
        let name = self.typed(&self.entry.name);
        let message =
            |other| format!("Typing {name} runs {other}. Only the model gets this skill.");
        Some(self.taken(&self.entry.name, message)?.loud_if(false))
    }

    /// A finding that links to whatever else has `name`.
    fn taken(&self, name: &str, message: impl Fn(String) -> String) -> Option<Finding> {
        match self.catalog.find(name).filter(|owner| !self.is(owner)) {
            Some(owner) => {
                let finding = self.finding(message(self.describe(owner)));
                Some(finding.related(
                    &owner.path,
                    owner.line,
                    format!("{} runs this", self.typed(name)),
                ))
            }
            None => {
                Some(self.finding(message(format!("the {}", self.catalog.shipped(name)?.noun()))))
            }
        }
    }

    pub(super) fn wins(&self) -> Option<Finding> {
        let Self { entry, noun, catalog, .. } = *self;
        let losers = catalog.losers_to(entry).chain(catalog.denied(&entry.name));
        // A nested project that has its parent's file too, as a template does, hides nothing.
        let is_copy = |loser: &Entry| {
            loser.place.scope == entry.place.scope
                && loser.summary == entry.summary
                && !loser.path.starts_with(&entry.place.session.cwd)
        };
        let losers: Vec<_> =
            losers.filter(|loser| !is_configured_beside(loser, entry) && !is_copy(loser)).collect();
        let is_manual = entry.summary.identity.hidden_from_model;
        let unguarded = losers.iter().find(|loser| is_manual && self.model_gets(loser, entry));
        let first = unguarded.or(losers.first())?;
        let (name, other) = (self.typed(contested(entry, first)), self.describe(first));
        let finding = if unguarded.is_some() {
            let message = format!(
                "The model can still call {name}: it passes over this manual-only {noun} and runs {other} instead. Remove that file, or guard it too."
            );
            // A plugin's manual command over its skill is how one name serves both.
            self.finding(message).loud_if(entry.place.plugin.is_none())
        } else {
            let more = (losers.len() > 1)
                .then(|| format!(" and {}", count(losers.len() - 1, "other file")));
            let verb = if self.is_race(first) { "competes with" } else { "hides" };
            self.note(format!("As {name}, this {noun} {verb} {other}{}.", more.unwrap_or_default()))
        };
        Some(linked(finding, &losers, &name))
    }

    pub(super) fn replaces_shipped(&self) -> Option<Finding> {
        let Self { entry, title, noun, catalog, .. } = *self;
        let (name, shipped) = [&entry.name, &entry.place.id].into_iter().find_map(|name| {
            let shipped = catalog.shipped(name)?;
            let meets = if catalog.has_one_namespace {
                catalog.find(name).is_some_and(|owner| self.is(owner))
            } else {
                *name == entry.name
                    && (shipped == Shipped::Skill) == (entry.place.role == Role::Skill)
            };
            meets.then(|| (self.typed(name), shipped))
        })?;
        let (kind, advice) = (shipped.noun(), "Choose another name, unless that is the point.");
        Some(match shipped {
            Shipped::Alias(of) => {
                self.note(format!("{name} now runs this {noun}, and is no longer short for {title}'s {}.", self.typed(of)))
            }
            Shipped::TerminalCommand => {
                self.note(format!("{title}'s terminal has its own {name}, so one of the two is hidden there. {advice}"))
            }
            _ if entry.summary.identity.conditional => {
                self.finding(format!("This skill never runs: one with `paths` loses to {title}'s {kind} {name}. Choose another name."))
            }
            Shipped::Command | Shipped::Skill => {
                self.note(format!("This {noun} replaces {title}'s {kind} {name}. {advice}"))
            }
        })
    }

    pub(super) fn ambiguous(&self) -> Option<Finding> {
        let Self { entry, title, catalog, .. } = *self;
        let enabled = catalog.namesakes_of(entry).filter(|other| other.user_invocable);
        let others: Vec<_> = enabled.take(MOST_LINKS).collect();
        let shipped = || Some(format!("its {}", catalog.shipped(&entry.name)?.noun()));
        let other = others.first().map(|other| self.describe(other)).or_else(shipped)?;
        let name = self.typed(&entry.name);
        let message = format!(
            "{title} injects nothing for {name}, because this skill shares the name with {other}. Give each a name of its own."
        );
        entry.user_invocable.then(|| linked(self.finding(message), &others, &name))
    }

    fn model_gets(&self, loser: &Entry, winner: &Entry) -> bool {
        let called = self.catalog.resolve(contested(winner, loser), Invoker::Model);
        let is_called = called.is_some_and(|called| std::ptr::eq(called, loser));
        loser.shadowed_by.is_some() && (loser.model_invocable || is_called)
    }

    fn is_race(&self, other: &Entry) -> bool {
        self.catalog.clash == Clash::Race && other.place.role == Role::Skill
    }
}

/// Often on purpose: the entry in the configuration includes the file, and adds an agent to it.
fn is_configured_beside(loser: &Entry, winner: &Entry) -> bool {
    is_in_config(loser) && loser.path.parent().is_some_and(|folder| winner.path.starts_with(folder))
}

/// The name that both ask for.
fn contested<'e>(winner: &'e Entry, loser: &Entry) -> &'e str {
    let by_id = winner.name != loser.name && winner.place.id == loser.place.id;
    if by_id { &winner.place.id } else { &winner.name }
}

fn linked(finding: Finding, others: &[&Entry], name: &str) -> Finding {
    others.iter().take(MOST_LINKS).fold(finding, |finding, other| {
        finding.related(&other.path, other.line, format!("also named {name}"))
    })
}
