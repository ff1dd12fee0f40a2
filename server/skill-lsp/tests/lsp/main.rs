//! Drives the real binary over the protocol.

mod client;
mod diagnostics;
mod disk;
mod features;
mod fixes;
mod pathological;
mod properties;
mod pull;
mod robustness;
mod settings;
mod shadowing;
mod suppressions;
mod workspace;
