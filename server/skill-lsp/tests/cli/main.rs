//! The command line, driven as a user would.

#![cfg(unix)]

mod replay;
mod sandbox;
