//! `skill-lsp check`.

mod baseline;
mod fixing;
mod summary;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, Result, bail, ensure};
use clap::ValueEnum;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use skill_lsp_analysis::config::Config;
use skill_lsp_analysis::files::{MAX_FILE_BYTES, ReadError};
use skill_lsp_analysis::place::Place;
use skill_lsp_analysis::rules::{self, Rule};
use skill_lsp_analysis::wording::visible;
use skill_lsp_analysis::{SourceFile, check_rules};

use super::explain::parse_rule;
use super::{COULD_NOT, Context, complain, note, print, print_json};
use crate::report::findings::{Located, locate};
use crate::report::{github, sarif, text};
use crate::walk::{Reach, walk};

#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 no error or warning, 1 some, 2 the check could not be done."
)]
pub struct Args {
    /// Files or folders; `-` for standard input [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the findings
    #[arg(long, alias = "output-format", value_enum, default_value_t)]
    format: Format,
    /// Apply the safe fixes
    #[arg(long)]
    fix: bool,
    /// Also apply fixes that change what a skill does or may do (implies --fix without --diff)
    #[arg(long)]
    unsafe_fixes: bool,
    /// Show the fixes as a diff and write nothing; exit 1 if there are any
    #[arg(long)]
    diff: bool,
    /// Run only these rules, and show their findings of any severity
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_parser = parse_rule)]
    select: Vec<&'static Rule>,
    /// Skip these rules
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_parser = parse_rule)]
    ignore: Vec<&'static Rule>,
    /// The harnesses that the files must work in [default: from skill-lsp.toml, else the repository]
    #[arg(long, value_name = "HARNESS", value_delimiter = ',')]
    target: Vec<String>,
    /// Show info and hints too, as json and sarif always do
    #[arg(long, short, alias = "info")]
    all: bool,
    /// Count the findings of each rule instead of showing them
    #[arg(long)]
    statistics: bool,
    /// Check standard input as if it were this file
    #[arg(long, value_name = "PATH")]
    stdin_filename: Option<PathBuf>,
    /// Leave out the findings recorded in this file
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Record today's errors and warnings in this file, and exit 0
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "diff"])]
    write_baseline: Option<PathBuf>,
    /// Exit 0 when there is no skill or command among the paths
    #[arg(long)]
    allow_empty: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    /// With the source lines
    #[default]
    #[value(alias = "full")]
    Text,
    /// One line each
    Concise,
    Json,
    Sarif,
    /// GitHub Actions annotations
    Github,
}

/// A file to check. `text` stands in for what is on disk.
struct Subject {
    path: PathBuf,
    place: Place,
    text: Option<String>,
}

impl Args {
    fn rules(&self) -> Vec<&'static Rule> {
        let among =
            |list: &[&Rule], rule: &Rule| list.iter().any(|listed| listed.name == rule.name);
        rules::all()
            .filter(|rule| {
                (self.select.is_empty() || among(&self.select, rule)) && !among(&self.ignore, rule)
            })
            .collect()
    }

    fn roots(&self, context: &Context) -> Vec<PathBuf> {
        let given = self.paths.iter().map(|path| context.absolute(path));
        given.chain(self.paths.is_empty().then(|| context.cwd.clone())).collect()
    }
}

pub fn run(args: &Args, context: &Context) -> Result<ExitCode> {
    if !args.target.is_empty() {
        let targets = Config::from_json(&serde_json::json!({"targets": args.target}));
        context.workspace.override_config(targets.map_err(anyhow::Error::msg).context("--target")?);
    }
    let subjects = find_subjects(args, context)?;
    if args.diff {
        return fixing::show_diff(args, &subjects, context);
    }
    if !args.fix && !args.unsafe_fixes {
        return report(args, &subjects, context, &fixing::Tally::default());
    }
    if args.stdin_filename.is_some() {
        return fixing::print_fixed(args, &subjects, context);
    }
    let tally = fixing::apply(args, &subjects, context);
    let context = context.reloaded();
    let moved = Args::roots(args, &context).into_iter().filter(|root| root.exists());
    report(args, &subjects_below(moved, &context), &context, &tally)
}

