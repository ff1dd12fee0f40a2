//! Frontmatter that parses, but not to what the author wrote.

use skill_lsp_syntax::outline::{Entry, quoted};
use skill_lsp_syntax::yaml::{Field, Value};
use skill_lsp_syntax::{Edit, Span, line_around};

use super::syntax::mend_all;
use super::trial::{fields_in, proven_fix};
use super::{GUARD, PROSE, is_read, mend};
use crate::harness::{Status, Values};
use crate::wording::{code, near_miss};
use crate::{Document, Finding, Severity};

pub(super) fn faults(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let written = |key| doc.field(key).zip(doc.outline().entry(doc.text, key));
    let tools = written("allowed-tools").filter(|(field, _)| field.value.is_scalar());
    findings.extend(tools.and_then(|(field, entry)| cut_by_comment(doc, field, entry)));
    for (field, entry) in PROSE.into_iter().filter_map(written) {
        let fault = cut_by_comment(doc, field, entry)
            .or_else(|| first_word_lost(doc, field, entry))
            .or_else(|| not_text(doc, field, entry))
            .or_else(|| continued_as_key(doc, entry));
        findings.extend(fault);
    }
    findings.extend(doc.facts().fields.iter().filter_map(|spec| overridden(doc, spec.key)));
    if let Status::Repaired { quoted, .. } = &doc.header().status {
        let is_quoted = |entry: &&Entry| {
            let next = quoted.partition_point(|span| span.start < entry.value.start);
            quoted.get(next).is_some_and(|span| entry.lines.contains(span.start))
        };
        let entries = doc.outline().entries.iter().filter(is_quoted).take(50);
        findings.extend(
            entries.filter_map(|entry| swallowed_key(doc, entry).or_else(|| damaged(doc, entry))),
        );
        if findings.is_empty() {
            findings.extend(lost_with_crlf(doc));
        }
    }
}

fn with_quoting(doc: &Document<'_>, span: Span, value: Span, effect: &str) -> Finding {
    let fix = proven_fix(doc, "Quote the value", vec![mend::quote(doc.text, value)]);
    Finding::new(span, format!("{effect}. Quote the value.")).at_most(Severity::Warning).fix(fix)
}

fn cut_by_comment(doc: &Document<'_>, field: &Field, entry: &Entry) -> Option<Finding> {
    let (text, end) = (doc.text, field.value.span.end);
    let kept = field.value.span.text(text);
    let after = text.get(end..entry.value.end)?;
    let rest = after.trim_start();
    let comment = rest.strip_prefix('#').filter(|_| !after.starts_with("  "))?;
    if !continues(kept, comment, PROSE.contains(&&*field.key)) {
        return None;
    }
    let remains = match kept.char_indices().nth_back(59) {
        _ if kept.is_empty() => "is empty".to_owned(),
        Some((at, _)) if at > 0 => format!("ends with {}", code(&format!("…{}", &kept[at..]))),
        _ => format!("is only {}", code(kept)),
    };
    let title = doc.facts().title;
    let effect = format!(
        "YAML takes the rest of the line for a comment, so for {title} `{}` {remains}",
        field.key
    );
    Some(with_quoting(doc, Span::of_slice(rest, text), entry.value, &effect))
}

/// Whether `comment` reads as more of the value, rather than as a note on it.
fn continues(value: &str, comment: &str, is_prose: bool) -> bool {
    let is_note =
        ["TODO", "FIXME", "skill-lsp"].iter().any(|word| comment.trim_start().starts_with(word));
    let closes_bracket = value.matches('(').count() > value.matches(')').count();
    let ends_sentence = comment.ends_with('.') && !value.is_empty() && !value.ends_with('.');
    let is_text = closes_bracket || (is_prose && (!comment.starts_with(' ') || ends_sentence));
    is_text && !is_note && !value.starts_with(['"', '\'', '|', '>'])
}

fn first_word_lost(doc: &Document<'_>, field: &Field, entry: &Entry) -> Option<Finding> {
    let text = doc.text;
    let word = text.get(entry.value.start..field.value.span.start)?.trim_end();
    let kind = match word.split_at_checked(1)? {
        ("&", name) if !doc.header().yaml?.text(text).contains(&format!("*{name}")) => "an anchor",
        ("!", name) if !name.starts_with('!') => "a tag",
        _ => return None,
    };
    let effect =
        format!("YAML takes {} for {kind}, and leaves it out of `{}`", code(word), field.key);
    Some(with_quoting(doc, Span::of_slice(word, text), entry.value, &effect))
}

