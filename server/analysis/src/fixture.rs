//! Test workspaces, written as one string.
//!
//! A line `//- path` starts a file, below `/project` unless the path starts with `/` or `~/`.
//! Text before any such line is `.claude/commands/demo.md`. `«…»` marks a range, `‸` the cursor.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use skill_lsp_syntax::{Edit, Span};

use crate::files::normalize;
use crate::rules::Rule;
use crate::{
    Environment, FileChange, Finding, Fix, Memory, Platform, SourceFile, Workspace, check_rules,
};

#[derive(Clone)]
pub struct FixtureFile {
    pub path: PathBuf,
    pub text: String,
    pub ranges: Vec<Span>,
    pub cursor: Option<usize>,
}

pub struct Fixture {
    pub files: Vec<FixtureFile>,
    pub workspace: Workspace,
}

impl Fixture {
    pub fn new(source: &str) -> Self {
        let mut sections = vec![(".claude/commands/demo.md", String::new())];
        for line in source.split_inclusive('\n') {
            match line.strip_prefix("//- ") {
                Some(path) => sections.push((path.trim(), String::new())),
                None => sections.last_mut().unwrap().1.push_str(line),
            }
        }
        if sections.len() > 1 && sections[0].1.trim().is_empty() {
            sections.remove(0);
        }
        Self::from_files(sections.iter().map(|(path, text)| without_markers(path, text)).collect())
    }

    fn from_files(files: Vec<FixtureFile>) -> Self {
        let texts = files.iter().map(|file| (file.path.clone(), file.text.as_str().into()));
        let repository = (PathBuf::from("/project/.git/HEAD"), "".into());
        let environment = Environment::new(Platform::Linux, [("HOME".into(), "/home".into())]);
        let workspace =
            Workspace::new(Arc::new(Memory(texts.chain([repository]).collect())), environment);
        Self { files, workspace }
    }

    /// The file with the cursor, or else the first.
    pub fn subject(&self) -> SourceFile<'_> {
        let file = self.files.iter().find(|file| file.cursor.is_some()).unwrap_or(&self.files[0]);
        SourceFile::new(&self.workspace, &file.path, &file.text)
            .expect("the file is one that we read")
    }

    pub fn cursor(&self) -> usize {
        self.files.iter().find_map(|file| file.cursor).expect("the fixture has a ‸")
    }

    /// One rule's findings in every file, each with the index of its file.
    pub fn findings(&self, rule: &'static Rule) -> Vec<(usize, Finding)> {
        let per_file = self.files.iter().enumerate().filter_map(|(index, file)| {
            let file = SourceFile::new(&self.workspace, &file.path, &file.text)?;
            Some(
                check_rules(&file, std::iter::once(rule))
                    .into_iter()
                    .map(move |finding| (index, finding)),
            )
        });
        per_file.flatten().collect()
    }

    /// The workspace after a fix that was offered in file number `index`.
    pub fn fixed(&self, index: usize, fix: &Fix) -> Self {
        let mut files = self.files.clone();
        files[index].text = Edit::apply_all(&files[index].text, &fix.edits);
        for change in &fix.files {
            match change {
                FileChange::Create { path, text } => {
                    files.push(FixtureFile {
                        path: path.clone(),
                        text: text.clone(),
                        ranges: Vec::new(),
                        cursor: None,
                    });
                }
                FileChange::Move { from, to } => {
                    for file in &mut files {
                        if let Ok(rest) = file.path.strip_prefix(from) {
                            file.path = normalize(&to.join(rest));
                        }
                    }
                }
                FileChange::Edit { path, edits } => {
                    let file = files.iter_mut().find(|file| file.path == *path).unwrap();
                    file.text = Edit::apply_all(&file.text, edits);
                }
            }
        }
        Self::from_files(files)
    }

    pub fn contents(&self) -> Vec<(&Path, &str)> {
        self.files.iter().map(|file| (file.path.as_path(), file.text.as_str())).collect()
    }
}

fn without_markers(path: &str, source: &str) -> FixtureFile {
    let path = path
        .strip_prefix("~/")
        .map_or(Path::new("/project").join(path), |rest| Path::new("/home").join(rest));
    let mut file = FixtureFile { path, text: String::new(), ranges: Vec::new(), cursor: None };
    for c in source.chars() {
        match c {
            '«' => file.ranges.push(Span::at(file.text.len(), 0)),
            '»' => file.ranges.last_mut().unwrap().end = file.text.len(),
            '‸' => file.cursor = Some(file.text.len()),
            _ => file.text.push(c),
        }
    }
    file
}

/// The rule reports exactly the marked ranges, and each message holds the given words.
/// Those may start with a severity, as in `"info: never runs"`.
#[track_caller]
pub fn check(rule: &'static Rule, source: &str, messages: &[&str]) {
    let fixture = Fixture::new(source);
    let findings = fixture.findings(rule);
    let shown = |index: usize, span: Span| (index, span, span.text(&fixture.files[index].text));
    let found: Vec<_> =
        findings.iter().map(|(index, finding)| shown(*index, finding.span)).collect();
    let marked = fixture
        .files
        .iter()
        .enumerate()
        .flat_map(|(index, file)| file.ranges.iter().map(move |&span| shown(index, span)));
    assert_eq!(found, marked.collect::<Vec<_>>(), "{findings:#?}");
    assert_eq!(findings.len(), messages.len(), "{findings:#?}");
    for ((_, finding), expected) in findings.iter().zip(messages) {
        let words =
            expected.strip_prefix(&format!("{}: ", finding.severity.name())).unwrap_or(expected);
        assert!(finding.message.contains(words), "{expected:?} is not in {finding:#?}");
    }
}

#[track_caller]
pub fn check_quiet(rule: &'static Rule, source: &str) {
    assert_eq!(Fixture::new(source).findings(rule), []);
}

/// The first finding's preferred fix gives `after`, and the finding is gone.
#[track_caller]
pub fn check_fix(rule: &'static Rule, before: &str, after: &str) {
    check_titled_fix(rule, "", before, after);
}

/// Like `check_fix`, for the first fix whose title holds `title`.
#[track_caller]
pub fn check_titled_fix(rule: &'static Rule, title: &str, before: &str, after: &str) {
    let fixture = Fixture::new(before);
    let findings = fixture.findings(rule);
    let (index, finding) = findings.first().expect("there is a finding");
    let fix =
        finding.fixes.iter().find(|fix| fix.title.contains(title)).expect("there is such a fix");
    let fixed = fixture.fixed(*index, fix);
    assert_eq!(fixed.contents(), Fixture::new(after).contents());
    assert!(fixed.findings(rule).len() < findings.len(), "the finding outlives its fix");
    let (old, new) = (fixture.subject(), fixed.subject());
    assert!(
        !old.whole().header().is_intact() || new.whole().header().is_intact(),
        "the fix breaks the frontmatter"
    );
}
