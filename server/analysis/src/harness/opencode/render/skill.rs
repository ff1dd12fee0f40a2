//! The words that OpenCode puts around a skill.

use skill_lsp_syntax::js;

use crate::Document;
use crate::files::name_of;
use crate::harness::Invoker;
use crate::harness::opencode::{OpenCode, discovery};
use crate::render::{Invocation, MarkKind, Prompt};

const SAMPLED_FILES: usize = 10;

/// What follows the body when V1 renders a skill as a command.
pub(super) fn command_footer(document: &Document<'_>) -> String {
    base_directory(document, "references")
}

/// A skill that the model loads, or that the user mentions in V2. Nothing in it is replaced or run.
pub(super) fn loaded(
    generation: &OpenCode,
    document: &Document<'_>,
    invocation: &Invocation<'_>,
) -> Prompt {
    let name =
        document.field("name").and_then(|name| name.value.as_str()).unwrap_or(&document.place.id);
    let mut files = discovery::files(document.workspace, document.folder(), |name| name != ".git");
    let has_folder = name_of(document.path) == "SKILL.md";
    files.retain(|path| has_folder && name_of(path) != "SKILL.md");
    let mut lines: Vec<_> = files
        .iter()
        .take(SAMPLED_FILES)
        .map(|path| format!("<file>{}</file>", path.display()))
        .collect();
    if lines.is_empty() && generation.skills_are_commands {
        lines.push(String::new());
    }
    let files: String = lines.iter().flat_map(|line| [line, "\n"]).collect();

    let mut prompt = Prompt::default();
    prompt.push(
        &format!("<skill_content name=\"{name}\">\n# Skill: {name}\n\n"),
        Some(MarkKind::Added),
    );
    prompt.push(js::trim(document.body().text(document.text)), None);
    let footer = format!(
        "{}\nNote: file list is sampled.\n\n<skill_files>\n{files}</skill_files>\n</skill_content>",
        base_directory(document, "reference"),
    );
    prompt.push(&footer, Some(MarkKind::Added));
    if invocation.by == Invoker::User {
        prompt.push(&format!("{} ", document.invocation()), Some(MarkKind::Added));
        prompt.push(invocation.arguments, Some(MarkKind::Argument));
    }
    prompt
}

fn base_directory(document: &Document<'_>, sample_folder: &str) -> String {
    format!(
        "\n\nBase directory for this skill: {}\n\
         Relative paths in this skill (e.g., scripts/, {sample_folder}/) are relative to this base directory.",
        document.folder().display(),
    )
}
