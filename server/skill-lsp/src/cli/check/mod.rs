//! `skill-lsp check`.

mod baseline;
mod fixing;
mod settings;
mod subjects;
mod summary;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::ValueEnum;
use rayon::prelude::*;
use skill_lsp_analysis::check_rules;
use skill_lsp_analysis::rules::{self, Rule};
use skill_lsp_analysis::wording::visible;
use subjects::{Subject, counted, each_file, subjects_below, with_their_configs};

use super::explain::RuleParser;
use super::{COULD_NOT, Context, complain, note, print, print_json};
use crate::report::findings::{Located, locate};
use crate::report::{github, sarif, text};

#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 no error or warning, 1 some, 2 the check could not be done."
)]
pub struct Args {
    /// Files or folders; `-` for standard input [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the findings: text has the source lines, concise one line each
    #[arg(long, alias = "output-format", value_enum, default_value_t)]
    format: Format,
    /// Apply the safe fixes
    #[arg(long)]
    fix: bool,
    /// With --fix or --diff: also the fixes that change what a skill does or may do
    #[arg(long)]
    unsafe_fixes: bool,
    /// Show the fixes as a diff and write nothing; exit 1 if there are any
    #[arg(long)]
    diff: bool,
    /// Run only these rules, and show their findings of any severity
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_parser = RuleParser, hide_possible_values = true)]
    select: Vec<&'static Rule>,
    /// Skip these rules
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_parser = RuleParser, hide_possible_values = true)]
    ignore: Vec<&'static Rule>,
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
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "diff", "stdin_filename"])]
    write_baseline: Option<PathBuf>,
    /// Exit 0 when there is no skill or command among the paths
    #[arg(long)]
    allow_empty: bool,
    /// Exit 0 even if there are errors or warnings
    #[arg(long)]
    exit_zero: bool,
    /// Print the findings and nothing else
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    settings: settings::Flags,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    #[default]
    #[value(alias = "full")]
    Text,
    Concise,
    Json,
    Sarif,
    Github,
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

    fn status(&self, has_faults: bool) -> ExitCode {
        ExitCode::from(u8::from(has_faults && !self.exit_zero))
    }

    fn roots(&self, context: &Context) -> Vec<PathBuf> {
        let given = self.paths.iter().map(|path| context.absolute(path));
        given.chain(self.paths.is_empty().then(|| context.cwd.clone())).collect()
    }
}

pub fn run(args: &Args, context: &Context) -> Result<ExitCode> {
    let mut config = args.settings.config(&args.roots(context), context)?;
    config.runs_every_rule = !args.select.is_empty();
    context.workspace.override_config(config);
    let subjects = subjects::find(args, context)?;
    let files = counted(args, &subjects, context);
    if files == 0 && !args.allow_empty {
        print_findings(args, &check_each(args, &subjects, context).0)?;
        complain(
            "checked 0 files: there is no SKILL.md or command file here. Pass --allow-empty if that is expected.",
        );
        return Ok(ExitCode::from(COULD_NOT));
    }
    if args.diff {
        return fixing::show_diff(args, &subjects, context);
    }
    if !args.fix {
        return report(args, &subjects, context, &fixing::Tally::default());
    }
    if args.stdin_filename.is_some() {
        return fixing::print_fixed(args, &subjects, context);
    }
    let tally = fixing::apply(args, &subjects, context);
    let context = context.reloaded();
    // A fix may have moved a file that was named.
    let roots = args.roots(&context).into_iter().filter(|root| root.exists());
    report(args, &with_their_configs(subjects_below(roots, &context), &context), &context, &tally)
}

/// The findings, and the files that could not be read.
fn check_each<'s>(
    args: &Args,
    subjects: &'s [Subject],
    context: &Context,
) -> (Vec<Located>, Vec<&'s Subject>) {
    let rules = args.rules();
    let results = each_file(subjects, context, |file| {
        locate(check_rules(file, rules.iter().copied()), file.path, file.text, &context.cwd)
    });
    let (mut findings, mut unread) = (Vec::new(), Vec::new());
    for (subject, result) in subjects.iter().zip(results) {
        match result {
            Ok(located) => findings.extend(located),
            Err(error) => {
                complain(&visible(&format!("{error:#}")));
                unread.push(subject);
            }
        }
    }
    (findings, unread)
}

fn report(
    args: &Args,
    subjects: &[Subject],
    context: &Context,
    fixed: &fixing::Tally,
) -> Result<ExitCode> {
    let (mut findings, unread) = check_each(args, subjects, context);
    if let Some(path) = &args.write_baseline {
        baseline::write(path, &findings, context)?;
    }
    let known = args.baseline.as_ref().or(args.write_baseline.as_ref());
    let baselined = known.map_or(Ok(0), |path| baseline::subtract(path, &mut findings, context))?;

    let shows_all =
        args.all || !args.select.is_empty() || matches!(args.format, Format::Json | Format::Sarif);
    let total = summary::total(&findings);
    findings.retain(|finding| shows_all || finding.severity.is_loud());
    print_findings(args, &findings)?;

    let counts = summary::Counts {
        files: counted(args, subjects, context) - counted(args, unread.iter().copied(), context),
        fixed: fixed.applied,
        hidden: total - summary::total(&findings),
        baselined,
    };
    let closing = summary::closing_line(&counts, &findings);
    match args.format {
        _ if args.quiet => {}
        Format::Text | Format::Concise => print(&(closing + "\n"))?,
        Format::Json | Format::Sarif | Format::Github => note(&closing),
    }
    Ok(if unread.len() + fixed.failed > 0 {
        ExitCode::from(COULD_NOT)
    } else {
        args.status(findings.iter().any(|finding| finding.severity.is_loud()))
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
