//! The Markdown structure of a body. Harnesses ignore it; it tells rules what the author meant.

mod lazy;

pub use lazy::LazyMarkdown;
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Parser, Tag, TagEnd};

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CodeKind<'a> {
    Inline,
    /// With the first word of its info string, or `""`.
    Fenced(&'a str),
    Indented,
}

/// A code span or block, delimiters included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code<'a> {
    pub span: Span,
    pub kind: CodeKind<'a>,
}

impl Code<'_> {
    pub fn is_block(self) -> bool {
        self.kind != CodeKind::Inline
    }
}

/// An inline link or image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub span: Span,
    pub target: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Heading {
    pub span: Span,
    pub level: usize,
}

/// Each list is in the order of the text.
#[derive(Debug, Default)]
pub struct Markdown<'a> {
    pub code: Vec<Code<'a>>,
    pub comments: Vec<Span>,
    pub links: Vec<Link>,
    pub headings: Vec<Heading>,
}

impl<'a> Markdown<'a> {
    /// Parses `text[start..]`. Spans are offsets into `text`.
    pub fn parse(text: &'a str, start: usize) -> Self {
        Self::parse_part(text, start).0
    }

    /// Also says whether a block of code or HTML reaches the end, and so may go on after it.
    fn parse_part(text: &'a str, start: usize) -> (Self, bool) {
        let (mut markdown, mut is_open) = (Self::default(), false);
        for (event, range) in Parser::new(&text[start..]).into_offset_iter() {
            let span = Span::from(range).shifted(start);
            is_open |= span.end == text.len()
                && matches!(event, Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock));
            match event {
                Event::Code(_) => markdown.code.push(Code { span, kind: CodeKind::Inline }),
                Event::Start(Tag::CodeBlock(block)) => {
                    let kind = match block {
                        CodeBlockKind::Fenced(_) => CodeKind::Fenced(language(span.text(text))),
                        CodeBlockKind::Indented => CodeKind::Indented,
                    };
                    markdown.code.push(Code { span, kind });
                }
                Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_)
                    if span.text(text).trim_start().starts_with("<!--") =>
                {
                    markdown.comments.push(span);
                }
                Event::Start(
                    Tag::Link { link_type: LinkType::Inline, dest_url, .. }
                    | Tag::Image { link_type: LinkType::Inline, dest_url, .. },
                ) => markdown.links.extend(link(text, span, &dest_url)),
                Event::End(TagEnd::Heading(level)) => {
                    let span = Span::of_slice(span.text(text).trim_end(), text);
                    markdown.headings.push(Heading { span, level: level as usize });
                }
                _ => {}
            }
        }
        (markdown, is_open)
    }
}

fn language(block: &str) -> &str {
    let info = block.lines().next().unwrap_or("").trim_start().trim_start_matches(['`', '~']);
    info.split_whitespace().next().unwrap_or("")
}

/// `None` where the destination has escapes, and so no span spells it.
fn link(text: &str, span: Span, destination: &str) -> Option<Link> {
    let source = span.text(text);
    let after_label = source.rfind("](")? + 2;
    let written = source[after_label..].trim_start().trim_start_matches('<');
    let target = written.get(..destination.len()).filter(|&target| target == destination)?;
    Some(Link { span, target: Span::of_slice(target, text) })
}
