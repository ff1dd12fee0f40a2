//! From tree-sitter's tree to a [`Script`].

use std::cell::RefCell;

use memchr::{memchr, memmem};
use tree_sitter::{Node, Parser, Tree};

use super::{
    Command, Construct, Expansion, ExpansionKind, Operator, Redirect, RedirectKind, Script, Step,
    words,
};
use crate::Span;

/// The grammar's scanner keeps here-document markers in 1,024 bytes, and aborts on overflow.
const MAX_MARKER_BYTES: usize = 900;

pub(super) fn read(text: &str) -> Script {
    let Some(tree) = tree(text) else { return Script::default() };
    let mut reader = Reader { text, ..Reader::default() };
    reader.script.is_understood = !tree.root_node().has_error();
    let mut pending = vec![(tree.root_node(), Nesting::Top, None)];
    let mut cursor = tree.walk();
    while let Some((node, nesting, quoted_with)) = pending.pop() {
        let children: Vec<_> = node.children(&mut cursor).collect();
        let inner = reader.visit(node, &children, nesting, quoted_with);
        let quoted_with = (node.kind() == "string").then(|| plain_bytes(node, &children));
        pending.extend(children.into_iter().rev().map(|child| (child, inner, quoted_with)));
    }
    reader.finish()
}

fn tree(text: &str) -> Option<Tree> {
    thread_local! {
        static PARSER: RefCell<Parser> = {
            let mut parser = Parser::new();
            parser.set_language(&tree_sitter_bash::LANGUAGE.into()).expect("the versions agree");
            RefCell::new(parser)
        };
    }
    // The scanner crashes on some characters beyond ASCII. To bash they are all plain text.
    let masked: Vec<u8> =
        text.bytes().map(|byte| if byte.is_ascii() && byte != 0 { byte } else { b'%' }).collect();
    let markers = memmem::find_iter(&masked, b"<<")
        .map(|at| 8 + memchr(b'\n', &masked[at..]).unwrap_or(masked.len() - at));
    if markers.sum::<usize>() > MAX_MARKER_BYTES {
        return None;
    }
    PARSER.with_borrow_mut(|parser| parser.parse(&masked, None))
}

#[derive(Clone, Copy, PartialEq)]
enum Nesting {
    Top,
    /// Within a step: in a command's words, a group, a loop or an `if`.
    Inside,
    Substituted,
    /// Within a command, where an assignment is one of its words.
    Words,
}

/// Words are cut last, once every expansion is known.
#[derive(Default)]
struct Reader<'t> {
    text: &'t str,
    script: Script,
    operator: Operator,
    /// Each command's span, and where its assignments end.
    commands: Vec<(Span, usize)>,
    /// Each redirection's span and kind, and its target.
    redirects: Vec<(Span, RedirectKind, Span)>,
}

