//! YAML that the harness cannot read, even after its repair.

use skill_lsp_syntax::outline::Entry;
use skill_lsp_syntax::yaml::{self, Dialect, Error};
use skill_lsp_syntax::{Edit, Span, line_around};

use super::mend::{self, Flaw};
use super::trial::{fields_after, fields_in, proven_fix};
use super::{is_read, loss};
use crate::harness::Status;
use crate::wording::code;
use crate::{Document, Finding, Fix, Severity};

pub(super) fn fault(doc: &Document<'_>) -> Option<Finding> {
    let (text, header) = (doc.text, doc.header());
    let yaml = header.yaml?;
    let error = match &header.status {
        Status::Dropped(error) | Status::Rejected(error) if error.is_limit() => {
            let message = format!("skill-lsp does not read this frontmatter: {}.", error.message);
            return Some(Finding::new(error.span, message).at_most(Severity::Warning));
        }
        Status::Dropped(error) => Some(error),
        Status::Rejected(error) if Dialect::Classic.parse(text, yaml).is_err() => Some(error),
        Status::Rejected(_) => return repeated(doc),
        _ if header.fields.0.is_empty() => None,
        _ => return None,
    };
    let flaws = mend::flaws(doc);
    let Some(flaw) = culprit(doc, &flaws) else {
        return repeated(doc).or_else(|| unexplained(doc, yaml, error));
    };
    let loss = loss(doc, &doc.outline().recover(text).0);
    let message = format!(
        "{}{}, so the frontmatter does not parse and {loss}. {}.",
        flaw.cause,
        failed_repair(doc).unwrap_or_default(),
        flaw.remedy
    );
    Some(Finding::new(flaw.span, message).fix(mend_all(doc, &flaws, flaw)))
}

/// The first flaw that is fatal even with the others mended.
fn culprit<'f>(doc: &Document<'_>, flaws: &'f [Flaw]) -> Option<&'f Flaw> {
    let is_fatal = |flaw: &&Flaw| {
        let others = flaws.iter().filter(|other| other.span != flaw.span);
        let edits = others.flat_map(|other| &other.edits);
        flaw.edits.is_empty() || fields_after(doc, edits).is_none()
    };
    let by_hand = flaws.iter().find(|flaw| flaw.edits.is_empty());
    by_hand.or_else(|| flaws.iter().find(is_fatal)).or(flaws.first())
}

/// One fix for all flaws, since any that is left sets off the repair again.
pub(super) fn mend_all(doc: &Document<'_>, flaws: &[Flaw], named: &Flaw) -> Option<Fix> {
    let title = if flaws.len() > 1 { "Mend the invalid lines" } else { named.remedy };
    proven_fix(doc, title, flaws.iter().flat_map(|flaw| flaw.edits.clone()).collect())
}

/// Why a line that works in other files is fatal in this one.
fn failed_repair(doc: &Document<'_>) -> Option<String> {
    let (text, title) = (doc.text, doc.facts().title);
    let head = &text[..doc.outline().body_start];
    if head.contains("\r\n") && fields_in(doc, &head.replace("\r\n", "\n")).is_some() {
        return Some(format!(
            ". {title} repairs that with LF line endings, but this file has CRLF"
        ));
    }
    let is_wrapped = |entry: &&Entry| {
        let mut lines = entry.value.text(text).lines();
        lines.next().is_some_and(|first| !first.is_empty())
            && lines.next().is_some()
            && entry.parse(text).is_some()
    };
    let wrapped: Vec<_> = doc.outline().entries.iter().filter(is_wrapped).collect();
    let victim = wrapped
        .iter()
        .find(|entry| entry.value.text(text).starts_with(['|', '>']))
        .or(wrapped.first())?;
    let deletions: Vec<_> = wrapped.iter().map(|entry| Edit::delete(entry.lines)).collect();
    fields_after(doc, &deletions)?;
    let key = code(victim.key.text(text));
    Some(format!(". {title}'s repair of that line breaks the multi-line {key}"))
}

/// A repeated key, where the harness takes that for an error.
fn repeated(doc: &Document<'_>) -> Option<Finding> {
    let fields = doc.outline().recover(doc.text);
    let field = fields.repeated()?;
    let entries = doc.outline().entries.iter().rev();
    let earlier = entries.filter(|entry| entry.key.text(doc.text) == field.key).skip(1);
    let fix = proven_fix(
        doc,
        "Keep the last one",
        earlier.map(|entry| Edit::delete(entry.lines)).collect(),
    );
    let loss = loss(doc, &fields.0);
    let message = format!("{} is set twice, so {loss}. Keep one.", code(&field.key));
    Some(Finding::new(field.key_span, message).fix(fix.map(Fix::by_choice)))
}

/// No key is to blame: a stray line, uneven indentation, or no keys at all.
fn unexplained(doc: &Document<'_>, yaml: Span, error: Option<&Error>) -> Option<Finding> {
    let (text, outline) = (doc.text, doc.outline());
    let first = yaml
        .text(text)
        .lines()
        .map(str::trim)
        .find(|line| !line.is_empty() && !line.starts_with('#'))?;
    let first = Span::of_slice(first, text);
    if outline.entries.is_empty() {
        let message = format!(
            "{} takes the text between the two `---` lines for frontmatter, and finds no `key: value` in it. Write keys, or remove the first `---`.",
            doc.facts().title
        );
        let is_map =
            yaml::parse(text, yaml).is_ok_and(|node| matches!(node.value, yaml::Value::Map(_)));
        return (!is_map).then(|| Finding::new(first, message).at_most(Severity::Warning));
    }
    let (span, cause) = match error {
        Some(error) if outline.entries[0].lines.covers(first) => {
            let at = error.span.start.min(yaml.start + yaml.text(text).trim_end().len());
            (line_around(text, at), format!("The frontmatter does not parse ({})", error.message))
        }
        _ => (first, "This line is not `key: value`".to_owned()),
    };
    let indents = outline.entries.iter().map(|entry| Span::new(entry.lines.start, entry.key.start));
    let indents =
        indents.filter(|indent| !indent.is_empty() && indent.text(text).trim().is_empty());
    let fix = proven_fix(doc, "Line up the keys", indents.map(Edit::delete).collect());
    let lost = outline.recover(text).0;
    let matters = lost.iter().any(|field| is_read(doc, &field.key));
    Some(Finding::new(span, format!("{cause}, so {}.", loss(doc, &lost))).loud_if(matters).fix(fix))
}
