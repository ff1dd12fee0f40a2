//! Splitting off the frontmatter, and parsing it in up to three attempts.

use crate::Document;
use crate::harness::Header;

pub(super) fn header(_document: &Document<'_>) -> Header {
    Header::default() // PENDING
}
