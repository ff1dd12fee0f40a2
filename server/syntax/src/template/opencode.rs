//! The placeholders and shell blocks of OpenCode.
