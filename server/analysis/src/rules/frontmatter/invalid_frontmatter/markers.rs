//! The harness looks for the two `---` lines elsewhere than the author put them.

use skill_lsp_syntax::outline::{Outline, after_bom, line_ending};
use skill_lsp_syntax::{Edit, Span, js, line_around};

use super::trial::proven_fix;
use super::{is_read, loss};
use crate::rules::frontmatter::INERT;
use crate::wording::{code, list};
use crate::{Document, Finding, Fix};

pub(super) fn fault(doc: &Document<'_>) -> Option<Finding> {
    let (text, outline, header) = (doc.text, doc.outline(), doc.header());
    let Some(opener) = outline.opener else { return no_opener(doc) };
    match (header.yaml, outline.closer) {
        (Some(yaml), Some(closer)) if yaml.end <= closer.start => {
            let is_cut = !js::trim(&text[yaml.end..closer.start]).is_empty();
            is_cut.then(|| closed_early(doc, yaml.end, closer))?
        }
        (Some(yaml), _) if header.is_intact() && yaml.end < js::trim_end(text).len() => None,
        _ if !has_known_key(doc, outline) => None,
        (_, None) => Some(unclosed(doc, opener)),
        (None, Some(closer)) => {
            unseen_opener(doc, opener, closer).or_else(|| unseen_closer(doc, closer))
        }
        (Some(_), Some(closer)) => unseen_closer(doc, closer),
    }
}

fn has_known_key(doc: &Document<'_>, outline: &Outline) -> bool {
    outline.entries.iter().any(|entry| is_read(doc, entry.key.text(doc.text)))
}

fn everything_lost(doc: &Document<'_>, span: Span, cause: &str, advice: &str) -> Finding {
    let loss = loss(doc, &doc.outline().recover(doc.text).0);
    Finding::new(span, format!("{cause}, so {loss}. {advice}."))
}

/// For a fix that guesses where the frontmatter ends.
fn guessed(fix: Option<Fix>) -> Option<Fix> {
    fix.map(|fix| Fix { safe: false, ..fix })
}

fn no_opener(doc: &Document<'_>) -> Option<Finding> {
    let (text, title) = (doc.text, doc.facts().title);
    let start = after_bom(text);
    if text[start..].starts_with("+++") {
        let message = format!(
            "{title} takes `+++` frontmatter for text. Write YAML between two `---` lines."
        );
        return Some(Finding::new(Span::at(start, 3), message));
    }
    let outline = Outline::without_opener(text).filter(|_| doc.header().yaml.is_none())?;
    let first = outline
        .entries
        .first()
        .filter(|entry| doc.facts().field(entry.key.text(text)).is_some())?;
    let marker = format!("---{}", line_ending(text));
    let mut edits = vec![Edit::replace(Span::new(start, first.lines.start), &marker)];
    if outline.closer.is_none() {
        edits.push(Edit::insert(outline.body_start, marker));
    }
    let message = format!(
        "These keys have no `---` line above them, so {}. Put them between two `---` lines.",
        loss(doc, &outline.recover(text).0)
    );
    let fix = guessed(proven_fix(doc, "Put the keys between `---` lines", edits));
    Some(Finding::new(line_around(text, first.key.start), message).fix(fix))
}

fn unclosed(doc: &Document<'_>, opener: Span) -> Finding {
    let (text, end) = (doc.text, doc.outline().body_start);
    let eol = line_ending(text);
    let lead = if text[..end].ends_with('\n') { "" } else { eol };
    let edit = Edit::insert(end, format!("{lead}---{eol}"));
    let fix = guessed(proven_fix(doc, "Close the frontmatter", vec![edit]));
    let advice = "Add a `---` line after the last key";
    let cause = match doc.header().yaml {
        Some(_) if doc.header().is_intact() => {
            let title = doc.facts().title;
            let message =
                format!("The frontmatter is never closed, so {title} finds no body. {advice}.");
            return Finding::new(opener, message).fix(fix);
        }
        Some(_) => "The frontmatter is not closed and runs on into the body",
        None => "The frontmatter is never closed",
    };
    everything_lost(doc, opener, cause, advice).fix(fix)
}

