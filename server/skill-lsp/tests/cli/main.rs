//! The command line, driven as a user would.

#![cfg(unix)]

mod list;
mod port;
mod replay;
mod sandbox;
mod targets;
mod walk;
