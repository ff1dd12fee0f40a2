//! Placeholders and injections. Harnesses find both in the raw text, with no regard for Markdown.

pub mod claude_injections;
pub mod claude_placeholders;
pub mod opencode;

use crate::{Span, js};

/// What a harness finds in a body, and what only looks as if it would. In the order of the text.
#[derive(Clone, Debug, Default)]
pub struct Template {
    pub placeholders: Vec<Placeholder>,
    pub injections: Vec<Injection>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placeholder {
    /// From the `$`.
    pub span: Span,
    pub kind: PlaceholderKind,
    /// Why it stays text, if it does.
    pub inert: Option<Inert>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlaceholderKind {
    /// `$ARGUMENTS`.
    All,
    /// `$1`, with the number as written.
    Digit(usize),
    /// `$ARGUMENTS[1]`.
    Bracket(usize),
    /// `$issue`, with its position among the declared names, from 0.
    Named(usize),
    /// `${CLAUDE_…}`.
    Variable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inert {
    /// After one backslash, which is removed.
    Escaped,
    /// After three, five or more backslashes, which all stay.
    OddBackslashes,
    /// `$10`.
    SeveralDigits,
    /// `$1.50`, `$1,000`, `$1st`, `US$1`.
    Amount,
    /// `awk '{print $1}'`.
    PlainAwk,
    /// This harness has no such placeholder, or none in this kind of file.
    Unavailable,
}

impl Placeholder {
    pub fn is_live(&self) -> bool {
        self.inert.is_none()
    }

    /// Whether it is replaced by something that the user typed.
    pub fn takes_arguments(&self) -> bool {
        self.is_live() && self.kind != PlaceholderKind::Variable
    }

    /// The text without its `$` and braces.
    pub fn name<'a>(&self, text: &'a str) -> &'a str {
        let name = &self.span.text(text)[1..];
        if self.kind == PlaceholderKind::Variable { &name[1..name.len() - 1] } else { name }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Injection {
    /// From the `!` or the opening fence to the last closing backtick.
    pub span: Span,
    /// The command, trimmed.
    pub command: Span,
    pub form: Form,
    /// Why it stays text, if it does.
    pub skipped: Option<Skipped>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Inline,
    Fence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skipped {
    /// The `!` follows this character, which is not whitespace.
    GluedTo(char),
    /// The harness takes the backtick after the `!` for the end of a code span.
    InCodeSpan,
    Blank,
    /// A fence with no closer. The span is its opener.
    Unclosed,
    /// This harness has no such injection, or none in this kind of file.
    Unavailable,
}

impl Injection {
    fn new(text: &str, span: Span, inside: Span, form: Form) -> Self {
        let command = Span::of_slice(js::trim(inside.text(text)), text);
        Self { span, command, form, skipped: command.is_empty().then_some(Skipped::Blank) }
    }

    pub fn is_live(&self) -> bool {
        self.skipped.is_none()
    }

    /// The offset of the `!`.
    pub fn bang(&self) -> usize {
        self.span.start + if self.form == Form::Fence { 3 } else { 0 }
    }
}

impl Template {
    pub fn live_injections(&self) -> impl Iterator<Item = &Injection> {
        self.injections.iter().filter(|injection| injection.is_live())
    }

    /// The placeholders, live or not, that start inside `span`.
    pub fn placeholders_in(&self, span: Span) -> &[Placeholder] {
        let before = |offset| self.placeholders.partition_point(|p| p.span.start < offset);
        &self.placeholders[before(span.start)..before(span.end)]
    }
}

/// The ASCII digits at the start of `text`.
fn leading_digits(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_digit).count()]
}

fn number(digits: &str) -> usize {
    digits.parse().unwrap_or(usize::MAX)
}
