//! How an injected command is handed to bash.

use skill_lsp_syntax::js;

use super::settings::Settings;
use crate::Document;

pub(super) const NO_OUTPUT: &str = "(Bash completed with no output)";
/// What a preview shows for `${CLAUDE_SESSION_ID}`.
pub(super) const SESSION_ID: &str = "<session-id>";

/// The text for `bash -c`. On the left of `&&`, `set -e` has no effect, as in Claude Code.
pub(super) fn script(document: &Document<'_>, command: &str) -> String {
    let settings = Settings::of(document.workspace, &document.place.session);
    let exports = settings.env.iter().filter(|(name, _)| name.chars().all(js::is_word));
    let exports: String =
        exports.map(|(name, value)| format!(" {name}={}", quoted(value))).collect();
    let command = command.replace(SESSION_ID, "00000000-0000-4000-8000-000000000000");
    format!("export CLAUDECODE=1{exports}; eval {} && :", quoted(&command))
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
