//! Rules such as `Bash(git log:*)`: how a list of them is split, and what one matches.

use std::borrow::Cow;
use std::path::Path;

use skill_lsp_syntax::js;
use skill_lsp_syntax::yaml::{Node, Value};

/// The strings of a list of rules: its items, or the value itself.
pub(crate) fn strings(list: &Node) -> impl Iterator<Item = (&str, &Node)> {
    let nodes = match &list.value {
        Value::List(items) => items.as_slice(),
        _ => std::slice::from_ref(list),
    };
    nodes.iter().filter_map(|node| Some((node.as_str()?, node)))
}

/// Splits at commas and spaces outside parentheses. The first `)` ends them, however many opened.
pub(crate) fn split(list: &str) -> impl Iterator<Item = &str> {
    let mut inside = false;
    let pieces = list.split(move |c| {
        inside = c == '(' || (inside && c != ')');
        !inside && matches!(c, ',' | ' ')
    });
    pieces.map(js::trim).filter(|piece| !piece.is_empty())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ToolRule<'r> {
    pub tool: &'r str,
    /// `None` for the whole tool.
    pub pattern: Option<&'r str>,
}

impl<'r> ToolRule<'r> {
    /// Text that does not end in a pair of parentheses is all taken for a tool's name.
    pub fn parse(text: &'r str) -> Self {
        match text.strip_suffix(')').and_then(|text| text.split_once('(')) {
            Some((tool, "" | "*")) => Self { tool, pattern: None },
            Some((tool, pattern)) => Self { tool, pattern: Some(pattern) },
            None => Self { tool: text, pattern: None },
        }
    }
}

/// What stands between the parentheses of a `Bash` rule.
#[derive(Debug)]
pub(crate) enum CommandPattern {
    Any,
    /// `P:*`.
    Prefix(String),
    Wildcard(String),
    Exact(String),
}

impl CommandPattern {
    pub fn new(pattern: Option<&str>) -> Self {
        let Some(pattern) = pattern else { return Self::Any };
        let mut pattern = pattern.to_owned();
        if pattern.contains('\\') {
            pattern = pattern.replace(r"\(", "(").replace(r"\)", ")").replace(r"\\", r"\");
        }
        match pattern.strip_suffix(":*") {
            Some(prefix) if !prefix.is_empty() => Self::Prefix(single_spaced(prefix).into_owned()),
            None if pattern.match_indices('*').any(|(at, _)| !pattern[..at].ends_with('\\')) => {
                Self::Wildcard(single_spaced(pattern.trim()).into_owned())
            }
            _ => Self::Exact(pattern),
        }
    }

    pub fn matches(&self, command: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Exact(exact) => exact == command,
            Self::Prefix(prefix) => single_spaced(command)
                .strip_prefix(prefix.as_str())
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(' ')),
            Self::Wildcard(pattern) => {
                let command = single_spaced(command);
                let without_tail = pattern.strip_suffix(" *").filter(|head| !head.contains('*'));
                without_tail == Some(&command) || fits(pattern, &command)
            }
        }
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Any => "",
            Self::Prefix(text) | Self::Wildcard(text) | Self::Exact(text) => text,
        }
    }
}

fn single_spaced(text: &str) -> Cow<'_, str> {
    let bytes = text.as_bytes();
    if !bytes.contains(&b'\t') && !bytes.windows(2).any(|pair| pair == b"  ") {
        return text.into();
    }
    let mut chars: Vec<_> = text.chars().map(|c| if c == '\t' { ' ' } else { c }).collect();
    chars.dedup_by(|a, b| *a == ' ' && *b == ' ');
    chars.into_iter().collect()
}

/// Whether all of `text` fits `pattern`, in which `*` stands for any text.
fn fits(pattern: &str, text: &str) -> bool {
    let mut pieces = pattern.split('*');
    let Some(rest) = pieces.next().and_then(|first| text.strip_prefix(first)) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    pieces
        .try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1))
        .is_some_and(|rest| rest.ends_with(last))
}

/// What stands between the parentheses of a `Read` or `Edit` rule: a gitignore pattern.
#[derive(Debug)]
pub(super) struct PathPattern(Vec<String>);

