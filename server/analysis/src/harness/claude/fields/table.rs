//! Every key that Claude Code knows.

use crate::harness::Applies::{Everywhere, SkillsAndPlugins, SkillsOutsidePlugins};
use crate::harness::{FieldSpec, Values};

/// The set varies with platform and account, so a name that is missing here is no proof of a slip.
#[rustfmt::skip]
const TOOLS: &[&str] = &[
    "Agent", "Artifact", "ArtifactCheck", "ArtifactComments", "ArtifactData", "AskUserQuestion",
    "Bash", "CronCreate", "CronDelete", "CronList", "Edit", "EndConversation", "EnterPlanMode",
    "EnterWorktree", "ExitPlanMode", "ExitWorktree", "Glob", "Grep", "LSP", "ListAgents",
    "ListMcpResourcesTool", "Monitor", "NotebookEdit", "PowerShell", "Read", "ReadMcpResourceTool",
    "ReportFindings", "ScheduleWakeup", "SendMessage", "Skill", "Task", "TaskCreate", "TaskGet",
    "TaskList", "TaskOutput", "TaskStop", "TaskUpdate", "TeamCreate", "TeamDelete", "TodoWrite",
    "ToolSearch", "WebFetch", "WebSearch", "Workflow", "Write",
];

const MODELS: &[&str] =
    &["inherit", "sonnet", "opus", "haiku", "fable", "best", "opusplan", "sonnet[1m]"];

pub(crate) const FIELDS: &[FieldSpec] = &[
    FieldSpec {
        key: "name",
        applies: SkillsAndPlugins,
        values: Values::Text,
        doc: "A second name, shown in the menu. The folder's name keeps working, and only that one \
              decides which of two skills wins. Ignored if it holds a space, `<` or `>`, and in a \
              command file outside a plugin.",
    },
    FieldSpec {
        key: "description",
        applies: Everywhere,
        values: Values::Text,
        doc: "What it does and when to use it. The model chooses by this text alone, and sees at \
              most 1,536 characters of it, `when_to_use` included. Without it, the first line of \
              the body is used.",
    },
    FieldSpec {
        key: "when_to_use",
        applies: Everywhere,
        values: Values::Text,
        doc: "More on when the model should choose it. The listing puts it after the description \
              and ` - `, within the same 1,536 characters. The menu leaves it out.",
    },
    FieldSpec {
        key: "argument-hint",
        applies: Everywhere,
        values: Values::Text,
        doc: "Shown in the menu after the name, as in `\"[file] [format]\"`. Quote it: brackets \
              mean a list in YAML. It declares no names; `arguments` does.",
    },
    FieldSpec {
        key: "arguments",
        applies: Everywhere,
        values: Values::List,
        doc: "Names for the arguments, in order: with `[file, format]`, `$file` is the first and \
              `$format` the second. A list of strings, or one string split at spaces, not commas.",
    },
    FieldSpec {
        key: "disable-model-invocation",
        applies: Everywhere,
        values: Values::Boolean,
        doc: "With `true`, only the user can start it. The model does not see it and cannot call \
              it, and no subagent can preload it. Set it on anything with side effects. Default: \
              `false`.",
    },
    FieldSpec {
        key: "user-invocable",
        applies: Everywhere,
        values: Values::Boolean,
        doc: "With `false`, only the model can start it: it leaves the menu, and typing its name is \
              refused. An empty or unknown value counts as `false`. Default: `true`.",
    },
    FieldSpec {
        key: "allowed-tools",
        applies: Everywhere,
        values: Values::Tools(TOOLS),
        doc: "Permission rules that are granted while it runs, as in `Read Bash(git status *)`. \
              They also let injected commands run. Tools that are not named stay available. A \
              list, or one string split at spaces or commas.",
    },
    FieldSpec {
        key: "disallowed-tools",
        applies: Everywhere,
        values: Values::Tools(TOOLS),
        doc: "Tools whose calls are denied while it runs. Written like `allowed-tools`.",
    },
    FieldSpec {
        key: "disallowedTools",
        applies: Everywhere,
        values: Values::Tools(TOOLS),
        doc: "Another spelling of `disallowed-tools`.",
    },
    FieldSpec {
        key: "model",
        applies: Everywhere,
        values: Values::Model(MODELS),
        doc: "The model to run it with: an alias, a full model id, or `inherit` for the session's. \
              Any other text is sent to the API as it is.",
    },
    FieldSpec {
        key: "effort",
        applies: Everywhere,
        values: Values::OneOf(&["low", "medium", "high", "xhigh", "max"]),
        doc: "How hard the model works on it, in place of the session's effort level.",
    },
    FieldSpec {
        key: "context",
        applies: Everywhere,
        values: Values::OneOf(&["fork"]),
        doc: "With `fork`, it runs in a subagent, which gets the body as its task and does not see \
              the conversation. With any other value it runs inline.",
    },
    FieldSpec {
        key: "agent",
        applies: Everywhere,
        values: Values::Agent,
        doc: "The subagent that runs it, such as `Explore`. Read only with `context: fork`. Letter \
              case matters, and an unknown name silently gives the general-purpose agent.",
    },
    FieldSpec {
        key: "background",
        applies: Everywhere,
        values: Values::Boolean,
        doc: "With `context: fork`: whether the subagent runs in the background.",
    },
    FieldSpec {
        key: "paths",
        applies: SkillsOutsidePlugins,
        values: Values::List,
        doc: "Patterns as in `.gitignore`, relative to the working directory. The skill does not \
              exist, and cannot be typed, until the model reads or writes a matching file. Ignored \
              in command files and plugins.",
    },
    FieldSpec {
        key: "shell",
        applies: Everywhere,
        values: Values::OneOf(&["bash", "powershell"]),
        doc: "The shell for injected commands. `powershell` counts only where the PowerShell tool \
              is on. Default: `bash`.",
    },
    FieldSpec {
        key: "hooks",
        applies: Everywhere,
        values: Values::Map,
        doc: "Hooks that are registered when it is invoked, written as in `settings.json`. The \
              model needs permission to call a skill that has them.",
    },
    FieldSpec {
        key: "license",
        applies: Everywhere,
        values: Values::Text,
        doc: "The licence, for readers. Claude Code does nothing with it.",
    },
    FieldSpec {
        key: "compatibility",
        applies: Everywhere,
        values: Values::Text,
        doc: "What it needs from its environment, for readers. Claude Code does nothing with it.",
    },
    FieldSpec {
        key: "metadata",
        applies: Everywhere,
        values: Values::Map,
        doc: "Keys of your own, for other tools. Claude Code does nothing with them.",
    },
];
