//! Byte ranges, and edits over them.

use std::ops::Range;

/// A half-open range of bytes that starts and ends on character boundaries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub const fn at(start: usize, len: usize) -> Self {
        Self::new(start, start + len)
    }

    /// The span of `part`, which must be a slice of `whole`.
    pub fn of_slice(part: &str, whole: &str) -> Self {
        Self::at(part.as_ptr() as usize - whole.as_ptr() as usize, part.len())
    }

    pub const fn len(self) -> usize {
        self.end - self.start
    }

    pub const fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub const fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn text(self, source: &str) -> &str {
        &source[self.range()]
    }

    pub const fn contains(self, offset: usize) -> bool {
        self.start <= offset && offset < self.end
    }

    /// Like `contains`, but true at the end too, where a cursor rests after typing.
    pub const fn touches(self, offset: usize) -> bool {
        self.start <= offset && offset <= self.end
    }

    pub const fn covers(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub const fn shifted(self, by: usize) -> Self {
        Self::new(self.start + by, self.end + by)
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start, range.end)
    }
}

/// New text for a span.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::replace(Span::at(offset, 0), text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }

    /// Applies edits that do not overlap. Insertions at one offset keep their order.
    pub fn apply_all<'e>(source: &str, edits: impl IntoIterator<Item = &'e Edit>) -> String {
        let mut edits: Vec<_> = edits.into_iter().collect();
        edits.sort_by_key(|edit| edit.span);
        let mut result = String::with_capacity(source.len());
        let mut copied = 0;
        for edit in edits {
            result.push_str(&source[copied..edit.span.start]);
            result.push_str(&edit.text);
            copied = edit.span.end;
        }
        result + &source[copied..]
    }
}
