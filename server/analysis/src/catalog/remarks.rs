//! Why an entry stands as it does, in words.

use super::{Catalog, Clash, Entry, Shipped};
use crate::harness::{HarnessId, Invoker};
use crate::place::{Role, Scope};
use crate::render::Outcome;
use crate::wording::{code, count};

impl Entry {
    /// The rule by which it beats `loser`, as a clause.
    pub fn rule_over(&self, loser: &Entry) -> &'static str {
        let (mine, theirs) = (&self.place, &loser.place);
        match (mine.role, theirs.role, mine.scope, theirs.scope) {
            _ if mine.session.harness != HarnessId::ClaudeCode => {
                "the source that is read last wins"
            }
            _ if loser.summary.identity.conditional => "a skill with `paths` comes last",
            (Role::Command, Role::Skill, Scope::Plugin, _) => "in a plugin a command beats a skill",
            (.., own, Scope::Plugin) if own != Scope::Plugin => "plugins come last",
            (Role::Skill, Role::Command, ..) => "a skill beats a command",
            (.., Scope::Managed, Scope::Personal | Scope::Project) => "managed files come first",
            (.., Scope::Personal, Scope::Project) => "personal files beat the project's",
            _ => "the first that is found wins, from the working folder upward",
        }
    }
}

impl Catalog {
    /// What keeps entry number `index` from the user or the model, and what it replaces. Each is a
    /// clause. Being shadowed is not among them.
    pub fn remarks(&self, index: usize) -> Vec<String> {
        let entry = &self.entries[index];
        let identity = &entry.summary.identity;
        let has_field = |key| entry.place.session.harness.facts().field(key).is_some();
        let meets = |shipped: &Shipped| {
            self.has_one_namespace
                || (*shipped == Shipped::Skill) == (entry.place.role == Role::Skill)
        };
        let shipped = self.shipped(&entry.name).filter(meets).filter(|_| entry.user_invocable);
        let has_namesakes = || self.namesakes_of(entry).any(|other| other.user_invocable);
        let is_ambiguous = self.clash == Clash::Ambiguous
            && entry.user_invocable
            && (shipped.is_some() || has_namesakes());
        let guard = if has_field("disable-model-invocation") {
            "`disable-model-invocation` keeps it from the model"
        } else if !identity.has_description {
            "without a description, the model is not told of it"
        } else {
            "its policy keeps it from the model"
        };
        let fixed = [
            (identity.conditional, "`paths` keeps it out until the model touches a matching file"),
            (identity.hidden_from_user, "`user-invocable` keeps it out of the menu"),
            (
                identity.hidden_from_model
                    && (entry.place.role == Role::Skill || self.has_one_namespace),
                guard,
            ),
            (is_ambiguous, "another skill has this name, so typing it injects neither"),
        ];
        let mut remarks: Vec<_> = fixed
            .into_iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, remark)| remark.to_owned())
            .collect();
        remarks.extend(self.notes.get(&index).cloned());
        if let Some(label) = &identity.label
            && self.lost_labels.get(label).is_some_and(|losers| losers.contains(&index))
        {
            remarks.push(format!("its `name` has no effect, as {} is taken", code(label)));
        }
        let replaced =
            shipped.filter(|shipped| !is_ambiguous && *shipped != Shipped::TerminalCommand);
        remarks.extend(replaced.map(|shipped| format!("it replaces a {}", shipped.noun())));
        remarks
    }

    /// What comes of invoking a `name` that does not resolve, and why.
    pub fn refusal(&self, name: &str, by: Invoker) -> Outcome {
        let mistyped = || self.why_unreached(name).or_else(|| self.other_spelling(name));
        if let Some(reason) = (by == Invoker::User).then(mistyped).flatten() {
            return Outcome::UnknownCommand(Some(reason));
        }
        let (entry, shipped, name) = (self.find(name), self.shipped(name), code(name));
        let identity = entry.map(|entry| &entry.summary.identity);
        match (identity, shipped) {
            (Some(identity), None) if identity.conditional => {
                Outcome::UnknownCommand(Some(format!(
                    "{name} has `paths`, so it exists only once the model has touched a matching file."
                )))
            }
            (Some(identity), _) if !identity.conditional => Outcome::NoPrompt(match by {
                Invoker::User if identity.hidden_from_user => {
                    format!("Only the model may invoke {name}.")
                }
                Invoker::Model if identity.hidden_from_model => {
                    format!("Only the user may invoke {name}.")
                }
                _ => match entry.and_then(|entry| self.note_on(entry)) {
                    Some(note) => format!("{name} cannot be invoked this way: {note}."),
                    None => format!(
                        "{name} cannot be invoked this way. `skill-lsp list NAME` says why."
                    ),
                },
            }),
            (_, Some(shipped)) => Outcome::NoPrompt(format!("{name} is a {}.", shipped.noun())),
            _ => Outcome::UnknownCommand(None),
        }
    }

    fn note_on(&self, entry: &Entry) -> Option<&String> {
        let mut notes = self.notes.iter();
        notes.find(|(index, _)| std::ptr::eq(&self.entries[**index], entry)).map(|(_, note)| note)
    }

    /// Where a skill is no command, and is typed with a sign of its own.
    fn other_spelling(&self, name: &str) -> Option<String> {
        let sigil = self.entries.first()?.place.session.harness.facts().skill_sigil;
        let skill = self.resolve(&format!("{sigil}{name}"), Invoker::User)?;
        Some(format!(
            "No command is called {}. The skill is {}.",
            code(name),
            code(&skill.invocation())
        ))
    }

    /// Where nobody wins a name: why typing it injects none of the enabled skills that have it.
    fn why_unreached(&self, name: &str) -> Option<String> {
        let is_holder = |entry: &&Entry| entry.name == name && entry.user_invocable;
        let mut holders = self.entries.iter().filter(is_holder);
        let first = holders.next().filter(|_| self.clash == Clash::Ambiguous)?;
        let harness = first.place.session.harness.harness();
        let cause = match (holders.count(), self.shipped(name)) {
            (0, None) => harness.name_fault(&first.place, name)?.to_owned(),
            (0, Some(shipped)) => format!("a {} has the same name", shipped.noun()),
            (others, _) => format!("{} share the name", count(others + 1, "skill")),
        };
        Some(format!(
            "{} injects nothing for {}, because {cause}. Only the typed text reaches the model.",
            harness.facts().title,
            code(&first.invocation()),
        ))
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::fixture::Fixture;
    use crate::place::Session;
    use crate::render::{Invocation, render_name};

    #[test]
    fn opencode_says_what_stands_in_the_way() {
        let fixture = Fixture::new(
            "//- .opencode/skills/a/SKILL.md\n---\nname: a\ndescription: D\n---\n\
             //- opencode.json\n{\"permission\": {\"skill\": {\"a\": \"deny\"}}}",
        );
        let refusal = |harness, by| {
            let catalog = fixture.workspace.catalog(&Session::new(harness, Path::new("/project")));
            format!("{:?}", catalog.refusal("a", by))
        };
        assert!(refusal(HarnessId::OpenCode, Invoker::Model).contains("`permission.skill` rule"));
        assert!(refusal(HarnessId::OpenCodeV2, Invoker::User).contains("The skill is `@a`"));
    }

    #[test]
    fn codex_says_why_a_name_injects_nothing() {
        let skill = |path| format!("//- {path}/SKILL.md\n---\ndescription: D\n---\n");
        let paths = [
            ".agents/skills/a",
            "~/.codex/skills/a",
            ".codex/skills/imagegen",
            ".codex/skills/v1.2",
        ];
        let fixture = Fixture::new(&paths.map(skill).concat());
        let session = &fixture.subject().place.session;
        for (name, words) in [
            ("a", "for `$a`, because 2 skills share the name"),
            ("imagegen", "a bundled skill has the same name"),
            ("v1.2", "no `$` mention can reach it"),
        ] {
            let outcome =
                render_name(&fixture.workspace, session, name, &Invocation::typed("")).outcome;
            assert!(
                matches!(&outcome, Outcome::UnknownCommand(Some(why)) if why.contains(words)),
                "{outcome:?}"
            );
        }
    }
}
