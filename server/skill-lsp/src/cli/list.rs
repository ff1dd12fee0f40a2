//! `skill-lsp list`.

use std::process::ExitCode;

use anyhow::Result;
use skill_lsp_analysis::harness::HarnessId;

use super::context::harness_parser;
use super::{Context, Format, print_json};
use crate::report::list::ListReport;

#[derive(clap::Args)]
pub struct Args {
    /// The harness to ask
    #[arg(long, value_parser = harness_parser(), default_value = "claude-code")]
    harness: HarnessId,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, context: &Context) -> Result<ExitCode> {
    let session = context.session(args.harness);
    let catalog = context.workspace.catalog(&session);
    let listing = args.harness.harness().listing(context.workspace, &session, &catalog);
    print_json(&ListReport::new(&catalog, &listing, &context.cwd))?; // PENDING: text
    Ok(ExitCode::SUCCESS)
}
