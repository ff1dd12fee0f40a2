//! `--fix` and `--diff`.

use std::fmt::Write as _;
use std::io::{IsTerminal, Write as _};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use similar::TextDiff;
use skill_lsp_analysis::fix::{Fixed, fix_all};
use skill_lsp_analysis::wording::{count, visible};
use skill_lsp_analysis::{FileChange, Fix};
use skill_lsp_syntax::Edit;

use super::Args;
use super::subjects::{Subject, counted, each_file, subjects_below};
use crate::cli::{COULD_NOT, Context, complain, note};
use crate::report::findings::locate;
use crate::report::text::{concise, printable};
use crate::write::Writer;

#[derive(Default)]
pub struct Tally {
    pub applied: usize,
    pub failed: usize,
}

/// What can be fixed in one file.
struct Plan {
    path: PathBuf,
    old: String,
    fixed: Fixed,
    others: Originals,
}

/// The other files that a fix edits, as they were when it was worked out.
struct Originals(FxHashMap<PathBuf, Arc<str>>);

impl Originals {
    fn read(fix: Option<&Fix>, context: &Context) -> Self {
        let paths = fix.iter().flat_map(|fix| &fix.files).flat_map(FileChange::paths);
        let files = context.workspace.files();
        Self(paths.filter_map(|path| Some((path.to_owned(), files.read(path).ok()?))).collect())
    }

    /// A file's text before and after edits.
    fn edited(&self, path: &Path, edits: &[Edit]) -> Result<(&str, String)> {
        let fits = |old: &&Arc<str>| edits.iter().all(|edit| old.get(edit.span.range()).is_some());
        let old = self.0.get(path).filter(fits).context("it changed while it was being fixed")?;
        Ok((old, Edit::apply_all(old, edits)))
    }
}

fn plans(args: &Args, subjects: &[Subject], context: &Context) -> Vec<Result<Plan>> {
    let rules = args.rules();
    let plans = each_file(subjects, context, |file| {
        let fixed = fix_all(file, &rules, args.unsafe_fixes);
        (fixed.count > 0 || fixed.across_files.is_some()).then(|| Plan {
            path: file.path.into(),
            old: file.text.into(),
            others: Originals::read(fixed.across_files.as_ref(), context),
            fixed,
        })
    });
    plans.into_iter().filter_map(Result::transpose).collect()
}

pub fn apply(args: &Args, subjects: &[Subject], context: &Context) -> Tally {
    let roots = args.roots(context);
    let writer = Writer::within(roots.iter().map(PathBuf::as_path));
    let mut tally = Tally::default();
    let mut again = apply_round(plans(args, subjects, context), &writer, context, &mut tally);
    // Each round makes at least one change across files, and no file needs more than a few.
    for _ in 0..subjects.len() * 4 {
        if again.is_empty() {
            break;
        }
        let context = context.reloaded();
        let plans = plans(args, &subjects_below(again.into_iter(), &context), &context);
        again = apply_round(plans, &writer, &context, &mut tally);
    }
    tally
}

/// Returns the files that may have more to fix.
fn apply_round(
    plans: Vec<Result<Plan>>,
    writer: &Writer,
    context: &Context,
    tally: &mut Tally,
) -> Vec<PathBuf> {
    let mut fail = |path: &Path, error: anyhow::Error| {
        complain(&visible(&format!("cannot fix {}: {error:#}", context.shown(path))));
        tally.failed += 1;
    };
    let mut across_files = Vec::new();
    let mut written = FxHashSet::default();
    let mut touched = FxHashSet::default();
    // The check that follows reports the files that cannot be read.
    for Plan { path, old, fixed, others } in plans.into_iter().flatten() {
        // A file that is reached through two links is fixed once.
        if writer.target(&path).is_ok_and(|target| !written.insert(target)) {
            continue;
        }
        match if fixed.count > 0 { writer.replace(&path, &old, &fixed.text) } else { Ok(()) } {
            Ok(()) => {
                tally.applied += fixed.count;
                touched.extend(writer.target(&path).ok().filter(|_| fixed.count > 0));
                across_files.extend(fixed.across_files.map(|fix| (path, fixed.text, fix, others)));
            }
            Err(error) => fail(&path, error),
        }
    }
    let mut again = Vec::new();
    for (path, text, fix, others) in across_files {
        let paths = fix.files.iter().flat_map(FileChange::paths).map(|path| writer.target(path));
        let skip = |error: &anyhow::Error| {
            note(&visible(&format!(
                "warning: skipped a fix for {}: {error:#}",
                context.shown(&path)
            )));
        };
        let Ok(targets) = paths.collect::<Result<Vec<_>>>().inspect_err(skip) else { continue };
        let is_current = || context.workspace.files().read(&path).is_ok_and(|now| *now == text);
        // A fix that was worked out for an older text waits for the next round.
        if targets.iter().all(|target| !touched.contains(target)) && is_current() {
            if let Err(error) = apply_across_files(&path, &text, &fix, &others, writer) {
                fail(&path, error);
                continue;
            }
            tally.applied += 1;
            touched.extend(targets);
        }
        again.push(path);
    }
    again.retain(|path| path.exists());
    again
}

