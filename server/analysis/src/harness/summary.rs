//! The little that other files, menus and listings need to know about a definition.

use skill_lsp_syntax::Unit;

/// Texts are as the harness's menu has them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub identity: Identity,
    pub description: String,
    pub when_to_use: Option<String>,
    pub argument_hint: String,
    /// The line of the field that keeps it from the model, from 0.
    pub guard_line: Option<usize>,
}

/// The part that other files' findings depend on. While it is unchanged, an edit costs one file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    /// Why the harness leaves the file out.
    pub rejected: Option<String>,
    /// Whether that also stops the harness from opening the project.
    pub breaks_project: bool,
    /// The name that the frontmatter gives it, where the harness takes it.
    pub label: Option<String>,
    /// Whether that name has a colon as written, before any plugin's prefix.
    pub label_has_colon: bool,
    /// False where the description is a fallback.
    pub has_description: bool,
    pub hidden_from_user: bool,
    pub hidden_from_model: bool,
    /// It exists only once the model has touched a matching file.
    pub conditional: bool,
}

/// What a harness does to a description that is over its limit.
pub struct Cut {
    pub limit: usize,
    /// What the limit counts.
    pub unit: Unit,
    /// It takes the place of the last characters within the limit.
    pub ellipsis: &'static str,
    /// A clause, as in "Claude Code cuts the rest".
    pub consequence: String,
}
