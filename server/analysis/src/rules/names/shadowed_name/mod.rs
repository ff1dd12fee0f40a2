#[cfg(test)]
mod tests;

use super::{rename, shown};
use crate::catalog::{Catalog, Clash, Entry, Shipped};
use crate::files::name_of;
use crate::harness::Invoker;
use crate::place::{Role, Scope, Session, is_dotfiles};
use crate::rules::rule;
use crate::wording::{code, count};
use crate::{Document, Finding, Fix};

rule! {
    /// Another definition wins this name, or this one hides another or a built-in.
    ///
    /// ## Why it matters
    /// A name starts one definition, and no harness says that it passed over the others.
    ///
    /// In Claude Code any skill beats any command, except inside a plugin, where the command wins.
    /// Then managed beats personal, and personal beats the project. All of them replace what
    /// Claude Code ships. A `name` field loses to any file of that name. A winner with
    /// `disable-model-invocation` does not count for the model, which runs the hidden file instead.
    ///
    /// In OpenCode the source that is read last wins. In Codex nothing wins: `$name` injects none
    /// of the skills that share it.
    ///
    /// ## Example
    /// ```md
    /// //- .claude/commands/notes.md
    /// Write the release notes.
    /// //- .claude/skills/notes/SKILL.md
    /// Summarise the meeting.
    /// ```
    /// Write instead:
    /// ```md
    /// //- .claude/commands/release-notes.md
    /// Write the release notes.
    /// //- .claude/skills/notes/SKILL.md
    /// Summarise the meeting.
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe, and offered only in editors: the hidden file starts to load, and whatever calls it by
    /// its old name is not updated. The editor's rename does update that.
    ///
    /// ## Exceptions
    /// Suppress the rule where replacing a built-in is the point. The winner is told as `info`. So
    /// are files in a collection, which may be installed apart, and a file that still runs for the
    /// model or under its `name`.
    "shadowed-name", Warning
}

/// A file with many namesakes links to the first few.
const MOST_LINKS: usize = 5;

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let Some(catalog) = doc.catalog() else { return };
    let Some(subject) = Subject::of(doc, catalog) else { return };
    let finding = if catalog.clash == Clash::Ambiguous {
        subject.ambiguous()
    } else {
        subject
            .loses()
            .or_else(|| subject.loses_label())
            .or_else(|| subject.wins())
            .or_else(|| subject.replaces_shipped())
    };
    let is_installed_whole = doc.place.session.collection().is_none_or(is_dotfiles);
    findings.extend(
        finding
            .map(|finding| finding.loud_if(is_installed_whole))
            .or_else(|| in_open_projects(doc)),
    );
}

/// A personal or managed file also loads in each project that is open.
fn in_open_projects(doc: &Document<'_>) -> Option<Finding> {
    if doc.place.scope > Scope::Personal {
        return None;
    }
    doc.workspace.projects().iter().find_map(|project| {
        let catalog = doc.catalog_of(&Session::new(doc.facts().id, project))?;
        let subject = Subject::of(doc, &catalog)?;
        let mut finding = match catalog.clash {
            Clash::Ambiguous => subject.ambiguous(),
            _ => subject
                .loses()
                .or_else(|| subject.loses_label())
                .map(|it| it.loud_if(false))
                .or_else(|| subject.wins()),
        }?;
        finding.message = format!("In {}: {}", code(name_of(project)), finding.message);
        Some(finding)
    })
}

/// A document, and its entry in one catalog.
struct Subject<'a, 'd> {
    doc: &'a Document<'d>,
    catalog: &'a Catalog,
    entry: &'a Entry,
}

impl<'a, 'd> Subject<'a, 'd> {
    fn of(doc: &'a Document<'d>, catalog: &'a Catalog) -> Option<Self> {
        Some(Self { doc, catalog, entry: doc.entry_in(catalog)? })
    }

