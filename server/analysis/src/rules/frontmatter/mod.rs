//! Fields that a harness drops, misreads or ignores.

use super::Group;

pub(super) static GROUP: Group = Group { title: "Frontmatter", rules: &[] };
