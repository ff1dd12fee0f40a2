//! What harnesses make of skill and command files, and what their authors should know.
//!
//! Data flows one way: text → [`Document`] → a [`harness`]'s reading of it → findings and previews.
//! Files are reached only through a [`FileSystem`], and nothing here runs a command.

mod arguments;
pub mod audit;
pub mod catalog;
mod check;
pub mod config;
mod document;
mod environment;
pub mod files;
mod finding;
pub mod fix;
#[cfg(test)]
mod fixture;
pub mod harness;
pub mod ide;
mod intent;
mod memory;
pub mod place;
pub mod port;
pub mod references;
pub mod render;
pub mod rules;
mod source_file;
mod suppression;
mod table;
mod targets;
pub mod wording;
mod workspace;

pub use check::{check, check_rules};
pub use document::Document;
pub use environment::{Environment, Platform};
pub use files::FileSystem;
pub use finding::{FileChange, Finding, Fix, Related, Severity};
pub use memory::Memory;
pub use source_file::SourceFile;
pub use suppression::suppressing_fixes;
pub use targets::Target;
pub use workspace::{Impact, Workspace};
