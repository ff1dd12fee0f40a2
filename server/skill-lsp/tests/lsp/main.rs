//! Drives the real binary over the protocol.

mod client;
mod diagnostics;
mod features;
