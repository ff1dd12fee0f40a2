//! Shell commands, parsed with tree-sitter-bash.
