//! The names that a configuration may use. The JSON schema is made from them.

use super::Level;
use crate::Severity;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Key {
    Targets,
    PermissionMode,
    KnownKeys,
    KnownTools,
    KnownModels,
    Rules,
    Exclude,
    Overrides,
    Paths,
}

/// The keys that can differ from file to file.
const PER_FILE: [(&str, Key); 6] = [
    ("targets", Key::Targets),
    ("permission-mode", Key::PermissionMode),
    ("known-keys", Key::KnownKeys),
    ("known-tools", Key::KnownTools),
    ("known-models", Key::KnownModels),
    ("rules", Key::Rules),
];

pub(super) fn at_top() -> Vec<(&'static str, Key)> {
    [&PER_FILE[..], &[("exclude", Key::Exclude), ("overrides", Key::Overrides)]].concat()
}

pub(super) fn in_override() -> Vec<(&'static str, Key)> {
    [&[("paths", Key::Paths)], &PER_FILE[..]].concat()
}

pub(super) const LEVELS: [(&str, Level); 5] = [
    ("error", Level::At(Severity::Error)),
    ("warning", Level::At(Severity::Warning)),
    ("info", Level::At(Severity::Info)),
    ("hint", Level::At(Severity::Hint)),
    ("off", Level::Off),
];

/// As Claude Code's settings spell them. `manual` is another name for `default`.
pub const PERMISSION_MODES: [&str; 7] =
    ["default", "manual", "acceptEdits", "plan", "dontAsk", "auto", "bypassPermissions"];
