//! What is wrong with a configuration file, apart from the fields of its commands.

use skill_lsp_syntax::yaml::{Field, Node, Value};
use skill_lsp_syntax::{Span, json, line_around};

use super::{ConfigFile, Section, permission};
use crate::Workspace;
use crate::harness::opencode::OpenCode;
use crate::harness::opencode::faults::{Effect, Fault, Problem, Type, wrong_type};

pub(crate) fn faults(
    generation: &OpenCode,
    workspace: &Workspace,
    file: &ConfigFile,
) -> Vec<Fault> {
    let strict_or = |effect| if generation.is_strict { Effect::BreaksProject } else { effect };
    let mut faults = Vec::new();
    if let Some(error) = &file.json.error {
        let problem = Problem::Syntax(error.message.clone());
        faults.push(Fault { span: error.span, problem, effect: strict_or(Effect::Dropped) });
    }
    let Some(root) = &file.json.root else { return faults };
    faults.extend(missing_files(workspace, file, strict_or(Effect::Ignored)));
    faults.extend(unknown_actions(&file.text, root, strict_or(Effect::Ignored)));
    if let Some(list) =
        json::find(root, &["permissions"]).filter(|_| !generation.reads_permission_list)
    {
        let effect = Effect::BreaksProject;
        faults.push(Fault { span: list.key_span, problem: Problem::PermissionList, effect });
    }
    for section in Section::ALL {
        let (member, effect) =
            (json::find(root, &[section.key()]), generation.cost_of_invalid(section));
        faults.extend(member.and_then(|it| wrong_type(&file.text, it, Type::Object, effect)));
    }
    faults.extend(super::commands(root).filter_map(|(section, command)| {
        without_template(&file.text, command, generation.cost_of_invalid(section))
    }));
    faults
}

fn without_template(text: &str, command: &Field, effect: Effect) -> Option<Fault> {
    match json::find(&command.value, &["template"]) {
        Some(template) => wrong_type(text, template, Type::Text, effect),
        None => wrong_type(text, command, Type::Object, effect).or_else(|| {
            let problem = Problem::NoTemplate(command.key.clone());
            Some(Fault { span: json::inside_quotes(command.key_span), problem, effect })
        }),
    }
}

/// A `{file:…}` counts wherever it stands, except on a line that starts with `//`.
/// They make one fault, as a moved folder is their usual cause.
fn missing_files(workspace: &Workspace, file: &ConfigFile, effect: Effect) -> Option<Fault> {
    let is_missing = |&(span, target): &(Span, &str)| {
        let line = line_around(&file.text, span.start).text(&file.text);
        !line.trim_start().starts_with("//")
            && !target.contains("{env:")
            && !workspace.files().is_file(&super::included_path(workspace, &file.path, target))
    };
    let missing: Vec<_> = json::variables(&file.text, "file").filter(is_missing).collect();
    let &(span, first) = missing.iter().find(|it| is_prompt_file(it.1)).or(missing.first())?;
    let problem = Problem::MissingFiles { first: first.to_owned(), others: missing.len() - 1 };
    Some(Fault { span, problem, effect })
}

/// Whether a `{file:…}` belongs in the repository, unlike a key that each user supplies.
pub(crate) fn is_prompt_file(target: &str) -> bool {
    !target.starts_with(['~', '/']) && (target.ends_with(".md") || target.ends_with(".txt"))
}

fn unknown_actions(text: &str, root: &Node, effect: Effect) -> Vec<Fault> {
    let Some(skill) = json::find(root, &["permission", "skill"]) else { return Vec::new() };
    let rules = match &skill.value.value {
        Value::Map(rules) => &rules.0[..],
        _ => std::slice::from_ref(skill),
    };
    let is_known = |action: &str| permission::ACTIONS.contains(&action) || action.contains("env:");
    let unknown =
        rules.iter().map(|rule| &rule.value).filter(|value| !value.as_str().is_some_and(is_known));
    let fault = |value: &Node| {
        let action = value.as_str().unwrap_or(value.span.text(text));
        Fault { span: value.span, problem: Problem::UnknownAction(action.into()), effect }
    };
    unknown.map(fault).collect()
}
