//! Faults in what skill-lsp itself reads: a file's bytes, its suppressions and the configuration.

mod invalid_config;
mod invalid_encoding;
mod unused_suppression;

pub(crate) use invalid_encoding::sole_cause;

use super::Group;

pub(super) static GROUP: Group = Group {
    title: "Encoding, configuration and suppressions",
    rules: &[&invalid_encoding::RULE, &invalid_config::RULE, &unused_suppression::RULE],
};
