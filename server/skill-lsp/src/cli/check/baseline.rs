//! A record of old faults, so that a project can fail only on new ones.
//!
//! It counts findings by file and rule, so moving lines or rewording a message keeps it valid.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use serde::{Deserialize, Serialize};

use super::summary::total;
use crate::cli::Context;
use crate::report::findings::Located;
use crate::report::shown_path;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Baseline {
    version: u32,
    /// By path from the baseline's folder, then by rule.
    files: BTreeMap<String, BTreeMap<String, usize>>,
}

pub fn write(path: &Path, findings: &[Located], context: &Context) -> Result<()> {
    if path.exists() {
        read(path).context("will not overwrite it")?;
    }
    let files = tally(path, findings, context);
    let json = serde_json::to_string_pretty(&Baseline { version: VERSION, files })? + "\n";
    fs::write(path, json).with_context(|| format!("cannot write {}", path.display()))
}

/// Removes the findings that the baseline allows for, and says how many. Where a file has more of
/// a rule than it did, all stay, since any of them may be the new one.
pub fn subtract(path: &Path, findings: &mut Vec<Located>, context: &Context) -> Result<usize> {
    let (known, now) = (read(path)?.files, tally(path, findings, context));
    let before = total(&*findings);
    findings.retain(|finding| {
        let file = key(path, finding, context);
        let count = |counts: &BTreeMap<String, BTreeMap<String, usize>>| {
            counts.get(&file)?.get(finding.rule).copied()
        };
        !finding.severity.is_loud() || count(&now) > count(&known)
    });
    Ok(before - total(&*findings))
}

fn read(path: &Path) -> Result<Baseline> {
    let json = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let baseline: Baseline = serde_json::from_slice(&json)
        .with_context(|| format!("{} is not a baseline", path.display()))?;
    ensure!(baseline.version == VERSION, "{} was written by a newer skill-lsp", path.display());
    Ok(baseline)
}

fn tally(
    path: &Path,
    findings: &[Located],
    context: &Context,
) -> BTreeMap<String, BTreeMap<String, usize>> {
    let mut files = BTreeMap::<_, BTreeMap<_, _>>::new();
    for finding in findings.iter().filter(|finding| finding.severity.is_loud()) {
        *files
            .entry(key(path, finding, context))
            .or_default()
            .entry(finding.rule.to_owned())
            .or_default() += finding.count;
    }
    files
}

fn key(baseline: &Path, finding: &Located, context: &Context) -> String {
    let (baseline, file) = (context.absolute(baseline), context.absolute(Path::new(&finding.path)));
    // From the nearest folder that holds both, so that no key depends on where the checkout lies.
    shown_path(
        &file,
        baseline.ancestors().find(|folder| file.starts_with(folder)).unwrap_or(&context.cwd),
    )
}
