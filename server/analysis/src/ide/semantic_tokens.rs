//! Colour for the placeholders and injections that are live, and none for those that only look it.

use skill_lsp_syntax::Span;
use skill_lsp_syntax::template::PlaceholderKind;

use crate::{Document, SourceFile};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Argument,
    Variable,
    /// The `!` and the backticks of an injection.
    Delimiter,
    Command,
}

/// In the order of the text, each within one line, and none overlapping.
pub fn semantic_tokens(file: &SourceFile<'_>) -> Vec<(Span, TokenKind)> {
    let mut tokens = Vec::new();
    for document in file.documents().filter(|document| document.place.role.is_definition()) {
        let exact = document.exact();
        if exact.summary().identity.rejected.is_some() {
            continue;
        }
        for (span, kind) in live_parts(&exact) {
            let lines = span.text(exact.text).split(['\r', '\n']).map(str::trim);
            let spans =
                lines.filter(|line| !line.is_empty()).map(|it| Span::of_slice(it, exact.text));
            tokens.extend(spans.map(|span| (document.file_span(span), kind)));
        }
    }
    tokens.sort_by_key(|&(span, _)| span);
    tokens.dedup_by(|later, earlier| later.0.start < earlier.0.end);
    tokens
}

fn live_parts(document: &Document<'_>) -> Vec<(Span, TokenKind)> {
    let template = document.template();
    let declared = document.argument_names().iter().map(|name| (name.span, TokenKind::Argument));
    let placeholders = template.placeholders.iter().filter(|it| it.is_live()).map(|it| {
        let is_variable = it.kind == PlaceholderKind::Variable;
        (it.span, if is_variable { TokenKind::Variable } else { TokenKind::Argument })
    });
    let mut parts: Vec<_> = declared.chain(placeholders).collect();
    for injection in template.live_injections() {
        let (whole, command) = (injection.span, injection.command);
        parts.push((Span::new(whole.start, command.start), TokenKind::Delimiter));
        let mut from = command.start;
        for placeholder in template.placeholders_in(command).iter().filter(|it| it.is_live()) {
            parts.push((Span::new(from, placeholder.span.start), TokenKind::Command));
            from = placeholder.span.end.min(command.end);
        }
        parts.push((Span::new(from, command.end), TokenKind::Command));
        parts.push((Span::new(command.end, whole.end), TokenKind::Delimiter));
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::TokenKind::{self, Argument, Command, Delimiter, Variable};
    use crate::fixture::Fixture;

    #[track_caller]
    fn check(source: &str, kinds: &[TokenKind]) {
        let fixture = Fixture::new(source);
        let marked = fixture.files[0].ranges.iter().copied().zip(kinds.iter().copied());
        assert_eq!(super::semantic_tokens(&fixture.subject()), marked.collect::<Vec<_>>());
    }

    #[test]
    fn only_live_placeholders_are_coloured() {
        check(
            "---\narguments: [«pr»]\n---\n«$pr» $other «$1» $1.50 \\$2 «${CLAUDE_PROJECT_DIR}» ${CLAUDE_SKILL_DIR}",
            &[Argument, Argument, Argument, Variable],
        );
    }

    #[test]
    fn a_command_is_split_at_lines_and_placeholders() {
        check(
            "a:!`no`\r\n«```!»\r\n«git log» «$0» «-1»\r\n«pwd»\r\n«```»",
            &[Delimiter, Command, Argument, Command, Command, Delimiter],
        );
    }

    #[test]
    fn names_of_a_lost_frontmatter_are_not_live() {
        check("---\narguments: [pr]\ndescription: Use for:\n---\n$pr", &[]);
    }

    #[test]
    fn each_harness_has_its_own_live_parts() {
        check(
            "//- .opencode/commands/a.md\na:«!`»«ls»«`» «$10»",
            &[Delimiter, Command, Delimiter, Argument],
        );
        check("//- .agents/skills/a/SKILL.md\n---\ndescription: A\n---\n!`ls` $1", &[]);
    }

    #[test]
    fn works_inside_a_json_template() {
        let source =
            "//- opencode.json\n{\"command\": {\"a\": {\"template\": \"\\\"A\\\"\\n«$1»\"}}}";
        check(source, &[Argument]);
    }
}
