//! Byte offsets to lines and columns, and back. Lines end in LF, CRLF or CR, as in LSP.

use crate::{Span, js};

/// What a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Utf8,
    Utf16,
    Char,
}

impl Unit {
    pub fn count(self, text: &str) -> usize {
        match self {
            Self::Utf8 => text.len(),
            Self::Utf16 => js::length(text),
            Self::Char => text.chars().count(),
        }
    }
}

/// A position, counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineColumn {
    pub line: usize,
    pub column: usize,
}

pub struct LineIndex<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        let bytes = text.as_bytes();
        let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
        Self { text, starts: std::iter::once(0).chain(breaks.map(|at| at + 1)).collect() }
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset) - 1
    }

    /// A line without its ending. Past the last line, the empty span at the end of the text.
    pub fn line(&self, line: usize) -> Span {
        let start_of = |line: usize| self.starts.get(line).copied().unwrap_or(self.text.len());
        let whole = &self.text[start_of(line)..start_of(line.saturating_add(1))];
        Span::of_slice(whole.trim_end_matches(['\r', '\n']), self.text)
    }

    pub fn position(&self, offset: usize, unit: Unit) -> LineColumn {
        let line = self.line_of(offset);
        LineColumn { line, column: unit.count(&self.text[self.starts[line]..offset]) }
    }

    /// The offset of a position, clamped to its line and to a character boundary.
    pub fn offset(&self, position: LineColumn, unit: Unit) -> usize {
        let line = self.line(position.line);
        let mut column = 0;
        let reached = line.text(self.text).char_indices().find(|&(_, c)| {
            column += unit.count(c.encode_utf8(&mut [0; 4]));
            column > position.column
        });
        reached.map_or(line.end, |(at, _)| line.start + at)
    }
}

/// The line that holds `offset`, without its ending.
///
/// It looks no further than 2 KB each way, so that many calls on one huge line stay linear.
pub fn line_around(text: &str, offset: usize) -> Span {
    const REACH: usize = 2048;
    let from = text.ceil_char_boundary(offset.saturating_sub(REACH));
    let to = text.floor_char_boundary(offset + REACH);
    let bytes = text.as_bytes();
    let start =
        memchr::memrchr2(b'\n', b'\r', &bytes[from..offset]).map_or(from, |at| from + at + 1);
    let end = memchr::memchr2(b'\n', b'\r', &bytes[offset..to]).map_or(to, |at| offset + at);
    Span::new(start, end)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "a\r\n😀é x\rlast\u{2028}line";

    #[test]
    fn columns_follow_the_unit() {
        let (index, x) = (LineIndex::new(TEXT), TEXT.find('x').unwrap());
        for (unit, column) in [(Unit::Utf8, 7), (Unit::Utf16, 4), (Unit::Char, 3)] {
            assert_eq!(index.position(x, unit), LineColumn { line: 1, column });
            assert_eq!(index.offset(LineColumn { line: 1, column }, unit), x);
        }
        assert_eq!(index.line_of(TEXT.len()), 2);
    }

    #[test]
    fn positions_out_of_range_are_clamped() {
        let offset =
            |line, column| LineIndex::new(TEXT).offset(LineColumn { line, column }, Unit::Utf16);
        assert_eq!([offset(0, 99), offset(1, 1), offset(99, 0)], [1, 3, TEXT.len()]);
    }
}
