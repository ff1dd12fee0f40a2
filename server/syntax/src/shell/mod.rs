//! A shell command line, flattened: its simple commands, and what else is in it. Nothing is run.

mod tree;
mod words;

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::Span;

/// Longer text is not parsed. Nesting has no limit of its own, as no walk here recurses.
pub const MAX_BYTES: usize = 8 << 10;
const CACHED_BYTES: usize = 256 << 10;

/// Each list is in the order of the text.
#[derive(Debug, Default)]
pub struct Script {
    /// False if the text is too long or has a part that we cannot read. Bash may still accept it.
    pub is_understood: bool,
    /// At any depth.
    pub commands: Vec<Command>,
    pub steps: Vec<Step>,
    pub redirects: Vec<Redirect>,
    pub expansions: Vec<Expansion>,
    pub constructs: Vec<(Construct, Span)>,
}

/// Assignments, then a program and its arguments. Tests in brackets count as commands.
#[derive(Debug)]
pub struct Command {
    pub words: Vec<Word>,
    /// How many of the words are assignments.
    pub assignments: usize,
}

#[derive(Debug)]
pub struct Word {
    pub span: Span,
    /// Without quotes and escapes. Expansions stay as written.
    pub value: String,
    /// It has an unquoted `*`, `?` or `[…]`.
    pub has_glob: bool,
    /// It has an unquoted `{`.
    pub has_brace: bool,
}

/// What stands between two top-level operators.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub after: Operator,
    /// With its redirections, but without a here-document's body.
    pub span: Span,
    /// An index into the commands, unless it is a group, a loop, a negation or the like.
    pub command: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Operator {
    /// The start, `;`, `&` or a line break.
    #[default]
    Sequence,
    And,
    Or,
    Pipe,
}

#[derive(Debug)]
pub struct Redirect {
    pub span: Span,
    pub kind: RedirectKind,
    pub target: Word,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RedirectKind {
    Read,
    Write,
    /// `2>&1`.
    Duplicate,
}

#[derive(Clone, Copy, Debug)]
pub struct Expansion {
    pub span: Span,
    pub kind: ExpansionKind,
    /// Within double quotes, how many bytes of plain text they hold besides.
    pub quoted_with: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExpansionKind {
    /// `$NAME`.
    Variable,
    /// `${…}`.
    Braced,
    /// `$(…)` or backticks.
    Command,
    /// `<(…)`.
    Process,
    /// `$((…))`.
    Arithmetic,
    /// `$'…'`.
    Escapes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construct {
    Subshell,
    /// `{ …; }` or `((…))`.
    Group,
    Function,
    Case,
    For,
    Background,
    /// A `|` within a substitution, a group, a loop or an `if`.
    NestedPipe,
    /// A `;` within a substitution.
    SubstitutedSequence,
    /// The span is its body.
    HereDocument {
        is_quoted: bool,
    },
    /// Anything after a here-document's marker, on the same line.
    AfterHereDocument,
    /// A redirection of a test in brackets, a loop or an `if`, or one that arguments follow.
    OddRedirect,
}

/// Recent results are kept, since each keystroke asks again about every command in a file.
pub fn parse(text: &str) -> Rc<Script> {
    type Scripts = FxHashMap<Box<str>, Rc<Script>>;
    thread_local! {
        static CACHE: RefCell<(Scripts, usize)> = RefCell::default();
    }
    if text.len() > MAX_BYTES {
        return Rc::default();
    }
    CACHE.with_borrow_mut(|(scripts, bytes)| {
        if let Some(script) = scripts.get(text) {
            return script.clone();
        }
        if *bytes > CACHED_BYTES {
            (*scripts, *bytes) = Default::default();
        }
        let script = Rc::new(tree::read(text));
        *bytes += text.len();
        scripts.insert(text.into(), script.clone());
        script
    })
}

impl Script {
    /// The expansions that start inside `span`.
    pub fn expansions_in(&self, span: Span) -> &[Expansion] {
        let before = |offset| self.expansions.partition_point(|found| found.span.start < offset);
        &self.expansions[before(span.start)..before(span.end)]
    }

    pub fn has(&self, construct: Construct) -> bool {
        self.constructs.iter().any(|(found, _)| *found == construct)
    }
}

impl Command {
    /// Without its redirections.
    pub fn span(&self) -> Span {
        Span::new(self.words[0].span.start, self.words[self.words.len() - 1].span.end)
    }

    /// The program and its arguments.
    pub fn call(&self) -> &[Word] {
        &self.words[self.assignments..]
    }

    /// `""` for bare assignments.
    pub fn name(&self) -> &str {
        self.call().first().map_or("", |word| &word.value)
    }

    pub fn arguments(&self) -> &[Word] {
        self.call().get(1..).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn values(text: &str) -> Vec<String> {
        let script = parse(text);
        assert!(script.is_understood, "{text}");
        let joined = |command: &Command| {
            command.words.iter().map(|word| word.value.as_str()).collect::<Vec<_>>().join("·")
        };
        script.commands.iter().map(joined).collect()
    }

    fn steps(text: &str) -> Vec<(Operator, &str)> {
        parse(text).steps.iter().map(|step| (step.after, step.span.text(text))).collect()
    }

    #[test]
    fn words_lose_their_quotes() {
        assert_eq!(values(r#"A=1 "é"x 'a b' \; "\$\n" "" 2>&1"#), [r"A=1·éx·a b·;·$\n·"]);
        assert_eq!(values("ls \\\n  -a <<< b"), ["ls·-a"]);
        assert_eq!(values("[ ! -f 'a b' ]"), ["[·!·-f·a b·]"]);
    }

    #[test]
    fn commands_are_found_at_any_depth() {
        assert_eq!(
            values(r#"if a; then b "x $(c "d e")"; fi; v=$(f)"#),
            ["a", r#"b·x $(c "d e")"#, "c·d e", "v=$(f)", "f"]
        );
    }

    #[test]
    fn steps_hold_redirections_but_no_comment_or_body() {
        use Operator::{And, Or, Pipe, Sequence};
        assert_eq!(
            steps("a && b 2>/dev/null | (c; d) || ! e; # note"),
            [(Sequence, "a"), (And, "b 2>/dev/null"), (Pipe, "(c; d)"), (Or, "! e")]
        );
        assert_eq!(steps("a <<'E' | b\nc\nE"), [(Sequence, "a <<'E'"), (Pipe, "b")]);
    }

    #[test]
    fn extreme_text_is_survived() {
        assert!(!parse(&"a".repeat(MAX_BYTES + 1)).is_understood);
        assert_eq!(parse(&format!("{}a", "a&&".repeat(2500))).steps.len(), 2501);
        assert!(parse(&format!("{}a{}", "$(".repeat(2000), ")".repeat(2000))).is_understood);
        assert_eq!(values("echo {\u{e0067}"), ["echo·{\u{e0067}"]);
        for length in 1000..1030 {
            assert!(!parse(&format!("a <<{}\nb", "E".repeat(length))).is_understood);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn spans_fit_any_text(text in r#"(a|é|if|E|<<|[ \n\r"'`$(){}\[\]\\|&;<>=#*!]){0,24}"#) {
            let script = parse(&text);
            let spans = (script.commands.iter().map(Command::span))
                .chain(script.steps.iter().map(|step| step.span))
                .chain(script.expansions.iter().map(|expansion| expansion.span))
                .chain(script.constructs.iter().map(|(_, span)| *span));
            for span in spans {
                prop_assert!(text.get(span.range()).is_some());
            }
        }
    }
}
