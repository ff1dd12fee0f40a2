//! `skill-lsp list`.

mod candidates;
mod text;

use std::process::ExitCode;

use anyhow::Result;
use skill_lsp_analysis::catalog::{Catalog, Listing};
use skill_lsp_analysis::harness::HarnessId;
use skill_lsp_analysis::place::Session;

use super::context::harness_parser;
use super::{Context, Format, print, print_json};
use crate::report::list::ListReport;

#[derive(clap::Args)]
pub struct Args {
    /// Explain one name: every file that could have it, and what decided
    name: Option<String>,
    /// The harness to ask
    #[arg(long, value_parser = harness_parser(), default_value = "claude-code")]
    harness: HarnessId,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// What a harness makes of the working directory.
struct Survey<'a> {
    context: &'a Context,
    session: &'a Session,
    catalog: &'a Catalog,
    listing: &'a Listing,
}

pub fn run(args: &Args, context: &Context) -> Result<ExitCode> {
    let session = &context.session(args.harness);
    let catalog = &context.workspace.catalog(session);
    let listing = &args.harness.harness().listing(context.workspace, session, catalog);
    let survey = Survey { context, session, catalog, listing };
    let name = args.name.as_deref().map(|name| name.trim_start_matches(['/', '$', '@']));
    let found =
        name.map_or_else(|| candidates::all(&survey), |name| candidates::named(&survey, name));
    match (args.format, name) {
        (Format::Json, _) => print_json(&ListReport::new(
            catalog,
            listing,
            &found.entries,
            &found.left_out,
            &context.cwd,
        ))?,
        (Format::Text, Some(name)) => print(&text::one_name(&survey, name, &found))?,
        (Format::Text, None) => print(&text::overview(&survey, &found))?,
    }
    Ok(ExitCode::SUCCESS)
}
