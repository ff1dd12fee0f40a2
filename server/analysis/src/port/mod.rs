//! The same command or skill, rewritten for another harness.

mod action;
mod destination;
mod fields;
mod injections;
mod placeholders;
mod source;
mod supporting;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub use action::ports;
pub use destination::Destination;
use destination::Home;
use skill_lsp_syntax::Edit;
use skill_lsp_syntax::outline::line_ending;
use source::Source;

use crate::harness::HarnessId;
use crate::place::Role;
use crate::{Document, SourceFile, Target, check_rules, rules, wording};

/// New files only. Nothing that exists is changed.
#[derive(Debug)]
pub struct Port {
    /// Such as "Codex skill".
    pub kind: String,
    /// The folder below which the harness looks. All the files lie in it.
    pub top: PathBuf,
    /// Each path with its text. The definition comes first.
    pub files: Vec<(PathBuf, String)>,
    /// A skill's supporting files, each with the path of its copy.
    pub copies: Vec<(PathBuf, PathBuf)>,
    pub notes: Notes,
}

#[derive(Debug, Default)]
pub struct Notes {
    /// What does not carry over: a word or two, and a sentence.
    pub lost: Vec<(String, String)>,
    /// What was done to carry the rest over.
    pub changed: Vec<String>,
}

impl Notes {
    fn lose(&mut self, what: impl Into<String>, sentence: impl Into<String>) {
        let what = what.into();
        if !self.lost.iter().any(|(known, _)| *known == what) {
            self.lost.push((what, sentence.into()));
        }
    }

    fn change(&mut self, sentence: impl Into<String>) {
        let sentence = sentence.into();
        if !self.changed.contains(&sentence) {
            self.changed.push(sentence);
        }
    }
}

/// The error says why there can be no port, as a clause.
pub fn port(document: &Document<'_>, to: Destination) -> Result<Port, String> {
    let source = Source::read(document)?;
    let home = Home::of(&source, to)?;
    let mut notes = Notes::default();
    let body = body(&source, &home, &mut notes);
    let text = fields::header(&source, &home, &mut notes) + &body;
    let text = with_grants(&source, &home, text, &mut notes);
    verify(&source, &home, &text)?;
    note_invokers(&source, &home, &mut notes);

    let mut port = Port {
        kind: format!("{} {}", home.facts().title, home.place.role.noun()),
        top: home.top.clone(),
        files: vec![(home.path.clone(), text)],
        copies: Vec::new(),
        notes,
    };
    supporting::add(&source, &home, &mut port)?;
    let mut paths =
        port.files.iter().map(|(path, _)| path).chain(port.copies.iter().map(|(_, to)| to));
    match paths.find(|path| document.workspace.files().kind(path).is_some()) {
        Some(path) => Err(format!("{} exists already", home.shown(path))),
        None => Ok(port),
    }
}

fn body(source: &Source<'_>, home: &Home, notes: &mut Notes) -> String {
    let document = &source.document;
    let (text, start) = (document.text, document.body().start);
    let misread = Document::new(document.workspace, &home.path, text, home.place.clone());
    let (mut edits, preface) = placeholders::edits(source, home, misread.template(), notes);
    edits.extend(injections::edits(source, home, misread.template(), notes));

    edits.sort_by_key(|edit| edit.span);
    edits.retain(|edit| edit.span.start >= start);
    edits.dedup_by(|next, last| next.span.start < last.span.end);
    let edited = Edit::apply_all(text, &edits);
    let body = edited[start..].trim_start_matches('\u{feff}');
    let eol = line_ending(text);
    preface.map_or_else(
        || body.to_owned(),
        |preface| format!("{preface}{eol}{eol}{}", body.trim_start()),
    )
}

/// Adds the `allowed-tools` rules without which commands that ran unasked would abort the skill.
fn with_grants(source: &Source<'_>, home: &Home, mut text: String, notes: &mut Notes) -> String {
    const MOST_RULES: usize = 32;
    if source.document.facts().id == home.facts().id {
        return text;
    }
    for _ in source.template.live_injections().take(MOST_RULES) {
        let file =
            SourceFile::at(source.document.workspace, &home.path, &text, (*home.place).clone());
        let body_start = file.whole().body().start;
        let findings = check_rules(&file, rules::named("injection-not-allowed").into_iter());
        let mut fixes = findings.into_iter().flat_map(|finding| finding.fixes);
        let Some(grant) = fixes.find(|fix| fix.edits.iter().all(|it| it.span.end <= body_start))
        else {
            break;
        };
        text = Edit::apply_all(&text, &grant.edits);
        notes
            .change("`allowed-tools` approves the injected commands, which used to run unchecked.");
    }
    text
}

/// Reads the result as its harness will: it must load, keep its guard, and run nothing new.
fn verify(source: &Source<'_>, home: &Home, text: &str) -> Result<(), String> {
    let ported = Document::new(source.document.workspace, &home.path, text, home.place.clone());
    let title = home.facts().title;
    let needs_guard = source.is_manual && home.takes_guard_field();
    if let Some(reason) = &ported.summary().identity.rejected {
        Err(format!("{title} would not load the result: {reason}"))
    } else if ported.outline().opener.is_some() && !ported.header().is_intact() {
        Err(format!("{title} cannot read its frontmatter"))
    } else if needs_guard && ported.guard_field().is_none() {
        Err("its invocation guard cannot be carried over".to_owned())
    } else if ported.template().live_injections().count()
        > source.template.live_injections().count()
    {
        Err(format!("{title} would run some of its text as a command"))
    } else {
        Ok(())
    }
}

fn note_invokers(source: &Source<'_>, home: &Home, notes: &mut Notes) {
    let is_same_harness = source.document.facts().id == home.facts().id;
    if is_same_harness && home.facts().id == HarnessId::ClaudeCode {
        let (old, new) = (&source.document.place.id, &home.place.id);
        return notes.change(if old == new {
            "The skill takes over the command's name, so the command can be deleted.".to_owned()
        } else {
            let [old, new] = [old, new].map(|id| wording::code(&format!("/{id}")));
            format!("The skill is {new}. If you delete the command, {old} stops working.")
        });
    }
    if !source.is_manual && !home.takes_guard_field() {
        let sentence =
            "Only the user can start an OpenCode command; the model could start the original.";
        notes.lose("model invocation", sentence);
    } else if source.is_manual && !home.takes_guard_field() {
        notes.change("It stays manual-only, as the model cannot start an OpenCode command.");
    } else if source.is_manual && home.place.role == Role::Skill {
        let is_careless = |target: &Target| {
            let profile = target.profile();
            let reads = |folder: &&str| home.path.ancestors().any(|it| it.ends_with(folder));
            *target != home.facts().id.into()
                && !profile.honours_guard_field
                && profile.skills.project.iter().any(reads)
        };
        let careless = Target::ALL.into_iter().filter(is_careless).map(|it| it.profile().title);
        let careless = wording::list(careless, "or");
        if !careless.is_empty() {
            notes.change(format!(
                "If you use {careless}: the skill loads there too, without its guard."
            ));
        }
    }
}
