//! A start for an empty file.

use skill_lsp_syntax::outline::{line_ending, scalar};

use super::{Completion, CompletionKind, Cursor};
use crate::Document;
use crate::files::name_of;
use crate::ide::{Markup, fields};
use crate::place::Role;

/// Text, or what a tab stop holds until the author types over it.
enum Part {
    Fixed(String),
    Stop(&'static str),
}

/// For a file that holds nothing but the word being typed.
pub(super) fn complete(cursor: Cursor<'_>) -> Option<Completion> {
    let document = cursor.document;
    let (lead, typed) = cursor.word(|c| c.is_alphanumeric() || c == '-');
    let is_blank = |text: &str| text.trim_start_matches('\u{feff}').trim_start().is_empty();
    let is_empty = is_blank(&document.text[..typed.start]) && is_blank(&document.text[typed.end..]);
    if !is_empty || document.is_embedded() || typed.start != lead.len() {
        return None;
    }
    let (mut plain, mut snippet, mut stops) = (String::new(), String::new(), 0);
    for part in parts(document) {
        match part {
            Part::Fixed(text) => {
                let text = text.replace('\n', line_ending(document.text));
                snippet += &text.replace('\\', r"\\").replace('$', r"\$");
                plain += &text;
            }
            Part::Stop(text) => {
                stops += 1;
                snippet += &format!("${{{stops}:{text}}}");
                plain += text;
            }
        }
    }
    let noun = document.place.role.noun();
    let skeleton = Completion::new(noun, CompletionKind::Skeleton, typed)
        .detail(&format!("A new {} {noun}", document.facts().title))
        .docs(Markup::default().code("markdown", &plain));
    Some(Completion { snippet: Some(snippet), ..skeleton.inserting(plain) })
}

fn parts(document: &Document<'_>) -> Vec<Part> {
    let fixed = |text: &str| Part::Fixed(text.to_owned());
    let is_skill = document.place.role == Role::Skill;
    let name = format!("name: {}\n", scalar(name_of(document.folder())));
    let mut parts = vec![fixed("---\n")];
    parts.extend(is_skill.then(|| fixed(&name)));
    parts.extend([fixed("description: "), Part::Stop("What it does, and when to use it")]);
    if !is_skill && fields::spec(document, "argument-hint").is_some() {
        parts.extend([fixed("\nargument-hint: \""), Part::Stop("[target]"), fixed("\"")]);
    }
    parts.extend([fixed("\n---\n\n"), Part::Stop("What the model should do")]);
    parts.push(fixed(if is_skill { "\n" } else { " with $ARGUMENTS\n" }));
    parts
}
