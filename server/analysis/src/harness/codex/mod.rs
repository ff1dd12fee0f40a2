//! Codex.

pub use super::claude::ClaudeCode as Codex; // PENDING
