//! The command line, driven as a user would.

#![cfg(unix)]

mod audit;
mod check;
mod config;
mod effects;
mod fix;
mod help;
mod list;
mod manual;
mod port;
mod replay;
mod reports;
mod run_shell;
mod sandbox;
mod targets;
mod walk;
mod write_safety;
