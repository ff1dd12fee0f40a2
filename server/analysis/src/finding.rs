//! A finding and its fixes, as data that every output format reads.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use skill_lsp_syntax::{Edit, Span};

use crate::Document;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The harness will certainly not do what the file says.
    Error,
    /// Very probably not what the author meant.
    Warning,
    Info,
    Hint,
}

impl Severity {
    /// Whether it fails a check.
    pub fn is_loud(self) -> bool {
        self <= Self::Warning
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
            Self::Hint => "hint",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    pub span: Span,
    /// Plain text: what will happen, then what to do.
    pub message: String,
    pub related: Vec<Related>,
    /// The preferred one first.
    pub fixes: Vec<Fix>,
    /// How many more findings of its rule, past the cap, it stands for.
    pub unlisted: usize,
}

impl Finding {
    /// The rule's name and usual severity are filled in when it returns.
    pub(crate) fn new(span: Span, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            rule: "",
            severity: Severity::Error,
            span,
            message,
            related: Vec::new(),
            fixes: Vec::new(),
            unlisted: 0,
        }
    }

    /// Lowers the severity below the rule's own, where the evidence is weaker.
    pub(crate) fn at_most(self, severity: Severity) -> Self {
        Self { severity: self.severity.max(severity), ..self }
    }

    /// Lowers the severity to `info` unless `certain`.
    pub(crate) fn loud_if(self, certain: bool) -> Self {
        if certain { self } else { self.at_most(Severity::Info) }
    }

    pub(crate) fn related(
        mut self,
        path: impl Into<PathBuf>,
        line: usize,
        message: impl Into<String>,
    ) -> Self {
        self.related.push(Related { path: path.into(), line, message: message.into() });
        self
    }

    /// Takes in a later finding in `document` with the same cause. The preferred fix mends both.
    pub(crate) fn absorb(&mut self, document: &Document<'_>, later: Finding) {
        const MOST_RELATED: usize = 10;
        if self.related.len() < MOST_RELATED {
            let line = document.lines().line_of(later.span.start);
            self.related.push(Related {
                path: document.path.into(),
                line,
                message: "The same here".into(),
            });
        }
        if let Some((fix, more)) = self.fixes.first_mut().zip(later.fixes.into_iter().next()) {
            fix.edits.extend(more.edits);
        }
    }

    pub(crate) fn fix(mut self, fix: impl Into<Option<Fix>>) -> Self {
        self.fixes.extend(fix.into());
        self
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Related {
    pub path: PathBuf,
    /// From 0.
    pub line: usize,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    /// False if it changes what a skill does or may do.
    pub safe: bool,
    /// False if only the author can tell whether it is the right one. `--fix` skips those.
    pub automatic: bool,
    /// To the finding's own file. They do not overlap.
    pub edits: Vec<Edit>,
    /// Made after the edits, in order.
    pub files: Vec<FileChange>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileChange {
    /// Never overwrites.
    Create { path: PathBuf, text: String },
    /// A file or a folder. Never overwrites.
    Move { from: PathBuf, to: PathBuf },
    /// Spans are offsets into the text that the workspace reads for `path`.
    Edit { path: PathBuf, edits: Vec<Edit> },
}

impl FileChange {
    pub fn paths(&self) -> Vec<&Path> {
        match self {
            Self::Create { path, .. } | Self::Edit { path, .. } => vec![path],
            Self::Move { from, to } => vec![from, to],
        }
    }
}

impl Fix {
    pub fn safe(title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self {
            title: title.into(),
            safe: true,
            automatic: true,
            edits: edits.into_iter().collect(),
            files: Vec::new(),
        }
    }

    /// A fix that changes what a skill does or may do.
    pub fn unsafe_(title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { safe: false, ..Self::safe(title, edits) }
    }

    /// Offers the fix in editors only.
    pub fn by_choice(self) -> Self {
        Self { automatic: false, ..self }
    }

    pub fn with(mut self, change: FileChange) -> Self {
        self.files.push(change);
        self
    }
}
