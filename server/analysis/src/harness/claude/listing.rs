//! The list of skills that the model is given.

use crate::catalog::{Catalog, Listing};
use crate::place::Session;
use crate::{Document, Workspace};

pub(super) fn entry(_document: &Document<'_>) -> Option<String> {
    None // PENDING
}

pub(super) fn listing(_workspace: &Workspace, _session: &Session, _catalog: &Catalog) -> Listing {
    Listing::default() // PENDING
}
