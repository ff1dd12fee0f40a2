//! The check's outcome as an answer with its reason, in the session's permission mode.

use skill_lsp_syntax::shell;

use super::policy::Policy;
use super::{Access, Assumed, Obstacle, Outcome, Rule, run};
use crate::Document;
use crate::harness::claude::settings::Mode;
use crate::harness::{Grant, Permission, Verdict};
use crate::wording::{code, list};

pub(crate) fn verdict(document: &Document<'_>, command: &str) -> Verdict {
    let judge =
        |assumed| run(document, command, assumed, |outcome| answer(document, command, outcome));
    let verdict = judge(Assumed::default());
    if verdict.permission == Permission::Refused && Policy::of(document).hangs_on_trust() {
        let trusted = judge(Assumed { trusted: true, ..Assumed::default() });
        if trusted.permission != Permission::Refused {
            let reason = "the project's settings allow it only if the folder is trusted, which is not on record";
            return Verdict { granted_by: Some(Grant::Settings), ..Verdict::unknown(reason) };
        }
    }
    verdict
}

/// Whether a want of approval aborts even in auto mode, as it does in a fork that names its agent.
pub(crate) fn aborts_in_auto_mode(document: &Document<'_>) -> bool {
    let text = |key| document.field(key).and_then(|field| field.value.as_str());
    text("context") == Some("fork") && text("agent").is_some()
}

fn answer(document: &Document<'_>, command: &str, outcome: Outcome<'_>) -> Verdict {
    let obstacles = match outcome {
        Ok(rules) => return allowed(rules),
        Err(obstacles) => obstacles,
    };
    let (first, mode) = (&obstacles[0], Policy::of(document).mode);
    let reason = first.reason(command);
    match first {
        Obstacle::ControlCharacter(_) | Obstacle::Denied { .. } => Verdict::refused(reason),
        Obstacle::Unrecorded(_) => Verdict::unknown(reason),
        _ if mode == Mode::BypassPermissions => {
            Verdict::unknown("we have no recording of the mode `bypassPermissions`")
        }
        _ => Verdict {
            left_to_model: mode == Mode::Auto && !aborts_in_auto_mode(document),
            ..Verdict::refused(reason)
        },
    }
}

fn allowed(mut rules: Vec<&Rule>) -> Verdict {
    rules.dedup_by_key(|rule| &rule.text);
    let grant = match rules.iter().map(|rule| rule.source.is_none()).max() {
        None => return Verdict::allowed(Grant::ReadOnly, "it needs no approval"),
        Some(true) => Grant::Frontmatter,
        Some(false) => Grant::Settings,
    };
    let verb = if rules.len() == 1 { "covers" } else { "cover" };
    Verdict::allowed(
        grant,
        format!("{} {verb} it", list(rules.iter().map(|rule| rule.describe()), "and")),
    )
}

impl Obstacle {
    /// A clause that follows "because".
    pub fn reason(&self, command: &str) -> String {
        match self {
            Self::ControlCharacter(c) => {
                format!("it holds the control character {}", code(&c.to_string()))
            }
            Self::Denied { rule, .. } => format!("{rule} denies it"),
            Self::Asked { rule, .. } => format!("{rule} asks for approval"),
            Self::Construct { what, .. } => format!("the permission check rejects {what}"),
            Self::Path { access: Access::Read, written, .. } => {
                format!("{} is outside the project and no `Read(…)` rule covers it", code(written))
            }
            Self::Path { written, .. } => {
                format!("it writes to {} and no `Edit(…)` rule covers that", code(written))
            }
            Self::Uncovered(index) => {
                let script = shell::parse(command);
                let part =
                    script.commands.get(*index).map_or(command, |part| part.span().text(command));
                format!("no `allowed-tools` rule covers {}", code(part))
            }
            Self::Unrecorded(what) => {
                format!("we have no recording of how the check treats {what}")
            }
        }
    }
}
