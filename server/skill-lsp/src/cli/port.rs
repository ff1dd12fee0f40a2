//! `skill-lsp port`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use skill_lsp_analysis::SourceFile;
use skill_lsp_analysis::port::{Destination, Port, port};
use skill_lsp_analysis::wording::{count, visible};

use super::{Context, print};
use crate::report::text::printable;
use crate::write::Writer;

#[derive(clap::Args)]
pub struct Args {
    /// A command, an old Codex prompt, or a skill's SKILL.md or folder
    file: PathBuf,
    /// What to make of it. For OpenCode, a skill that is manual-only or takes arguments becomes a command
    #[arg(long, value_name = "TARGET", value_parser = destination_parser())]
    to: Destination,
    /// Create the files. Nothing is ever overwritten or deleted
    #[arg(long)]
    write: bool,
}

fn destination_parser() -> impl TypedValueParser<Value = Destination> {
    PossibleValuesParser::new(Destination::ALL.map(Destination::name)).try_map(|name| {
        Destination::ALL.into_iter().find(|to| to.name() == name).ok_or("unknown target")
    })
}

pub fn run(args: &Args, context: &Context) -> Result<ExitCode> {
    let given = context.absolute(&args.file);
    let path = if given.is_dir() { given.join("SKILL.md") } else { given };
    let shown = context.shown(&path);
    let text =
        context.workspace.files().read(&path).with_context(|| format!("cannot read {shown}"))?;
    let file = SourceFile::new(context.workspace, &path, &text).with_context(|| {
        format!(
            "cannot tell whose file {shown} is: put it in a folder such as `.claude/commands` first"
        )
    })?;
    let port =
        port(&file.whole(), args.to).map_err(|reason| anyhow!("cannot port {shown}: {reason}"))?;
    if args.write {
        write(&port, context)?;
    }
    print(&report(&port, args.write, context))?;
    Ok(ExitCode::SUCCESS)
}

/// The definition comes last, so that it never loads without its guard or its files.
fn write(port: &Port, context: &Context) -> Result<()> {
    let writer = Writer::within([&*port.top]);
    let failed = |path| format!("cannot create {}", context.shown(path));
    for (from, to) in &port.copies {
        writer.copy(from, to).with_context(|| failed(to))?;
    }
    for (path, text) in port.files.iter().rev() {
        writer.create(path, text).with_context(|| failed(path))?;
    }
    Ok(())
}

fn report(port: &Port, is_written: bool, context: &Context) -> String {
    let bold = anstyle::Style::new().bold();
    let verb = if is_written { "Created" } else { "Would create" };
    let heading = |path| format!("{bold}{verb} {}{bold:#}", visible(&context.shown(path)));
    let mut report = String::new();
    for (path, text) in &port.files {
        let shown =
            if is_written { String::new() } else { format!("{}\n\n", printable(text).trim_end()) };
        report += &format!("{}\n{shown}", heading(path));
    }
    for (_, to) in &port.copies {
        report += &format!("{} (a copy)\n", heading(to));
    }
    let lost: Vec<_> = port.notes.lost.iter().map(|(_, sentence)| sentence).collect();
    for (title, notes) in
        [("Changed", port.notes.changed.iter().collect()), ("Does not carry over", lost)]
    {
        if !notes.is_empty() {
            report = format!("{}\n\n{bold}{title}:{bold:#}\n", report.trim_end());
            report.extend(notes.iter().map(|note| format!("- {note}\n")));
        }
    }
    if !is_written {
        let files = count(port.files.len() + port.copies.len(), "file");
        report = format!("{}\n\nRun again with `--write` to create {files}.\n", report.trim_end());
    }
    report
}
