//! The files that V1 attaches for `@path`.

use std::path::PathBuf;

use rustc_hash::FxHashSet;
use skill_lsp_syntax::template::opencode::mentions;

use crate::Document;

/// Where `@path` leads: from the repository's root, not from the working folder or the file.
pub(crate) fn resolve(document: &Document<'_>, path: &str) -> PathBuf {
    let (workspace, cwd) = (document.workspace, &document.place.session.cwd);
    let root = workspace.repository(cwd).unwrap_or_else(|| cwd.clone());
    super::config::resolve(workspace, &root, path)
}

/// The files and folders that go to the model with `prompt`.
pub(super) fn attached(document: &Document<'_>, prompt: &str) -> Vec<PathBuf> {
    let mut seen = FxHashSet::default();
    mentions(prompt, 0)
        .map(|mention| mention.text(prompt))
        .filter(|&path| seen.insert(path))
        .map(|path| resolve(document, path))
        .filter(|path| document.workspace.files().kind(path).is_some())
        .collect()
}
