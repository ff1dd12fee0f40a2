//! The files that a check reads.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use rayon::prelude::*;
use skill_lsp_analysis::SourceFile;
use skill_lsp_analysis::files::{MAX_FILE_BYTES, ReadError};
use skill_lsp_analysis::place::{Place, Role};
use skill_lsp_analysis::wording::{count, visible};

use super::Args;
use crate::cli::{Context, note};
use crate::walk::{Reach, walk};

/// A file to check. `text` stands in for what is on disk.
pub struct Subject {
    pub path: PathBuf,
    place: Place,
    text: Option<String>,
}

/// How many files a check is about. A `skill-lsp.toml` counts only if it was named.
pub fn counted<'s>(
    args: &Args,
    subjects: impl IntoIterator<Item = &'s Subject>,
    context: &Context,
) -> usize {
    let is_named = |it: &Subject| it.text.is_some() || args.roots(context).contains(&it.path);
    subjects.into_iter().filter(|it| it.place.role != Role::OwnConfig || is_named(it)).count()
}

pub fn find(args: &Args, context: &Context) -> Result<Vec<Subject>> {
    let is_dash = |path: &PathBuf| path == Path::new("-");
    if let Some(path) = &args.stdin_filename {
        ensure!(args.paths.iter().all(is_dash), "--stdin-filename takes no other paths");
        return Ok(vec![from_stdin(context.absolute(path), context)?]);
    }
    ensure!(
        !args.paths.iter().any(is_dash),
        "standard input needs --stdin-filename, because a file's place decides how it is read"
    );
    let roots = args.roots(context);
    for root in &roots {
        root.metadata().with_context(|| format!("cannot read {}", context.shown(root)))?;
        // Whoever passes that flag hands over whatever has changed.
        if let Some(reason) = reason_to_skip(root, context).filter(|_| !args.allow_empty) {
            note(&visible(&format!("warning: skipped {}: {reason}", context.shown(root))));
        }
    }
    Ok(with_their_configs(subjects_below(roots.into_iter(), context), context))
}

fn reason_to_skip(root: &Path, context: &Context) -> Option<&'static str> {
    if context.workspace.config(root).excludes(root) {
        return Some("it is excluded");
    }
    let is_foreign = !root.is_dir() && context.workspace.place(root).is_none();
    is_foreign.then_some("it is not a skill or command")
}

fn from_stdin(path: PathBuf, context: &Context) -> Result<Subject> {
    let place = context.workspace.place(&path).with_context(|| {
        format!("{} is not the path of a skill or command", context.shown(&path))
    })?;
    let mut bytes = Vec::new();
    std::io::stdin().take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MAX_FILE_BYTES, "cannot check standard input: {}", ReadError::TooLarge);
    let text = String::from_utf8(bytes).context("standard input is not valid UTF-8")?;
    Ok(Subject { path, place, text: Some(text) })
}

/// A typo in the configuration changes the result, so it is checked wherever it lies.
pub fn with_their_configs(mut subjects: Vec<Subject>, context: &Context) -> Vec<Subject> {
    let workspace = context.workspace;
    let configs: BTreeSet<_> =
        subjects.par_iter().filter_map(|it| workspace.config_file(&it.path)).collect();
    for path in configs {
        if let Err(index) =
            subjects.binary_search_by(|it| it.path.as_os_str().cmp(path.as_os_str()))
            && let Some(place) = workspace.place(&path)
        {
            subjects.insert(index, Subject { path: path.to_path_buf(), place, text: None });
        }
    }
    subjects
}

pub fn subjects_below(roots: impl Iterator<Item = PathBuf>, context: &Context) -> Vec<Subject> {
    let workspace = context.workspace;
    let mut found: Vec<_> = roots
        .flat_map(|root| {
            if root.is_dir() {
                let tree = walk(workspace, &root, Reach::Project);
                for (folder, error) in &tree.unreadable {
                    note(&visible(&format!("warning: skipped {}: {error}", context.shown(folder))));
                }
                if let Some(first) = tree.broken_links.iter().min() {
                    let (links, first) =
                        (count(tree.broken_links.len(), "broken link"), context.shown(first));
                    note(&visible(&format!("warning: skipped {links}, such as {first}")));
                }
                tree.files
            } else {
                let place =
                    workspace.place(&root).filter(|_| !workspace.config(&root).excludes(&root));
                place.map(|place| (root, place)).into_iter().collect()
            }
        })
        .collect();
    found.sort_by(|a, b| a.0.as_os_str().cmp(b.0.as_os_str()));
    found.dedup_by(|a, b| a.0.as_os_str() == b.0.as_os_str());
    found.into_iter().map(|(path, place)| Subject { path, place, text: None }).collect()
}

/// Runs `job` on each file, side by side. A file that cannot be read gives its error.
pub fn each_file<T: Send>(
    subjects: &[Subject],
    context: &Context,
    job: impl Fn(&SourceFile<'_>) -> T + Sync,
) -> Vec<Result<T>> {
    let workspace = context.workspace;
    // Read first, or the catalogs of two harnesses would race to read the same file.
    subjects.par_iter().for_each(|subject| _ = workspace.files().read(&subject.path));
    workspace.prepare(subjects.iter().map(|subject| &subject.place));
    let results = subjects.par_iter().map(|Subject { path, place, text }| {
        let text = match text {
            Some(text) => text.as_str().into(),
            None => workspace
                .files()
                .read(path)
                .with_context(|| format!("cannot check {}", context.shown(path)))?,
        };
        Ok(job(&SourceFile::at(workspace, path, &text, place.clone())))
    });
    results.collect()
}
