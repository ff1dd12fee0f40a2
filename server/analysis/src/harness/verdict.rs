//! Whether an injected command may run.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Permission {
    Allowed,
    Refused,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Grant {
    Frontmatter,
    Settings,
    ReadOnly,
    /// The harness asks nobody.
    Unchecked,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub permission: Permission,
    pub granted_by: Option<Grant>,
    /// A refusal that hands the command to the model, as in auto mode, instead of aborting.
    pub left_to_model: bool,
    /// A clause that follows "because", such as "no rule covers `npm test`".
    pub reason: String,
}

impl Verdict {
    pub fn allowed(grant: Grant, reason: impl Into<String>) -> Self {
        Self {
            permission: Permission::Allowed,
            granted_by: Some(grant),
            left_to_model: false,
            reason: reason.into(),
        }
    }

    pub fn refused(reason: impl Into<String>) -> Self {
        Self {
            permission: Permission::Refused,
            granted_by: None,
            left_to_model: false,
            reason: reason.into(),
        }
    }

    pub fn unknown(reason: impl Into<String>) -> Self {
        Self { permission: Permission::Unknown, ..Self::refused(reason) }
    }
}
