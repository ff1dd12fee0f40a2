//! A prompt under construction, which remembers where its parts came from.

use serde::Serialize;
use skill_lsp_syntax::Span;

#[derive(Clone, Debug, Default)]
pub struct Prompt {
    pub text: String,
    /// By start. A command's mark holds those of the arguments in it.
    pub marks: Vec<Mark>,
    /// The files and folders whose contents go to the model with the text.
    pub attached: Vec<std::path::PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    pub kind: MarkKind,
    /// In the prompt.
    pub span: Span,
    /// What it stands for in the document.
    pub source: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum MarkKind {
    Argument,
    Variable,
    /// An injection, or the stand-in for its output.
    Command,
    Output,
    /// Words of the harness's own.
    Added,
}

/// New text for a span of the prompt.
pub struct Splice {
    pub span: Span,
    pub text: String,
    pub mark: Option<(MarkKind, Option<Span>)>,
}

impl Splice {
    pub fn plain(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into(), mark: None }
    }

    pub fn marked(
        span: Span,
        text: impl Into<String>,
        kind: MarkKind,
        source: Option<Span>,
    ) -> Self {
        Self { span, text: text.into(), mark: Some((kind, source)) }
    }
}

impl Prompt {
    pub fn push(&mut self, text: &str, kind: Option<MarkKind>) {
        let span = Span::at(self.text.len(), text.len());
        self.marks.extend(kind.map(|kind| Mark { kind, span, source: None }));
        self.text.push_str(text);
    }

    /// Applies splices that are in order and do not overlap. Marks inside replaced text go with it.
    pub fn splice(&mut self, splices: &[Splice]) {
        let mut text = String::with_capacity(self.text.len());
        let mut placed = Vec::with_capacity(splices.len());
        let mut copied = 0;
        for splice in splices {
            text.push_str(&self.text[copied..splice.span.start]);
            placed.push(Span::at(text.len(), splice.text.len()));
            text.push_str(&splice.text);
            copied = splice.span.end;
        }
        text.push_str(&self.text[copied..]);

        // An offset's new place, given how many splices lie before it.
        let moved = |offset: usize, passed: usize| match passed.checked_sub(1) {
            Some(last) => placed[last].end + offset.saturating_sub(splices[last].span.end),
            None => offset,
        };
        self.marks.retain_mut(|mark| {
            let before_start = splices.partition_point(|splice| splice.span.end <= mark.span.start);
            let before_end = splices.partition_point(|splice| splice.span.start < mark.span.end);
            let replaced = splices[before_start..before_end.max(before_start)].first();
            let survives = replaced.is_none_or(|splice| !splice.span.covers(mark.span));
            // What is left of a mark whose start was replaced begins after the new text.
            let lost_start = replaced.is_some_and(|splice| splice.span.start < mark.span.start);
            mark.span = Span::new(
                moved(mark.span.start, before_start + usize::from(lost_start)),
                moved(mark.span.end, before_end.max(before_start)),
            );
            survives
        });
        self.marks.extend(splices.iter().zip(&placed).filter_map(|(splice, &span)| {
            splice.mark.map(|(kind, source)| Mark { kind, span, source })
        }));
        self.marks.sort_by_key(|mark| mark.span.start);
        self.text = text;
    }

    /// The document's injection that starts at this offset of the prompt.
    pub fn injection_at(&self, offset: usize) -> Option<Span> {
        let from = self.marks.partition_point(|mark| mark.span.start < offset);
        let mut here = self.marks[from..].iter().take_while(|mark| mark.span.start == offset);
        here.find(|mark| mark.kind == MarkKind::Command)?.source
    }

    /// The whole text in pieces, each with its outermost mark.
    pub fn segments(&self) -> Vec<(&str, Option<MarkKind>)> {
        let mut segments = Vec::new();
        let mut done = 0;
        for mark in &self.marks {
            if mark.span.start >= done {
                segments.push((&self.text[done..mark.span.start], None));
                segments.push((mark.span.text(&self.text), Some(mark.kind)));
                done = mark.span.end;
            }
        }
        segments.push((&self.text[done..], None));
        segments.retain(|(text, _)| !text.is_empty());
        segments
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_keeps_the_part_that_a_splice_leaves() {
        let mut prompt = Prompt::default();
        prompt.push("ab", None);
        prompt.push("cd", Some(MarkKind::Argument));
        prompt.splice(&[Splice::plain(Span::new(1, 3), "日本")]);
        assert_eq!(prompt.segments(), [("a日本", None), ("d", Some(MarkKind::Argument))]);
    }
}
