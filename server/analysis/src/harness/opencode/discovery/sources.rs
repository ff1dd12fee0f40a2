//! The files and folders that a session reads, weakest first.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Workspace;
use crate::harness::opencode::OpenCode;
use crate::harness::opencode::config::{self, ConfigFile};
use crate::place::{Scope, Session};
use skill_lsp_syntax::json;

/// How a generation looks for files.
pub struct Layout {
    /// Project folders are searched up to the repository's root, rather than up to `/`.
    stops_at_repository: bool,
    /// An outer folder beats an inner one, `~/.opencode` beats both, and Markdown in the personal
    /// folder beats a project's JSON.
    outer_wins: bool,
    /// How many folders below a root a skill may lie.
    pub(super) skill_depth: usize,
    /// Nothing below a folder with a `SKILL.md` is searched.
    pub(super) stops_at_skill: bool,
    /// Any Markdown file directly in a root is a skill.
    pub(super) flat_skills: bool,
    pub(super) skipped_folders: &'static [&'static str],
    /// Hidden folders are searched below `.claude` and `.agents`.
    pub(super) hidden_folders_elsewhere: bool,
    /// Which of two skills of one name wins can differ between runs.
    pub(super) skills_race: bool,
    pub(super) shipped_commands: &'static [&'static str],
    pub(super) shipped_skills: &'static [&'static str],
}

pub const V1: Layout = Layout {
    stops_at_repository: true,
    outer_wins: true,
    skill_depth: usize::MAX,
    stops_at_skill: false,
    flat_skills: false,
    skipped_folders: &[],
    hidden_folders_elsewhere: true,
    skills_race: true,
    shipped_commands: &["init", "review"],
    shipped_skills: &["customize-opencode"],
};

pub const V2: Layout = Layout {
    stops_at_repository: false,
    outer_wins: false,
    skill_depth: 6,
    stops_at_skill: true,
    flat_skills: true,
    skipped_folders: &["node_modules", "venv", "__pycache__"],
    hidden_folders_elsewhere: false,
    skills_race: false,
    shipped_commands: &["init", "review", "goal"],
    shipped_skills: &["browser", "opencode", "report"],
};

/// The folders of other harnesses whose `skills/` OpenCode reads too.
pub(super) const FOREIGN_FOLDERS: [&str; 2] = [".claude", ".agents"];

#[derive(PartialEq, Eq)]
pub enum Source {
    Json(PathBuf),
    /// It may hold `commands/`, `skills/` and `agents/`.
    Folder(PathBuf),
}

pub fn personal_folder(workspace: &Workspace) -> Option<PathBuf> {
    Some(workspace.environment().personal_dir("XDG_CONFIG_HOME", ".config")?.join("opencode"))
}

/// `cwd` and the folders above it, up to the root of its repository if it is in one.
pub fn up_to_repository<'p>(
    workspace: &Workspace,
    cwd: &'p Path,
) -> impl Iterator<Item = &'p Path> + use<'p> {
    let root = workspace.repository(cwd);
    cwd.ancestors()
        .take_while(move |folder| root.as_ref().is_none_or(|root| folder.starts_with(root)))
}

/// From the outermost to `cwd`.
fn project_folders<'p>(layout: &Layout, workspace: &Workspace, cwd: &'p Path) -> Vec<&'p Path> {
    let mut folders: Vec<_> = if layout.stops_at_repository {
        up_to_repository(workspace, cwd).collect()
    } else {
        cwd.ancestors().collect()
    };
    folders.reverse();
    folders
}

