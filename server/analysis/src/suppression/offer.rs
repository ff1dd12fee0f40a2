//! The quick fixes that silence a finding.
//!
//! They are no part of a [`Finding`], so nothing that fixes in bulk can apply one.

use std::collections::BTreeMap;
use std::path::Path;

use skill_lsp_syntax::outline::{after_bom, line_ending};
use skill_lsp_syntax::{Edit, Span, json, line_around};

use super::proof::means_the_same;
use super::{MARKER, comment_sign, is_markdown, overlaps};
use crate::check::{check_uncapped, unfiltered};
use crate::config::{self, Config, Patterns};
use crate::place::Role;
use crate::wording::is_hidden;
use crate::{Document, FileChange, Finding, Fix, SourceFile, rules};

/// A fix for this finding alone, then one for its rule in this file, as far as they are possible.
pub fn suppressing_fixes(file: &SourceFile<'_>, finding: &Finding) -> Vec<Fix> {
    let (document, rule) = (file.whole(), finding.rule);
    let findings = check_uncapped(file, rules::all());
    let spans: Vec<_> = findings.iter().filter(|it| it.rule == rule).map(|it| it.span).collect();
    let by_comment = |title: String, directive: &str, silenced: usize| {
        let edit = insertion(&document, &format!("{MARKER} ignore {directive}"))?;
        let edited = Edit::apply_all(file.text, [&edit]);
        // New frontmatter could also hide a finding, such as one about a lost opening `---`.
        let mut expected = tally(&findings);
        *expected.get_mut(rule)? -= silenced;
        expected.retain(|_, count| *count > 0);
        let after = file.with_text(&edited);
        let works = means_the_same(&document, &edited)
            && faults(&after, rule) == faults(file, rule)
            && tally(&check_uncapped(&after, rules::all())) == expected;
        works.then(|| Fix::safe(title, [edit]))
    };
    let here = excerpt(file.text, finding.span, &spans).and_then(|(excerpt, silenced)| {
        let title = match silenced {
            1 => format!("Ignore this `{rule}` finding"),
            _ => format!("Ignore these {silenced} identical `{rule}` findings"),
        };
        by_comment(title, &format!("{rule} at {excerpt}"), silenced)
    });
    let everywhere = by_comment(format!("Ignore `{rule}` in this file"), rule, spans.len())
        .or_else(|| by_configuration(&document, rule));
    here.into_iter().chain(everywhere).map(Fix::by_choice).collect()
}

/// How many findings a rule has, silenced or not. A comment must not change that.
fn faults(file: &SourceFile<'_>, rule: &str) -> Option<usize> {
    Some(unfiltered(rules::named(rule)?, &file.documents().collect::<Vec<_>>()).len())
}

fn tally(findings: &[Finding]) -> BTreeMap<&'static str, usize> {
    let mut counts = BTreeMap::new();
    findings.iter().for_each(|finding| *counts.entry(finding.rule).or_default() += 1);
    counts
}

/// Adds a comment at the top, where it cannot become part of a value.
fn insertion(document: &Document<'_>, comment: &str) -> Option<Edit> {
    let (text, role) = (document.text, document.place.role);
    let (eol, top) = (line_ending(text), after_bom(text));
    let line = format!("{} {comment}", comment_sign(role));
    if !is_markdown(role) {
        // OpenCode takes comments in `.json` too, but other programs do not.
        let is_plain_json = document.path.extension().is_some_and(|it| it == "json");
        return (!is_plain_json).then(|| Edit::insert(top, line + eol));
    }
    Some(match document.outline().opener {
        Some(opener) => Edit::insert(line_around(text, opener.end).end, format!("{eol}{line}")),
        None => Edit::insert(top, format!("---{eol}{line}{eol}---{eol}")),
    })
}

