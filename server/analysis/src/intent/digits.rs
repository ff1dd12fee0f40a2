//! What each `$1` was meant as: an argument, a price, or a piece of some other language.

mod code;
mod prices;

use skill_lsp_syntax::Span;
use skill_lsp_syntax::markdown::CodeKind;
use skill_lsp_syntax::template::{Inert, Placeholder, PlaceholderKind};

pub(crate) use self::code::has_own_parameters;
use self::code::{CODE_REACH, embedded_language};
use self::prices::{PRICE_LEADS, is_price};
use super::samples::{is_shell, teaches_syntax};
use super::words::{Around, ends_with_word, has_word, is_listed, last_of, starts_with_word, words};
use crate::Document;
use crate::place::Role;

const PLAIN_LANGUAGES: &str = "text txt plaintext markdown md";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Argument,
    /// `$0`, as in a shell script's usage line.
    OwnName,
    Price,
    AwkField,
    SqlParameter,
    BackReference,
    /// Of a shell function or a sample script.
    ShellParameter,
    /// Part of a code sample, with no sign of what kind.
    OtherCode,
    /// Text about placeholders.
    Mention,
    Unsure,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Digit {
    pub span: Span,
    pub number: usize,
    pub meaning: Meaning,
    pub is_live: bool,
}

impl Document<'_> {
    /// Each `$N` that is replaced, or that is below the harness's first position.
    pub(crate) fn digits(&self) -> &[Digit] {
        let found: &Vec<Digit> = self.memo(|| find(self));
        found
    }

    /// Each `$N` and `$ARGUMENTS[N]` that was meant as an argument, with its number as written.
    pub(crate) fn numbered_arguments(&self) -> impl Iterator<Item = (Span, usize)> + Clone {
        let digits = self.digits().iter().filter(|it| it.meaning == Meaning::Argument);
        let brackets = self.template().placeholders.iter().filter_map(|it| match it.kind {
            PlaceholderKind::Bracket(number) if it.is_live() => Some((it.span, number)),
            _ => None,
        });
        digits.map(|it| (it.span, it.number)).chain(brackets)
    }
}

fn find(doc: &Document<'_>) -> Vec<Digit> {
    let is_stray_zero = |it: &Placeholder| {
        it.kind == PlaceholderKind::Digit(0)
            && it.inert == Some(Inert::Unavailable)
            && doc.fills_arguments()
    };
    let mut file = None;
    let mut digits = Vec::new();
    for placeholder in &doc.template().placeholders {
        let PlaceholderKind::Digit(number) = placeholder.kind else { continue };
        if placeholder.is_live() || is_stray_zero(placeholder) {
            let Placeholder { span, .. } = *placeholder;
            let meaning = file.get_or_insert_with(|| File::new(doc)).meaning(span, number);
            digits.push(Digit { span, number, meaning, is_live: placeholder.is_live() });
        }
    }
    settle(doc, &mut digits);
    digits
}

/// Lets the plain cases decide the doubtful ones.
fn settle(doc: &Document<'_>, digits: &mut [Digit]) {
    let mut is_argument = [false; 10];
    for digit in digits.iter().filter(|it| it.meaning == Meaning::Argument) {
        is_argument[digit.number] = true;
    }
    let hinted = doc.hint().positions.len().max(doc.argument_names().len());
    // Nobody starts at the fifth argument.
    let is_stray = |number: usize| {
        number > 2
            && !is_argument[if number > hinted { number - 1 } else { 0 }..number].contains(&true)
    };
    let has_arguments = (0..10).any(|number| is_argument[number] && !is_stray(number));
    for digit in digits {
        digit.meaning = match digit.meaning {
            Meaning::Argument if is_stray(digit.number) => Meaning::Unsure,
            Meaning::Unsure if has_arguments => Meaning::Argument,
            Meaning::OtherCode if has_arguments && is_argument[digit.number] => Meaning::Argument,
            meaning => meaning,
        };
    }
}

/// What holds for every digit in a file.
struct File<'d, 'a> {
    doc: &'d Document<'a>,
    commands: Vec<Span>,
    is_guide: bool,
    has_hint: bool,
    takes_all: bool,
    /// Whether it has prices that no harness would replace, such as `$25`.
    has_amounts: bool,
    /// Whether it has arguments, and no other way to get them.
    expects_digits: bool,
}

impl<'d, 'a> File<'d, 'a> {
    fn new(doc: &'d Document<'a>) -> Self {
        let has_hint = doc.hint().is_present || !doc.argument_names().is_empty();
        let takes_all = doc.uses_all_arguments();
        Self {
            doc,
            commands: doc.template().live_injections().map(|it| it.command).collect(),
            is_guide: teaches_syntax(doc),
            has_hint,
            takes_all,
            has_amounts: (doc.template().placeholders.iter())
                .any(|it| matches!(it.inert, Some(Inert::Amount | Inert::SeveralDigits))),
            expects_digits: (has_hint || doc.place.role == Role::Command) && !takes_all,
        }
    }