pub fn sources(
    generation: &OpenCode,
    workspace: &Workspace,
    session: &Session,
) -> Vec<(Source, Scope)> {
    let json_in = |folder: &Path| config::paths_in(folder).map(Source::Json);
    let all_in = |folder: PathBuf| json_in(&folder).into_iter().chain([Source::Folder(folder)]);
    if let Some(collection) = session.collection() {
        return all_in(collection.to_owned()).map(|source| (source, Scope::Collection)).collect();
    }
    let (layout, environment) = (&generation.layout, workspace.environment());
    let variable = |name| environment.variable(name).map(|path| session.cwd.join(path));
    let personal = personal_folder(workspace);
    let folders = project_folders(layout, workspace, &session.cwd);
    let mut dot_folders: Vec<_> = folders.iter().map(|folder| folder.join(".opencode")).collect();
    let home_folder = environment.home.as_ref().map(|home| home.join(".opencode"));

    let mut sources: Vec<_> = personal.iter().flat_map(|folder| json_in(folder)).collect();
    let personal_markdown = sources.len();
    sources.extend(variable("OPENCODE_CONFIG").map(Source::Json));
    sources.extend(folders.iter().flat_map(|folder| json_in(folder)));
    let at = if layout.outer_wins { sources.len() } else { personal_markdown };
    sources.splice(at..at, personal.clone().map(Source::Folder));
    if layout.outer_wins {
        dot_folders.reverse();
        dot_folders.extend(home_folder.clone());
    }
    dot_folders.extend(variable("OPENCODE_CONFIG_DIR"));
    dot_folders.retain(|folder| workspace.files().is_folder(folder));
    sources.extend(dot_folders.into_iter().flat_map(all_in));

    let own = [personal, home_folder, variable("OPENCODE_CONFIG"), variable("OPENCODE_CONFIG_DIR")];
    let scoped = |source| {
        let (Source::Json(path) | Source::Folder(path)) = &source;
        let is_personal = own.iter().flatten().any(|own| path.starts_with(own));
        (source, if is_personal { Scope::Personal } else { Scope::Project })
    };
    distinct(sources.into_iter().map(scoped))
}

/// The configuration files of an OpenCode session, weakest first.
pub(crate) fn config_files(workspace: &Workspace, session: &Session) -> Vec<Arc<ConfigFile>> {
    let Some(generation) = OpenCode::of(session.harness) else { return Vec::new() };
    let load = |(source, _)| match source {
        Source::Json(path) => config::load(workspace, &path),
        Source::Folder(_) => None,
    };
    sources(generation, workspace, session).into_iter().filter_map(load).collect()
}

pub(super) fn skill_roots(
    generation: &OpenCode,
    workspace: &Workspace,
    session: &Session,
) -> Vec<(PathBuf, Scope)> {
    let mut roots = foreign_roots(&generation.layout, workspace, session);
    let mut configured = Vec::new();
    for (source, scope) in sources(generation, workspace, session) {
        match source {
            Source::Folder(folder) => {
                roots.extend(["skill", "skills"].map(|name| (folder.join(name), scope)))
            }
            Source::Json(path) => {
                let Some(file) = config::load(workspace, &path) else { continue };
                let Some(list) = file.find(&["skills", "paths"]).or(file.find(&["skills"])) else {
                    continue;
                };
                let paths = json::items(&list.value).iter().filter_map(|item| item.as_str());
                configured.extend(
                    paths.map(|path| (config::resolve(workspace, &session.cwd, path), scope)),
                );
            }
        }
    }
    distinct(roots.into_iter().chain(configured))
}

fn foreign_roots(
    layout: &Layout,
    workspace: &Workspace,
    session: &Session,
) -> Vec<(PathBuf, Scope)> {
    if session.collection().is_some() {
        return Vec::new();
    }
    let mut projects = project_folders(layout, workspace, &session.cwd);
    if layout.outer_wins {
        projects.reverse();
    }
    let home = workspace.environment().home.as_deref().map(|home| (home, Scope::Personal));
    let folders = home.into_iter().chain(projects.into_iter().map(|it| (it, Scope::Project)));
    let mut roots: Vec<_> = folders
        .flat_map(|(folder, scope)| {
            FOREIGN_FOLDERS.map(|name| (name, folder.join(name).join("skills"), scope))
        })
        .collect();
    if !layout.outer_wins {
        roots.sort_by_key(|(name, ..)| FOREIGN_FOLDERS.iter().position(|other| other == name));
    }
    roots.into_iter().map(|(_, root, scope)| (root, scope)).collect()
}

/// A place that is reached twice, as the home folder can be, counts the first time.
fn distinct<T: PartialEq>(places: impl Iterator<Item = (T, Scope)>) -> Vec<(T, Scope)> {
    let mut kept: Vec<(T, Scope)> = Vec::new();
    for place in places {
        if !kept.iter().any(|known| known.0 == place.0) {
            kept.push(place);
        }
    }
    kept
}