fn find_subjects(args: &Args, context: &Context) -> Result<Vec<Subject>> {
    if let Some(path) = &args.stdin_filename {
        let path = context.absolute(path);
        let mut bytes = Vec::new();
        std::io::stdin().take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() <= MAX_FILE_BYTES,
            "cannot check standard input: {}",
            ReadError::TooLarge
        );
        let text = Some(String::from_utf8(bytes).context("standard input is not valid UTF-8")?);
        let place = context.workspace.place(&path).with_context(|| {
            format!("{} is not the path of a skill or command", context.shown(&path))
        })?;
        return Ok(vec![Subject { path, place, text }]);
    }
    if args.paths.iter().any(|path| path == Path::new("-")) {
        bail!(
            "standard input needs --stdin-filename, because a file's place decides how it is read"
        );
    }
    let roots = args.roots(context);
    for root in &roots {
        root.metadata().with_context(|| format!("cannot read {}", context.shown(root)))?;
    }
    Ok(subjects_below(roots.into_iter(), context))
}

fn subjects_below(roots: impl Iterator<Item = PathBuf>, context: &Context) -> Vec<Subject> {
    let workspace = context.workspace;
    let mut found: Vec<_> = roots
        .flat_map(|root| {
            if root.is_dir() {
                let tree = walk(workspace, &root, Reach::Project);
                for (folder, error) in &tree.unreadable {
                    note(&visible(&format!("warning: skipped {}: {error}", context.shown(folder))));
                }
                tree.files
            } else {
                workspace.place(&root).map(|place| (root, place)).into_iter().collect()
            }
        })
        .collect();
    found.sort_by(|a, b| a.0.as_os_str().cmp(b.0.as_os_str()));
    found.dedup_by(|a, b| a.0.as_os_str() == b.0.as_os_str());
    found.into_iter().map(|(path, place)| Subject { path, place, text: None }).collect()
}

/// Runs `job` on each file, side by side. A file that cannot be read gives its error.
fn each_file<T: Send>(
    subjects: &[Subject],
    context: &Context,
    job: impl Fn(&SourceFile<'_>) -> T + Sync,
) -> Vec<Result<T>> {
    let workspace = context.workspace;
    // Built first, or every thread would start to build the same one.
    let sessions: FxHashSet<_> = subjects.iter().map(|subject| &subject.place.session).collect();
    sessions.into_par_iter().for_each(|session| _ = workspace.catalog(session));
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

fn report(
    args: &Args,
    subjects: &[Subject],
    context: &Context,
    fixed: &fixing::Tally,
) -> Result<ExitCode> {
    let rules = args.rules();
    let results = each_file(subjects, context, |file| {
        locate(check_rules(file, rules.iter().copied()), file.path, file.text, &context.cwd)
    });
    let (mut findings, mut unread) = (Vec::new(), 0);
    for result in results {
        match result {
            Ok(located) => findings.extend(located),
            Err(error) => {
                complain(&visible(&format!("{error:#}")));
                unread += 1;
            }
        }
    }
    if let Some(path) = &args.write_baseline {
        baseline::write(path, &findings, context)?;
    }
    let known = args.baseline.as_ref().or(args.write_baseline.as_ref());
    let baselined = known.map_or(Ok(0), |path| baseline::subtract(path, &mut findings, context))?;

    let shows_all =
        args.all || !args.select.is_empty() || matches!(args.format, Format::Json | Format::Sarif);
    let total = findings.len();
    findings.retain(|finding| shows_all || finding.severity.is_loud());
    print_findings(args, &findings)?;

    let counts = summary::Counts {
        files: subjects.len() - unread,
        fixed: fixed.applied,
        hidden: total - findings.len(),
        baselined,
    };
    if subjects.is_empty() && !args.allow_empty {
        complain(
            "checked 0 files: there is no SKILL.md or command file here. Pass --allow-empty if that is expected.",
        );
        return Ok(ExitCode::from(COULD_NOT));
    }
    let closing = summary::closing_lines(&counts, &findings);
    if matches!(args.format, Format::Text | Format::Concise) {
        print(&(closing + "\n"))?
    } else {
        note(&closing)
    }
    Ok(if unread + fixed.failed > 0 {
        ExitCode::from(COULD_NOT)
    } else {
        ExitCode::from(u8::from(findings.iter().any(|finding| finding.severity.is_loud())))
    })
}

fn print_findings(args: &Args, findings: &[Located]) -> Result<()> {
    let line = match args.format {
        Format::Json if args.statistics => return print_json(&summary::statistics(findings)),
        _ if args.statistics => return print(&summary::statistics_table(findings)),
        Format::Json => return print_json(&findings),
        Format::Sarif => return print_json(&sarif::log(findings)),
        Format::Text => text::with_snippet,
        Format::Concise => text::concise,
        Format::Github => github::annotation,
    };
    print(&findings.par_iter().map(|finding| line(finding) + "\n").collect::<String>())
}
