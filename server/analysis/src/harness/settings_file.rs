//! A file of settings that a rename has to keep in step.

use std::path::PathBuf;

use skill_lsp_syntax::Span;

pub struct SettingsFile {
    /// It need not exist.
    pub path: PathBuf,
    /// An administrator's, which the author cannot change.
    pub is_managed: bool,
    /// Where the file's text names skills.
    pub skill_names: fn(&str) -> Vec<Span>,
}
