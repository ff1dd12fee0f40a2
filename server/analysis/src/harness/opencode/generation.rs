//! Which generation a project uses. Both read the same folders, so files seldom settle it.

use std::path::Path;

use skill_lsp_syntax::json;
use skill_lsp_syntax::yaml::{Node, Value};

use super::{OpenCode, config};
use crate::Workspace;
use crate::harness::HarnessId;

const PACKAGES: [(&str, HarnessId); 2] =
    [("opencode-ai", HarnessId::OpenCode), ("@opencode/cli", HarnessId::OpenCodeV2)];
const DEPENDENCY_KEYS: [&str; 3] = ["dependencies", "devDependencies", "optionalDependencies"];
/// Keys that came with V2. Their singular forms prove nothing, as both generations read them.
const V2_KEYS: [&str; 5] = ["permissions", "commands", "agents", "providers", "plugins"];

/// The generation of OpenCode that is started in `cwd`. `None` if it may be either.
pub fn generation(workspace: &Workspace, cwd: &Path) -> Option<HarnessId> {
    struct Known(Option<HarnessId>);
    workspace.memo(cwd, || Known(detect(workspace, cwd))).0
}

fn detect(workspace: &Workspace, cwd: &Path) -> Option<HarnessId> {
    let config = workspace.config(&cwd.join(config::FILE_NAMES[0]));
    let targets = config.targets.iter().filter_map(|target| target.harness());
    let mut named: Vec<_> = targets.filter(|&harness| OpenCode::of(harness).is_some()).collect();
    let folders: Vec<_> = super::discovery::up_to_repository(workspace, cwd)
        .flat_map(|folder| [folder.to_owned(), folder.join(".opencode")])
        .collect();
    if named.is_empty() {
        named.extend(folders.iter().flat_map(|folder| installed(workspace, folder)));
    }
    if let Some(&first) = named.first() {
        return named.iter().all(|&other| other == first).then_some(first);
    }
    let personal = super::discovery::personal_folder(workspace);
    let files = folders.iter().chain(&personal).flat_map(|folder| config::paths_in(folder));
    let mut files = files.filter_map(|path| config::load(workspace, &path));
    files.any(|file| file.json.root.as_ref().is_some_and(shows_v2)).then_some(HarnessId::OpenCodeV2)
}

fn installed(workspace: &Workspace, folder: &Path) -> Vec<HarnessId> {
    let text = workspace.files().read(&folder.join("package.json")).ok();
    let text = text.filter(|text| text.contains("opencode"));
    let Some(root) = text.and_then(|text| json::parse(&text).root) else { return Vec::new() };
    let depends_on =
        |package| DEPENDENCY_KEYS.iter().any(|key| json::find(&root, &[key, package]).is_some());
    PACKAGES.iter().filter(|(package, _)| depends_on(package)).map(|&(_, id)| id).collect()
}

fn shows_v2(root: &Node) -> bool {
    json::members(root).iter().any(|member| {
        V2_KEYS.contains(&member.key.as_str())
            || (member.key == "skills" && matches!(member.value.value, Value::List(_)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::Fixture;

    fn detected(source: &str) -> Option<HarnessId> {
        generation(&Fixture::new(source).workspace, Path::new("/project/app"))
    }

    #[test]
    fn a_dependency_outranks_signs_in_the_configuration() {
        let signs = "//- .opencode/opencode.jsonc\n{\"commands\": {}}\n";
        let package = "//- package.json\n{\"devDependencies\": {\"opencode-ai\": \"1\"}}";
        assert_eq!(detected(signs), Some(HarnessId::OpenCodeV2));
        assert_eq!(detected(&format!("{signs}{package}")), Some(HarnessId::OpenCode));
    }

    #[test]
    fn singular_keys_prove_nothing() {
        assert_eq!(detected("//- opencode.json\n{\"command\": {}, \"skills\": {}}"), None);
    }
}
