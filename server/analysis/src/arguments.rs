//! What a file says about its arguments, in `arguments` and `argument-hint`.

use skill_lsp_syntax::template::{Placeholder, PlaceholderKind};
use skill_lsp_syntax::{Edit, Span};

use crate::Document;
use crate::intent::words::{has_word, words};

const FREE_TEXT: &str = "description text question prompt task message query request \
                         instructions topic idea words notes context";
const MOST_HINTED: usize = 32;

/// `argument-hint`, which only the menu reads.
#[derive(Default)]
pub(crate) struct Hint {
    pub is_present: bool,
    /// What stands at each position, without its brackets. Empty for a hint in prose.
    pub positions: Vec<String>,
}

impl Hint {
    fn parse(text: &str) -> Self {
        let mut positions = Vec::new();
        let mut rest = text.trim();
        let is_one_word = !rest.contains(char::is_whitespace);
        while !rest.is_empty() && positions.len() < MOST_HINTED {
            let length = bracketed(rest).or(is_one_word.then_some(rest.len()));
            let Some(length) = length else { break };
            positions.push(without_brackets(&rest[..length]).to_owned());
            rest = rest[length..].trim_start_matches([' ', '.', '…']);
        }
        Self { is_present: !text.trim().is_empty(), positions }
    }

    /// Whether the user is invited to type a sentence.
    pub fn takes_free_text(&self) -> bool {
        self.positions.iter().any(|it| !it.starts_with('-') && has_word(it, FREE_TEXT))
    }

    /// The position as a name that `arguments` could declare.
    pub fn name(&self, position: usize) -> Option<String> {
        let written = self.positions.get(position).filter(|it| !it.contains('|'))?;
        let name = words(written).take(3).collect::<Vec<_>>().join("_").to_lowercase();
        let is_plain = name.starts_with(|c: char| c.is_ascii_lowercase()) && name.is_ascii();
        // YAML would read these as something other than text, and the later names would move up.
        (is_plain && !has_word(&name, "true false null")).then_some(name)
    }
}

/// Only pairs go, so that `[--from <date>]` keeps its last `>`.
fn without_brackets(text: &str) -> &str {
    fn inner(text: &str) -> &str {
        if bracketed(text) == Some(text.len()) { &text[1..text.len() - 1] } else { text }
    }
    // Twice, for `[<file>]`.
    inner(inner(text)).trim_matches('"')
}

/// The length of the `[…]` or `<…>` at the start of `text`.
fn bracketed(text: &str) -> Option<usize> {
    let mut depth = 0;
    let end = text.find(|c| {
        depth += i32::from(matches!(c, '[' | '<')) - i32::from(matches!(c, ']' | '>'));
        depth <= 0
    })?;
    (end > 0).then_some(end + 1)
}

impl Document<'_> {
    /// Also where the harness ignores the field, as it still tells what the author expects.
    pub(crate) fn hint(&self) -> &Hint {
        self.memo(|| match self.summary().argument_hint.as_str() {
            "" => self.fields().get("argument-hint").map_or_else(Hint::default, |field| {
                Hint::parse(field.value.as_str().unwrap_or(field.value.span.text(self.text)))
            }),
            shown => Hint::parse(shown),
        })
    }

    /// The declared name of an argument, or else what the hint calls it. Positions count from 0.
    pub(crate) fn position_name(&self, position: usize) -> Option<&str> {
        let declared = self.argument_names().get(position).map(|it| &it.name);
        declared.or_else(|| self.hint().positions.get(position)).map(String::as_str)
    }

    /// The argument that a placeholder stands for, from 0.
    pub(crate) fn position_of(&self, placeholder: &Placeholder) -> Option<usize> {
        match placeholder.kind {
            PlaceholderKind::Digit(number) => number.checked_sub(self.facts().first_position),
            PlaceholderKind::Bracket(position) | PlaceholderKind::Named(position) => Some(position),
            PlaceholderKind::All | PlaceholderKind::Variable => None,
        }
    }

    pub(crate) fn can_name_arguments(&self) -> bool {
        self.facts().field("arguments").is_some()
    }

    /// Whether arguments are put into this file however it is invoked.
    pub(crate) fn fills_arguments(&self) -> bool {
        self.harness().fills_arguments(self.place.role)
    }

    /// Who replaces this file's placeholders, with the generation unless all of them do.
    pub(crate) fn filled_by(&self) -> &'static str {
        if self.fills_arguments() { self.facts().product } else { self.facts().title }
    }

    /// Whether `$ARGUMENTS` is live in the body.
    pub(crate) fn uses_all_arguments(&self) -> bool {
        let mut placeholders = self.template().placeholders.iter();
        placeholders.any(|it| it.kind == PlaceholderKind::All && it.is_live())
    }
}

/// The edits that declare names and use them, where the author wrote `$first` for the first
/// argument. `None` if there is nothing to name, or a name would change other text.
pub(crate) fn name_positions(doc: &Document<'_>, first: usize) -> Option<Vec<Edit>> {
    if !doc.can_name_arguments() || doc.fields().get("arguments").is_some() {
        return None;
    }
    let uses: Vec<(Span, usize)> = (doc.numbered_arguments())
        .map(|(span, number)| Some((span, number.checked_sub(first)?)))
        .collect::<Option<_>>()?;
    let last = uses.iter().map(|&(_, position)| position).max().filter(|&it| it < MOST_HINTED)?;
    if uses.iter().any(|(span, _)| doc.text[span.end..].starts_with('[')) {
        return None;
    }
    let mut names: Vec<String> = Vec::new();
    for position in 0..=last {
        let is_free =
            |name: &String| !names.contains(name) && !doc.text.contains(&format!("${name}"));
        let candidates = doc.hint().name(position).into_iter();
        let name = candidates.chain([format!("arg{}", position + 1)]).find(is_free)?;
        names.push(name);
    }
    let declaration = doc.outline().set(doc.text, "arguments", &format!("[{}]", names.join(", ")));
    let named = uses.iter().map(|&(span, at)| Edit::replace(span, format!("${}", names[at])));
    Some([declaration].into_iter().chain(named).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hint_has_a_position_for_each_bracket() {
        let positions = |text| Hint::parse(text).positions;
        assert_eq!(positions("<old tag> [--focus <area>]..."), ["old tag", "--focus <area>"]);
        assert_eq!(positions("issue"), ["issue"]);
        assert_eq!(positions("[a] | [b]"), ["a"]);
        assert!(positions("the file to read").is_empty());
    }

    #[test]
    fn names_are_plain_words() {
        let hint = Hint::parse("[PR-Number] [a|b] [名前] [null] [2]");
        let names: Vec<_> = (0..5).map(|position| hint.name(position)).collect();
        assert_eq!(names, [Some("pr_number".to_owned()), None, None, None, None]);
    }
}
