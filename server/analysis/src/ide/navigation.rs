//! Definitions, references, highlights and links.

use std::path::PathBuf;

use skill_lsp_syntax::Span;

use super::neighbours;
use super::symbol::{self, Occurrence, Symbol};
use crate::SourceFile;
use crate::place::Role;

/// A span of some file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileSpan {
    pub path: PathBuf,
    pub span: Span,
}

/// Where the thing at `offset` is defined.
pub fn definition(file: &SourceFile<'_>, offset: usize) -> Option<FileSpan> {
    let (document, offset) = file.document_at(offset);
    let symbol = symbol::at(&document, offset)?.symbol;
    let Some(path) = symbol.path() else {
        let span = declaration(symbol::occurrences_of(&document, &symbol), &symbol, file)?;
        return Some(FileSpan { path: file.path.to_owned(), span: document.file_span(span) });
    };
    let declared = || {
        let text = file.workspace.files().read(path).ok()?;
        let home = SourceFile::new(file.workspace, path, &text)?;
        home.documents().find_map(|document| {
            let span = declaration(Vec::from_iter(symbol::declared(&document)), &symbol, file)?;
            Some(document.file_span(span))
        })
    };
    let span = if matches!(symbol, Symbol::File(_)) { None } else { declared() };
    Some(FileSpan { path: path.to_owned(), span: span.unwrap_or_default() })
}

fn declaration(among: Vec<Occurrence>, symbol: &Symbol, file: &SourceFile<'_>) -> Option<Span> {
    let mut declarations = among.into_iter().filter(|it| it.is_declaration);
    Some(declarations.find(|it| it.symbol.is(symbol, file.workspace))?.span)
}

/// The uses of the thing at `offset`, in what loads beside the file and in `other_files`.
pub fn references(
    file: &SourceFile<'_>,
    offset: usize,
    other_files: &[PathBuf],
    with_declaration: bool,
) -> Vec<FileSpan> {
    let (document, offset) = file.document_at(offset);
    let Some(Occurrence { symbol, .. }) = symbol::at(&document, offset) else { return Vec::new() };
    let mut found = Vec::new();
    let mut search = |document: &crate::Document<'_>| {
        let uses = symbol::occurrences_of(document, &symbol).into_iter();
        found.extend(uses.filter(|it| with_declaration || !it.is_declaration).map(|it| FileSpan {
            path: document.path.to_owned(),
            span: document.file_span(it.span),
        }));
    };
    match symbol.path() {
        Some(subject) => neighbours::each(file, subject, other_files, |other| {
            other.documents().for_each(|it| search(&it))
        }),
        None => search(&document),
    }
    found
}

/// The uses in this file of the thing at `offset`, each with whether it is the declaration.
pub fn highlights(file: &SourceFile<'_>, offset: usize) -> Vec<(Span, bool)> {
    let (document, offset) = file.document_at(offset);
    let here = symbol::at(&document, offset).filter(|it| it.is_name || it.symbol.path().is_none());
    let uses = here.map(|here| symbol::occurrences_of(&document, &here.symbol)).unwrap_or_default();
    uses.iter().map(|it| (document.file_span(it.span), it.is_declaration)).collect()
}

