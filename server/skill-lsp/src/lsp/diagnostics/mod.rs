//! Findings as diagnostics.

mod pages;
mod pull;
mod push;

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use rustc_hash::FxHasher;
use skill_lsp_analysis::files::{MAX_FILE_BYTES, ReadError};
use skill_lsp_analysis::{Finding, Severity, check};
use tower_lsp_server::ls_types::*;

use super::file::Patience;
use super::{File, NAME, Server};
pub use push::Publisher;

/// What there is to say about one version of a file.
#[derive(Clone, Default)]
struct Report {
    version: Option<i32>,
    diagnostics: Vec<Diagnostic>,
    /// The other files that they point at.
    related: Vec<PathBuf>,
}

impl Report {
    fn fingerprint(&self) -> u64 {
        let mut hasher = FxHasher::default();
        for it in &self.diagnostics {
            let is_loud = it.severity <= Some(DiagnosticSeverity::WARNING);
            let is_error = it.severity == Some(DiagnosticSeverity::ERROR);
            (it.range, &it.message, is_loud, is_error).hash(&mut hasher);
            for related in it.related_information.iter().flatten() {
                (&related.location, &related.message).hash(&mut hasher);
            }
        }
        hasher.finish()
    }
}

impl Server {
    /// `None` for a file that is none of our business, or is gone.
    fn report(
        &self,
        path: &Path,
        patience: Patience,
        keep: impl Fn(&Finding) -> bool,
    ) -> Option<Report> {
        // An agent would leave its task to mend files that it never touched.
        if self.terms().is_agent && !self.files.is_open(path) {
            return None;
        }
        let checked = self.with_path_by(path, patience, |file| {
            let mut findings = check(file);
            findings.retain(keep);
            if self.terms().is_agent {
                // Only what fails `check`, and as errors, since OpenCode passes on nothing less.
                findings.retain(|finding| finding.severity.is_loud());
                findings.iter_mut().for_each(|finding| finding.severity = Severity::Error);
            }
            let diagnostics =
                findings.iter().map(|finding| self.diagnostic_of(file, finding)).collect();
            let related =
                findings.into_iter().flat_map(|finding| finding.related).map(|it| it.path);
            Some(Report {
                version: file.version,
                diagnostics,
                related: related.filter(|other| other != path).collect(),
            })
        });
        checked.or_else(|| self.refusal(path))
    }

    /// Says why one of our files cannot be checked.
    fn refusal(&self, path: &Path) -> Option<Report> {
        self.workspace.place(path)?;
        let open = self.files.buffer(path, |buffer| (buffer.version, buffer.text().len()));
        let error = match open {
            Some((_, size)) => (size > MAX_FILE_BYTES).then_some(ReadError::TooLarge)?,
            None => {
                self.workspace.files().kind(path).and(self.workspace.files().read(path).err())?
            }
        };
        // It has gone, and the watcher has yet to say so.
        if matches!(&error, ReadError::Io(error) if error.kind() == std::io::ErrorKind::NotFound) {
            return None;
        }
        let diagnostic = Diagnostic {
            severity: Some(DiagnosticSeverity::WARNING),
            code: Some(NumberOrString::String("unchecked-file".into())),
            source: Some(NAME.into()),
            message: format!("This file is not checked: {error}"),
            ..Diagnostic::default()
        };
        Some(Report {
            version: open.map(|(version, _)| version),
            diagnostics: vec![diagnostic],
            related: Vec::new(),
        })
    }

    pub(super) fn diagnostic_of(&self, file: &File<'_>, finding: &Finding) -> Diagnostic {
        let related = finding.related.iter().map(|related| DiagnosticRelatedInformation {
            location: self.line_location(&related.path, related.line),
            message: related.message.clone(),
        });
        let shows_related = self.terms().shows_related && !finding.related.is_empty();
        Diagnostic {
            range: file.range(finding.span),
            severity: Some(match finding.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                Severity::Info => DiagnosticSeverity::INFORMATION,
                Severity::Hint => DiagnosticSeverity::HINT,
            }),
            code: Some(NumberOrString::String(finding.rule.into())),
            code_description: self.rule_page(finding.rule).map(|href| CodeDescription { href }),
            source: Some(NAME.into()),
            message: finding.message.clone(),
            related_information: shows_related.then(|| related.collect()),
            ..Diagnostic::default()
        }
    }
}