    fn loses(&self) -> Option<Finding> {
        let (entry, title) = (self.entry, self.doc.facts().title);
        let winner = self.catalog.winner_over(entry)?;
        let (name, other, noun) =
            (self.typed(self.contested(winner)), self.describe(winner), entry.place.role.noun());
        let finding = if self.is_race(winner) {
            let message = format!(
                "{title} loads either this skill or {other} as {name}, and which can change from run to run. Rename or remove one."
            );
            self.finding(message).loud_if(entry.summary != winner.summary)
        } else if self.model_gets(entry, winner) {
            let message = format!(
                "Typing {name} runs {other}. Only the model gets this {noun}, as the other is kept from it."
            );
            self.finding(message).loud_if(false)
        } else if self.repeats(winner) {
            self.finding(format!(
                "This template is not used: {name} is {other}, which {title} finds by itself."
            ))
            .loud_if(false)
        } else if entry.name != self.contested(winner) {
            let message = format!(
                "{name} runs {other}, which also takes this {noun}'s place in the menu and the model's list. Only {} runs this one.",
                self.typed(&entry.name)
            );
            self.finding(message)
        } else {
            let here = if winner.place.scope < Scope::Project && entry.place.scope >= Scope::Project
            {
                " on this machine"
            } else {
                ""
            };
            self.finding(format!(
                "This {noun} never runs{here}: {name} is {other}, and {}. Rename or remove one of them.", winner.rule_over(entry)
            ))
        };
        Some(
            finding
                .related(&winner.path, winner.line, format!("{name} runs this"))
                .fix(self.rename()),
        )
    }

    fn loses_label(&self) -> Option<Finding> {
        let label = self.entry.summary.identity.label.as_ref()?;
        self.catalog.denied(label).find(|denied| std::ptr::eq(*denied, self.entry))?;
        let (name, winner) = (self.typed(label), self.catalog.find(label));
        let other = winner
            .map(|winner| self.describe(winner))
            .or_else(|| Some(format!("the {}", self.catalog.shipped(label)?.noun())))?;
        let mut finding = self.finding(format!(
            "This `name` has no effect: {name} is {other}. This one is {}.",
            self.typed(&self.entry.name)
        ));
        if let Some(winner) = winner {
            finding = finding.related(&winner.path, winner.line, format!("{name} runs this"));
        }
        Some(finding.fix(rename::label_to(self.doc, rename::own_part(self.doc))))
    }

    fn wins(&self) -> Option<Finding> {
        let (entry, noun) = (self.entry, self.entry.place.role.noun());
        let losers: Vec<_> =
            self.catalog.losers_to(entry).chain(self.catalog.denied(&entry.name)).collect();
        let unguarded = losers.iter().find(|loser| {
            entry.summary.identity.hidden_from_model && self.model_gets(loser, entry)
        });
        let first = unguarded.or(losers.first())?;
        let (name, other) = (
            self.typed(if first.shadowed_by.is_some() {
                self.contested(entry)
            } else {
                &entry.name
            }),
            self.describe(first),
        );
        let finding = if unguarded.is_some() {
            // A plugin's manual command over its skill is how one name serves both.
            self.finding(format!("The model can still call {name}: it passes over this manual-only {noun} and runs {other} instead. Remove that file, or guard it too."))
                .loud_if(entry.place.plugin.is_none())
        } else {
            let more = (losers.len() > 1)
                .then(|| format!(" and {}", count(losers.len() - 1, "other file")));
            let verb = if self.is_race(first) { "competes with" } else { "hides" };
            self.finding(format!(
                "As {name}, this {noun} {verb} {other}{}.",
                more.unwrap_or_default()
            ))
            .loud_if(false)
        };
        let linked = losers.iter().take(MOST_LINKS).fold(finding, |finding, loser| {
            finding.related(&loser.path, loser.line, format!("also named {name}"))
        });
        Some(linked.fix(self.rename()))
    }

    fn replaces_shipped(&self) -> Option<Finding> {
        let (entry, title, noun) =
            (self.entry, self.doc.facts().title, self.entry.place.role.noun());
        let (name, shipped) = [&entry.name, &entry.place.id].into_iter().find_map(|name| {
            let is_mine = self.catalog.find(name).is_some_and(|owner| std::ptr::eq(owner, entry));
            Some((self.typed(name), self.catalog.shipped(name).filter(|_| is_mine)?))
        })?;
        let (kind, advice) = (shipped.noun(), "Choose another name, unless that is the point.");
        let finding = match shipped {
            _ if entry.summary.identity.conditional => self.finding(format!("This skill never runs: one with `paths` loses to {title}'s {kind} {name}. Choose another name.")),
            Shipped::Alias(of) => self.finding(format!("{name} now runs this {noun}, and is no longer short for {title}'s {}.", self.typed(of))).loud_if(false),
            Shipped::TerminalCommand => self.finding(format!("{title}'s terminal has its own {name}, so one of the two is hidden there. {advice}")).loud_if(false),
            // OpenCode starts skills by other means than a command of the same name.
            Shipped::Command if entry.place.role == Role::Skill && !entry.user_invocable && !entry.summary.identity.hidden_from_user => return None,
            Shipped::Command | Shipped::Skill => self.finding(format!("This {noun} replaces {title}'s {kind} {name}. {advice}")),
        };
        Some(finding.fix(self.rename()))
    }

