//! The paths in a document: links, attachments, and paths that start with a variable.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use memchr::{memchr_iter, memmem};
use percent_encoding::percent_decode_str;
use skill_lsp_syntax::template::{PlaceholderKind, opencode};
use skill_lsp_syntax::{Span, js};

use super::{Kind, Reference};
use crate::Document;
use crate::files::normalize;
use crate::harness::HarnessId;

/// No path is longer, which keeps every scan linear.
const LONGEST: usize = 512;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileReference {
    pub reference: Reference,
    /// Where it points, whether or not anything is there.
    pub path: PathBuf,
}

/// In no order. Patterns and placeholders, such as `docs/<name>.md`, are left out.
pub(crate) fn files(doc: &Document<'_>) -> Vec<FileReference> {
    let mut found = Vec::new();
    let mut add = |kind, span: Span, base: &Path| {
        let written = span.text(doc.text);
        if !written.is_empty()
            && !written.contains(['<', '>', '{', '}', '[', ']', '*', '$', '?', '|', '\\', '…'])
            && !written.contains("...")
        {
            let relative = if kind == Kind::Link {
                percent_decode_str(written).decode_utf8_lossy()
            } else {
                written.into()
            };
            let path = match (relative.strip_prefix("~/"), &doc.workspace.environment().home) {
                (Some(rest), Some(home)) => home.join(rest),
                _ => base.join(&*relative),
            };
            found.push(FileReference {
                reference: Reference { span, kind },
                path: normalize(&path),
            });
        }
    };
    links(doc).for_each(|span| add(Kind::Link, span, doc.folder()));
    variable_paths(doc).for_each(|(span, base)| add(Kind::VariablePath, span, base));
    let attachments = attachments(doc);
    if !attachments.is_empty() {
        let base = attachment_base(doc);
        attachments.into_iter().for_each(|span| add(Kind::Attachment, span, &base));
    }
    found
}

/// The text from `start` up to the first character that `ends` it.
fn until(text: &str, start: usize, ends: impl Fn(char) -> bool) -> &str {
    let rest = &text[start..text.floor_char_boundary(start + LONGEST)];
    &rest[..rest.find(ends).unwrap_or(rest.len())]
}

/// The targets of links to relative paths. Markdown is not parsed for this, so some are in code.
fn links<'d>(doc: &'d Document<'_>) -> impl Iterator<Item = Span> + 'd {
    let (text, body) = (doc.text, doc.body());
    memmem::find_iter(body.text(text).as_bytes(), "](").filter_map(move |at| {
        let start = body.start + at + 2;
        let target = if text[start..].starts_with('<') {
            until(text, start + 1, |c| matches!(c, '>' | '#' | '\n' | ':'))
        } else {
            until(text, start, |c| c.is_whitespace() || matches!(c, '(' | ')' | '#' | '?' | ':'))
        };
        let span = Span::of_slice(target, text);
        (!text[span.end..].starts_with(':') && !target.starts_with('/')).then_some(span)
    })
}

fn variable_paths<'d>(doc: &'d Document<'_>) -> impl Iterator<Item = (Span, &'d Path)> + 'd {
    let (text, place) = (doc.text, &doc.place);
    let variables = doc.template().placeholders.iter();
    variables.filter(|it| it.kind == PlaceholderKind::Variable && it.is_live()).filter_map(
        move |variable| {
            let base = match variable.name(text) {
                "CLAUDE_SKILL_DIR" => doc.folder(),
                "CLAUDE_PLUGIN_ROOT" => &place.plugin.as_ref()?.root,
                _ => return None,
            };
            let rest = text[variable.span.end..].strip_prefix('/')?;
            let ends = |c: char| {
                c.is_whitespace()
                    || "`\"'(),;:#&".contains(c)
                    || !(c.is_ascii() || c.is_alphanumeric())
            };
            let path = until(text, text.len() - rest.len(), ends);
            let path = path.strip_suffix("**").filter(|path| !path.ends_with('/')).unwrap_or(path);
            Some((Span::of_slice(path.strip_suffix('.').unwrap_or(path), text), base))
        },
    )
}

/// The paths after `@` that the harness attaches.
fn attachments(doc: &Document<'_>) -> Vec<Span> {
    let (text, body) = (doc.text, doc.body());
    match doc.facts().id {
        HarnessId::ClaudeCode => {
            let signs = memchr_iter(b'@', body.text(text).as_bytes()).map(|at| body.start + at);
            let paths = signs.filter(|&at| at == body.start || text[..at].ends_with(js::is_space));
            let paths = paths.map(|at| until(text, at + 1, |c| js::is_space(c) || c == '#'));
            paths
                .map(|path| {
                    Span::of_slice(
                        path.trim_end_matches(|c| !js::is_word(c) && !"/}>]".contains(c)),
                        text,
                    )
                })
                .collect()
        }
        HarnessId::OpenCode => opencode::mentions(text, body.start)
            .map(|span| Span::of_slice(span.text(text).trim_start_matches('@'), text))
            .collect(),
        HarnessId::OpenCodeV2 | HarnessId::Codex => Vec::new(),
    }
}

/// The folder that `@path` starts from.
pub(crate) fn attachment_base(doc: &Document<'_>) -> Arc<Path> {
    let cwd = &doc.place.session.cwd;
    let repository = (doc.facts().id == HarnessId::OpenCode).then(|| doc.workspace.repository(cwd));
    repository.flatten().unwrap_or_else(|| cwd.clone())
}
