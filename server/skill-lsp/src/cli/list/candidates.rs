//! The files that `list` speaks of, whether they load or not.

use std::path::{Path, PathBuf};

use skill_lsp_analysis::catalog::Skipped;
use skill_lsp_analysis::harness::HarnessId;
use skill_lsp_analysis::place::{Place, Role, Scope};

use super::Survey;
use crate::report::list::LeftOut;
use crate::walk::{Reach, walk};

/// The search for a name ends after this many folders, which matters when it starts at home.
const MOST_FOLDERS: usize = 50_000;

const PERSONAL_FOLDERS: [(&str, &str); 4] = [
    ("CLAUDE_CONFIG_DIR", ".claude"),
    ("CODEX_HOME", ".codex"),
    ("", ".agents"),
    ("OPENCODE_CONFIG_DIR", ".config/opencode"),
];

pub(super) struct Candidates {
    /// Indices into the catalog's entries.
    pub entries: Vec<usize>,
    pub left_out: Vec<LeftOut>,
    /// The names of the other files that were seen, for a suggestion.
    pub other_names: Vec<String>,
}

pub(super) fn all(survey: &Survey<'_>) -> Candidates {
    let entries = (0..survey.catalog.entries.len()).collect();
    Candidates { entries, left_out: skipped(survey, |_| true), other_names: Vec::new() }
}

/// Everything called `name`, or that but for letter case or a prefix, anywhere nearby.
pub(super) fn named(survey: &Survey<'_>, name: &str) -> Candidates {
    let last = |name: &str| name.rsplit([':', '/']).next().unwrap_or(name).to_lowercase();
    let wanted = last(name);
    let matches = |candidate: &str| last(candidate) == wanted;
    let catalog = survey.catalog;
    let entries = catalog.entries.iter().enumerate().filter(|(_, entry)| {
        matches(&entry.name)
            || matches(&entry.place.id)
            || entry.summary.identity.label.as_deref().is_some_and(matches)
    });
    let mut left_out = skipped(survey, |file| matches(&file.name));
    let mut other_names = Vec::new();
    for (path, place) in nearby_files(survey) {
        let is_known =
            catalog.entries_in(&path).next().is_some() || catalog.skipped(&path).is_some();
        if !matches(&place.id) {
            other_names.push(place.id);
        } else if !is_known {
            let reason = why_not_loaded(survey, &path, &place);
            left_out.push(LeftOut { name: place.id, path: survey.context.shown(&path), reason });
        }
    }
    Candidates { entries: entries.map(|(index, _)| index).collect(), left_out, other_names }
}

fn skipped(survey: &Survey<'_>, is_wanted: impl Fn(&&Skipped) -> bool) -> Vec<LeftOut> {
    let shown = |path: &Path| survey.context.shown(path);
    let files = survey.catalog.all_skipped().filter(is_wanted).map(|file| {
        let cause = file.cause.as_ref().map(|cause| format!(" (see {})", shown(cause)));
        LeftOut {
            name: file.name.clone(),
            path: shown(&file.path),
            reason: file.reason.clone() + &cause.unwrap_or_default(),
        }
    });
    let mut files: Vec<_> = files.collect();
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files
}

/// The skills and commands of every harness in the repository, the personal folders and the plugins.
fn nearby_files(survey: &Survey<'_>) -> Vec<(PathBuf, Place)> {
    let (workspace, cwd) = (survey.context.workspace, &survey.context.cwd);
    let environment = workspace.environment();
    let project = workspace.repository(cwd).map_or_else(|| cwd.clone(), |top| top.to_path_buf());
    let personal = PERSONAL_FOLDERS
        .iter()
        .filter_map(|(variable, default)| environment.personal_dir(variable, default));
    let roots = personal
        .chain([project])
        .chain(environment.plugin_dirs.iter().chain(&environment.add_dirs).cloned());
    let mut files: Vec<_> =
        roots.flat_map(|root| walk(workspace, &root, Reach::Bounded(MOST_FOLDERS)).files).collect();
    files.retain(|(_, place)| place.role.is_definition());
    files.sort_by(|a, b| a.0.cmp(&b.0));
    files.dedup_by(|a, b| a.0 == b.0);
    files
}

fn why_not_loaded(survey: &Survey<'_>, path: &Path, place: &Place) -> String {
    let (context, asked) = (survey.context, survey.session.harness.facts());
    let (own, folder) = (place.session.harness.facts(), &*place.session.cwd);
    let shown = |path: &Path| {
        Some(context.shown(path)).filter(|shown| !shown.is_empty()).unwrap_or(".".into())
    };
    let is_claude = asked.id == HarnessId::ClaudeCode;
    if let Some(misplaced) = context.workspace.misplacement(path) {
        let elsewhere = (misplaced.belongs != path)
            .then(|| format!("; it belongs at {}", shown(&misplaced.belongs)));
        return misplaced.reason().to_owned() + &elsewhere.unwrap_or_default();
    }
    match place.scope {
        Scope::Collection => {
            "no harness looks in this folder; copy or link it to where one does".into()
        }
        _ if own.id != asked.id => format!(
            "this is {}'s folder, which {} does not read; see `--harness {}`",
            own.title, asked.title, own.name
        ),
        Scope::Plugin => {
            format!("this copy of its plugin is not enabled; see `--plugin-dir {}`", shown(folder))
        }
        Scope::Project
            if is_claude && place.role == Role::Skill && folder.starts_with(&context.cwd) =>
        {
            format!(
                "it joins only once the model touches a file in {0}, and is then /{0}:{1} if its name is taken",
                shown(folder),
                place.id,
            )
        }
        _ => {
            format!("it loads only where {} is started in or below {}", asked.title, shown(folder))
        }
    }
}
