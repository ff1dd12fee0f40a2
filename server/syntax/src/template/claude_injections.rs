//! The two injection forms of Claude Code.

use memchr::{memchr, memchr2, memmem, memrchr};

use super::{Form, Injection, Skipped};
use crate::{Span, js};

/// Both forms in `text[start..]`. They are found independently, so they may overlap.
pub fn find(text: &str, start: usize) -> Vec<Injection> {
    let mut injections = fences(text, start);
    injections.extend(inline(text, start));
    injections.sort_by_key(|injection| injection.span.start);
    injections
}

pub fn fences(text: &str, start: usize) -> Vec<Injection> {
    let bytes = text.as_bytes();
    let mut found: Vec<Injection> = Vec::new();
    let bangs = memchr::memchr_iter(b'!', &bytes[start..]).map(|at| start + at);
    for bang in bangs {
        let scanned = found.last().map_or(start, |last| last.span.end);
        if bang < scanned || !bytes[scanned..bang].ends_with(b"```") {
            continue;
        }
        let (opener, inside) = (bang - 3, bang + 1);
        let Some(length) = memmem::find(&bytes[inside..], b"```") else {
            let (span, command) = (Span::new(opener, inside), Span::at(inside, 0));
            found.push(Injection {
                span,
                command,
                form: Form::Fence,
                skipped: Some(Skipped::Unclosed),
            });
            break;
        };
        let span = Span::new(opener, inside + length + 3);
        found.push(Injection::new(text, span, Span::at(inside, length), Form::Fence));
    }
    found
}

pub fn inline(text: &str, start: usize) -> Vec<Injection> {
    let mut mask = Mask { bytes: &text.as_bytes()[start..], scanned: 0 };
    let mut matched_to = start;
    let mut found = Vec::new();
    for mut injection in inline_shapes(text, start) {
        let bang = injection.span.start;
        if bang < matched_to {
            continue;
        }
        let before = text[start..bang].chars().next_back();
        if mask.closes_span(bang + 1 - start) {
            injection.skipped = Some(Skipped::InCodeSpan);
        } else if let Some(before) = before.filter(|&c| !js::is_space(c)) {
            injection.skipped = Some(Skipped::GluedTo(before));
        } else {
            matched_to = injection.span.end;
        }
        found.push(injection);
    }
    found
}

/// Every `` !`…` `` in `text[start..]`, wherever it stands, overlapping ones too.
pub fn inline_shapes(text: &str, start: usize) -> impl Iterator<Item = Injection> {
    let bytes = text.as_bytes();
    memmem::find_iter(&bytes[start..], b"!`").filter_map(move |at| {
        let inside = start + at + 2;
        let length = memchr(b'`', &bytes[inside..]).filter(|&length| length > 0)?;
        let span = Span::new(start + at, inside + length + 1);
        Some(Injection::new(text, span, Span::at(inside, length), Form::Inline))
    })
}

/// Claude Code's notion of a code span: backticks paired from the left within one line, unless
/// the first follows `!` or another backtick.
struct Mask<'a> {
    bytes: &'a [u8],
    scanned: usize,
}

impl Mask<'_> {
    /// Calls must come in the order of the text.
    fn closes_span(&mut self, backtick: usize) -> bool {
        let bytes = self.bytes;
        let unscanned = bytes.get(self.scanned..backtick).unwrap_or_default();
        self.scanned += memrchr(b'\n', unscanned).map_or(0, |at| at + 1);
        while self.scanned < backtick {
            let Some(at) = memchr(b'`', &bytes[self.scanned..backtick]) else { break };
            let opener = self.scanned + at;
            self.scanned = opener + 1;
            let length = memchr2(b'`', b'\n', &bytes[opener + 1..]).unwrap_or(0);
            if length > 0 {
                self.scanned += length + 1;
                if self.scanned == backtick + 1 {
                    return !matches!(bytes[..opener].last(), Some(b'!' | b'`'));
                }
            }
        }
        self.scanned = self.scanned.max(backtick);
        false
    }
}
