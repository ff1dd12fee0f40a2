//! After each position, the argument that it stands for; and its value, once the author sets samples.

use skill_lsp_syntax::Span;
use skill_lsp_syntax::template::{Placeholder, PlaceholderKind};

use super::substitution::Substitution;
use crate::render::Invocation;
use crate::{Document, SourceFile, wording};

const LONGEST_PART: usize = 30;

pub struct InlayHint {
    pub offset: usize,
    pub label: String,
}

/// The hints within `range`. `arguments` are the samples that the author has set, if any.
pub fn inlay_hints(file: &SourceFile<'_>, range: Span, arguments: Option<&str>) -> Vec<InlayHint> {
    let mut hints = Vec::new();
    for document in file.documents().filter(|document| document.place.role.is_definition()) {
        let exact = document.exact();
        let substitution =
            arguments.and_then(|typed| Substitution::of(&exact, &Invocation::typed(typed)));
        for placeholder in exact.template().placeholders.iter().filter(|it| it.takes_arguments()) {
            let offset = document.file_span(placeholder.span).end;
            if !range.touches(offset) {
                continue;
            }
            let name = name(&document, placeholder);
            let value = substitution.as_ref().map(|all| value(all.value(placeholder.span)));
            let label = name.into_iter().chain(value).collect::<Vec<_>>().join(" ");
            hints.extend((!label.is_empty()).then_some(InlayHint { offset, label }));
        }
    }
    hints
}

fn name(document: &Document<'_>, placeholder: &Placeholder) -> Option<String> {
    let position = document
        .position_of(placeholder)
        .filter(|_| !matches!(placeholder.kind, PlaceholderKind::Named(_)))?;
    Some(document.position_name(position).map_or_else(|| wording::nth_argument(position), short))
}

fn value(value: Option<&str>) -> String {
    match value {
        Some("") => "(empty)".to_owned(),
        Some(value) => format!("= {}", short(value)),
        None => "(not given)".to_owned(),
    }
}

fn short(text: &str) -> String {
    wording::visible(&super::shorten(text, LONGEST_PART)).into_owned()
}

#[cfg(test)]
mod tests {
    use skill_lsp_syntax::{Edit, Span};

    use crate::fixture::Fixture;

    /// The file's last line with its hints in braces.
    fn shown(source: &str, arguments: Option<&str>) -> String {
        let fixture = Fixture::new(source);
        let file = fixture.subject();
        let hints = super::inlay_hints(&file, Span::at(0, file.text.len()), arguments);
        let edits =
            hints.iter().map(|hint| Edit::insert(hint.offset, format!("{{{}}}", hint.label)));
        Edit::apply_all(file.text, &edits.collect::<Vec<_>>()).lines().last().unwrap().to_owned()
    }

    #[test]
    fn names_each_position() {
        assert_eq!(
            shown("---\nargument-hint: <issue-number>\n---\n$0 $1 $ARGUMENTS $1.50", None),
            "$0{issue-number} $1{second argument} $ARGUMENTS $1.50"
        );
    }

    #[test]
    fn counts_as_the_harness_does() {
        assert_eq!(shown("//- .opencode/commands/a.md\n$1", None), "$1{first argument}");
    }

    #[test]
    fn adds_the_values_that_the_author_set() {
        assert_eq!(
            shown("---\narguments: [pr, who]\n---\n$pr $0 $who $1", Some("42")),
            "$pr{= 42} $0{pr = 42} $who{(empty)} $1{who (not given)}"
        );
    }
}
