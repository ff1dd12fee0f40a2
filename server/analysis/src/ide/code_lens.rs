//! A line above each definition: how it is invoked, by whom, and what shadows it.

use skill_lsp_syntax::Span;

use super::standing::{Standing, short_path, usage};
use crate::{Document, SourceFile, wording};

const LONGEST_USAGE: usize = 80;

pub struct CodeLens {
    pub span: Span,
    pub title: String,
}

pub fn code_lenses(file: &SourceFile<'_>) -> Vec<CodeLens> {
    let definitions = file.documents().filter(|document| document.place.role.is_definition());
    definitions
        .map(|document| CodeLens {
            span: Span::at(document.file_span(Span::default()).start, 0),
            title: wording::visible(&title(&document)).into_owned(),
        })
        .collect()
}

fn title(document: &Document<'_>) -> String {
    let standing = Standing::of(document);
    if let Some(reason) = standing.rejected {
        return format!("{} does not load this: {reason}", document.facts().title);
    }
    let mut parts = vec![super::shorten(&usage(&document.exact()), LONGEST_USAGE)];
    if standing.shadowed_by.is_none() || standing.user || standing.model {
        parts.push(format!("{} can invoke it", standing.invokers()));
    }
    parts.extend(standing.conditional.then(|| "once a file matches its paths".to_owned()));
    let winner = standing.shadowed_by.map(|winner| short_path(document, &winner.path));
    parts.extend(winner.map(|path| format!("shadowed by {path}")));
    parts.join(" · ")
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    fn titles(source: &str) -> Vec<String> {
        let lenses = super::code_lenses(&Fixture::new(source).subject());
        lenses.into_iter().map(|lens| lens.title).collect()
    }

    #[test]
    fn gives_the_invocation_and_who_may_use_it() {
        assert_eq!(titles("Hello"), ["/demo · you or the model can invoke it"]);
        assert_eq!(
            titles("---\nargument-hint: <env>\ndisable-model-invocation: true\n---\n"),
            ["/demo <env> · only you can invoke it"]
        );
    }

    #[test]
    fn a_lost_flag_does_not_count() {
        let source = "---\ndescription: Use for:\ndisable-model-invocation: true\n---\n";
        assert_eq!(titles(source), ["/demo · you or the model can invoke it"]);
    }

    #[test]
    fn names_the_winner() {
        assert_eq!(
            titles("Old\n//- ~/.claude/skills/demo/SKILL.md\nNew"),
            ["/demo · shadowed by ~/.claude/skills/demo/SKILL.md"]
        );
    }

    #[test]
    fn says_when_the_file_is_in_the_wrong_place() {
        let titles = titles("//- .claude/skills/demo.md\n---\ndescription: A\n---\n");
        assert!(titles[0].starts_with("Claude Code does not load this: a skill is"), "{titles:?}");
    }

    #[test]
    fn says_when_the_file_does_not_load() {
        let titles = titles("//- .agents/skills/demo/SKILL.md\nNo frontmatter");
        assert!(titles[0].starts_with("Codex does not load this: "), "{titles:?}");
    }
}
