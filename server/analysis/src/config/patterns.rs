//! Sets of paths, written as in `.gitignore`.

use std::path::Path;
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

#[derive(Clone, Debug)]
pub(crate) struct Patterns {
    /// The folders that they start from. An editor's settings name none.
    roots: Vec<Arc<Path>>,
    matcher: Arc<Gitignore>,
}

impl Patterns {
    pub(super) fn new<'p>(
        root: Option<&Path>,
        patterns: impl IntoIterator<Item = &'p str>,
    ) -> Result<Self, ignore::Error> {
        let mut builder = GitignoreBuilder::new(".");
        builder.allow_unclosed_class(false);
        for pattern in patterns {
            // Callers do not say what is a folder, and to Git `./a` would match nothing.
            let pattern = pattern.trim_end_matches('/');
            let from_here = pattern.starts_with("./").then(|| &pattern[1..]);
            builder.add_line(None, from_here.unwrap_or(pattern))?;
        }
        Ok(Self {
            roots: root.map(Arc::from).into_iter().collect(),
            matcher: builder.build()?.into(),
        })
    }

    /// The pattern for exactly this relative path.
    pub fn literal(path: &Path) -> Option<String> {
        let escaped = |part: &str| {
            let escape = |c: char| r"*?[]{}\".contains(c).then_some('\\').into_iter().chain([c]);
            part.chars().flat_map(escape).collect::<String>()
        };
        path.iter().map(|part| Some(format!("/{}", escaped(part.to_str()?)))).collect()
    }

    /// The same, starting from `projects` unless they have a root.
    pub(super) fn anchored(&self, projects: impl FnOnce() -> Vec<Arc<Path>>) -> Self {
        let roots = if self.roots.is_empty() { projects() } else { self.roots.clone() };
        Self { roots, matcher: self.matcher.clone() }
    }

    /// Whether they name `path`, or a folder above it.
    pub(super) fn matches(&self, path: &Path) -> bool {
        let below = self.roots.iter().filter_map(|root| path.strip_prefix(root).ok());
        below
            .filter(|path| !path.as_os_str().is_empty())
            .any(|path| self.matcher.matched_path_or_any_parents(path, false).is_ignore())
    }
}
