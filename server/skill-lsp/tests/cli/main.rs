//! The command line, driven as a user would.

#![cfg(unix)]

mod audit;
mod effects;
mod list;
mod port;
mod replay;
mod run_shell;
mod sandbox;
mod targets;
mod walk;
