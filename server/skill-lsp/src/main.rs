//! The command line and the language server: two front ends to `skill-lsp-analysis`.

mod cli;
mod disk;
mod lsp;
mod report;
mod run_shell;
mod walk;
mod write;

use std::io;
use std::process::ExitCode;

use skill_lsp_analysis::wording::visible;

fn main() -> ExitCode {
    cli::run().unwrap_or_else(|error| {
        // A reader such as `head` has seen enough.
        if error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        cli::complain(&visible(&format!("{error:#}")));
        ExitCode::from(cli::COULD_NOT)
    })
}
