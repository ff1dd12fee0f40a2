//! Tests of the parsers in `skill-lsp-syntax` and of Neovim's queries. The README says how to add one.
