//! OpenCode, in its two generations.

pub use super::claude::{ClaudeCode as V1, ClaudeCode as V2}; // PENDING
