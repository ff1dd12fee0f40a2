//! What the author most likely meant, where the harness's model says only what will happen.
//!
//! Everything here is a judgement from wording and structure. Previews never use it.

pub(crate) mod actions;
pub(crate) mod digits;
mod pointers;
pub(crate) mod purpose;
pub(crate) mod samples;
pub(crate) mod words;