/// Text at `span` that tells it from the others of `spans`, and how many of them it overlaps.
fn excerpt<'t>(text: &'t str, span: Span, spans: &[Span]) -> Option<(&'t str, usize)> {
    /// A bare `$1` would silence findings that are yet to be written.
    const TELLING: usize = 12;
    const LONGEST_CORE: usize = 60;
    const MOST_WORDS: usize = 5;
    let line = line_around(text, span.start);
    let core = &text[span.start
        ..text.floor_char_boundary(span.end.min(line.end).min(span.start + LONGEST_CORE))];
    let whole_words = core.rsplit_once(' ').filter(|_| core.len() >= LONGEST_CORE);
    let core = Span::of_slice(whole_words.map_or(core, |(words, _)| words), text);
    let word_breaks = |from: usize, to: usize| {
        text[from..to].match_indices([' ', '\t']).map(move |(at, _)| from + at)
    };
    let starts: Vec<_> = word_breaks(line.start, core.start)
        .rev()
        .chain([line.start])
        .take(MOST_WORDS)
        .chain([core.start])
        .collect();
    let ends: Vec<_> = word_breaks(core.end, line.end)
        .chain([line.end])
        .take(MOST_WORDS)
        .chain([core.end])
        .collect();
    let candidates =
        starts.iter().flat_map(|&start| ends.iter().map(move |&end| Span::new(start, end)));
    let is_cut = |at: usize| {
        text[..at].ends_with(char::is_alphanumeric) && text[at..].starts_with(char::is_alphanumeric)
    };
    let rated = candidates.filter(|it| fits_in_comment(it.text(text).trim())).map(|it| {
        let excerpt = it.text(text).trim();
        let overlapped = spans.iter().filter(|&&span| overlaps(text, excerpt, span)).count();
        let rank =
            (overlapped, TELLING.saturating_sub(excerpt.len()), is_cut(it.end), excerpt.len());
        (rank, excerpt, overlapped)
    });
    let (_, excerpt, overlapped) =
        rated.filter(|(_, excerpt, _)| overlaps(text, excerpt, span)).min()?;
    Some((excerpt, overlapped))
}

/// Claude Code ends the frontmatter at any `---`, and OpenCode fills in variables in comments too.
fn fits_in_comment(excerpt: &str) -> bool {
    const LONGEST: usize = 200;
    (1..=LONGEST).contains(&excerpt.len())
        && !excerpt.contains(is_hidden)
        && !["---", "{env:", "{file:"].iter().any(|part| excerpt.contains(part))
}

/// For a file that can take no comment, or whose comments reach the model, as in Codex.
fn by_configuration(document: &Document<'_>, rule: &str) -> Option<Fix> {
    let (workspace, path) = (document.workspace, document.path);
    if document.place.role == Role::OwnConfig {
        return None;
    }
    let section = |folder: &Path| {
        let pattern = json::quote(&Patterns::literal(path.strip_prefix(folder).ok()?)?);
        Some(format!("[[overrides]]\npaths = [{pattern}]\nrules.{rule} = \"off\"\n"))
    };
    let change = match workspace.config_file(path) {
        Some(file) => {
            let (old, folder) = (workspace.files().read(&file).ok()?, file.parent()?);
            let gap = if old.ends_with('\n') { "\n" } else { "\n\n" };
            let addition = format!("{gap}{}", section(folder)?).replace('\n', line_ending(&old));
            let sections = |text: &str| Config::from_toml(text, folder).0.sections.len();
            let new = format!("{old}{addition}");
            if new.parse::<toml::Table>().is_err() || sections(&new) != sections(&old) + 1 {
                return None;
            }
            FileChange::Edit {
                path: file.to_path_buf(),
                edits: vec![Edit::insert(old.len(), addition)],
            }
        }
        None => {
            let top = workspace
                .repository(document.folder())
                .unwrap_or_else(|| document.place.session.cwd.clone());
            FileChange::Create { path: top.join(config::FILE_NAME), text: section(&top)? }
        }
    };
    let title = format!("Ignore `{rule}` for this file in {}", config::FILE_NAME);
    Some(Fix::safe(title, []).with(change))
}
