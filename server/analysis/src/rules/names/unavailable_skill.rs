use skill_lsp_syntax::Span;

use crate::catalog::{Catalog, Entry};
use crate::harness::Invoker;
use crate::place::Role;
use crate::references::{self, Kind, Reference};
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding};

rule! {
    /// A subagent preloads, or a prompt tells the model to invoke, a skill that the model cannot get.
    ///
    /// ## Why it matters
    /// `disable-model-invocation` keeps a skill from the model even when another prompt asks for it,
    /// so that step fails or is skipped. A subagent's `skills` drops such a skill in silence, as it
    /// does one with `paths` and a name that does not exist.
    ///
    /// ## Example
    /// ```md
    /// //- .claude/agents/reviewer.md
    /// ---
    /// name: reviewer
    /// skills: [style]
    /// ---
    /// //- .claude/skills/style/SKILL.md
    /// ---
    /// disable-model-invocation: true
    /// ---
    /// Keep functions short.
    /// ```
    /// Write instead:
    /// ```md
    /// //- .claude/agents/reviewer.md
    /// ---
    /// name: reviewer
    /// skills: [style]
    /// ---
    /// //- .claude/skills/style/SKILL.md
    /// ---
    /// user-invocable: false
    /// ---
    /// Keep functions short.
    /// ```
    ///
    /// ## Exceptions
    /// Telling the user to run a skill is fine. A plain "Run /name" could mean either, and is `info`.
    /// So is an unknown name in `skills`, which may be installed on other machines.
    "unavailable-skill", Warning, Role::Skill | Role::Command | Role::Subagent
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let preloads = references::preloads(doc);
    let Some(catalog) = doc.catalog() else { return };
    let dropped = preloads.into_iter().filter_map(|preload| check_preload(doc, catalog, preload));
    let (certain, unknown): (Vec<_>, Vec<_>) = dropped.partition(|it| it.severity.is_loud());
    findings.extend(certain);
    findings.extend(unknown.into_iter().reduce(|mut first, later| {
        first.absorb(doc, later);
        first
    }));
    if !catalog.has_manual_only || doc.facts().field("disable-model-invocation").is_none() {
        return;
    }
    let mut reported = Vec::new();
    for reference in references::calls(doc).chain(references::mentions(doc)) {
        let name = reference.span.text(doc.text);
        let is_manual = |entry: &&Entry| {
            entry.summary.identity.hidden_from_model
                && catalog.resolve(name, Invoker::Model).is_none()
        };
        let Some(entry) = catalog.find(name).filter(is_manual) else { continue };
        if entry.path == doc.path || catalog.shipped(name).is_some() || reported.contains(&name) {
            continue;
        }
        if let Some(is_plain) = order_to_model(doc, reference) {
            reported.push(name);
            let message = format!(
                "The model cannot invoke {}, which sets `disable-model-invocation`. Have it ask the user to run that, or drop the flag.",
                code(name)
            );
            findings.push(linked(Finding::new(reference.span, message), entry).loud_if(is_plain));
        }
    }
}

fn check_preload(doc: &Document<'_>, catalog: &Catalog, preload: Reference) -> Option<Finding> {
    let name = preload.span.text(doc.text);
    let finding = |why: &str| {
        Finding::new(
            preload.span,
            format!(
                "{} silently leaves {} out of this subagent: {why}.",
                doc.facts().title,
                code(name)
            ),
        )
    };
    let Some(entry) = doc.entry_named(catalog, preload) else {
        let is_in_sight = name
            .split_once(':')
            .is_none_or(|(plugin, _)| catalog.plugins.iter().any(|loaded| loaded == plugin));
        return (is_in_sight && catalog.shipped(name).is_none())
            .then(|| finding("no skill here has that name").loud_if(false));
    };
    let identity = &entry.summary.identity;
    if identity.hidden_from_model {
        Some(linked(
            finding("it sets `disable-model-invocation`. Drop that flag, or put the text here"),
            entry,
        ))
    } else {
        identity.conditional.then(|| {
            linked(finding("it has `paths`, unless a matching file was touched before"), entry)
        })
    }
}

fn linked(finding: Finding, entry: &Entry) -> Finding {
    finding.related(
        &entry.path,
        entry.summary.guard_line.unwrap_or(entry.line),
        "kept from the model here",
    )
}

