//! Fixes as code actions and workspace edits.

use std::path::Path;

use skill_lsp_analysis::fix::fix_all;
use skill_lsp_analysis::{FileChange, Finding, Fix, check, rules, suppressing_fixes};
use skill_lsp_syntax::{Edit, Span};
use tower_lsp_server::ls_types::*;

use super::file::Positions;
use super::{File, Server};

/// Past this many bytes, actions that check the file several times are left out unless asked for.
const LARGE_FILE: usize = 256 << 10;

/// Whether the request's `only` filter lets this kind through.
pub fn is_wanted(params: &CodeActionParams, kind: &CodeActionKind) -> bool {
    let covers = |asked: &CodeActionKind| {
        let rest = kind.as_str().strip_prefix(asked.as_str());
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    params.context.only.as_ref().is_none_or(|kinds| kinds.is_empty() || kinds.iter().any(covers))
}

/// For how many findings a suppression is offered. Each is proven by checking the file again.
fn suppressible(file: &File<'_>, findings: &[Finding]) -> usize {
    if file.text.len() > LARGE_FILE {
        0
    } else if findings.iter().any(|finding| finding.unlisted > 0) {
        1
    } else {
        4
    }
}

impl Server {
    /// The fixes of the findings that touch the request's range, then `source.fixAll`.
    pub fn quick_fixes(&self, file: &File<'_>, params: &CodeActionParams) -> Vec<CodeAction> {
        let mut actions = Vec::new();
        if is_wanted(params, &CodeActionKind::QUICKFIX) {
            actions = self.fixes_at(file, file.span(params.range));
        }
        let is_affordable = file.text.len() <= LARGE_FILE || params.context.only.is_some();
        if is_affordable && is_wanted(params, &CodeActionKind::SOURCE_FIX_ALL) {
            actions.extend(self.fix_all(file));
        }
        actions
    }

    fn fix_all(&self, file: &File<'_>) -> Option<CodeAction> {
        let fixed = fix_all(file, &rules::all().collect::<Vec<_>>(), false);
        let edit = (fixed.count > 0).then(|| changed_lines(file.text, &fixed.text))?;
        self.fix_action(
            file,
            &Fix::safe("Fix all safe problems", [edit]),
            CodeActionKind::SOURCE_FIX_ALL,
        )
    }

    fn fixes_at(&self, file: &File<'_>, asked: Span) -> Vec<CodeAction> {
        let touches = |span: Span| span.start <= asked.end && asked.start <= span.end;
        let mut actions = Vec::new();
        let mut findings = check(file);
        let suppressible = suppressible(file, &findings);
        findings.retain(|finding| touches(finding.span));
        for finding in &findings {
            for (index, fix) in finding.fixes.iter().enumerate() {
                actions.extend(self.quick_fix(file, finding, fix, index == 0));
            }
        }
        let mut offered = Vec::new();
        for finding in findings.iter().take(suppressible) {
            for fix in suppressing_fixes(file, finding) {
                if !offered.contains(&fix) {
                    actions.extend(self.quick_fix(file, finding, &fix, false));
                    offered.push(fix);
                }
            }
        }
        actions
    }

    fn quick_fix(
        &self,
        file: &File<'_>,
        finding: &Finding,
        fix: &Fix,
        preferred: bool,
    ) -> Option<CodeAction> {
        Some(CodeAction {
            diagnostics: Some(vec![self.diagnostic_of(file, finding)]),
            is_preferred: preferred.then_some(true),
            ..self.fix_action(file, fix, CodeActionKind::QUICKFIX)?
        })
    }

    pub fn fix_action(
        &self,
        file: &File<'_>,
        fix: &Fix,
        kind: CodeActionKind,
    ) -> Option<CodeAction> {
        let edit = Some(self.workspace_edit(file, fix)?);
        Some(CodeAction {
            title: fix.title.clone(),
            kind: Some(kind),
            edit,
            ..CodeAction::default()
        })
    }

    /// `None` if the client cannot carry out the whole fix.
    pub fn workspace_edit(&self, file: &File<'_>, fix: &Fix) -> Option<WorkspaceEdit> {
        let mut steps = Vec::new();
        // As JSON, each edit takes kilobytes of memory.
        const MOST_EDITS: usize = 1000;
        if fix.edits.len() > MOST_EDITS {
            let edited = Edit::apply_all(file.text, &fix.edits);
            let merged = file.text_edits(&[changed_lines(file.text, &edited)]);
            steps.push(self.edit_step(file.path, file.version, merged));
        } else if !fix.edits.is_empty() {
            steps.push(self.edit_step(file.path, file.version, file.text_edits(&fix.edits)));
        }
        for change in fix.files.iter().chain(&self.buffer_moves(fix)) {
            steps.extend(self.steps(change)?);
        }
        let support =
            self.capabilities().workspace.as_ref().and_then(|it| it.workspace_edit.as_ref());
        let operations =
            support.and_then(|it| it.resource_operations.as_deref()).unwrap_or_default();
        if steps.iter().filter_map(operation).any(|needed| !operations.contains(&needed)) {
            return None;
        }
        if operations.is_empty() && support.and_then(|it| it.document_changes) != Some(true) {
            return Some(plain_edit(steps));
        }
        Some(WorkspaceEdit {
            document_changes: Some(DocumentChanges::Operations(steps)),
            ..WorkspaceEdit::default()
        })
    }

    fn steps(&self, change: &FileChange) -> Option<Vec<DocumentChangeOperation>> {
        use DocumentChangeOperation::Op;
        Some(match change {
            FileChange::Create { path, text } => {
                let create = CreateFile { uri: self.uri(path), options: None, annotation_id: None };
                let fill = TextEdit::new(Range::default(), text.clone());
                vec![Op(ResourceOp::Create(create)), self.edit_step(path, None, vec![fill])]
            }
            FileChange::Move { from, to } => {
                let (old_uri, new_uri) = (self.uri(from), self.uri(to));
                vec![Op(ResourceOp::Rename(RenameFile {
                    old_uri,
                    new_uri,
                    options: None,
                    annotation_id: None,
                }))]
            }
            FileChange::Edit { path, edits } => {
                let snapshot = self.snapshot(path)?;
                let edits = Positions::new(&snapshot.text, self.unit()).text_edits(edits);
                vec![self.edit_step(path, snapshot.version, edits)]
            }
        })
    }

    fn edit_step(
        &self,
        path: &Path,
        version: Option<i32>,
        edits: Vec<TextEdit>,
    ) -> DocumentChangeOperation {
        DocumentChangeOperation::Edit(TextDocumentEdit {
            text_document: OptionalVersionedTextDocumentIdentifier { uri: self.uri(path), version },
            edits: edits.into_iter().map(OneOf::Left).collect(),
        })
    }
}

/// One edit that leaves the first and last lines alone as far as they are the same.
fn changed_lines(old: &str, new: &str) -> Edit {
    fn same<'t>(lines: impl Iterator<Item = (&'t str, &'t str)>) -> usize {
        lines.take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum()
    }
    let start = same(old.split_inclusive('\n').zip(new.split_inclusive('\n')));
    let rest = same(
        old[start..].split_inclusive('\n').rev().zip(new[start..].split_inclusive('\n').rev()),
    );
    Edit::replace(Span::new(start, old.len() - rest), &new[start..new.len() - rest])
}

fn operation(step: &DocumentChangeOperation) -> Option<ResourceOperationKind> {
    let DocumentChangeOperation::Op(operation) = step else { return None };
    Some(match operation {
        ResourceOp::Create(_) => ResourceOperationKind::Create,
        ResourceOp::Rename(_) => ResourceOperationKind::Rename,
        ResourceOp::Delete(_) => ResourceOperationKind::Delete,
    })
}

/// The form that every client understands: text edits alone, without versions.
fn plain_edit(steps: Vec<DocumentChangeOperation>) -> WorkspaceEdit {
    let mut changes = std::collections::HashMap::<Uri, Vec<TextEdit>>::new();
    for step in steps {
        let DocumentChangeOperation::Edit(edit) = step else { continue };
        let edits = edit.edits.into_iter().map(|edit| match edit {
            OneOf::Left(edit) => edit,
            OneOf::Right(annotated) => annotated.text_edit,
        });
        changes.entry(edit.text_document.uri).or_default().extend(edits);
    }
    WorkspaceEdit::new(changes)
}
