//! The names that Claude Code ships, as recorded from the version in its `Facts`.

use super::settings::Settings;
use crate::catalog::Shipped;

const COMMANDS: &str = "\
    __remote-workflow agents auto-mode-setup autocompact clear color compact config context \
    effort fast focus goal heapdump init insights list-agents mcp model output-style recap \
    reload-plugins reload-skills rename security-review team-onboarding usage \
    workflow-launch-exec";

const SKILLS: &str = "\
    batch claude-api code-review dataviz debug deep-research doctor fewer-permission-prompts \
    keybindings-help loop plugin-authoring run run-skill-generator simplify update-config verify \
    workflow-authoring";

/// Found by trying names, so possibly incomplete.
const TERMINAL_COMMANDS: &str = "\
    add-dir advisor allowed-tools android app artifacts autofix-pr background bashes bg branch \
    brief btw buddy bug cd checkpoint chrome continue copy desktop diff exit export extra-usage \
    feedback fork help hooks ide import install-github-app install-slack-app ios keybindings \
    login logout marketplace memory mobile passes permissions plan plugin plugins powerup \
    privacy-settings quit radio rc release-notes remote-control remote-env resume rewind \
    routines sandbox schedule scroll-speed session setup-bedrock setup-vertex share skills \
    status statusline stickers subtask tasks teleport terminal-setup theme tp tui undo \
    usage-credits vim voice web-setup workflows";

/// Further names that a plugin's skill cannot take as its bare name.
const RESERVED: &str = "\
    artifact-capabilities artifact-diagramming claude-in-chrome commit design design-sync \
    rate-limit-options remote restart skill-doctor slides stop ultrareview update upgrade";

const ALIASES: &[(&str, &str)] = &[
    ("checkup", "doctor"),
    ("cost", "usage"),
    ("name", "rename"),
    ("new", "clear"),
    ("peers", "list-agents"),
    ("proactive", "loop"),
    ("reset", "clear"),
    ("review", "code-review"),
    ("settings", "config"),
    ("stats", "usage"),
];

pub(super) const AGENTS: &[&str] =
    &["claude", "Explore", "general-purpose", "Plan", "statusline-setup"];

/// The entries in the model's listing, each with its width in columns.
pub(super) const LISTED: &[(&str, usize)] = &[
    ("dataviz", 1447),
    ("update-config", 707),
    ("keybindings-help", 248),
    ("code-review", 1075),
    ("simplify", 188),
    ("fewer-permission-prompts", 191),
    ("loop", 344),
    ("claude-api", 1184),
    ("workflow-authoring", 252),
    ("run", 368),
    ("plugin-authoring", 275),
    ("init", 67),
    ("security-review", 90),
];

pub(super) fn shipped(settings: &Settings) -> impl Iterator<Item = (&'static str, Shipped)> {
    let all = |names: &'static str, kind| names.split(' ').map(move |name| (name, kind));
    let skills = all(SKILLS, Shipped::Skill).filter(|(name, _)| !is_disabled(name, settings));
    let aliases = ALIASES.iter().map(|&(alias, name)| (alias, Shipped::Alias(name)));
    all(TERMINAL_COMMANDS, Shipped::TerminalCommand)
        .chain(all(COMMANDS, Shipped::Command))
        .chain(skills)
        .chain(aliases)
}

/// Whether `disableBundledSkills` takes a shipped skill out of the menu and the listing.
pub(super) fn is_disabled(name: &str, settings: &Settings) -> bool {
    settings.bundled_skills_disabled && !matches!(name, "doctor" | "plugin-authoring")
}

pub(super) fn is_reserved(name: &str) -> bool {
    RESERVED.split(' ').any(|reserved| reserved == name)
}