fn not_text(doc: &Document<'_>, field: &Field, entry: &Entry) -> Option<Finding> {
    let kind = match field.value.value {
        _ if doc.harness().has_value_rules() => return None,
        Value::List(_) if field.key == "description" => "a list",
        Value::Map(_) if field.key != "argument-hint" => "a map",
        _ => return None,
    };
    let effect = match doc.summary().identity.rejected {
        Some(_) => super::not_loaded(doc),
        None => format!("{} does not show its text", doc.facts().title),
    };
    let effect = format!("YAML reads `{}` as {kind}, so {effect}", field.key);
    Some(Finding {
        severity: Severity::Error,
        ..with_quoting(doc, field.value.span, entry.value, &effect)
    })
}

/// An unindented `Use when: …` on the line after the description.
fn continued_as_key(doc: &Document<'_>, entry: &Entry) -> Option<Finding> {
    let text = doc.text;
    let next = doc.outline().entries.iter().find(|next| next.lines.start == entry.lines.end)?;
    let key = Some(next.key.text(text)).filter(|key| key.contains(' '))?;
    let own_key = entry.key.text(text);
    if own_key == "argument-hint"
        || doc.facts().fields.iter().any(|spec| near_miss(key, [spec.key]).is_some())
    {
        return None;
    }
    let edit = if entry.value.text(text).starts_with(['|', '>']) {
        Edit::insert(next.lines.start, "  ")
    } else {
        let start = doc.field(own_key)?.value.as_str()?;
        let rest =
            text[next.key.start..next.value.end].split_whitespace().collect::<Vec<_>>().join(" ");
        let joined = quoted(&format!("{start} {rest}"));
        Edit::replace(Span::new(entry.value.start, next.value.end), joined)
    };
    let message = format!(
        "This line is not indented, so YAML takes {} for a key and `{own_key}` ends above it. Make it part of the value.",
        code(key)
    );
    let fix = proven_fix(doc, "Make the line part of the value", vec![edit]);
    Some(
        Finding::new(line_around(text, next.key.start), message)
            .at_most(Severity::Warning)
            .fix(fix),
    )
}

fn overridden(doc: &Document<'_>, key: &str) -> Option<Finding> {
    let mut same = doc.fields().0.iter().filter(|field| field.key == key);
    let (first, last) = (same.next()?, same.next_back()?);
    if !is_read(doc, key) || first.value.span.text(doc.text) == last.value.span.text(doc.text) {
        return None;
    }
    let message = format!(
        "`{key}` is set again below, and {} reads only the last one. Keep one.",
        doc.facts().title
    );
    let line = doc.lines().line_of(last.key_span.start);
    Some(Finding::new(first.key_span, message).at_most(Severity::Warning).related(
        doc.path,
        line,
        "This one counts",
    ))
}

/// The repair makes one value of `1.0description: …`.
fn swallowed_key(doc: &Document<'_>, entry: &Entry) -> Option<Finding> {
    let flaw = mend::glued_key(doc, entry)?;
    let message = format!(
        "{}, so {} reads it as part of that value, and the field is lost. {}.",
        flaw.cause,
        doc.facts().title,
        flaw.remedy
    );
    Some(Finding::new(flaw.span, message).fix(proven_fix(doc, flaw.remedy, flaw.edits)))
}

/// A healthy line that the repair of another one has turned into a string.
fn damaged(doc: &Document<'_>, entry: &Entry) -> Option<Finding> {
    let key = entry.key.text(doc.text);
    let (read, meant) = (&doc.field(key)?.value, entry.parse(doc.text)?);
    let effect = match doc.facts().field(key)?.values {
        _ if read.value == meant.value || PROSE.contains(&key) || key == "metadata" => return None,
        Values::Text if key != "name" => return None,
        Values::Boolean if read.is_truthy() == meant.is_truthy() => return None,
        Values::Boolean if key == GUARD => {
            ", which counts as false. The model can then start it by itself"
        }
        Values::Boolean => ", which counts as false",
        _ => "",
    };
    let flaws = mend::flaws(doc);
    let flaw = flaws.first()?;
    let message = format!(
        "{}. In repairing that line, {} also quotes this one, and reads `{key}` as the text {}{effect}. Mend the other line.",
        flaw.cause,
        doc.facts().title,
        code(&read.to_js_string()),
    );
    let line = doc.lines().line_of(flaw.span.start);
    let finding =
        Finding::new(entry.value, message).related(doc.path, line, "This line sets off the repair");
    Some(finding.fix(mend_all(doc, &flaws, flaw)))
}

fn lost_with_crlf(doc: &Document<'_>) -> Option<Finding> {
    let head = &doc.text[..doc.outline().body_start];
    if head.contains('\r') || fields_in(doc, &head.replace('\n', "\r\n")).is_some() {
        return None;
    }
    let flaws = mend::flaws(doc);
    let flaw = flaws.first()?;
    let message = format!(
        "{}. {} repairs that here, but in a checkout with CRLF line endings it loses all fields. {}.",
        flaw.cause,
        doc.facts().title,
        flaw.remedy
    );
    Some(Finding::new(flaw.span, message).at_most(Severity::Info).fix(mend_all(doc, &flaws, flaw)))
}
