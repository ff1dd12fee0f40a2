//! Text that looks like a placeholder or variable in some other tool's syntax.

use skill_lsp_syntax::markdown::CodeKind;
use skill_lsp_syntax::{Span, js};

use crate::Document;
use crate::intent::samples::is_shell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spelling {
    /// `$name`
    Bare,
    /// `${name}`
    Braced,
    /// `${name:-default}` and the like. The span ends with the name.
    Expanded,
    /// `{name}` or `{{name}}`
    Curly,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct DollarWord {
    pub span: Span,
    pub name: Span,
    pub spelling: Spelling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Setting {
    Prose,
    CodeSpan,
    Injection,
    ShellBlock,
    OtherBlock,
}

/// Those in the body that the harness leaves as they are.
pub(super) fn all<'d>(doc: &'d Document<'_>) -> &'d [DollarWord] {
    let found: &Vec<DollarWord> = doc.memo(|| {
        let (text, start) = (doc.text, doc.body().start);
        let is_known =
            |at| doc.template().placeholders_in(Span::at(at, 1)).iter().any(|it| it.is_live());
        memchr::memchr2_iter(b'$', b'{', &text.as_bytes()[start..])
            .map(|at| start + at)
            .filter(|&at| !text[..at].ends_with(['$', '{', '\\']))
            .filter_map(|at| word_at(text, at))
            .filter(|word| !is_known(word.span.start))
            .collect()
    });
    found
}

fn word_at(text: &str, start: usize) -> Option<DollarWord> {
    let opener =
        ["${", "$", "{{ ", "{{", "{"].into_iter().find(|it| text[start..].starts_with(it))?;
    let rest = &text[start + opener.len()..];
    let length = rest.find(|c| !js::is_word(c)).unwrap_or(rest.len());
    let length = if opener == "$" && rest.starts_with('@') { 1 } else { length };
    let (spelling, closer) = match opener {
        "$" => (Spelling::Bare, ""),
        "${" if rest[length..].starts_with('}') => (Spelling::Braced, "}"),
        "${" => (Spelling::Expanded, ""),
        "{{ " => (Spelling::Curly, " }}"),
        "{{" => (Spelling::Curly, "}}"),
        _ => (Spelling::Curly, "}"),
    };
    let name = Span::at(start + opener.len(), length);
    let span = Span::new(start, name.end + closer.len());
    (length > 0 && rest[length..].starts_with(closer)).then_some(DollarWord {
        span,
        name,
        spelling,
    })
}

impl DollarWord {
    /// The injected command or the code that holds it.
    pub fn enclosing(&self, doc: &Document<'_>) -> Option<(Setting, Span)> {
        let injections = &doc.template().injections;
        let earlier =
            &injections[..injections.partition_point(|it| it.span.start < self.span.start)];
        if let Some(injection) =
            earlier.last().filter(|it| it.is_live() && it.span.covers(self.span))
        {
            return Some((Setting::Injection, injection.command));
        }
        let code = doc.markdown().code_at(self.span.start)?;
        let setting = match code.kind {
            CodeKind::Inline => Setting::CodeSpan,
            CodeKind::Fenced(language) if is_shell(language) => Setting::ShellBlock,
            _ => Setting::OtherBlock,
        };
        Some((setting, code.span))
    }

    pub fn setting(&self, doc: &Document<'_>) -> Setting {
        self.enclosing(doc).map_or(Setting::Prose, |(setting, _)| setting)
    }
}

/// The uses of each name, for the first few names that `is_wanted`, in the order of the text.
pub(super) fn grouped(
    doc: &Document<'_>,
    is_wanted: impl Fn(&DollarWord) -> bool,
) -> Vec<Vec<DollarWord>> {
    // Each group costs its rule a search of the body.
    const MOST_NAMES: usize = 20;
    let mut groups: Vec<Vec<DollarWord>> = Vec::new();
    for word in all(doc).iter().filter(|word| is_wanted(word)) {
        let written = word.span.text(doc.text);
        match groups.iter().position(|group| group[0].span.text(doc.text) == written) {
            Some(index) => groups[index].push(*word),
            None if groups.len() < MOST_NAMES => groups.push(vec![*word]),
            None => {}
        }
    }
    groups
}

/// Whether the body gives `name` a value, for the shell or for the model.
pub(super) fn is_defined(doc: &Document<'_>, name: &str) -> bool {
    let body = doc.body().text(doc.text);
    body.match_indices(name).any(|(at, _)| {
        let (before, after) = (&body[..at], &body[at + name.len()..]);
        if before.ends_with(js::is_word) || after.starts_with(js::is_word) {
            return false;
        }
        let lead = before.trim_end_matches(['$', '{', '`', '*']);
        let rest = after.trim_start_matches(['}', '`', '*']);
        let is_label = lead.is_empty() || lead.ends_with('\n') || lead.ends_with("- ");
        let ends_in = |text: &str, leads: &[&str]| leads.iter().any(|it| text.ends_with(it));
        (rest.starts_with('=') || rest.starts_with(" = "))
            || (is_label && [":", " -", " —", " is "].iter().any(|it| rest.starts_with(it)))
            || ends_in(before, &["for ", "read ", "read -r "])
            || ends_in(lead, &[" as ", "Replace ", "replace ", "substitute ", "Set ", "Resolve "])
    })
}
