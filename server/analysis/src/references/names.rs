//! The names of skills and agents in a document.

use memchr::{memchr2_iter, memmem};
use skill_lsp_syntax::Span;
use skill_lsp_syntax::yaml::Node;

use super::{Kind, Reference};
use crate::Document;
use crate::harness::Values;
use crate::place::Role;

/// No name is longer, which keeps every scan linear.
const LONGEST: usize = 256;

const HTTP_METHODS: [&str; 5] = ["GET ", "POST ", "PUT ", "PATCH ", "DELETE "];

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || "_-:.".contains(c)
}

/// The name that starts at `start`, without the punctuation that ends a sentence.
fn name_at(text: &str, start: usize, nested: bool) -> Span {
    let rest = &text[start..text.floor_char_boundary(start + LONGEST)];
    let end = rest.find(|c| !(is_name_char(c) || (nested && c == '/'))).unwrap_or(rest.len());
    Span::at(start, rest[..end].trim_end_matches(['.', ':']).len())
}

/// Each word after the harness's sigil, unless it is part of a path or a URL.
pub(crate) fn mentions<'d>(doc: &'d Document<'_>) -> impl Iterator<Item = Reference> + 'd {
    let (text, sigil) = (doc.text, doc.facts().skill_sigil as u8);
    let opens_word = move |&at: &usize| match text[..at].chars().next_back() {
        // Not the slash in `a`/`b` or in "$dir"/bin.
        Some('`' | '"' | '\'' | '*') => {
            !text[..at - 1].ends_with(|c: char| c.is_ascii_alphanumeric() || ")}/".contains(c))
        }
        Some(before) => {
            before.is_whitespace()
                || "([|".contains(before) && !text[..at].ends_with("](")
                || !before.is_ascii()
        }
        None => true,
    };
    let sigils = memchr2_iter(b'/', sigil, text.as_bytes()).filter(opens_word);
    sigils.filter_map(move |at| {
        // Where skills go by `$`, a slash starts nothing of the user's.
        let span = name_at(text, at + 1, true);
        let is_live = text.as_bytes()[at] == sigil || sigil != b'$';
        let is_route = HTTP_METHODS.iter().any(|method| text[..at].ends_with(method));
        (is_live && !is_route && !span.is_empty())
            .then_some(Reference { span, kind: Kind::Mention })
    })
}

/// `Skill(name)`, `Skill(skill: "name")` and "`name` skill".
pub(crate) fn calls<'d>(doc: &'d Document<'_>) -> impl Iterator<Item = Reference> + 'd {
    let text = doc.text;
    let spans = memmem::find_iter(text.as_bytes(), "kill").filter_map(move |at| {
        let (before, after) = (&text[..at], &text[at + "kill".len()..]);
        if before.ends_with('S') && after.starts_with('(') {
            return Some(argument(text, &after[1..]));
        }
        let quoted = before.strip_suffix(['s', 'S'])?.strip_suffix("` ")?;
        let near = &quoted[quoted.ceil_char_boundary(quoted.len().saturating_sub(LONGEST))..];
        let lead = near.trim_end_matches(is_name_char);
        lead.ends_with('`').then(|| Span::of_slice(&near[lead.len()..], text))
    });
    spans.filter(|span| !span.is_empty()).map(|span| Reference { span, kind: Kind::Call })
}

fn argument(text: &str, inside: &str) -> Span {
    let inside = inside.trim_start_matches(['{', ' ']);
    let value = inside.strip_prefix("skill: ").or(inside.strip_prefix("skill=")).unwrap_or(inside);
    name_at(text, Span::of_slice(value.trim_start_matches(['"', '\'', '/']), text).start, false)
}

/// The items of a subagent's `skills`, which is a list or a string with commas.
pub(crate) fn preloads(doc: &Document<'_>) -> Vec<Reference> {
    let field = (doc.place.role == Role::Subagent).then(|| doc.fields().get("skills")).flatten();
    let items = field.map(|field| field.value.items()).unwrap_or_default();
    let written = items.iter().filter_map(|item| content(doc.text, item));
    let names = written.flat_map(|span| span.text(doc.text).split([',', ' ']));
    let spans = names.filter(|name| !name.is_empty()).map(|name| Span::of_slice(name, doc.text));
    spans.map(|span| Reference { span, kind: Kind::Preload }).collect()
}

pub(crate) fn agent(doc: &Document<'_>) -> Option<Reference> {
    let spec = doc.facts().fields.iter().find(|spec| spec.values == Values::Agent)?;
    let field = doc.field(spec.key).filter(|_| doc.place.role.is_definition())?;
    Some(Reference { span: content(doc.text, &field.value)?, kind: Kind::Agent })
}

/// Where a string is written, without its quotes. `None` if escapes or folding change it.
fn content(text: &str, node: &Node) -> Option<Span> {
    let value = node.as_str().filter(|value| !value.is_empty())?;
    Some(Span::at(node.span.start + node.span.text(text).find(value)?, value.len()))
}
