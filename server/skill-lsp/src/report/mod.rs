//! The formats that other programs read. They have their own types, so that internals can move.

pub mod findings;
pub mod github;
pub mod list;
pub mod render;
pub mod sarif;
pub mod text;

use std::path::Path;

use skill_lsp_analysis::files::inside;

/// `path` relative to `cwd` where it lies below it.
pub fn shown_path(path: &Path, cwd: &Path) -> String {
    let shown = inside(cwd, path).unwrap_or(path).to_string_lossy();
    if cfg!(windows) { shown.replace('\\', "/") } else { shown.into_owned() }
}