impl Reader<'_> {
    /// Takes note of one node, and returns the nesting of its children.
    fn visit(
        &mut self,
        node: Node<'_>,
        children: &[Node<'_>],
        nesting: Nesting,
        quoted_with: Option<usize>,
    ) -> Nesting {
        let span = self.span(node);
        if let Some(kind) = expansion_kind(node) {
            // In a string, the grammar counts the space before an expansion as part of it.
            let span = Span::of_slice(span.text(self.text).trim_ascii_start(), self.text);
            self.script.expansions.push(Expansion { span, kind, quoted_with });
            let runs = matches!(kind, ExpansionKind::Command | ExpansionKind::Process);
            return if runs { Nesting::Substituted } else { Nesting::Words };
        }
        let construct = match node.kind() {
            "variable_assignment" | "redirected_statement" if nesting == Nesting::Words => {
                return nesting;
            }
            "command"
            | "test_command"
            | "declaration_command"
            | "unset_command"
            | "variable_assignment"
            | "variable_assignments" => {
                self.command(node, children, nesting);
                return Nesting::Words;
            }
            "redirected_statement"
            | "file_redirect"
            | "herestring_redirect"
            | "heredoc_redirect" => return self.redirect(node, children, nesting),
            "subshell" => Some(Construct::Subshell),
            "compound_statement" => Some(Construct::Group),
            "function_definition" => Some(Construct::Function),
            "case_statement" => Some(Construct::Case),
            "for_statement" | "c_style_for_statement" => Some(Construct::For),
            "if_statement" | "while_statement" | "negated_command" => None,
            token => {
                self.operator(token, span, nesting);
                return nesting;
            }
        };
        self.script.constructs.extend(construct.map(|construct| (construct, span)));
        self.step(span, None, nesting);
        if nesting == Nesting::Substituted { nesting } else { Nesting::Inside }
    }

    fn operator(&mut self, token: &str, span: Span, nesting: Nesting) {
        match (token, nesting) {
            (_, Nesting::Words) => {}
            ("&&", Nesting::Top) => self.operator = Operator::And,
            ("||", Nesting::Top) => self.operator = Operator::Or,
            ("|" | "|&", Nesting::Top) => self.operator = Operator::Pipe,
            ("|" | "|&", _) => self.note(Construct::NestedPipe, span),
            (";", Nesting::Substituted) => self.note(Construct::SubstitutedSequence, span),
            ("&", _) => self.note(Construct::Background, span),
            _ => {}
        }
    }

    fn command(&mut self, node: Node<'_>, children: &[Node<'_>], nesting: Nesting) {
        let mut words = children.iter().filter(|child| !child.kind().ends_with("_redirect"));
        let Some(&first) = words.clone().next() else { return };
        let span =
            Span::new(self.span(first).start, self.span(*words.next_back().unwrap_or(&first)).end);
        if span.start >= span.end {
            return;
        }
        let assignments_end = match node.child_by_field_name("name") {
            _ if node.kind().starts_with("variable_assignment") => span.end,
            Some(name) => name.start_byte(),
            None => span.start,
        };
        self.step(self.span(node), Some(self.commands.len()), nesting);
        self.commands.push((span, assignments_end));
    }

    fn redirect(&mut self, node: Node<'_>, children: &[Node<'_>], nesting: Nesting) -> Nesting {
        let mut span = self.span(node);
        match node.kind() {
            "redirected_statement" => {
                let body = node.child_by_field_name("body").map(|body| body.kind());
                if matches!(body, Some("test_command" | "if_statement" | "while_statement")) {
                    self.note(Construct::OddRedirect, span);
                }
                return nesting;
            }
            "heredoc_redirect" => span.end = self.here_document(children).unwrap_or(span.end),
            "file_redirect" => self.file_redirect(span, children),
            _ => {}
        }
        if let Some(step) = self.script.steps.last_mut().filter(|_| nesting == Nesting::Top) {
            step.span.end = step.span.end.max(span.end);
        }
        nesting
    }

    fn file_redirect(&mut self, span: Span, children: &[Node<'_>]) {
        let Some(at) = children.iter().position(|child| !child.is_named()) else { return };
        let [target] = children[at + 1..] else { return self.note(Construct::OddRedirect, span) };
        let kind = match (children[at].kind(), target.kind()) {
            (">&" | "<&", "number") => RedirectKind::Duplicate,
            ("<", _) => RedirectKind::Read,
            _ => RedirectKind::Write,
        };
        self.redirects.push((span, kind, self.span(target)));
    }

    /// Returns the end of the marker.
    fn here_document(&mut self, children: &[Node<'_>]) -> Option<usize> {
        let at = children.iter().position(|child| child.kind() == "heredoc_start")?;
        let marker = self.span(children[at]);
        let is_quoted = marker.text(self.text).contains(['\'', '"', '\\']);
        for &child in &children[at + 1..] {
            match child.kind() {
                "heredoc_body" => {
                    self.note(Construct::HereDocument { is_quoted }, self.span(child))
                }
                "heredoc_end" | "comment" | "\n" => {}
                _ => self.note(Construct::AfterHereDocument, self.span(child)),
            }
        }
        Some(marker.end)
    }

    fn step(&mut self, span: Span, command: Option<usize>, nesting: Nesting) {
        if nesting == Nesting::Top {
            self.script.steps.push(Step {
                after: std::mem::take(&mut self.operator),
                span,
                command,
            });
        }
    }

    fn note(&mut self, construct: Construct, span: Span) {
        self.script.constructs.push((construct, span));
    }

    /// Recovery from an error may cut within a masked character.
    fn span(&self, node: Node<'_>) -> Span {
        let boundary = |offset| self.text.floor_char_boundary(offset);
        Span::new(boundary(node.start_byte()), boundary(node.end_byte()))
    }

    fn finish(self) -> Script {
        let mut script = self.script;
        let split = |span| words::split(self.text, span, &script.expansions);
        for (span, assignments_end) in self.commands {
            let words = split(span);
            if words.is_empty() {
                return Script::default();
            }
            let assignments = words.partition_point(|word| word.span.start < assignments_end);
            script.commands.push(Command { words, assignments });
        }
        let redirects = self.redirects.into_iter().filter_map(|(span, kind, target)| {
            Some(Redirect { span, kind, target: split(target).into_iter().next()? })
        });
        script.redirects = redirects.collect();
        script
    }
}

fn expansion_kind(node: Node<'_>) -> Option<ExpansionKind> {
    Some(match node.kind() {
        "simple_expansion" => ExpansionKind::Variable,
        "expansion" => ExpansionKind::Braced,
        "command_substitution" => ExpansionKind::Command,
        "process_substitution" => ExpansionKind::Process,
        "arithmetic_expansion" => ExpansionKind::Arithmetic,
        "ansi_c_string" => ExpansionKind::Escapes,
        _ => return None,
    })
}

/// How much of a string is neither its quotes nor an expansion.
fn plain_bytes(string: Node<'_>, children: &[Node<'_>]) -> usize {
    let expansions = children.iter().filter(|&&child| expansion_kind(child).is_some());
    let expanded: usize = expansions.map(|child| child.byte_range().len()).sum();
    string.byte_range().len().saturating_sub(expanded + 2)
}
