//! What silently changes when another harness reads the file.

use super::Group;

pub(super) static GROUP: Group = Group { title: "Portability", rules: &[] };
