//! The settings files of a session, merged.

use std::sync::Arc;

use crate::Workspace;
use crate::place::Session;

#[derive(Debug, Default)]
pub(crate) struct Settings {
    /// `disableSkillShellExecution`.
    pub shell_disabled: bool,
}

impl Settings {
    pub fn of(workspace: &Workspace, session: &Session) -> Arc<Self> {
        workspace.memo(&session.cwd, Self::default) // PENDING
    }
}
