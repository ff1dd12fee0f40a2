//! Markdown that is parsed only around the offsets that are asked about.
//!
//! An unindented line after an empty one ends every open block, but for a code fence or raw HTML
//! at the top level. Outside those the text can be cut there, and each piece parsed alone.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ops::Deref;

use memchr::{memchr, memchr_iter, memmem, memrchr_iter};

use super::{Code, Heading, Link, Markdown};
use crate::Span;

/// Dereferences to the structure of the whole body, which costs far more than a question does.
pub struct LazyMarkdown<'a> {
    text: &'a str,
    start: usize,
    whole: OnceCell<Markdown<'a>>,
    /// By their start. They include every stretch that may not be cut.
    pieces: OnceCell<RefCell<Pieces<'a>>>,
}

type Pieces<'a> = BTreeMap<usize, Piece<'a>>;

struct Piece<'a> {
    end: usize,
    parsed: Option<Box<Markdown<'a>>>,
}

impl<'a> Deref for LazyMarkdown<'a> {
    type Target = Markdown<'a>;

    fn deref(&self) -> &Markdown<'a> {
        self.whole.get_or_init(|| Markdown::parse(self.text, self.start))
    }
}

impl<'a> LazyMarkdown<'a> {
    /// For `text[start..]`. Spans are offsets into `text`.
    pub fn new(text: &'a str, start: usize) -> Self {
        Self { text, start, whole: OnceCell::new(), pieces: OnceCell::new() }
    }

    pub fn code_at(&self, offset: usize) -> Option<Code<'a>> {
        self.around(offset, |markdown| at(&markdown.code, |code| code.span, offset))
    }

    pub fn is_in_code(&self, offset: usize) -> bool {
        self.code_at(offset).is_some()
    }

    pub fn is_in_code_block(&self, offset: usize) -> bool {
        self.code_at(offset).is_some_and(Code::is_block)
    }

    pub fn is_in_comment(&self, offset: usize) -> bool {
        self.around(offset, |markdown| at(&markdown.comments, |&span| span, offset)).is_some()
    }

    /// The link or image whose target starts at `offset`.
    pub fn link_to(&self, offset: usize) -> Option<Link> {
        self.around(offset, |Markdown { links, .. }| {
            // An image in a link's label comes after the link, and ends before it.
            let later = links.partition_point(|link| link.span.start <= offset);
            links[..later].iter().rev().take(4).copied().find(|link| link.target.start == offset)
        })
    }

    /// The last heading that starts at or before `offset`.
    pub fn heading_above(&self, offset: usize) -> Option<Heading> {
        /// Past this many, one parse of everything keeps a run of questions linear.
        const MOST_PIECES: usize = 32;
        let last = |Markdown { headings, .. }: &Markdown<'_>| {
            headings[..headings.partition_point(|it| it.span.start <= offset)].last().copied()
        };
        let mut end = self.text.len().min(offset + 1);
        for _ in 0..MOST_PIECES {
            match self.in_piece(end.checked_sub(1)?, last)? {
                (_, Some(heading)) => return Some(heading),
                (start, None) => end = start,
            }
        }
        last(self)
    }

    fn around<T>(&self, offset: usize, ask: impl FnOnce(&Markdown<'a>) -> Option<T>) -> Option<T> {
        self.in_piece(offset, ask)?.1
    }

    /// The start of the piece that holds `offset`, and that piece's answer.
    fn in_piece<T>(
        &self,
        offset: usize,
        ask: impl FnOnce(&Markdown<'a>) -> T,
    ) -> Option<(usize, T)> {
        let text = self.text;
        if !(self.start..text.len()).contains(&offset) {
            return None;
        }
        if let Some(whole) = self.whole.get() {
            return Some((self.start, ask(whole)));
        }
        let mut pieces =
            self.pieces.get_or_init(|| uncuttable(text, self.start).into()).borrow_mut();
        let start = match pieces.range(..=offset).next_back() {
            Some((&start, piece)) if offset < piece.end => start,
            earlier => cut_before(text, earlier.map_or(self.start, |(_, piece)| piece.end), offset),
        };
        let next = pieces.range(offset + 1..).next().map_or(text.len(), |(&next, _)| next);
        let piece = (pieces.entry(start))
            .or_insert_with(|| Piece { end: cut_after(&text[..next], offset), parsed: None });
        let parse = || Markdown::parse(&text[..piece.end], start).into();
        Some((start, ask(piece.parsed.get_or_insert_with(parse))))
    }
}

fn at<T: Copy>(items: &[T], span: impl Fn(&T) -> Span, offset: usize) -> Option<T> {
    let index = items.partition_point(|item| span(item).end <= offset);
    items.get(index).copied().filter(|item| span(item).contains(offset))
}

fn is_cut(text: &str, at: usize) -> bool {
    let (before, after) = text.as_bytes().split_at(at);
    matches!(before, [.., b'\n', b'\n'] | [.., b'\n', b'\r', b'\n'])
        && after.first().is_some_and(|&byte| byte > b' ')
}

/// The last cut up to `offset`, or else `floor`.
fn cut_before(text: &str, floor: usize, offset: usize) -> usize {
    let lines = memrchr_iter(b'\n', &text.as_bytes()[floor..offset]);
    lines.map(|at| floor + at + 1).find(|&at| is_cut(text, at)).unwrap_or(floor)
}

/// The first cut after `offset`, or else the end.
fn cut_after(text: &str, offset: usize) -> usize {
    let lines = memchr_iter(b'\n', text.as_bytes().get(offset..).unwrap_or_default());
    lines.map(|at| offset + at + 1).find(|&at| is_cut(text, at)).unwrap_or(text.len())
}

/// The pieces that hold the fences and the raw HTML of the top level.
fn uncuttable(text: &str, start: usize) -> Pieces<'_> {
    let bytes = text.as_bytes();
    // The parser takes a lone carriage return for a line's end in some places and not in others.
    if memchr_iter(b'\r', bytes).any(|at| bytes.get(at + 1) != Some(&b'\n')) {
        return [(start, Piece { end: text.len(), parsed: None })].into();
    }
    let (lines, mut pieces, mut done) = (marked_lines(text, start), Vec::new(), start);
    for (index, line) in lines.iter().enumerate() {
        if line.start < done {
            continue;
        }
        let later = lines[index + 1..].iter().map(|line| line.text(text));
        let (start, piece) = match fence_end(text, line.text(text), later) {
            Some(end) => (line.start, Piece { end, parsed: None }),
            None => {
                let start = cut_before(text, done, line.start);
                (start, closed_piece(text, start, line.start))
            }
        };
        done = piece.end;
        pieces.push((start, piece));
    }
    pieces.into_iter().collect()
}