/// The names and paths that lead to another file.
pub fn links(file: &SourceFile<'_>) -> Vec<(Span, PathBuf)> {
    let mut links = Vec::new();
    for document in file.documents().filter(|it| it.place.role != Role::HarnessConfig) {
        for occurrence in symbol::mentioned(&document) {
            let is_elsewhere = |path: &&std::path::Path| {
                *path != file.path && file.workspace.files().is_file(path)
            };
            let target = occurrence.symbol.path().filter(is_elsewhere);
            links.extend(target.map(|path| (document.file_span(occurrence.span), path.to_owned())));
        }
    }
    links
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::Fixture;

    fn marked(fixture: &Fixture) -> Vec<FileSpan> {
        let spans = fixture.files.iter().flat_map(|file| {
            file.ranges.iter().map(|&span| FileSpan { path: file.path.clone(), span })
        });
        spans.collect()
    }

    #[track_caller]
    fn check_definition(source: &str) {
        let fixture = Fixture::new(source);
        assert_eq!(
            Vec::from_iter(definition(&fixture.subject(), fixture.cursor())),
            marked(&fixture)
        );
    }

    #[track_caller]
    fn check_references(source: &str) {
        let fixture = Fixture::new(source);
        let mut found = references(&fixture.subject(), fixture.cursor(), &[], true);
        let order = |it: &FileSpan| fixture.files.iter().position(|file| file.path == it.path);
        found.sort_by_key(|it| (order(it), it.span));
        assert_eq!(found, marked(&fixture));
    }

    #[test]
    fn an_argument_is_defined_by_its_name() {
        check_definition("---\narguments: [a, «b»]\n---\n$‸b");
        check_definition("---\narguments: a «b»\n---\n‸$1");
        check_definition("No name for ‸$1");
    }

    #[test]
    fn a_skill_is_defined_by_the_winner() {
        check_definition(
            "Run /li‸nt\n//- .claude/commands/lint.md\nOld\n//- .claude/skills/lint/SKILL.md\n---\nname: «lint»\n---\n",
        );
        check_definition(
            "//- .agents/skills/a/SKILL.md\n---\ndescription: A\n---\nUse ‸$b\n\
             //- .agents/skills/b/SKILL.md\n---\nname: «b»\ndescription: B\n---\n",
        );
        check_definition(
            "//- .opencode/commands/a.md\nRun /‸b\n//- opencode.json\n{\"command\": {\"«b»\": {\"template\": \"B\"}}}",
        );
        check_definition("See /u‸sr/bin\n//- .claude/commands/usr.md\nA");
    }

    #[test]
    fn agents_and_files_have_definitions() {
        check_definition(
            "---\ncontext: fork\nagent: ch‸ecker\n---\n//- .claude/agents/a.md\n---\nname: «checker»\ndescription: A\n---\n",
        );
        check_definition(
            "//- .claude/skills/a/SKILL.md\n[b](‸b.md#top)\n//- .claude/skills/a/b.md\n«»B",
        );
    }

    #[test]
    fn references_to_an_argument_include_its_position() {
        check_references("---\narguments: [«a‸», b]\n---\n$«a» $b «$0» \\$a $ab");
    }

    #[test]
    fn references_to_a_skill_cross_files() {
        check_references(
            "//- .claude/skills/lint/SKILL.md\n---\nname: «li‸nt»\n---\n\
             //- .claude/commands/a.md\nRun `/«lint»`, not /linter or https://a.b/lint\n\
             //- .claude/agents/b.md\n---\nname: b\ndescription: B\nskills: [«lint»]\n---\n",
        );
    }

    #[test]
    fn references_to_a_file_have_many_spellings() {
        check_references(
            "//- .claude/skills/a/SKILL.md\n[b](«‸b.md») ${CLAUDE_SKILL_DIR}/«b.md»\n//- .claude/skills/a/b.md\nB",
        );
    }

    #[test]
    fn a_plain_path_leads_to_a_supporting_file() {
        let fixture = Fixture::new(
            "//- .claude/skills/a/SKILL.md\nRun `python «bin/b.py»`. See «./c.md». [c](«c.md»)\n\
             Not bin, @c.md, x/c.md, bin/d.py or SKILL.md\n\
             //- .claude/skills/a/bin/b.py\n//- .claude/skills/a/c.md\n",
        );
        let spans = Vec::from_iter(links(&fixture.subject()).into_iter().map(|(span, _)| span));
        assert_eq!(spans, fixture.files[0].ranges);
    }

    #[test]
    fn highlights_tell_the_declaration() {
        let fixture = Fixture::new("---\narguments: [«a»]\n---\n$«a‸»");
        let ranges = &fixture.files[0].ranges;
        assert_eq!(
            highlights(&fixture.subject(), fixture.cursor()),
            [(ranges[0], true), (ranges[1], false)]
        );
    }

    #[test]
    fn only_what_exists_is_linked() {
        let fixture = Fixture::new("Read @«docs/a.md» and @docs/b.md\n//- docs/a.md\nA");
        assert_eq!(
            links(&fixture.subject()),
            [(fixture.files[0].ranges[0], "/project/docs/a.md".into())]
        );
    }
}
