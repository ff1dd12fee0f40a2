//! `skill-lsp audit`.

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use serde::Serialize;
use skill_lsp_analysis::SourceFile;
use skill_lsp_analysis::audit::{Approval, Kind, Line, audit};
use skill_lsp_analysis::harness::{Grant, HarnessId, Permission};
use skill_lsp_analysis::place::Place;
use skill_lsp_analysis::wording::{count, visible};

use super::{COULD_NOT, Context, Format, complain, print, print_json};
use crate::walk::{Reach, walk};

#[derive(clap::Args)]
#[command(
    after_help = "Nothing is run. Ignore files, skill-lsp.toml and suppressions hide nothing.\n\
                        Exit status: 0, or 2 if a file could not be read."
)]
pub struct Args {
    /// Files or folders
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// How to print the commands
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct Row {
    path: String,
    line: usize,
    harness: HarnessId,
    kind: Kind,
    /// With control and invisible characters spelt out, apart from line breaks and tabs.
    command: String,
    permission: Permission,
    granted_by: Option<Grant>,
    reason: String,
    model_invocable: bool,
    #[serde(skip)]
    approval: Approval,
}

impl Row {
    fn new(path: String, line: Line) -> Self {
        let spelt_out = |text: &str| text.split('\t').map(visible).collect::<Vec<_>>().join("\t");
        Self {
            path,
            line: line.line + 1,
            harness: line.harness,
            kind: line.kind,
            command: line.command.split('\n').map(spelt_out).collect::<Vec<_>>().join("\n"),
            permission: line.verdict.permission,
            granted_by: line.verdict.granted_by,
            model_invocable: line.model_invocable,
            approval: line.approval(),
            reason: line.verdict.reason,
        }
    }

    fn rank(&self) -> (Approval, bool) {
        (self.approval, !self.model_invocable)
    }
}

pub fn run(args: &Args, context: &Context) -> Result<ExitCode> {
    let mut failures = Vec::new();
    let files = find_files(args, context, &mut failures)?;
    let (total, mut rows) = (files.len(), Vec::new());
    for (path, place) in files {
        match context.workspace.files().read(&path) {
            Ok(text) => {
                let lines = audit(&SourceFile::at(context.workspace, &path, &text, place));
                rows.extend(lines.into_iter().map(|line| Row::new(context.shown(&path), line)));
            }
            Err(error) => failures.push((path, error.to_string())),
        }
    }
    rows.sort_by_key(Row::rank);
    match args.format {
        Format::Json => print_json(&rows)?,
        Format::Text => print(&text(&rows, total)?)?,
    }
    for (path, error) in &failures {
        complain(&visible(&format!("{} was not audited: {error}", context.shown(path))));
    }
    Ok(if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::from(COULD_NOT) })
}

fn find_files(
    args: &Args,
    context: &Context,
    failures: &mut Vec<(PathBuf, String)>,
) -> Result<Vec<(PathBuf, Place)>> {
    let mut files = Vec::new();
    for path in args.paths.iter().map(|path| context.absolute(path)) {
        let shown = context.shown(&path);
        if path.metadata().with_context(|| format!("cannot read {shown}"))?.is_dir() {
            let tree = walk(context.workspace, &path, Reach::Everything);
            files.extend(tree.files);
            failures
                .extend(tree.unreadable.into_iter().map(|(path, error)| (path, error.to_string())));
        } else {
            let place = context.workspace.place(&path);
            files
                .push((path, place.with_context(|| format!("{shown} is not a skill or command"))?));
        }
    }
    files.sort_by(|a, b| a.0.cmp(&b.0));
    files.dedup_by(|a, b| a.0 == b.0);
    Ok(files)
}

fn text(rows: &[Row], files: usize) -> Result<String> {
    let (bold, dim) = (anstyle::Style::new().bold(), anstyle::Style::new().dimmed());
    let mut out = String::new();
    for group in rows.chunk_by(|a, b| a.rank() == b.rank()) {
        let approval = match group[0].approval {
            Approval::Own => "Self-approved",
            Approval::Settings => "Approved by settings",
            Approval::Unknown => "Permission unknown",
            Approval::ReadOnly => "Read-only",
            Approval::Refused => "Refused, or in auto mode left to the model",
        };
        let trigger = if group[0].model_invocable {
            "the model can trigger them unasked"
        } else {
            "only you can trigger them"
        };
        writeln!(out, "{bold}{approval}; {trigger} ({}){bold:#}", group.len())?;
        for row in group {
            let hook = if row.kind == Kind::Hook { " hook" } else { "" };
            let (path, title) = (visible(&row.path), row.harness.facts().title);
            writeln!(
                out,
                "  {path}:{} {dim}{title}{hook}: {}{dim:#}",
                row.line,
                visible(&row.reason)
            )?;
            // A mark on each line keeps a command from posing as our own output.
            for (mark, line) in
                std::iter::once('$').chain(std::iter::repeat('>')).zip(row.command.lines())
            {
                writeln!(out, "    {mark} {line}")?;
            }
        }
        out.push('\n');
    }
    writeln!(
        out,
        "{} in {}. Nothing was run.",
        count(rows.len(), "command"),
        count(files, "file")
    )?;
    Ok(out)
}
