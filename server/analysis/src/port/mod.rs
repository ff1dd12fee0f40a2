//! Rewriting a command or skill for another harness.
