//! `skill-lsp render`.

use std::io::{IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use skill_lsp_analysis::SourceFile;
use skill_lsp_analysis::harness::{HarnessId, Invoker};
use skill_lsp_analysis::place::{Place, Role, Scope};
use skill_lsp_analysis::render::{Invocation, Outcome, Prompt, Rendering, Shell, render_name};
use skill_lsp_analysis::wording::{code, visible};

use super::context::harness_parser;
use super::{Context, Format, complain, print, print_json, suggestion};
use crate::report::render::RenderReport;
use crate::report::text::printable;
use crate::run_shell::Bash;

#[derive(clap::Args)]
pub struct Args {
    /// A Markdown file, or else the name that the user would type
    #[arg(value_name = "NAME|FILE")]
    subject: String,
    /// What the user types after the name
    #[arg(
        long,
        value_name = "STRING",
        default_value = "",
        allow_hyphen_values = true,
        hide_default_value = true
    )]
    args: String,
    /// The harness to ask [default: by the file's place, else claude-code]
    #[arg(long, value_parser = harness_parser())]
    harness: Option<HarnessId>,
    /// Render it as when the model invokes it
    #[arg(long)]
    as_model: bool,
    /// Really run the injected commands, except those that the harness would refuse
    #[arg(long)]
    run_shell: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, context: &Context) -> Result<ExitCode> {
    let bash = Bash::default();
    let invocation = Invocation {
        arguments: &args.args,
        by: if args.as_model { Invoker::Model } else { Invoker::User },
        shell: args.run_shell.then_some(&bash as &dyn Shell),
    };
    let session = context.session(args.harness.unwrap_or(HarnessId::ClaudeCode));
    let path = context.absolute(Path::new(&args.subject));
    let name = args
        .subject
        .strip_prefix(['/', session.harness.facts().skill_sigil])
        .filter(|name| !name.is_empty());
    let is_file = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
        && path.is_file();
    let rendering = if is_file {
        render_file(&path, args.harness, &invocation, context)?
    } else {
        let as_given =
            context.workspace.catalog(&session).resolve(&args.subject, invocation.by).is_some();
        render_name(
            context.workspace,
            &session,
            name.filter(|_| !as_given).unwrap_or(&args.subject),
            &invocation,
        )
    };
    if args.format == Format::Json {
        print_json(&RenderReport::from(rendering))?;
        return Ok(ExitCode::SUCCESS);
    }
    let failure = match rendering.outcome {
        Outcome::Rendered(prompt) => return print_prompt(&prompt).map(|()| ExitCode::SUCCESS),
        Outcome::Aborted { message, .. } => format!(
            "the invocation aborts, and nothing reaches the model.\n{}",
            printable(&message)
        ),
        Outcome::NoPrompt(reason) | Outcome::UnknownCommand(Some(reason)) => {
            visible(&reason).into_owned()
        }
        Outcome::UnknownCommand(None) => {
            let catalog = context.workspace.catalog(&session);
            let hint =
                suggestion(&args.subject, catalog.entries.iter().map(|entry| entry.name.as_str()));
            let bare = args.subject.trim_start_matches(['/', '$', '@']);
            let hint = hint + &context.other_harnesses(|catalog| catalog.find(bare).is_some());
            let (title, name) = (session.harness.facts().title, code(&args.subject));
            format!(
                "{title} has nothing named {name} here, and it is not a Markdown file.{hint} `skill-lsp list NAME` says why."
            )
        }
    };
    complain(&failure);
    Ok(ExitCode::FAILURE)
}

fn render_file(
    path: &Path,
    harness: Option<HarnessId>,
    invocation: &Invocation<'_>,
    context: &Context,
) -> Result<Rendering> {
    let text = context
        .workspace
        .files()
        .read(path)
        .with_context(|| format!("cannot read {}", context.shown(path)))?;
    let loose_command = || Place {
        session: context.session(HarnessId::ClaudeCode),
        role: Role::Command,
        scope: Scope::Collection,
        id: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        plugin: None,
    };
    let mut place = context.workspace.place(path).unwrap_or_else(loose_command);
    place.session.harness = harness.unwrap_or(place.session.harness);
    // A harness started here loads these too, and its commands run here.
    if place.scope != Scope::Project || context.cwd.starts_with(&place.session.cwd) {
        place.session.cwd = context.cwd.as_path().into();
    }
    Ok(SourceFile::at(context.workspace, path, &text, place).whole().render(invocation))
}

/// Byte for byte into a pipe. On a terminal, harmless, and with the substituted parts in colour.
fn print_prompt(prompt: &Prompt) -> Result<()> {
    if !std::io::stdout().is_terminal() {
        return Ok(std::io::stdout().write_all(prompt.text.as_bytes())?);
    }
    let coloured = prompt.segments().into_iter().map(|(text, mark)| {
        let style =
            mark.map_or_else(anstyle::Style::new, |_| anstyle::AnsiColor::Cyan.on_default());
        format!("{style}{}{style:#}", printable(text))
    });
    print(&(coloured.collect::<String>() + if prompt.text.ends_with('\n') { "" } else { "\n" }))
}
