//! Where OpenCode's configuration names skills.

use skill_lsp_syntax::yaml::Node;
use skill_lsp_syntax::{Span, json};

use super::config_files;
use crate::Workspace;
use crate::harness::SettingsFile;
use crate::place::{Place, Role};

pub(super) fn settings_files(workspace: &Workspace, place: &Place) -> Vec<SettingsFile> {
    // Permissions are for skills; a command of the same name is another thing.
    let skill_names = if place.role == Role::Skill { skill_names } else { |_: &str| Vec::new() };
    let files = config_files(workspace, &place.session).into_iter();
    files
        .map(|file| SettingsFile { path: file.path.clone(), is_managed: false, skill_names })
        .collect()
}

/// In the permissions of the whole file, and of each agent.
fn skill_names(text: &str) -> Vec<Span> {
    let Some(root) = json::parse(text).root else { return Vec::new() };
    let sections = ["agent", "agents"].into_iter().filter_map(|key| json::find(&root, &[key]));
    let agents = sections.flat_map(|section| json::members(&section.value)).map(|it| &it.value);
    agents.chain([&root]).flat_map(permitted).map(json::inside_quotes).collect()
}

/// The keys of `permission.skill`, and the resources of `skill` rules in `permissions`.
fn permitted(owner: &Node) -> impl Iterator<Item = Span> {
    let map = json::find(owner, &["permission", "skill"]).map(|it| json::members(&it.value));
    let list = json::find(owner, &["permissions"]).map(|it| json::items(&it.value));
    let resources = list.unwrap_or_default().iter().filter_map(|rule| {
        let (action, resource) = (json::find(rule, &["action"])?, json::find(rule, &["resource"])?);
        resource.value.as_str()?;
        (action.value.as_str() == Some("skill")).then_some(resource.value.span)
    });
    map.unwrap_or_default().iter().map(|rule| rule.key_span).chain(resources)
}
