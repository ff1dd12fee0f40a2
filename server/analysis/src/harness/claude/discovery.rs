//! Which files load in a session.

use crate::Workspace;
use crate::catalog::Catalog;
use crate::place::Session;

pub(super) fn discover(_workspace: &Workspace, _session: &Session) -> Catalog {
    Catalog::default() // PENDING
}
