//! What a walk leaves out.

use std::path::Path;
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use skill_lsp_analysis::Workspace;
use skill_lsp_analysis::config::{Config, FILE_NAME as OWN_CONFIG};
use skill_lsp_analysis::files::{DirEntry, name_of};

use super::Reach;

const HARNESS_FOLDERS: [&str; 4] = [".claude", ".opencode", ".agents", ".codex"];
/// The folders in those whose contents load, whatever Git thinks of them.
const SECTIONS: [&str; 6] = ["skills", "skill", "commands", "command", "agents", "prompts"];
/// Files that mark their folder as a cache or a Python environment.
const CACHE_MARKS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];

pub fn is_harness_folder(folder: &Path) -> bool {
    HARNESS_FOLDERS.contains(&name_of(folder))
}

fn is_section(folder: &Path) -> bool {
    SECTIONS.contains(&name_of(folder)) && folder.parent().is_some_and(is_harness_folder)
}

/// Whether this is one of the folders in which programs keep their own files, below `home`.
fn is_program_data(folder: &Path, home: &Path) -> bool {
    let name = name_of(folder);
    match folder.parent() {
        Some(parent) if parent == home => {
            let is_wanted =
                is_harness_folder(folder) || name == ".config" || name.contains("dotfiles");
            !is_wanted && (name.starts_with('.') || matches!(name, "Library" | "AppData"))
        }
        Some(parent) if parent.parent() == Some(home) => match name_of(parent) {
            ".config" => name != "opencode",
            _ => is_harness_folder(parent) && !is_section(folder),
        },
        _ => false,
    }
}

/// The rules in force in one folder.
#[derive(Clone)]
pub struct Filter {
    /// `None` where nothing is left out.
    config: Option<Arc<Config>>,
    /// The outermost first.
    ignores: Arc<[Arc<Gitignore>]>,
    /// Within a section of a harness's folder.
    is_loaded: bool,
    is_root: bool,
}

impl Filter {
    pub fn at_root(workspace: &Workspace, root: &Path, reach: Reach) -> Self {
        let config = (reach != Reach::Everything).then(|| workspace.config(&root.join(OWN_CONFIG)));
        let is_loaded = root.ancestors().any(is_section);
        let mut filter = Self { config, ignores: Arc::default(), is_loaded, is_root: true };
        let top = workspace.repository(root).unwrap_or_else(|| root.into());
        let above: Vec<_> =
            root.ancestors().skip(1).take_while(|it| it.starts_with(&top)).collect();
        above.iter().rev().for_each(|folder| filter.read_ignores(folder, **folder == *top));
        // Whoever names an ignored folder wants it checked.
        if above
            .iter()
            .chain([&root])
            .any(|folder| **folder != *top && filter.is_ignored(folder, true))
        {
            filter.ignores = Arc::default();
        }
        filter
    }

    pub fn is_loaded(&self) -> bool {
        self.is_loaded
    }

    /// The filter for a folder's entries, or `None` if they are all left out.
    pub fn inside(
        &self,
        workspace: &Workspace,
        folder: &Path,
        entries: &[DirEntry],
    ) -> Option<Self> {
        let mut filter = Self { is_root: false, ..self.clone() };
        if self.config.is_none() {
            return Some(filter);
        }
        let has = |name: &str| entries.binary_search_by(|entry| (*entry.name).cmp(name)).is_ok();
        if !self.is_root && CACHE_MARKS.into_iter().any(has) {
            return None;
        }
        if has(OWN_CONFIG) {
            filter.config = Some(workspace.config(&folder.join(OWN_CONFIG)));
        }
        if has(".git") || has(".gitignore") {
            filter.read_ignores(folder, has(".git"));
        }
        Some(filter)
    }

    fn read_ignores(&mut self, folder: &Path, is_repository: bool) {
        if self.is_loaded || self.config.is_none() {
            return;
        }
        let mut builder = GitignoreBuilder::new(folder);
        for file in [".git/info/exclude", ".gitignore"] {
            let text = crate::disk::read(&folder.join(file)).unwrap_or_default();
            // Git passes over a bad pattern too.
            text.trim_start_matches('\u{feff}')
                .lines()
                .for_each(|line| _ = builder.add_line(None, line));
        }
        let outer = self.ignores.iter().filter(|_| !is_repository).cloned();
        self.ignores =
            outer.chain(builder.build().ok().filter(|it| !it.is_empty()).map(Arc::new)).collect();
    }

    fn is_ignored(&self, path: &Path, is_folder: bool) -> bool {
        let mut verdicts = self.ignores.iter().rev().map(|ignore| ignore.matched(path, is_folder));
        let verdict = verdicts.find(|verdict| !verdict.is_none());
        verdict.is_some_and(|verdict| verdict.is_ignore())
    }

    /// The filter for a subfolder, unless that is left out.
    pub fn enter(&self, workspace: &Workspace, folder: &Path, is_link: bool) -> Option<Self> {
        let is_loaded = self.is_loaded || is_section(folder);
        let is_harnesses = is_loaded || is_harness_folder(folder);
        // Other links could lead anywhere, and to nothing that loads from here.
        let may_follow =
            || is_harnesses || folder.ancestors().take(2).any(|it| SECTIONS.contains(&name_of(it)));
        if name_of(folder) == ".git"
            || name_of(folder) == "node_modules"
            || (is_link && !may_follow())
        {
            return None;
        }
        let home = workspace.environment().home.as_deref();
        let is_left_out = self.config.as_ref().is_some_and(|config| {
            config.excludes(folder)
                || (!is_harnesses && self.is_ignored(folder, true))
                || (!is_loaded && home.is_some_and(|home| is_program_data(folder, home)))
        });
        (!is_left_out).then(|| Self { is_loaded, ..self.clone() })
    }

    pub fn keeps_file(&self, path: &Path) -> bool {
        let loads_anyway = || {
            self.is_loaded
                || name_of(path).starts_with("opencode.json")
                || path.parent().is_some_and(is_harness_folder)
        };
        self.config.as_ref().is_none_or(|config| {
            !config.excludes(path) && (loads_anyway() || !self.is_ignored(path, false))
        })
    }
}
