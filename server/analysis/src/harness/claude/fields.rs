//! The frontmatter keys, and what their values mean.

use crate::Document;
use crate::harness::{FieldSpec, Summary};

pub(super) const FIELDS: &[FieldSpec] = &[]; // PENDING

pub(super) fn summarize(_document: &Document<'_>) -> Summary {
    Summary::default() // PENDING
}
