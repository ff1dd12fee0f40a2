//! Whether a file is for the user alone.

use skill_lsp_syntax::yaml::Field;

use crate::Document;
use crate::harness::opencode::config::permission::Permissions;
use crate::harness::opencode::{OpenCode, config_files};

pub(crate) const GUARD_FIELD: &str = "disable-model-invocation";

impl Document<'_> {
    /// `disable-model-invocation: true`, whether or not this harness reads it.
    pub(crate) fn guard_field(&self) -> Option<&Field> {
        self.fields().get(GUARD_FIELD).filter(|field| field.value.is_truthy())
    }

    /// By its fields, its policy file or one of OpenCode's `permission.skill` rules.
    pub(crate) fn is_kept_from_model(&self) -> bool {
        let identity = &self.summary().identity;
        identity.hidden_from_model
            || OpenCode::of(self.facts().id).is_some_and(|generation| {
                let files = config_files(self.workspace, &self.place.session);
                let permissions =
                    Permissions::new(generation, files.iter().filter_map(|file| file.root()));
                permissions.denier()(identity.label.as_ref().unwrap_or(&self.place.id))
            })
    }
}
