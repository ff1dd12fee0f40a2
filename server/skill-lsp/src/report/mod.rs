//! The formats that other programs read. They have their own types, so that internals can move.

pub mod findings;
pub mod github;
pub mod list;
pub mod render;
pub mod sarif;
pub mod text;

use std::path::Path;

/// `path` relative to `cwd` where it lies below it.
pub fn shown_path(path: &Path, cwd: &Path) -> String {
    let shown = path.strip_prefix(cwd).unwrap_or(path).to_string_lossy();
    shown.replace(std::path::MAIN_SEPARATOR, "/")
}