/// The lines that may open or close a fence or open raw HTML at the top level, with their endings.
fn marked_lines(text: &str, start: usize) -> Vec<Span> {
    let body = &text.as_bytes()[start..];
    let line_of = |mark: usize| {
        let indent = body[..mark].iter().rev().take(3).take_while(|&&byte| byte == b' ').count();
        matches!(body[..mark - indent].last(), None | Some(b'\n')).then(|| {
            let end = memchr(b'\n', &body[mark..]).map_or(body.len(), |at| mark + at + 1);
            Span::new(mark - indent, end).shifted(start)
        })
    };
    let fences = memmem::find_iter(body, "```").chain(memmem::find_iter(body, "~~~"));
    let mut lines: Vec<_> = fences.chain(memchr_iter(b'<', body)).filter_map(line_of).collect();
    lines.sort();
    lines
}

/// Where the fence ends that `opener` starts. `None` unless it plainly starts one at the top level.
fn fence_end<'t>(
    text: &str,
    opener: &str,
    mut later: impl Iterator<Item = &'t str>,
) -> Option<usize> {
    let mark = opener.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let (fence, info) = opener.split_at(opener.len() - opener.trim_start_matches(mark).len());
    if info.contains('`') {
        return None;
    }
    let closer = later.find(|line| {
        let line = line.trim_start_matches(' ');
        line.starts_with(fence) && line.trim_start_matches(mark).trim_ascii().is_empty()
    });
    let Some(closer) = closer else { return Some(text.len()) };
    let is_plain = closer.bytes().all(|byte| !matches!(byte, b'\t' | b'\x0c'));
    is_plain.then(|| Span::of_slice(closer, text).end)
}

/// A piece from `start` to beyond `offset` in which, the parser says, every block is closed.
fn closed_piece(text: &str, start: usize, offset: usize) -> Piece<'_> {
    let mut end = cut_after(text, offset);
    loop {
        let (markdown, is_open) = Markdown::parse_part(&text[..end], start);
        if !is_open || end == text.len() {
            return Piece { end, parsed: Some(markdown.into()) };
        }
        // Doubling keeps the work linear.
        end = cut_after(text, end + (end - start));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[rustfmt::skip]
    const PARTS: &[&str] = &[
        "\n", "\n", "\n", "\n\n", "\n\n", "\r\n", "\r\n\r\n", " ", "  ", "    ", "\t", "a", "é",
        "```", "\n```", "\n```\n", "\n  ```\n", "````", "\n~~~", "`", "`a`", "- ", "\n- ", "1. ", "> ",
        "<!--", "-->", "\n<div>", "\n<pre>", "</pre>", "<?", "[a](b)", "[![a](b)](c)", "# ", "---",
    ];

    proptest! {
        #![proptest_config(Config { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn pieces_agree_with_the_whole(parts in prop::collection::vec(select(PARTS), 0..40), backwards: bool) {
            let text = format!("```\n{}", parts.concat());
            let [lazy, whole] = [(); 2].map(|()| LazyMarkdown::new(&text, 4));
            _ = &*whole;
            let mut offsets: Vec<_> = (0..text.len()).filter(|&at| text.as_bytes()[at] > b' ').collect();
            if backwards {
                offsets.reverse();
            }
            for at in offsets {
                // An unclosed block in a list takes in more or fewer empty lines.
                let answers = |markdown: &LazyMarkdown<'_>| {
                    let code = markdown.code_at(at).map(|it| (it.span.start, it.span.text(&text).trim_end(), it.is_block()));
                    (code, markdown.is_in_comment(at), markdown.link_to(at), markdown.heading_above(at))
                };
                prop_assert_eq!(answers(&lazy), answers(&whole), "at {} of {:?}", at, text);
            }
        }
    }
}