    fn meaning(&self, span: Span, number: usize) -> Meaning {
        let (text, around) = (self.doc.text, Around::new(self.doc.text, span));
        let code = self.doc.markdown().code_at(span.start);
        let command = self.commands[..self.commands.partition_point(|it| it.start <= span.start)]
            .last()
            .filter(|it| it.contains(span.start));
        let enclosing = command.copied().or(code.map(|it| it.span));
        let earlier =
            enclosing.map_or(around.before, |it| last_of(text, it.start, span.start, CODE_REACH));
        let language = match code.map(|it| it.kind) {
            Some(CodeKind::Fenced(language)) if command.is_none() => Some(language),
            _ => None,
        };
        let is_plain = |language: &str| language.is_empty() || is_listed(language, PLAIN_LANGUAGES);

        if let Some(meaning) = embedded_language(earlier, around) {
            return meaning;
        }
        if number > 9 || (command.is_none() && language.is_none_or(is_plain) && is_price(around)) {
            return Meaning::Price;
        }
        if self.is_mention(around, code.is_some()) {
            return Meaning::Mention;
        }
        if enclosing.is_some_and(|it| has_own_parameters(it.text(text), earlier)) {
            return Meaning::ShellParameter;
        }
        if number == 0 && self.is_own_name(around) {
            return Meaning::OwnName;
        }
        match language {
            _ if command.is_some() => Meaning::Argument,
            Some(language) if is_shell(language) || is_plain(language) => {
                if self.has_amounts && !self.has_hint && !is_shell(language) {
                    Meaning::Unsure
                } else if self.expects_digits || (self.has_hint && is_shell(language)) {
                    Meaning::Argument
                } else if is_shell(language) && self.takes_all {
                    Meaning::ShellParameter
                } else {
                    Meaning::Unsure
                }
            }
            Some(_) => Meaning::OtherCode,
            None if number == 0 && code.is_none() && self.may_mean_free(around) => Meaning::Unsure,
            None => self.in_prose(around, code.is_some()),
        }
    }

    fn is_mention(&self, around: Around<'_>, is_code: bool) -> bool {
        let is_in_list = || {
            let next = around.after.trim_start_matches('`');
            next.starts_with(", $") || next.starts_with(", `$") || around.before.ends_with("`, `")
        };
        let is_denied = || around.before.contains("not `") || around.before.contains("NOT `");
        (self.is_guide && (is_code || is_in_list()))
            || (is_code && self.takes_all && is_denied())
            || (is_code && !self.has_hint && !self.expects_digits && is_in_list())
    }

    fn in_prose(&self, around: Around<'_>, is_code: bool) -> Meaning {
        let is_doubtful = self.has_amounts || around.before.trim_start().starts_with('|');
        if self.has_hint || (self.expects_digits && !is_doubtful) {
            Meaning::Argument
        } else if around.has_word("bind placeholder placeholders regex backreference capture") {
            Meaning::Mention
        } else if around.has_word("argument arguments") {
            Meaning::Argument
        } else if around.has_word(PRICE_LEADS) || is_code || is_doubtful {
            Meaning::Unsure
        } else {
            Meaning::Argument
        }
    }

    /// Whether a `$0` may say that something costs nothing.
    fn may_mean_free(&self, around: Around<'_>) -> bool {
        let starts_with_option = self.doc.position_name(0).is_some_and(|it| it.starts_with('-'));
        let sentence = around.after.split('.').next().unwrap_or("");
        !around.follows_label()
            && (self.has_amounts || starts_with_option || has_word(sentence, PRICE_LEADS))
    }

    fn is_own_name(&self, around: Around<'_>) -> bool {
        const ITSELF: &str = "command skill script program";
        let first = self.doc.position_name(0);
        // The first argument may well be the name of another command.
        if first.is_some_and(|name| has_word(name, ITSELF) || has_word(name, "tool cmd action")) {
            return ends_with_word(around.before, "usage");
        }
        let mut lead = words(around.before).rev().filter(|it| !is_listed(it, "is s as"));
        let (last, previous) = (lead.next().unwrap_or(""), lead.next().unwrap_or(""));
        let is_apposition = is_listed(last, "the this") && around.after.len() > 1;
        let says_name = |text| has_word(text, "name") && has_word(text, ITSELF);
        let label = around.before.trim_end_matches([' ', '`', '*']).ends_with(':');
        is_listed(last, "usage")
            || (is_listed(last, "basename dirname") && !self.has_hint)
            || (is_listed(last, "name named called") && is_listed(previous, ITSELF))
            || (is_listed(last, ITSELF) && (is_listed(previous, "this current") || label))
            || (is_listed(last, ITSELF) && previous.is_empty() && self.counts_from_one())
            || (is_listed(last, "invoked running") && has_word(around.before, "you this invoked"))
            || (is_apposition && starts_with_word(around.after, "command skill") && first.is_some())
            || (is_apposition
                && starts_with_word(around.after, ITSELF)
                && (has_word(around.before, "you this") || has_word(around.after, "invoked")))
            || (starts_with_word(around.after, "is holds") && says_name(around.after))
            || (around.before.ends_with(" /") || around.before.ends_with("`/"))
                && around.has_word("again rerun re usage")
    }

