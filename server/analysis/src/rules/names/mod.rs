//! Faults that show only beside other files.

use super::Group;

pub(super) static GROUP: Group = Group { title: "Names and files", rules: &[] };
