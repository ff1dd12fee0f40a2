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
    /// The places where it happens for the target that has most, and all who share the first.
    pub fn find(doc: &Document<'_>, spans_for: impl Fn(&Reading) -> Vec<Span>) -> Option<Self> {
        let all: Vec<_> = readings(doc).iter().map(|it| (it, spans_for(it))).collect();
        let spans = all.iter().map(|(_, spans)| spans).max_by_key(|spans| spans.len())?;
        let first = spans.first()?;
        let sharing = all.iter().filter(|(_, spans)| spans.contains(first)).map(|&(it, _)| it);
        let is_loud = |it: &Reading| it.reader.is_loud() && it.expansion != Expansion::Undocumented;
        Some(Self {
            spans: spans.clone(),
            readers: sharing.clone().map(|it| it.reader).collect(),
            is_loud: sharing.into_iter().any(is_loud),
        })
    }

    /// "Codex", or "OpenCode V2 and probably Cursor".
    pub fn whom(&self) -> String {
        let (guessed, known): (Vec<_>, Vec<_>) = (self.readers.iter())
            .partition(|reader| reader.target.profile().expansion == Expansion::Undocumented);
        match (titles(&known), titles(&guessed)) {
            (known, guessed) if guessed.is_empty() => known,
            (known, guessed) if known.is_empty() && guessed.ends_with(')') => guessed,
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
