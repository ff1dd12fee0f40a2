//! Skills that others send the model to read as a file, whether or not they can be started.

use crate::Document;
use crate::catalog::Entry;
use crate::files::name_of;
use crate::place::{Role, SKILL_FILE};

impl Document<'_> {
    /// Whether `other` names this skill's file by its path.
    pub(crate) fn is_read_from(&self, other: &Entry) -> bool {
        let path = format!("/{}/{SKILL_FILE}", name_of(self.folder()));
        self.place.role == Role::Skill
            && *other.path != *self.path
            && self.workspace.files().read(&other.path).is_ok_and(|text| text.contains(&path))
    }
}
