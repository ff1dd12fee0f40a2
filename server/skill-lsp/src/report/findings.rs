//! A finding with lines and columns: the JSON of `check`, and the input of its other formats.

use std::path::Path;

use serde::Serialize;
use skill_lsp_analysis::{Finding, Severity};
use skill_lsp_syntax::{LineIndex, Span, Unit};

use super::shown_path;

#[derive(Serialize)]
pub struct Located {
    pub path: String,
    pub rule: &'static str,
    pub severity: Severity,
    pub message: String,
    pub start: Position,
    pub end: Position,
    pub related: Vec<Related>,
    pub fixes: Vec<Fix>,
    #[serde(skip)]
    pub excerpt: Excerpt,
    /// How many findings it stands for: more than one at the cap.
    #[serde(skip)]
    pub count: usize,
}

/// From 1, with columns in characters.
#[derive(Clone, Copy, Serialize)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Serialize)]
pub struct Related {
    pub path: String,
    pub line: usize,
    pub message: String,
}

#[derive(Serialize)]
pub struct Fix {
    pub title: String,
    pub safe: bool,
    #[serde(skip)]
    pub automatic: bool,
}

/// The first lines of a finding, and its span within them.
pub struct Excerpt {
    pub text: String,
    pub span: Span,
}

pub fn locate(findings: Vec<Finding>, path: &Path, text: &str, cwd: &Path) -> Vec<Located> {
    if findings.is_empty() {
        return Vec::new();
    }
    let (lines, path) = (LineIndex::new(text), shown_path(path, cwd));
    // An editor shows no column for a byte order mark.
    let hidden = usize::from(text.starts_with('\u{feff}'));
    let position = |offset| {
        let at = lines.position(offset, Unit::Char);
        Position {
            line: at.line + 1,
            column: at.column.saturating_sub(if at.line == 0 { hidden } else { 0 }) + 1,
        }
    };
    let located = findings.into_iter().map(|finding| Located {
        path: path.clone(),
        rule: finding.rule,
        severity: finding.severity,
        message: finding.message,
        start: position(finding.span.start),
        end: position(finding.span.end),
        related: (finding.related.into_iter())
            .map(|related| Related {
                path: shown_path(&related.path, cwd),
                line: related.line + 1,
                message: related.message,
            })
            .collect(),
        fixes: finding
            .fixes
            .into_iter()
            .map(|fix| Fix { title: fix.title, safe: fix.safe, automatic: fix.automatic })
            .collect(),
        count: 1 + finding.unlisted,
        excerpt: excerpt(text, &lines, finding.span),
    });
    located.collect()
}

fn excerpt(text: &str, lines: &LineIndex<'_>, span: Span) -> Excerpt {
    const MOST_LINES: usize = 6;
    const MOST_BYTES: usize = 4096;
    let first = lines.line_of(span.start);
    let last = lines.line_of(span.end).min(first + MOST_LINES - 1);
    let start =
        lines.line(first).start.max(text.ceil_char_boundary(span.start.saturating_sub(MOST_BYTES)));
    let end =
        lines.line(last).end.min(text.floor_char_boundary(span.start + MOST_BYTES)).max(span.start);
    Excerpt {
        text: text[start..end].to_owned(),
        span: Span::new(span.start - start, span.end.min(end) - start),
    }
}