fn apply_across_files(
    path: &Path,
    text: &str,
    fix: &Fix,
    others: &Originals,
    writer: &Writer,
) -> Result<()> {
    if !fix.edits.is_empty() {
        writer.replace(path, text, &Edit::apply_all(text, &fix.edits))?;
    }
    fix.files.iter().try_for_each(|change| match change {
        FileChange::Create { path, text } => writer.create(path, text),
        FileChange::Move { from, to } => writer.rename(from, to),
        FileChange::Edit { path, edits } => {
            let (old, new) = others.edited(path, edits)?;
            writer.replace(path, old, &new)
        }
    })
}

pub fn show_diff(args: &Args, subjects: &[Subject], context: &Context) -> Result<ExitCode> {
    let diff = |path: &Path, old: &str, new: &str| {
        let name = visible(&context.shown(path)).into_owned();
        let before = if path.exists() { name.as_str() } else { "/dev/null" };
        TextDiff::from_lines(old, new).unified_diff().header(before, &name).to_string()
    };
    let (mut patch, mut fixes) = (String::new(), 0);
    let mut unread = 0;
    for plan in plans(args, subjects, context) {
        let Ok(Plan { path, old, fixed, others }) =
            plan.inspect_err(|error| complain(&visible(&format!("{error:#}"))))
        else {
            unread += 1;
            continue;
        };
        let across_files = fixed.across_files.iter();
        fixes += fixed.count + across_files.len();
        patch += &diff(
            &path,
            &old,
            &Edit::apply_all(&fixed.text, across_files.clone().flat_map(|fix| &fix.edits)),
        );
        for change in across_files.flat_map(|fix| &fix.files) {
            match change {
                FileChange::Create { path, text } => patch += &diff(path, "", text),
                FileChange::Move { from, to } => {
                    writeln!(
                        patch,
                        "rename from {}\nrename to {}",
                        visible(&context.shown(from)),
                        visible(&context.shown(to))
                    )?;
                }
                FileChange::Edit { path, edits } => {
                    patch += &others.edited(path, edits).map(|(old, new)| diff(path, old, &new))?
                }
            }
        }
    }
    let mut stdout = std::io::stdout();
    stdout.write_all(if stdout.is_terminal() { printable(&patch) } else { patch }.as_bytes())?;
    if !args.quiet {
        let files = counted(args, subjects, context).saturating_sub(unread);
        note(&format!("Checked {}: would fix {}.", count(files, "file"), count(fixes, "finding")));
    }
    Ok(if unread > 0 { ExitCode::from(COULD_NOT) } else { args.status(fixes > 0) })
}

/// For standard input: the fixed text goes to standard output, and what is left to standard error.
pub fn print_fixed(args: &Args, subjects: &[Subject], context: &Context) -> Result<ExitCode> {
    let rules = args.rules();
    let mut has_faults = false;
    for fixed in each_file(subjects, context, |file| fix_all(file, &rules, args.unsafe_fixes)) {
        let fixed = fixed?;
        std::io::stdout().write_all(fixed.text.as_bytes())?;
        let mut remaining = locate(fixed.remaining, &subjects[0].path, &fixed.text, &context.cwd);
        remaining.retain(|finding| finding.severity.is_loud());
        remaining.iter().for_each(|finding| note(&concise(finding)));
        has_faults |= !remaining.is_empty();
    }
    Ok(args.status(has_faults))
}