fn unseen_opener(doc: &Document<'_>, opener: Span, closer: Span) -> Option<Finding> {
    let text = doc.text;
    let above = Span::new(after_bom(text), opener.start);
    let first_line = "Frontmatter counts only if `---` is the very start of line 1";
    let (span, cause, remedy, edits) = if !js::trim(above.text(text)).is_empty() {
        let (end, eol) = (doc.outline().body_start, line_ending(text));
        let lead = if text[..end].ends_with('\n') { "" } else { eol };
        let moved = format!("{lead}{}{eol}", js::trim(above.text(text)));
        let span = Span::new(above.start, opener.end);
        let remedy = "Move what is above the frontmatter below it";
        (span, first_line, remedy, vec![Edit::delete(above), Edit::insert(end, moved)])
    } else if !above.is_empty() {
        let span = Span::new(above.start, opener.end);
        (span, first_line, "Remove the whitespace before `---`", vec![Edit::delete(above)])
    } else if opener.text(text) != "---" {
        let cause = "The opening line is not exactly `---`";
        let edits = vec![Edit::replace(opener, "---"), Edit::replace(closer, "---")];
        (opener, cause, "Write `---`", edits)
    } else if !text[..closer.start].contains('\n') {
        let edits = text.match_indices('\r').map(|(at, _)| Edit::replace(Span::at(at, 1), "\n"));
        (opener, "The lines end in CR alone", "Use LF line endings", edits.collect())
    } else if above.start > 0 {
        let cause = "An invisible byte order mark before `---` hides the frontmatter";
        let edits = vec![Edit::delete(Span::new(0, above.start))];
        (Span::new(0, opener.end), cause, "Remove the byte order mark", edits)
    } else {
        return None;
    };
    Some(everything_lost(doc, span, cause, remedy).fix(proven_fix(doc, remedy, edits)))
}

fn unseen_closer(doc: &Document<'_>, closer: Span) -> Option<Finding> {
    let (text, eol) = (doc.text, line_ending(doc.text));
    let line = line_around(text, closer.start);
    if line.text(text).trim_end() == "---" {
        return None;
    }
    let parts =
        [text[line.start..closer.start].trim_end(), "---", text[closer.end..line.end].trim()];
    let apart: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    let remedy = "Put `---` on a line of its own";
    let fix = proven_fix(doc, remedy, vec![Edit::replace(line, apart.join(eol))]);
    Some(everything_lost(doc, closer, "This line does not close the frontmatter", remedy).fix(fix))
}

/// Three dashes in a value or a comment end the frontmatter at `end`.
fn closed_early(doc: &Document<'_>, end: usize, closer: Span) -> Option<Finding> {
    let (text, outline) = (doc.text, doc.outline());
    let runs = dash_runs(text, Span::new(end, closer.start));
    let first = *runs.first()?;
    let read = &doc.header().fields;
    let mut lost = outline.recover(text).0;
    let in_value = |run: Span| lost.iter().find(|field| field.value.span.covers(run));
    let edits = runs.iter().map(|&run| match in_value(run) {
        Some(_) => Edit::replace(run, "—"),
        None => Edit::replace(run, "=".repeat(run.len())),
    });
    let fix = guessed(proven_fix(doc, "Replace the dashes", edits.collect()));
    let cut = in_value(first).filter(|field| read.get(&field.key).is_some());
    let cut = cut.map(|field| format!("the rest of {} becomes body text", code(&field.key)));
    lost.retain(|field| read.get(&field.key).is_none() && is_read(doc, &field.key));
    let effects: Vec<_> =
        cut.into_iter().chain((!lost.is_empty()).then(|| loss(doc, &lost))).collect();
    let effect = if effects.is_empty() {
        "the rest of it becomes body text".to_owned()
    } else {
        effects.join(" and ")
    };
    let message =
        format!("The frontmatter ends at these dashes, so {effect}. Write them another way.");
    Some(Finding::new(first, message).loud_if(!effects.is_empty()).fix(fix))
}

/// More frontmatter right below the first, as a script that prepends its own leaves it.
pub(super) fn second_block(doc: &Document<'_>) -> Option<Finding> {
    let body = js::trim_start(doc.body().text(doc.text));
    let second =
        (doc.header().is_intact() && body.starts_with("---")).then(|| Outline::parse(body))?;
    let keys = second.entries.iter().map(|entry| entry.key.text(body));
    let lost: Vec<_> = keys.filter(|key| is_read(doc, key) && doc.field(key).is_none()).collect();
    let opener = second.opener.filter(|_| second.closer.is_some() && !lost.is_empty())?;
    let message = format!(
        "{} reads only the first block of frontmatter, so it loses {}. Merge the two blocks.",
        doc.facts().title,
        list(lost.iter().copied().map(code), "and")
    );
    let matters = lost.iter().any(|key| !INERT.contains(key));
    Some(Finding::new(opener.shifted(doc.text.len() - body.len()), message).loud_if(matters))
}

fn dash_runs(text: &str, within: Span) -> Vec<Span> {
    let runs = within.text(text).split(|c| c != '-').filter(|run| run.len() >= 3);
    runs.map(|run| Span::of_slice(run, text)).take(100).collect()
}
