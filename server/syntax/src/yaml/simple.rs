//! A shortcut for the frontmatter that nearly everyone writes, on which all dialects agree.
//!
//! It gives the tree that the library would, several times sooner, or else leaves the text to it.

use std::iter::Peekable;
use std::str::SplitTerminator;

use super::{Field, Fields, Node, Value, scalars};
use crate::Span;

const LONGEST_KEY: usize = 128;

pub(super) fn parse(text: &str, span: Span) -> Option<Node> {
    let source = span.text(text);
    // Control characters, and the first bytes of the further ones that YAML treats specially.
    let is_odd = |byte: u8| (byte < b' ' && byte != b'\n') | matches!(byte, 0x7f | 0xc2 | 0xef);
    if !source.ends_with('\n') || source.bytes().fold(false, |found, byte| found | is_odd(byte)) {
        return None;
    }
    Reader { text, lines: source.split_terminator('\n').peekable() }.map(0)
}

struct Reader<'a> {
    text: &'a str,
    lines: Peekable<SplitTerminator<'a, char>>,
}

fn indent_of(line: &str) -> usize {
    line.bytes().take_while(|&byte| byte == b' ').count()
}

fn trim(text: &str) -> &str {
    text[indent_of(text)..].trim_ascii_end()
}

impl<'a> Reader<'a> {
    /// The next line that is not empty, unless it is indented less.
    fn peek(&mut self, indent: usize) -> Option<&'a str> {
        while self.lines.next_if(|line| line.is_empty()).is_some() {}
        self.lines.peek().copied().filter(|line| indent_of(line) >= indent)
    }

    fn node(&self, written: &str, value: Value) -> Node {
        Node { span: Span::of_slice(written, self.text), value }
    }

    fn map(&mut self, indent: usize) -> Option<Node> {
        let mut fields = Vec::with_capacity(8);
        while let Some(line) = self.peek(indent) {
            self.lines.next();
            let line = &line[indent..];
            let is_in_key =
                |&byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
            let (key, rest) =
                line.split_at(line.bytes().take(LONGEST_KEY).take_while(is_in_key).count());
            let rest = rest.strip_prefix(':').filter(|it| it.is_empty() || it.starts_with(' '))?;
            if !key.as_bytes().first()?.is_ascii_alphabetic() || scalars::resolve(key).is_some() {
                return None;
            }
            let value = match trim(rest) {
                "" if indent == 0 => self.nested()?,
                style @ ("|" | "|-" | ">" | ">-") => self.block(style, indent)?,
                written if written.starts_with('[') => self.bracketed(written)?,
                written => self.scalar(written)?,
            };
            fields.push(Field { key: key.into(), key_span: Span::of_slice(key, self.text), value });
        }
        let span = Span::new(fields.first()?.key_span.start, fields.last()?.value.span.end);
        Some(Node { span, value: Value::Map(Fields(fields)) })
    }

    fn nested(&mut self) -> Option<Node> {
        let first = self.peek(1)?;
        let indent = indent_of(first);
        if !first[indent..].starts_with('-') {
            return self.map(indent);
        }
        let mut items = Vec::new();
        while let Some(line) = self.peek(indent) {
            self.lines.next();
            items.push(self.scalar(trim(line[indent..].strip_prefix("- ")?))?);
        }
        let start = Span::of_slice(first, self.text).start + indent;
        Some(Node { span: Span::new(start, items.last()?.span.end), value: Value::List(items) })
    }

    fn block(&mut self, style: &str, outer: usize) -> Option<Node> {
        let first = self.lines.next().filter(|line| !trim(line).is_empty())?;
        let indent = Some(indent_of(first)).filter(|&indent| indent > outer)?;
        let is_folded = style.starts_with('>');
        let (mut value, mut last) = (first[indent..].to_owned(), first);
        while let Some(line) = self.peek(indent) {
            self.lines.next();
            if trim(line).is_empty() || (is_folded && indent_of(line) > indent) {
                return None;
            }
            let breaks =
                Span::of_slice(line, self.text).start - Span::of_slice(last, self.text).end;
            match breaks - usize::from(is_folded) {
                0 => value.push(' '),
                kept => value.extend(std::iter::repeat_n('\n', kept)),
            }
            value += &line[indent..];
            last = line;
        }
        if !style.ends_with('-') {
            value.push('\n');
        }
        let end = Span::of_slice(last.trim_ascii_end(), self.text).end;
        let span = Span::new(Span::of_slice(style, self.text).start, end);
        Some(Node { span, value: Value::String(value) })
    }

    fn bracketed(&self, written: &str) -> Option<Node> {
        let inside = written[1..].strip_suffix(']')?;
        if inside.bytes().any(|byte| matches!(byte, b'[' | b']' | b'{' | b'}' | b':' | b'-' | b'?'))
        {
            return None;
        }
        let items = inside.split(',').map(|item| self.scalar(trim(item)));
        Some(self.node(written, Value::List(items.collect::<Option<_>>()?)))
    }

    /// One that ends on its line, and has no escapes or comment.
    fn scalar(&self, written: &str) -> Option<Node> {
        let value = match *written.as_bytes() {
            [quote @ (b'"' | b'\''), ref inside @ .., closer] if closer == quote => {
                let is_literal = memchr::memchr2(quote, b'\\', inside).is_none();
                Value::String(is_literal.then(|| written[1..written.len() - 1].into())?)
            }
            [first, ..] if !first.is_ascii_punctuation() || b"$(./<_".contains(&first) => {
                let bytes = written.as_bytes();
                let is_indicator = |at: usize| match bytes[at] {
                    b':' => bytes.get(at + 1).is_none_or(|&next| next == b' '),
                    _ => bytes[at - 1] == b' ',
                };
                if memchr::memchr2_iter(b':', b'#', bytes).any(is_indicator) {
                    return None;
                }
                scalars::resolve(written).unwrap_or_else(|| Value::String(written.into()))
            }
            _ => return None,
        };
        Some(self.node(written, value))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::{Config, RngSeed};

    use super::super::{Dialect, build};
    use super::*;

    #[rustfmt::skip]
    const STARTS: &[&str] = &[
        "a: ", "a: ", "b-c:  ", "True: ", "a:", "a:\n  - ", "a:\n  k: ", "a: >\n  ", "a: >-\n  ",
        "a: |\n  ", "a: |-\n ", "a:\n  k: >\n    ", "  - ", "  k: ", "  ", "  ", "   ", "\n  ", "",
    ];
    #[rustfmt::skip]
    const WORDS: &[&str] = &[
        "x", "x", "x", "y z", " ", "1", "true", "é", "😀", "\u{2028}", "\u{3000}", "'q'", "\"q\"", "[x, y]",
        "['q', 2]", ":", "#", "\"", "'", "\\", ",", "[", "]", "{", "-", "|", ">", "*", "&", "!", "?",
        "...", "<<", "%", "\t",
    ];

    #[test]
    fn it_takes_usual_frontmatter() {
        let text = "name: a\ndescription: >-\n  b\n  c\nargument-hint: \"[d]\"\narguments: [e, f]\n\
                    allowed-tools:\n  - Bash(git:*)\nmetadata:\n  version: 1\n";
        assert!(parse(text, Span::new(0, text.len())).is_some());
    }

    fn line() -> impl Strategy<Value = String> {
        let words = prop_oneof![select(&WORDS[..15]), select(&WORDS[..15]), select(WORDS)];
        (select(STARTS), prop::collection::vec(words, 0..4))
            .prop_map(|(start, words)| format!("{start}{}\n", words.concat()))
    }

    proptest! {
        #![proptest_config(Config { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn it_agrees_with_the_library(lines in prop::collection::vec(line(), 1..5)) {
            let text = format!("---\n{}---\n", lines.concat());
            let span = Span::new(4, text.len() - 4);
            if let Some(node) = parse(&text, span) {
                for dialect in [Dialect::Modern, Dialect::Classic] {
                    prop_assert_eq!(Ok(node.clone()), build::build(&text, span, dialect, false));
                }
            }
        }
    }
}
