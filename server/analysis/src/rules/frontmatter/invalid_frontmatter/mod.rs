mod markers;
mod mend;
mod misread;
mod syntax;
#[cfg(test)]
mod tests;
mod trial;

use skill_lsp_syntax::line_around;
use skill_lsp_syntax::outline::{after_bom, scalar};
use skill_lsp_syntax::yaml::Field;

use super::{GUARD, is_slot, whole};
use crate::harness::Status;
use crate::rules::rule;
use crate::wording::{code, list};
use crate::{Document, Finding, Fix, Severity};

rule! {
    /// The harness drops or misreads fields, or leaves the file out for its frontmatter.
    ///
    /// ## Why it matters
    /// One line that is not valid YAML can cost every field, with no error. Claude Code then loads
    /// the file without its description, its grants and `disable-model-invocation`, so the model
    /// may start it. OpenCode and Codex mostly leave the file out.
    ///
    /// Frontmatter counts only from a `---` on line 1. Claude Code ends it at the next `---`, even
    /// inside a value, and YAML ends an unquoted value at ` #`. Each harness tries to repair invalid
    /// YAML; Claude Code's repair rewrites healthy lines too, and gives up sooner with CRLF.
    ///
    /// ## Example
    /// ```md
    /// ---
    /// description: >
    ///   Deploy a service.
    /// argument-hint: [service] [region]
    /// disable-model-invocation: true
    /// ---
    /// ```
    /// Write instead:
    /// ```md
    /// ---
    /// description: >
    ///   Deploy a service.
    /// argument-hint: "[service] [region]"
    /// disable-model-invocation: true
    /// ---
    /// ```
    ///
    /// ## Fix safety
    /// A fix is offered only if the harness then reads the frontmatter. It is safe if it brings back
    /// only texts, such as the description, and unsafe if a flag, a grant or a model takes effect.
    ///
    /// ## Exceptions
    /// Invalid YAML that the harness repairs without harm is not reported, unless a checkout with
    /// CRLF line endings would lose it. That is `info`, as is a template with `{{slots}}` for values.
    "invalid-frontmatter", Error
}

/// The keys whose values are free text.
const PROSE: [&str; 3] = ["description", "when_to_use", "argument-hint"];

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    // A template in a configuration file has no frontmatter.
    if doc.origin.is_some() {
        return;
    }
    match markers::fault(doc).or_else(|| syntax::fault(doc)) {
        Some(finding) => findings.push(finding),
        None if doc.header().is_intact() => misread::faults(doc, findings),
        None => {}
    }
    findings.extend(markers::second_block(doc));
    if !findings.iter().any(|finding| finding.severity.is_loud()) {
        findings.extend(rejection(doc));
    }
    if !findings.is_empty() && is_template(doc) {
        findings.iter_mut().for_each(|it| it.severity = it.severity.max(Severity::Info));
    }
}

/// Whether a program is still to fill in the frontmatter, as with `name: {{name}}`.
fn is_template(doc: &Document<'_>) -> bool {
    let mut lines = doc.text[..doc.outline().body_start].lines().map(str::trim);
    lines
        .any(|line| is_slot(line) || line.split_once(": ").is_some_and(|(_, value)| is_slot(value)))
}

/// The file is left out for what its fields say, or for its size.
fn rejection(doc: &Document<'_>) -> Option<Finding> {
    let reason = match &doc.header().status {
        Status::Rejected(error) => &error.message,
        _ if doc.harness().has_value_rules() => return None,
        _ => doc.summary().identity.rejected.as_ref()?,
    };
    // For a file that does not load where it is, `undiscovered-file` comes first.
    if doc.misplacement().is_some() {
        return None;
    }
    let key = reason.split('`').nth(1).unwrap_or_default();
    let field = doc.fields().get(key);
    let at = if let Status::Rejected(error) = &doc.header().status { error.span.start } else { 0 };
    let span = field.map_or_else(|| line_around(doc.text, at), whole);
    let message = format!("{}: {}.", not_loaded(doc), reason.trim_end_matches('.'));
    let fix = match field {
        None if key == "description" => {
            let value = scalar(&format!("Use when the user asks for {}.", doc.place.id));
            let edit = doc.outline().set(doc.text, key, &value);
            Some(Fix::unsafe_("Add a description to fill in", [edit]).by_choice())
        }
        Some(field) if key == "name" && !field.value.is_scalar() => {
            trial::proven_fix(doc, "Quote the value", vec![mend::quote(doc.text, field.value.span)])
        }
        _ => None,
    };
    Some(Finding::new(span, message).fix(fix))
}

fn not_loaded(doc: &Document<'_>) -> String {
    format!("{} does not load this {}", doc.facts().title, doc.place.role.noun())
}

/// What it costs that the harness does not read `lost`, as a clause.
fn loss(doc: &Document<'_>, lost: &[Field]) -> String {
    let exact = doc.exact();
    if exact.summary().identity.rejected.is_some() {
        return not_loaded(doc);
    }
    let mut known: Vec<_> = lost.iter().filter(|field| is_read(doc, &field.key)).collect();
    known.dedup_by_key(|field| &field.key);
    let keys = list(known.iter().take(8).map(|field| code(&field.key)), "and");
    let loses = match (exact.fields().0.is_empty(), known.len()) {
        (_, 0) => "reads no field".to_owned(),
        (true, 2..) => format!("loses all fields: {keys}"),
        _ => format!("loses {keys}"),
    };
    let unguarded = known.iter().any(|field| field.key == GUARD && field.value.is_truthy());
    let danger = if unguarded { ". The model can then start it by itself" } else { "" };
    let is_sent = matches!(doc.header().status, Status::Dropped(_))
        && exact.body().start <= after_bom(doc.text);
    let sent =
        if is_sent { ", and sends the frontmatter to the model with the prompt" } else { "" };
    // The project may not say which release of the harness it is for.
    let releases = doc.own_harnesses().into_iter().skip(1).map(|id| doc.read_by(id));
    let stricter = releases.filter(|other| other.summary().identity.rejected.is_some());
    let others: String = stricter.map(|other| format!(". {}", not_loaded(&other))).collect();
    format!("{} {loses}{sent}{danger}{others}", doc.facts().title)
}

fn is_read(doc: &Document<'_>, key: &str) -> bool {
    doc.facts().field(key).is_some_and(|spec| spec.applies_to(&doc.place))
}
