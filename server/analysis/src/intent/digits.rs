//! What each `$1` was meant as: an argument, a price, or a piece of some other language.

use memchr::memmem;
use skill_lsp_syntax::Span;
use skill_lsp_syntax::markdown::CodeKind;
use skill_lsp_syntax::template::{Inert, Placeholder, PlaceholderKind};

use super::samples::{is_shell, teaches_syntax};
use super::words::{Around, ends_with_word, has_word, is_listed, last_of, starts_with_word, words};
use crate::Document;
use crate::place::Role;

/// How far back the start of an awk program or a shell function is looked for.
const CODE_REACH: usize = 1000;
const PRICE_LEADS: &str = "cost costs costing price priced pricing pay pays paying paid fee fees \
                           charge charges budget spend spends worth roughly approximately";
const PRICE_UNITS: &str = "mo month monthly day week yr year hr hour min user seat unit gb tb m k \
                           kw kwh mwh million billion usd usdc dollars request";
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
                if self.expects_digits || (self.has_hint && is_shell(language)) {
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
        !around.follows_label()
            && (self.has_amounts || starts_with_option || has_word(around.after, PRICE_LEADS))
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
                && has_word(around.before, "you this"))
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

/// awk, SQL or a regular expression's replacement, whatever holds them.
fn embedded_language(earlier: &str, around: Around<'_>) -> Option<Meaning> {
    let is_in_program_of = |program: &str| {
        memmem::rfind(earlier.as_bytes(), program.as_bytes()).is_some_and(|at| {
            let rest = &earlier.as_bytes()[at..];
            memchr::memchr_iter(b'\'', rest).count() % 2 == 1
        })
    };
    let Around { before, after } = around;
    if before.ends_with("print ") && before.contains("awk") {
        return Some(Meaning::AwkField);
    }
    if memchr::memchr(b'\'', earlier.as_bytes()).is_some() {
        if is_in_program_of("awk ") {
            return Some(Meaning::AwkField);
        }
        if is_in_program_of("perl -") {
            return Some(Meaning::BackReference);
        }
    }
    let lead = before.trim_end();
    if lead.ends_with(['=', '<', '>', '(', ',']) || ends_with_word(lead, "limit offset like") {
        let is_keyword = |word| ["WHERE", "VALUES", "SELECT", "LIMIT", "SET"].contains(&word);
        let is_statement = has_word(before, "select insert update delete")
            && has_word(before, "where values")
            && before.contains(['"', '\'', '`']);
        if words(before).any(is_keyword) || is_statement || after.starts_with("::") {
            return Some(Meaning::SqlParameter);
        }
    }
    let is_replacement = memchr::memchr2(b'(', b':', before.as_bytes()).is_some()
        && [".replace(", ".replaceAll(", "replace_all(", "replacement:"]
            .iter()
            .any(|call| before.contains(call));
    is_replacement.then_some(Meaning::BackReference)
}

fn is_price(Around { before, after }: Around<'_>) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let is_amount = after.starts_with(['K', 'k', 'M', 'B'])
        && !after[1..].starts_with(char::is_alphabetic)
        || after.strip_prefix(['.', ',']).is_some_and(|rest| rest.starts_with(is_digit));
    // `$1-$2` joins two arguments, but `$5-$10` and `$1–$5` are ranges.
    let is_range = after.strip_prefix(['-', '/']).is_some_and(|rest| rest.starts_with(is_digit))
        || after.starts_with('–')
        || before.ends_with('–');
    let unit = [" per ", " a ", " an ", "/", " "].iter().find_map(|it| after.strip_prefix(it));
    let has_unit = !before.ends_with('/')
        && unit.is_some_and(|unit| {
            let word = unit.split([' ', ',', ')', '"', '|', '*', '?', ';']).next().unwrap_or("");
            is_listed(word.trim_end_matches('.'), PRICE_UNITS)
        });
    let is_bare = before.ends_with([' ', '(', '~', '"', '*', '-']) && !after.starts_with('/');
    let has_lead = || words(before).rev().take(2).any(|word| is_listed(word, PRICE_LEADS));
    let has_other_price = |text: &str| {
        memchr::memchr_iter(b'$', text.as_bytes())
            .any(|at| matches!(text.as_bytes()[at + 1..], [b'0'..=b'9', b'0'..=b'9', ..]))
    };
    is_amount
        || is_range
        || has_unit
        || (is_bare && !before.ends_with("of ") && !before.ends_with("for ") && has_lead())
        || (is_bare && !before.ends_with('"') && !before.contains("$9") && !after.contains("$9"))
            && (has_other_price(before) || has_other_price(after))
}

/// Whether `earlier`, the part of some code before a `$1`, gives the shell parameters of its own.
pub(crate) fn has_own_parameters(code: &str, earlier: &str) -> bool {
    // Only the search forward is vectorised.
    let last = |text: &str| earlier.contains(text).then(|| earlier.rfind(text)).flatten();
    let is_script = code[..code.floor_char_boundary(200)].contains("#!/");
    let function = last("() {").or_else(|| last("(){")).or_else(|| last("function "));
    let line = earlier.rsplit('\n').next().unwrap_or("");
    is_script
        || function.is_some_and(|start| last("\n}").is_none_or(|end| end < start))
        || last("set -- ").is_some()
        || line.trim_start().starts_with("local ")
        || line.contains("sh -c '") && code.len() < CODE_REACH && code.contains("' _ ")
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
