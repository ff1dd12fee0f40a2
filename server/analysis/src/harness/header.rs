//! What a harness makes of a file's frontmatter.

use skill_lsp_syntax::Span;
use skill_lsp_syntax::yaml::{Error, Fields};

#[derive(Clone, Debug, Default)]
pub struct Header {
    pub status: Status,
    /// The YAML between the markers, as this harness cuts it.
    pub yaml: Option<Span>,
    /// The fields that it reads. Spans point into the file, also after a repair.
    pub fields: Fields,
    pub body_start: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Status {
    /// The harness sees no frontmatter.
    #[default]
    Absent,
    Parsed,
    /// Invalid YAML that the harness mends by quoting these values.
    Repaired {
        cause: Error,
        quoted: Vec<Span>,
    },
    /// The file loads, without any field.
    Dropped(Error),
    /// The file does not load.
    Rejected(Error),
}

impl Header {
    pub fn is_intact(&self) -> bool {
        matches!(self.status, Status::Parsed | Status::Repaired { .. })
    }
}
