//! What each target reads, honours and refuses.

use super::Target;

pub(crate) struct Profile {
    /// As in a sentence.
    pub title: &'static str,
    /// False where nobody has run it, and all this is only documented.
    pub is_observed: bool,
    /// Paths in a project that show that it is used there.
    pub signs: &'static [&'static str],
    /// Paths beside a `skills` folder that package it for this target.
    pub manifests: &'static [&'static str],
    pub skills: Folders,
    pub commands: Folders,
    /// Whether it finds `skills/group/name/SKILL.md`.
    pub reads_groups: bool,
    /// Whether `disable-model-invocation` keeps a skill from the model.
    pub honours_guard_field: bool,
    pub expansion: Expansion,
    /// What costs it a skill.
    pub refuses: &'static [Flaw],
}

/// Where one kind of file is read, strongest first.
pub(crate) struct Folders {
    pub project: &'static [&'static str],
    /// Below the home folder.
    pub personal: &'static [&'static str],
}

/// When the placeholders and injections in a skill are live.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Expansion {
    Always,
    /// Not when the model loads the skill.
    WhenTyped,
    Never,
    /// None is documented, or found in its source, but nobody has tried.
    Undocumented,
    Unknown,
}

/// Something in a skill's frontmatter that some targets accept and others do not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flaw {
    Bom,
    NoFrontmatter,
    /// Any, since the target has no repair. A target with a model is asked instead.
    InvalidYaml,
    NoName,
    NoDescription,
    LongName,
    NameCharacters,
    NameDiffers,
    LongDescription,
    ListHint,
    TextMetadata,
    NestedMetadata,
    LongCompatibility,
    ExtraKey,
}

const NOWHERE: Folders = Folders { project: &[], personal: &[] };

static CLAUDE_CODE: Profile = Profile {
    title: "Claude Code",
    is_observed: true,
    signs: &[".claude", "CLAUDE.md"],
    manifests: &[".claude-plugin"],
    skills: Folders { project: &[".claude/skills"], personal: &[".claude/skills"] },
    commands: Folders { project: &[".claude/commands"], personal: &[".claude/commands"] },
    reads_groups: false,
    honours_guard_field: true,
    expansion: Expansion::Always,
    refuses: &[],
};

const OPENCODE: Profile = Profile {
    title: "OpenCode V1",
    is_observed: true,
    signs: &[".opencode", "opencode.json", "opencode.jsonc"],
    manifests: &[],
    skills: Folders {
        project: &[".opencode/skills", ".opencode/skill", ".agents/skills", ".claude/skills"],
        personal: &[
            ".config/opencode/skills",
            ".config/opencode/skill",
            ".agents/skills",
            ".claude/skills",
        ],
    },
    commands: Folders {
        project: &[".opencode/commands", ".opencode/command"],
        personal: &[".config/opencode/commands", ".config/opencode/command"],
    },
    reads_groups: true,
    honours_guard_field: false,
    expansion: Expansion::WhenTyped,
    refuses: &[Flaw::NoFrontmatter, Flaw::NoName],
};

static OPENCODE_V2: Profile = Profile {
    title: "OpenCode V2",
    honours_guard_field: true,
    expansion: Expansion::Never,
    refuses: &[],
    ..OPENCODE
};

static CODEX: Profile = Profile {
    title: "Codex",
    is_observed: true,
    signs: &[".codex", ".agents/skills"],
    manifests: &[".codex-plugin"],
    skills: Folders {
        project: &[".agents/skills", ".codex/skills"],
        personal: &[".agents/skills", ".codex/skills"],
    },
    commands: NOWHERE,
    reads_groups: true,
    honours_guard_field: false,
    expansion: Expansion::Never,
    refuses: &[
        Flaw::Bom,
        Flaw::NoFrontmatter,
        Flaw::NoDescription,
        Flaw::LongName,
        Flaw::TextMetadata,
    ],
};

/// It names no folder and has no invocation, so only its limits are checked.
static AGENT_SKILLS: Profile = Profile {
    title: "the Agent Skills validator",
    is_observed: true,
    signs: &[],
    manifests: &[],
    skills: NOWHERE,
    commands: NOWHERE,
    reads_groups: true,
    honours_guard_field: true,
    expansion: Expansion::Unknown,
    refuses: &[
        Flaw::NoFrontmatter,
        Flaw::InvalidYaml,
        Flaw::NoName,
        Flaw::NoDescription,
        Flaw::LongName,
        Flaw::NameCharacters,
        Flaw::NameDiffers,
        Flaw::LongDescription,
        Flaw::TextMetadata,
        Flaw::NestedMetadata,
        Flaw::LongCompatibility,
        Flaw::ExtraKey,
    ],
};

static CURSOR: Profile = Profile {
    title: "Cursor",
    is_observed: false,
    signs: &[".cursor"],
    manifests: &[".cursor-plugin"],
    skills: Folders {
        project: &[".cursor/skills", ".agents/skills", ".claude/skills", ".codex/skills"],
        personal: &[".cursor/skills", ".agents/skills", ".claude/skills", ".codex/skills"],
    },
    commands: NOWHERE,
    reads_groups: true,
    honours_guard_field: true,
    expansion: Expansion::Undocumented,
    refuses: &[Flaw::NameDiffers],
};

static COPILOT: Profile = Profile {
    title: "Copilot CLI",
    is_observed: true,
    signs: &[".github/skills", ".github/copilot-instructions.md"],
    manifests: &[],
    skills: Folders {
        project: &[".github/skills", ".agents/skills", ".claude/skills"],
        personal: &[".copilot/skills", ".agents/skills"],
    },
    commands: Folders { project: &[".claude/commands"], personal: &[] },
    reads_groups: true,
    honours_guard_field: true,
    expansion: Expansion::Undocumented,
    refuses: &[
        Flaw::NoFrontmatter,
        Flaw::InvalidYaml,
        Flaw::LongName,
        Flaw::LongDescription,
        Flaw::ListHint,
    ],
};

static GEMINI: Profile = Profile {
    title: "Gemini CLI",
    is_observed: true,
    signs: &[".gemini/skills", ".gemini/commands", ".gemini/settings.json", "GEMINI.md"],
    manifests: &["gemini-extension.json"],
    skills: Folders {
        project: &[".agents/skills", ".gemini/skills"],
        personal: &[".agents/skills", ".gemini/skills"],
    },
    commands: NOWHERE,
    reads_groups: false,
    honours_guard_field: false,
    expansion: Expansion::Undocumented,
    refuses: &[Flaw::NoFrontmatter, Flaw::NoName, Flaw::NoDescription],
};

impl Target {
    pub(crate) fn profile(self) -> &'static Profile {
        match self {
            Self::ClaudeCode => &CLAUDE_CODE,
            Self::OpenCode => &OPENCODE,
            Self::OpenCodeV2 => &OPENCODE_V2,
            Self::Codex => &CODEX,
            Self::AgentSkills => &AGENT_SKILLS,
            Self::Cursor => &CURSOR,
            Self::Copilot => &COPILOT,
            Self::Gemini => &GEMINI,
        }
    }
}