impl PathPattern {
    /// `//a` is absolute, `~/a` lies below `home`, `/a` below `root`, and any other below `cwd`.
    pub fn new(pattern: &str, cwd: &Path, root: &Path, home: Option<&Path>) -> Option<Self> {
        // On Windows, `/${CLAUDE_SKILL_DIR}` has a drive in place of its second slash.
        let on_drive = pattern.trim_start_matches('/').split_once('/');
        let on_drive =
            on_drive.and_then(|(first, rest)| Some(format!("//{}/{rest}", drive(first)?)));
        let pattern = on_drive.as_deref().unwrap_or(pattern);
        let anchors = [("//", Some(Path::new(""))), ("~/", home), ("/", Some(root))];
        let anchored =
            anchors.iter().find_map(|(mark, base)| Some((*base, pattern.strip_prefix(mark)?)));
        let (base, rest) = anchored.unwrap_or((Some(cwd), pattern.trim_start_matches("./")));
        let mut segments: Vec<_> = names(base?).map(Cow::into_owned).collect();
        if anchored.is_none() && !rest.trim_end_matches('/').contains('/') {
            segments.push("**".to_owned());
        }
        segments.extend(rest.split('/').filter(|name| !name.is_empty()).map(str::to_owned));
        Some(Self(segments))
    }

    /// Whether it matches the path or a folder above it.
    pub fn matches(&self, path: &Path) -> bool {
        let names: Vec<_> = names(path).collect();
        let mut runs = self.0.split(|segment| segment == "**");
        let starts = |run: &[String], names: &[Cow<'_, str>]| {
            run.len() <= names.len() && run.iter().zip(names).all(|(run, name)| fits(run, name))
        };
        let Some(first) = runs.next().filter(|first| starts(first, &names)) else { return false };
        let found = runs.try_fold(first.len(), |from, run| {
            (from..=names.len()).find(|&at| starts(run, &names[at..])).map(|at| at + run.len())
        });
        found.is_some()
    }
}

fn names(path: &Path) -> impl Iterator<Item = Cow<'_, str>> {
    let parts = path.components().filter(|part| *part != std::path::Component::RootDir);
    let names = parts.map(|part| part.as_os_str().to_string_lossy());
    names.map(|name| drive(&name).map_or(name, Cow::Owned))
}

/// Rules spell the drive `C:` as the folder `c`.
fn drive(name: &str) -> Option<String> {
    let letter = name.strip_suffix(':').filter(|letter| letter.len() == 1)?;
    Some(letter.to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_closing_parenthesis_ends_a_rule() {
        let pieces: Vec<_> = split("Read,Bash(a, b) Bash (c)\nEdit Bash(d (e) f)").collect();
        assert_eq!(pieces, ["Read", "Bash(a, b)", "Bash", "(c)\nEdit", "Bash(d (e)", "f)"]);
    }

    #[test]
    fn command_patterns() {
        let matches = |pattern, command| CommandPattern::new(Some(pattern)).matches(command);
        assert!(matches("a b:*", "a  b c") && matches("a *", "a") && matches("a * z", "a b c z"));
        assert!(!matches("a b:*", "a b:c") && !matches("a * z", "a z") && !matches("a b", "a  b"));
    }

    #[test]
    fn path_patterns() {
        let matches = |pattern, path| {
            let (cwd, home) = (Path::new("/p"), Some(Path::new("/h")));
            PathPattern::new(pattern, cwd, cwd, home).unwrap().matches(Path::new(path))
        };
        assert!(
            matches("~/a/**", "/h/a") && matches("//o", "/o/a") && matches("*.env", "/p/a/b.env")
        );
        assert!(!matches("**", "/o/a") && !matches("/o/**", "/o/a") && !matches("a/b", "/p/c/a/b"));
    }

    #[test]
    fn a_pattern_may_name_a_drive() {
        let (project, file) = (Path::new("D:/p"), Path::new("C:/skill/a.md"));
        let matches =
            |pattern| PathPattern::new(pattern, project, project, None).unwrap().matches(file);
        assert!(matches("//c/skill/**") && matches("/C:/skill/**"));
        assert!(!matches("//d/skill/**") && !matches("/skill/**"));
    }
}