    fn ambiguous(&self) -> Option<Finding> {
        let (entry, title, name) =
            (self.entry, self.doc.facts().title, self.typed(&self.entry.name));
        let others: Vec<_> = self
            .catalog
            .namesakes_of(entry)
            .filter(|other| other.user_invocable)
            .take(MOST_LINKS)
            .collect();
        let shipped =
            || self.catalog.shipped(&entry.name).map(|shipped| format!("its {}", shipped.noun()));
        let other = others
            .first()
            .map(|other| self.describe(other))
            .or_else(shipped)
            .filter(|_| entry.user_invocable)?;
        let finding = self.finding(format!("{title} injects nothing for {name}, because this skill shares the name with {other}. Give each a name of its own."));
        let linked = others.iter().fold(finding, |finding, other| {
            finding.related(&other.path, other.line, format!("also named {name}"))
        });
        Some(linked.fix(self.rename()))
    }

    /// The name that `winner` and this entry both ask for.
    fn contested<'e>(&self, winner: &'e Entry) -> &'e str {
        let by_id =
            self.catalog.find(&winner.place.id).is_some_and(|owner| std::ptr::eq(owner, winner));
        if by_id { &winner.place.id } else { &winner.name }
    }

    fn model_gets(&self, loser: &Entry, winner: &Entry) -> bool {
        let called = self.catalog.resolve(self.contested(winner), Invoker::Model);
        loser.shadowed_by.is_some()
            && (loser.model_invocable || called.is_some_and(|called| std::ptr::eq(called, loser)))
    }

    /// Whether this is a command in a configuration file that only includes the winner's file.
    fn repeats(&self, winner: &Entry) -> bool {
        let text = || self.doc.workspace.files().read(&winner.path).unwrap_or_default();
        self.doc.is_embedded()
            && Some(text().trim())
                .is_some_and(|text| !text.is_empty() && self.doc.text.contains(text))
    }

    fn is_race(&self, other: &Entry) -> bool {
        self.catalog.clash == Clash::Race && other.place.role == Role::Skill
    }

    fn finding(&self, message: String) -> Finding {
        Finding::new(self.doc.title_span(), message)
    }

    fn typed(&self, name: &str) -> String {
        code(&format!("{}{name}", self.entry.sigil()))
    }

    fn describe(&self, other: &Entry) -> String {
        let scope = if other.place.scope == self.entry.place.scope {
            String::new()
        } else {
            format!("{} ", other.place.scope.name())
        };
        let within = if other.path.extension().is_some_and(|it| it != "md") { "in " } else { "" };
        format!("the {scope}{} {within}{}", other.place.role.noun(), shown(self.doc, &other.path))
    }

    /// To a name that says whose it is, and that nothing else has.
    fn rename(&self) -> Option<Fix> {
        let (doc, own) = (self.doc, rename::own_part(self.doc));
        // Where the `name` field gives the name, moving the folder would not change it.
        let is_labelled = self.entry.name != self.entry.place.id
            && self
                .catalog
                .find(&self.entry.place.id)
                .is_none_or(|owner| std::ptr::eq(owner, self.entry));
        let stem = if is_labelled { doc.field("name")?.value.as_str()? } else { own };
        let project = rename::slug(name_of(&doc.place.session.cwd));
        let names = match doc.place.scope {
            Scope::Project if !project.is_empty() => {
                [format!("{project}-{stem}"), format!("{stem}-2")]
            }
            Scope::Plugin => [format!("{stem}-{}", doc.place.role.noun()), format!("{stem}-2")],
            _ => [format!("my-{stem}"), format!("{stem}-2")],
        };
        let mut free = names.iter().filter(|name| self.catalog.find(name).is_none());
        free.find_map(
            |name| if is_labelled { rename::label_to(doc, name) } else { rename::to(doc, name) },
        )
    }
}
