//! What each placeholder becomes in one invocation.

use rustc_hash::FxHashMap;
use skill_lsp_syntax::Span;

use crate::Document;
use crate::render::{Invocation, MarkKind};

pub(super) struct Substitution {
    prompt: String,
    /// From a placeholder in the document to its value in the prompt.
    values: FxHashMap<Span, Span>,
}

impl Substitution {
    /// `None` where the harness substitutes nothing.
    pub fn of(document: &Document<'_>, invocation: &Invocation<'_>) -> Option<Self> {
        let prompt = document.harness().substituted(document, invocation)?;
        let marks = prompt.marks.iter();
        let values = marks
            .filter(|mark| matches!(mark.kind, MarkKind::Argument | MarkKind::Variable))
            .filter_map(|mark| Some((mark.source?, mark.span)))
            .collect();
        Some(Self { prompt: prompt.text, values })
    }

    /// `None` for a placeholder that stays as written.
    pub fn value(&self, placeholder: Span) -> Option<&str> {
        self.values.get(&placeholder).map(|value| value.text(&self.prompt))
    }
}