/// The first three are never said of what a user types.
const VERBS: [&str; 7] = ["invoke", "call", "load", "use", "run", "execute", "trigger"];
const LEAD_INS: [&str; 8] = ["and", "then", "first", "next", "now", "finally", "always", "must"];
const NOT_FOR_THE_MODEL: [&str; 14] = [
    "user",
    "users",
    "they",
    "suggest",
    "recommend",
    "tell",
    "ask",
    "offer",
    "print",
    "say",
    "manually",
    "not",
    "never",
    "don",
];
/// How many bytes of a line are read on each side of a name.
const REACH: usize = 200;

/// `Some` if the words around a reference tell the model to invoke it: `Some(true)` if plainly so.
fn order_to_model(doc: &Document<'_>, reference: Reference) -> Option<bool> {
    let (text, Span { start, end }) = (doc.text, reference.span);
    let before =
        text[text.ceil_char_boundary(start.saturating_sub(REACH))..start].rsplit('\n').next()?;
    let after = text[end..text.floor_char_boundary(end + REACH)].split('\n').next()?;
    let is_tool_call = reference.kind == Kind::Call && before.contains("Skill(");
    let is_plain = is_tool_call
        || is_among(imperative(before)?, &VERBS[..3])
        || words(after).next() == Some("skill");
    let is_aside = start < doc.body().start
        || before.trim_start().starts_with(['>', '|'])
        || (!is_tool_call && before.matches('"').count() % 2 == 1)
        || words(before).chain(words(after)).any(|word| is_among(word, &NOT_FOR_THE_MODEL));
    if is_aside {
        return None;
    }
    if doc.markdown().is_in_code_block(start) {
        is_tool_call.then_some(false)
    } else {
        Some(is_plain)
    }
}

/// The verb, if `text` ends as "…, then run the" does.
fn imperative(text: &str) -> Option<&str> {
    let clause = text.rsplit(['.', ',', ':', ';', '—', ')']).next()?;
    let mut backwards = words(clause).rev().skip_while(|word| is_among(word, &["the", "skill"]));
    let verb = backwards.next().filter(|word| is_among(word, &VERBS))?;
    backwards.next().is_none_or(|word| is_among(word, &LEAD_INS)).then_some(verb)
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn is_among(word: &str, known: &[&str]) -> bool {
    known.iter().any(|known| word.eq_ignore_ascii_case(known))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{Fixture, check, check_quiet};

    const MANUAL: &str = "\n//- .claude/skills/ship/SKILL.md\n---\nname: ship\ndisable-model-invocation: true\n---\nInvoke /ship.\n";

    #[test]
    fn reports_preloads_that_are_dropped() {
        let agent = "//- .claude/agents/a.md\n---\nskills: [«ship», «gone», ok, «late», simplify, lost]\n---\n\
            //- .claude/skills/ok/SKILL.md\n//- .claude/skills/late/SKILL.md\n---\npaths: src/**\n---";
        check(
            &RULE,
            &format!("{agent}{MANUAL}"),
            &["warning: `disable-model-invocation`", "info: no skill here", "warning: `paths`"],
        );
    }

    #[test]
    fn reports_orders_to_the_model() {
        for order in [
            "2. Invoke the /«ship» skill.",
            "If it passes, use the `«ship»` skill.",
            "Then Skill(skill: \"«ship»\")",
        ] {
            check(&RULE, &format!("{order}{MANUAL}"), &["warning: cannot invoke `ship`"]);
        }
        check(&RULE, &format!("Run `/«ship»`. Run /ship.{MANUAL}"), &["info: cannot invoke"]);
    }

    #[test]
    fn links_to_the_guard() {
        let findings = Fixture::new(&format!("Invoke /ship.{MANUAL}")).findings(&RULE);
        assert_eq!(findings[0].1.related[0].line, 2);
    }

    #[test]
    fn quiet_when_the_user_is_meant() {
        for text in [
            "Tell the user to run /ship.",
            "See also /ship.",
            "Never invoke /ship.",
            "Reply \"Done. Run /ship.\"",
            "```\nRun /ship\n```",
        ] {
            check_quiet(&RULE, &format!("{text}{MANUAL}"));
        }
    }
}
