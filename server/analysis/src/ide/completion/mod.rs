//! Completion of keys, values, placeholders, skill names and paths.

mod body;
mod frontmatter;
mod paths;
mod skeleton;
#[cfg(test)]
mod tests;

use skill_lsp_syntax::{Edit, Span, json, line_around};

use super::Markup;
use crate::{Document, SourceFile};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Key,
    Value,
    Placeholder,
    Skill,
    File,
    Folder,
    Skeleton,
}

#[derive(Debug)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    /// Replaces what has been typed of it.
    pub edit: Edit,
    /// The edit's text with tab stops.
    pub snippet: Option<String>,
    pub detail: Option<String>,
    pub docs: Option<Markup>,
    /// Whether there is more to complete right after it.
    pub continues: bool,
}

impl Completion {
    fn new(label: impl Into<String>, kind: CompletionKind, typed: Span) -> Self {
        let label = label.into();
        let edit = Edit::replace(typed, &label);
        Self { label, kind, edit, snippet: None, detail: None, docs: None, continues: false }
    }

    fn inserting(self, text: impl Into<String>) -> Self {
        Self { edit: Edit::replace(self.edit.span, text), ..self }
    }

    fn detail(self, detail: &str) -> Self {
        let detail = crate::wording::visible(&super::shorten(detail, 100)).into_owned();
        Self { detail: Some(detail), ..self }
    }

    fn docs(self, docs: Markup) -> Self {
        Self { docs: Some(docs), ..self }
    }
}

/// What fits at `offset`, the likeliest first. The editor narrows them by what has been typed.
pub fn completions(file: &SourceFile<'_>, offset: usize) -> Vec<Completion> {
    let (document, offset) = file.document_at(offset);
    let cursor = Cursor { document: &document, offset };
    let is_definition = document.place.role.is_definition();
    let found = if cursor.is_in_frontmatter() {
        frontmatter::complete(cursor)
    } else if is_definition {
        skeleton::complete(cursor).into_iter().chain(body::complete(cursor)).collect()
    } else {
        Vec::new()
    };
    let in_file = |it: Completion| Some(Completion { edit: cursor.file_edit(it.edit)?, ..it });
    found.into_iter().filter_map(in_file).collect()
}

#[derive(Clone, Copy)]
struct Cursor<'c> {
    document: &'c Document<'c>,
    offset: usize,
}

impl<'c> Cursor<'c> {
    /// The line up to the cursor.
    fn before(self) -> &'c str {
        &self.document.text[line_around(self.document.text, self.offset).start..self.offset]
    }

    /// The rest of the line.
    fn after(self) -> &'c str {
        &self.document.text[self.offset..line_around(self.document.text, self.offset).end]
    }

    /// The run of characters before the cursor that `belongs` accepts, and the line before it.
    fn word(self, belongs: impl Fn(char) -> bool) -> (&'c str, Span) {
        let lead = self.before().trim_end_matches(belongs);
        (lead, self.last(self.before().len() - lead.len()))
    }

    /// The last `length` bytes before the cursor.
    fn last(self, length: usize) -> Span {
        Span::new(self.offset - length, self.offset)
    }

    /// A member in JSON is edited inside its quotes, since editors filter by the replaced text.
    fn file_edit(self, edit: Edit) -> Option<Edit> {
        if self.document.is_embedded() && self.is_in_frontmatter() {
            return Some(Edit::replace(
                self.document.file_span(edit.span),
                json::escape(&edit.text),
            ));
        }
        self.document.file_edit(edit)
    }

    fn is_in_frontmatter(self) -> bool {
        let (text, outline) = (self.document.text, self.document.outline());
        let line_start = self.offset - self.before().len();
        let Some(opener) = outline.opener else {
            // The first key of a frontmatter that has no closer yet.
            return line_start <= 8
                && text[..line_start].trim_start_matches('\u{feff}').trim_end() == "---";
        };
        let last_line = outline.closer.map_or(outline.body_start + 1, |closer| closer.start);
        opener.end < line_start && line_start < last_line
    }
}
