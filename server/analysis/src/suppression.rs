//! Comments that silence findings: `skill-lsp: ignore RULE[, RULE] [at TEXT]`.

mod offer;
pub(crate) mod proof;
#[cfg(test)]
mod tests;

use memchr::memmem;
pub use offer::suppressing_fixes;
use skill_lsp_syntax::yaml::{Node, Value};
use skill_lsp_syntax::{Span, line_around};

use crate::place::Role;
use crate::{Document, Finding};

const MARKER: &str = "skill-lsp:";
/// Each is compared with every finding, so both are bounded.
pub(crate) const MOST_COMMENTS: usize = 100;
pub(crate) const LONGEST_COMMENT: usize = 500;

pub(crate) struct Suppressions<'t> {
    text: &'t str,
    pub comments: Vec<Comment<'t>>,
    /// The first comment past the limit.
    pub excess: Option<Span>,
}

/// Its parts are slices of the file.
pub(crate) struct Comment<'t> {
    /// From the `#` or `//` to the end of the line.
    pub span: Span,
    /// None if it is not of the right form.
    pub rules: Vec<&'t str>,
    pub at: Option<&'t str>,
}

impl<'t> Suppressions<'t> {
    /// Of a whole file.
    pub fn of(document: &Document<'t>) -> Self {
        let mut spans = comment_spans(document);
        let text = document.text;
        let comments = spans.by_ref().take(MOST_COMMENTS).map(|span| Comment::parse(text, span));
        Self { text, comments: comments.collect(), excess: spans.next() }
    }

    pub fn silence(&self, finding: &Finding) -> bool {
        self.comments
            .iter()
            .any(|it| it.rules.contains(&finding.rule) && it.covers(self.text, finding.span))
    }
}

impl<'t> Comment<'t> {
    fn parse(text: &'t str, span: Span) -> Self {
        let directive =
            span.text(text).split_once(MARKER).map_or("", |(_, rest)| rest.trim_start());
        let rest = directive
            .strip_prefix("ignore ")
            .filter(|_| span.len() <= LONGEST_COMMENT)
            .unwrap_or("");
        let (rules, at) =
            rest.split_once(" at ").map_or((rest, None), |(rules, at)| (rules, Some(at.trim())));
        let rules = rules.split(',').map(str::trim).filter(|rule| !rule.is_empty()).collect();
        Self { span, rules, at }
    }

    /// Whether it is about a finding at `span`.
    pub fn covers(&self, text: &str, span: Span) -> bool {
        self.at.is_none_or(|at| overlaps(text, at, span))
    }
}

/// Whether `excerpt` occurs in `text` so that it overlaps `span`, near the start of that.
fn overlaps(text: &str, excerpt: &str, span: Span) -> bool {
    let slack = excerpt.len() - usize::from(!span.is_empty());
    let end = span.end.min(span.start + LONGEST_COMMENT) + slack;
    let around = &text.as_bytes()[span.start.saturating_sub(slack)..end.min(text.len())];
    memmem::find(around, excerpt.as_bytes()).is_some()
}

/// What starts a comment in this kind of file.
fn comment_sign(role: Role) -> &'static str {
    if role == Role::HarnessConfig { "//" } else { "#" }
}

fn is_markdown(role: Role) -> bool {
    role.is_definition() || role == Role::Subagent
}

/// In Markdown, comments of the frontmatter. Elsewhere, comments on a line of their own.
fn comment_spans<'d>(document: &'d Document<'_>) -> impl Iterator<Item = Span> + 'd {
    let (text, role) = (document.text, document.place.role);
    let region = if is_markdown(role) {
        let outline = document.outline();
        let end = outline.closer.map_or(outline.body_start, |closer| closer.start);
        outline.opener.map_or(Span::default(), |opener| Span::new(opener.end, end.max(opener.end)))
    } else {
        Span::new(0, text.len())
    };
    let mut values = None;
    memmem::find_iter(region.text(text).as_bytes(), MARKER).filter_map(move |at| {
        let at = region.start + at;
        let line = line_around(text, at);
        let before = text[line.start..at].trim_end().strip_suffix(comment_sign(role))?;
        let start = line.start + before.len();
        let is_comment = if is_markdown(role) {
            let values: &mut Vec<_> = values.get_or_insert_with(|| value_spans(document));
            let nearest = values[..values.partition_point(|value| value.start <= start)].last();
            !before.ends_with(|c: char| !c.is_whitespace())
                && nearest.is_none_or(|it| !it.contains(start))
        } else {
            before.trim_start_matches('\u{feff}').trim().is_empty()
        };
        is_comment.then(|| Span::of_slice(text[start..line.end.min(region.end)].trim_end(), text))
    })
}

/// Where a `#` is text, in order.
fn value_spans(document: &Document<'_>) -> Vec<Span> {
    fn collect(node: &Node, spans: &mut Vec<Span>) {
        match &node.value {
            Value::List(items) => items.iter().for_each(|item| collect(item, spans)),
            Value::Map(fields) => fields.0.iter().for_each(|field| collect(&field.value, spans)),
            _ => spans.push(node.span),
        }
    }
    let mut spans = Vec::new();
    document.fields().0.iter().for_each(|field| collect(&field.value, &mut spans));
    spans.sort_unstable();
    spans
}
