//! Text in, structure with byte spans out. Nothing here fails on bad text or touches the disk.

pub mod js;
pub mod json;
mod lines;
pub mod markdown;
pub mod outline;
pub mod shell;
mod span;
pub mod template;
pub mod yaml;

pub use lines::{LineColumn, LineIndex, Unit, line_around};
pub use span::{Edit, Span};