    /// Whether the highest number is one past the hint's last position.
    fn counts_from_one(&self) -> bool {
        let hinted = self.doc.hint().positions.len();
        let mut placeholders = self.doc.template().placeholders.iter().take(64);
        hinted > 0 && placeholders.any(|it| it.kind == PlaceholderKind::Digit(hinted))
    }
}

#[cfg(test)]
mod tests {
    use super::Meaning::{self, *};
    use crate::fixture::Fixture;

    const HINT: &str = "---\nargument-hint: <file>\n---\n";
    const SKILL: &str = "//- .claude/skills/a/SKILL.md\n";

    #[track_caller]
    fn check(start: &str, body: &str, expected: &[Meaning]) {
        let fixture = Fixture::new(&format!("{start}{body}"));
        let meanings: Vec<_> =
            fixture.subject().whole().digits().iter().map(|digit| digit.meaning).collect();
        assert_eq!(meanings, expected, "{body}");
    }

    #[test]
    fn arguments_stand_in_prose_paths_and_commands() {
        check(HINT, "Read `docs/$1/day.md`, then $1-$2.", &[Argument; 3]);
        check(HINT, "Find the price of $1.", &[Argument]);
        check(HINT, "```sh\ncat $1 | awk '{print}' > \"$1.out\"\n```", &[Argument; 2]);
        check(HINT, "Run `psql -c \"SELECT * FROM t WHERE a = '$1'\"`", &[Argument]);
        check(HINT, "Open $1.\n```json\n{\"file\": \"$1\"}\n```", &[Argument; 2]);
        check(SKILL, "Fix issue #$1.", &[Argument]);
        check(HINT, "Sell \"$1\" at $100.", &[Argument]);
    }

    #[test]
    fn prices_have_a_lead_a_unit_or_company() {
        for text in ["It costs $1.", "$2/mo", "$1 per seat", "About $2-4", "From $1 up to $25"] {
            check(HINT, text, &[Price]);
        }
        check("//- .opencode/commands/a.md\n", "Give $250 or $1.50", &[Price; 2]);
        check(HINT, "Tip them $5.", &[Unsure]);
        check("", "```text\n| $1 |\n| $50 |\n```", &[Unsure]);
        check(SKILL, "| Small | $1 |", &[Unsure]);
        check(SKILL, "Stop at $1.\n\nThe most is $40.", &[Unsure]);
    }

    #[test]
    fn a_zero_among_amounts_or_options_may_be_one() {
        check(HINT, "The local model is $0.\n\nThe hosted one is $0.25.", &[Unsure]);
        check(HINT, "File: $0\n\nThe limit is $0.25.", &[Argument]);
        let options = "---\nargument-hint: '[--a] [--b] [--c] [--d] [--e] [--f]'\n---\n";
        check(options, "An offline, $0 check.", &[Unsure]);
        check(options, "Add a $5 entry.", &[Unsure]);
    }

    #[test]
    fn other_languages_have_their_own() {
        check(HINT, "```sh\nawk -F',' '\n  $1 > 2 { n += $2 }\n'\n```", &[AwkField; 2]);
        check(HINT, "Use `WHERE id = $1 LIMIT $2`.", &[SqlParameter; 2]);
        check(HINT, "```js\ns.replace(/(a)/, '<$1>')\n```", &[BackReference]);
        check(HINT, "```sh\nsay() {\n  echo $1\n}\nsay $0\n```", &[ShellParameter, Argument]);
        check(HINT, "```sh\n#!/bin/sh\necho \"Usage: $0\"\n```", &[ShellParameter]);
        check(HINT, "```swift\nitems.map { $0.id }\n```", &[OtherCode]);
        check(SKILL, "```sh\ncat $1\n```", &[Unsure]);
    }

    #[test]
    fn a_guide_only_mentions_them() {
        check(HINT, "Set `argument-hint`, then write `$1`.", &[Mention]);
        check(HINT, "Use $ARGUMENTS, not `$1` or `$2`.", &[Mention; 2]);
    }
}
