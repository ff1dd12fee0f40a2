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

/// Counting line breaks is far quicker than listing them, so only a block is ever listed.
const BLOCK_BYTES: usize = 128;

pub struct LineIndex<'a> {
    text: &'a str,
    /// How many lines have ended at the end of each block.
    ended: Vec<usize>,
    has_returns: bool,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        let has_returns = memchr::memchr(b'\r', text.as_bytes()).is_some();
        let index = Self { text, ended: Vec::new(), has_returns };
        let mut lines = 0;
        let ended = (0..text.len().div_ceil(BLOCK_BYTES)).map(|block| {
            let start = block * BLOCK_BYTES;
            lines += match text.as_bytes()[start..].first_chunk::<BLOCK_BYTES>() {
                // With its length known, this is a few vector instructions.
                Some(whole) if !has_returns => line_feeds(whole),
                _ => index.count(start, text.len().min(start + BLOCK_BYTES)),
            };
            lines
        });
        Self { ended: ended.collect(), ..index }
    }

    /// The starts of the lines whose predecessors end in `from..to`.
    fn starts(&self, from: usize, to: usize) -> impl Iterator<Item = usize> {
        let bytes = self.text.as_bytes();
        let after =
            memchr::memchr2_iter(b'\n', b'\r', &bytes[from..to]).map(move |at| from + at + 1);
        after.filter(|&at| bytes[at - 1] == b'\n' || bytes.get(at) != Some(&b'\n'))
    }

    fn count(&self, from: usize, to: usize) -> usize {
        if self.has_returns {
            self.starts(from, to).count()
        } else {
            line_feeds(&self.text.as_bytes()[from..to])
        }
    }

    fn ended_before(&self, block: usize) -> usize {
        block.checked_sub(1).map_or(0, |previous| self.ended[previous])
    }

    fn start_of(&self, line: usize) -> usize {
        let (block, end) = (self.ended.partition_point(|&ended| ended < line), self.text.len());
        let Some(skipped) = (line - self.ended_before(block)).checked_sub(1) else { return 0 };
        self.starts(end.min(block * BLOCK_BYTES), end).nth(skipped).unwrap_or(end)
    }

    pub fn line_of(&self, offset: usize) -> usize {
        let offset = offset.min(self.text.len());
        let block = offset / BLOCK_BYTES;
        self.ended_before(block) + self.count(block * BLOCK_BYTES, offset)
    }

    /// A line without its ending. Past the last line, the empty span at the end of the text.
    pub fn line(&self, line: usize) -> Span {
        let whole = &self.text[self.start_of(line)..self.start_of(line.saturating_add(1))];
        Span::of_slice(whole.trim_end_matches(['\r', '\n']), self.text)
    }

    pub fn position(&self, offset: usize, unit: Unit) -> LineColumn {
        let line = self.line_of(offset);
        LineColumn { line, column: unit.count(&self.text[self.start_of(line)..offset]) }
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

/// In at most one block, so that the count fits in a byte.
#[inline(always)]
fn line_feeds(bytes: &[u8]) -> usize {
    bytes.iter().fold(0, |count: u8, &byte| count.wrapping_add(u8::from(byte == b'\n'))).into()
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
    fn lines_are_found_across_blocks() {
        for ending in ["\n", "\r\n", "\r"] {
            let lengths = (0..BLOCK_BYTES + 3).rev().chain([3 * BLOCK_BYTES, 0, 0]);
            let lines: Vec<_> = lengths.map(|length| "x".repeat(length)).collect();
            let text = lines.join(ending);
            let (index, mut start) = (LineIndex::new(&text), 0);
            for (number, line) in lines.iter().enumerate() {
                let span = Span::at(start, line.len());
                assert_eq!(index.line(number), span);
                assert_eq!([index.line_of(span.start), index.line_of(span.end)], [number; 2]);
                start = span.end + ending.len();
            }
        }
    }

    #[test]
    fn positions_out_of_range_are_clamped() {
        let offset =
            |line, column| LineIndex::new(TEXT).offset(LineColumn { line, column }, Unit::Utf16);
        assert_eq!([offset(0, 99), offset(1, 1), offset(99, 0)], [1, 3, TEXT.len()]);
    }
}
