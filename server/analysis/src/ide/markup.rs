//! Text for hovers and completions. It may quote a stranger's file, so no link, image or HTML gets out.

use crate::wording;

const MOST_LINES: usize = 40;
const MOST_BYTES: usize = 6_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Markup(Vec<Block>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Block {
    Title(String),
    Prose(String),
    Docs(&'static str),
    Code { language: &'static str, text: String },
}

impl Markup {
    pub(super) fn title(self, text: impl Into<String>) -> Self {
        self.with(Block::Title(text.into()))
    }

    /// A paragraph in which only code spans have a meaning.
    pub(super) fn prose(self, text: impl Into<String>) -> Self {
        self.with(Block::Prose(text.into()))
    }

    /// Markdown of our own.
    pub(super) fn docs(self, markdown: &'static str) -> Self {
        self.with(Block::Docs(markdown))
    }

    /// A code block, cut to what a hover can hold.
    pub(super) fn code(self, language: &'static str, text: &str) -> Self {
        let text = text.trim_end();
        let last_line = memchr::memchr_iter(b'\n', text.as_bytes()).nth(MOST_LINES - 1);
        let end = text.floor_char_boundary(last_line.unwrap_or(text.len()).min(MOST_BYTES));
        let block = self.with(Block::Code { language, text: legible(text[..end].trim_end()) });
        match text[end..].chars().count() {
            0 => block,
            rest => block.prose(format!("… and {}.", wording::count(rest, "more character"))),
        }
    }

    pub(super) fn then(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    fn with(mut self, block: Block) -> Self {
        self.0.push(block);
        self
    }

    pub fn to_markdown(&self) -> String {
        self.join(|block| match block {
            Block::Title(text) => format!("**{}**", escape(text)),
            Block::Prose(text) => escape(text),
            Block::Docs(markdown) => (*markdown).to_owned(),
            Block::Code { language, text } => {
                let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
                let fence = "`".repeat(longest.max(2) + 1);
                format!("{fence}{language}\n{text}\n{fence}")
            }
        })
    }

    pub fn to_plaintext(&self) -> String {
        self.join(|block| match block {
            Block::Title(text) => format!("{}:", wording::visible(text)),
            Block::Prose(text) => wording::visible(text).into_owned(),
            Block::Docs(markdown) => markdown.replace("**", ""),
            Block::Code { text, .. } => format!("    {}", text.replace('\n', "\n    ")),
        })
    }

    fn join(&self, show: impl Fn(&Block) -> String) -> String {
        self.0.iter().map(show).collect::<Vec<_>>().join("\n\n")
    }
}

/// Spells out invisible characters, except those that lay out text or join emoji.
fn legible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        if wording::is_hidden(c) && !matches!(c, '\n' | '\t' | '\u{200d}' | '\u{fe0f}') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// Keeps code spans, and takes the meaning out of all other Markdown, bare addresses included.
fn escape(text: &str) -> String {
    let text = wording::visible(text);
    let mut escaped = String::with_capacity(text.len());
    let mut rest = &*text;
    while let Some(c) = rest.chars().next() {
        let run = rest.len() - rest.trim_start_matches('`').len();
        let length = match code_span_length(rest, run) {
            Some(length) => {
                escaped.push_str(&rest[..length]);
                length
            }
            None if run > 0 => {
                escaped.push_str(&"\\`".repeat(run));
                run
            }
            None => {
                let links = rest.starts_with("://") || c == '.' && escaped.ends_with("www");
                escaped.extend((links || r"\[]<>*_&~#@".contains(c)).then_some('\\'));
                escaped.push(c);
                c.len_utf8()
            }
        };
        rest = &rest[length..];
    }
    escaped
}

/// The length of the code span that the `run` backticks at the start of `text` open.
fn code_span_length(text: &str, run: usize) -> Option<usize> {
    let mut runs = text[run..].split(|c| c != '`').filter(|_| run > 0);
    let closer = runs.find(|closer| closer.len() == run)?;
    Some(skill_lsp_syntax::Span::of_slice(closer, text).end)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use skill_lsp_syntax::markdown::Markdown;

    use super::*;

    #[test]
    fn a_fence_outlasts_the_backticks_inside() {
        let markup = Markup::default().code("text", "````\n[a](command:b)\u{202e}");
        assert_eq!(markup.to_markdown(), "`````text\n````\n[a](command:b)\\u{202e}\n`````");
    }

    #[test]
    fn prose_keeps_only_its_code_spans() {
        let markup = Markup::default().prose("`<a>` ![b](c) <d> https://e www.f ``g");
        assert_eq!(markup.to_markdown(), r"`<a>` !\[b\](c) \<d\> https\://e www\.f \`\`g");
    }

    #[test]
    fn long_code_is_cut_and_says_so() {
        let text = Markup::default().code("", &"é\n".repeat(42)).to_plaintext();
        assert!(text.ends_with("    é\n\n… and 4 more characters."), "{text}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn no_text_makes_a_link(text in r"(`|``|```|\\| |\n|\[a\]\(b\)|<!--c-->|~~~){0,12}") {
            let markup = Markup::default().title(&text).prose(wording::code(&text)).code("", &text);
            let markdown = markup.prose(text).to_markdown();
            let parsed = Markdown::parse(&markdown, 0);
            prop_assert!(parsed.links.is_empty() && parsed.comments.is_empty(), "{markdown}");
        }
    }
}
