//! Findings for a person at a terminal.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use anstyle::{AnsiColor, Style};
use skill_lsp_analysis::Severity;
use skill_lsp_analysis::wording::{is_hidden, visible};

use super::findings::Located;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

pub fn severity_style(severity: Severity) -> Style {
    let colour = match severity {
        Severity::Error => AnsiColor::BrightRed,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Info | Severity::Hint => AnsiColor::BrightBlue,
    };
    colour.on_default().bold()
}

pub fn concise(finding: &Located) -> String {
    let Located { path, rule, severity, message, start, .. } = finding;
    let style = severity_style(*severity);
    let (path, severity, message) = (visible(path), severity.name(), visible(message));
    format!(
        "{BOLD}{path}{BOLD:#}:{}:{}: {style}{severity}[{rule}]{style:#}: {message}",
        start.line, start.column
    )
}

pub fn with_snippet(finding: &Located) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info => Level::INFO,
        Severity::Hint => Level::NOTE.with_name("hint"),
    };
    let (text, span) = (&finding.excerpt.text, finding.excerpt.span);
    let [before, marked, after] =
        [&text[..span.start], span.text(text), &text[span.end..]].map(printable);
    let snippet = Snippet::source(format!("{before}{marked}{after}"))
        .path(visible(&finding.path))
        .line_start(finding.start.line)
        .fold(false)
        .annotation(AnnotationKind::Primary.span(before.len()..before.len() + marked.len()));
    let related = finding.related.iter().map(|related| {
        Level::NOTE.message(
            visible(&format!("{}:{}: {}", related.path, related.line, related.message))
                .into_owned(),
        )
    });
    let fixes = finding.fixes.iter().map(|fix| {
        Level::HELP
            .with_name(if fix.safe { "fix" } else { "unsafe fix" })
            .message(visible(&fix.title))
    });
    let group = level
        .primary_title(visible(&finding.message))
        .id(finding.rule)
        .element(snippet)
        .elements(related)
        .elements(fixes);
    Renderer::styled().render(&[group]) + "\n"
}

/// Lines of a file, in which no character can drive the terminal. Each stays one character.
pub fn printable(text: &str) -> String {
    let harmless = |c| matches!(c, '\n' | '\t' | '\u{200d}' | '\u{fe0f}');
    text.replace("\r\n", "\n").replace(|c| is_hidden(c) && !harmless(c), "\u{fffd}")
}
