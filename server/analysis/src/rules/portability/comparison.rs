//! A body's placeholders and injections as each further target finds them.

use skill_lsp_syntax::Span;
use skill_lsp_syntax::template::Template;

use crate::place::Role;
use crate::targets::profile::Expansion;
use crate::targets::{Reader, titles};
use crate::{Document, Finding};

pub(super) struct Reading {
    pub reader: Reader,
    pub expansion: Expansion,
    /// Empty where the tables say that nothing is live.
    pub template: Template,
}

impl Reading {
    fn of(doc: &Document<'_>, reader: Reader) -> Option<Self> {
        let harness = reader.target.harness();
        let expansion = match doc.place.role {
            Role::Skill => reader.target.profile().expansion,
            _ => harness.map_or(Expansion::Unknown, |_| Expansion::Always),
        };
        let template = match expansion {
            Expansion::Always | Expansion::WhenTyped => {
                harness?.harness().template(&doc.read_by(harness?))
            }
            Expansion::Never | Expansion::Undocumented => Template::default(),
            Expansion::Unknown => return None,
        };
        Some(Self { reader, expansion, template })
    }
}

pub(super) fn readings<'d>(doc: &'d Document<'_>) -> &'d [Reading] {
    doc.memo::<Vec<Reading>>(|| {
        let mut readers =
            super::codex_itself(doc).into_iter().chain(doc.compared_readers()).peekable();
        let body = || doc.body().text(doc.text).as_bytes();
        if readers.peek().is_none() || memchr::memchr2(b'$', b'!', body()).is_none() {
            return Vec::new();
        }
        readers.filter_map(|reader| Reading::of(doc, reader)).collect()
    })
}

/// One kind of change: where it happens, and for whom.
pub(super) struct Change {
    pub spans: Vec<Span>,
    readers: Vec<Reader>,
    is_loud: bool,
}

impl Change {
    /// `None` if `spans_for` finds nothing for any target.
    pub fn find(doc: &Document<'_>, spans_for: impl Fn(&Reading) -> Vec<Span>) -> Option<Self> {
        let mut change = Self { spans: Vec::new(), readers: Vec::new(), is_loud: false };
        for reading in readings(doc) {
            let spans = spans_for(reading);
            if !spans.is_empty() {
                change.is_loud |=
                    reading.reader.is_loud() && reading.expansion != Expansion::Undocumented;
                change.readers.push(reading.reader);
                if change.spans.is_empty() {
                    change.spans = spans;
                }
            }
        }
        (!change.spans.is_empty()).then_some(change)
    }

    /// "Codex", or "OpenCode V2 and probably Cursor".
    pub fn whom(&self) -> String {
        let (guessed, known): (Vec<_>, Vec<_>) = (self.readers.iter())
            .partition(|reader| reader.target.profile().expansion == Expansion::Undocumented);
        match (titles(&known), titles(&guessed)) {
            (known, guessed) if guessed.is_empty() => known,
            (known, guessed) if known.is_empty() => format!("{guessed}, as far as is known"),
            (known, guessed) => format!("{known}, and probably {guessed}"),
        }
    }

    /// One finding at the first place, which links to the next few.
    pub fn finding(&self, doc: &Document<'_>, message: String) -> Finding {
        const MOST_RELATED: usize = 10;
        let finding = Finding::new(self.spans[0], message).loud_if(self.is_loud);
        self.spans[1..].iter().take(MOST_RELATED).fold(finding, |finding, span| {
            finding.related(doc.path, doc.lines().line_of(span.start), "The same here")
        })
    }
}
