//! The command line.

mod audit;
mod check;
mod context;
mod explain;
mod list;
mod port;
mod render;

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand, ValueEnum};
use context::{Context, Folders};
use serde::Serialize;
use skill_lsp_analysis::Severity;
use skill_lsp_analysis::wording::{closest, code};

use crate::report::text::severity_style;

/// The exit status when the job could not be done.
pub const COULD_NOT: u8 = 2;

/// Checks and previews the skills and slash commands of Claude Code, OpenCode and Codex.
#[derive(Parser)]
#[command(version, arg_required_else_help = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Run the language server. Editors pass this.
    #[arg(long, global = true, hide = true)]
    stdio: bool,
    #[command(flatten)]
    folders: Folders,
}

#[derive(Subcommand)]
enum Command {
    /// Report what will go wrong in files or whole trees
    Check(Box<check::Args>),
    /// Show the text that the model receives for an invocation
    Render(render::Args),
    /// Show what loads from this folder, what shadows what, and what the model is told
    List(list::Args),
    /// Rewrite a command or skill for another harness
    Port(port::Args),
    /// List every shell command that the files would run, and what lets it run
    Audit(audit::Args),
    /// Show a rule's page, or list the rules
    Explain(explain::Args),
    /// Run the language server over standard input and output
    Server,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

pub fn run() -> Result<ExitCode> {
    let cli = Cli::parse();
    let context = || Context::new(&cli.folders);
    match cli.command.unwrap_or(Command::Server) {
        Command::Check(args) => check::run(&args, &context()?),
        Command::Render(args) => render::run(&args, &context()?),
        Command::List(args) => list::run(&args, &context()?),
        Command::Port(args) => port::run(&args, &context()?),
        Command::Audit(args) => audit::run(&args, &context()?.isolated()),
        Command::Explain(args) => explain::run(&args),
        Command::Server => crate::lsp::run(cli.folders.environment()?),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "skill-lsp", &mut script);
            // For bash, clap_complete spells the hyphen in our name in two ways, and then no case matches.
            print(&String::from_utf8(script)?.replace("skill__subcmd__lsp", "skill__lsp"))?;
            Ok(ExitCode::SUCCESS)
        }
    }
}

/// Writes to standard output, with colour only where it is wanted.
fn print(text: &str) -> Result<()> {
    let mut output = anstream::stdout().lock();
    if output.current_choice() == anstream::ColorChoice::Never {
        // Stripped by the stream, each stretch between two styles would be a write of its own.
        let plain = anstream::adapter::strip_str(text).to_string();
        return Ok(output.into_inner().write_all(plain.as_bytes())?);
    }
    Ok(output.write_all(text.as_bytes())?)
}

fn print_json(value: &impl Serialize) -> Result<()> {
    let json = serde_json::to_string_pretty(value)? + "\n";
    Ok(std::io::stdout().write_all(json.as_bytes())?)
}

/// Writes a line to standard error.
fn note(text: &str) {
    _ = writeln!(anstream::stderr(), "{text}");
}

pub fn complain(message: &str) {
    let style = severity_style(Severity::Error);
    note(&format!("{style}error{style:#}: {message}"));
}

/// " Did you mean `x`?", or nothing.
fn suggestion<'c>(word: &str, candidates: impl IntoIterator<Item = &'c str>) -> String {
    closest(word, candidates)
        .map_or_else(String::new, |meant| format!(" Did you mean {}?", code(meant)))
}
