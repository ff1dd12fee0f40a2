//! Whether text that looks like an injection was meant to run, or only to be read.

use memchr::memmem;
use skill_lsp_syntax::markdown::{Code, CodeKind};
use skill_lsp_syntax::template::{Form, Injection};

use super::words::{Around, ends_with_word, has_word, is_listed, last_of, words};
use crate::Document;

const PROGRAMS: &str = "git gh glab jj ls cat echo printf pwd date find grep rg head tail wc tree \
    which whoami uname test sh bash zsh node npm npx pnpm yarn bun deno python python3 uv pip \
    cargo go make just docker kubectl helm terraform curl jq sed awk ps pgrep du df env cd \
    command basename hostname pytest mvn gradle dotnet ruby bundle aws gcloud";
const SAMPLE_WORDS: &str = "example examples sample syntax teach illustrate illustrates wrong bad";
const TEMPLATE_WORDS: &str = "template format output report summary fill";

/// Why an injection that runs is taken for text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sample {
    InCodeBlock,
    InCodeSpan,
    InComment,
    /// As in `` !`command` ``, or in a sentence about the syntax.
    StandIn,
    /// After "Example:", which may also introduce real output.
    Labelled,
}

pub(crate) fn is_shell(language: &str) -> bool {
    is_listed(language, "bash sh shell zsh console")
}

/// Whether `text` starts with a well-known program or a script's path.
pub(crate) fn looks_like_command(text: &str) -> bool {
    let program = text.split_whitespace().next().unwrap_or("");
    let is_path = ["./", "~/", "${CLAUDE_"].iter().any(|start| program.starts_with(start));
    (is_listed(program, PROGRAMS) && !program.starts_with(char::is_uppercase))
        || is_path
        || text.starts_with("if [")
}

/// Whether the file is about writing skills and commands, so that its placeholders are samples.
pub(crate) fn teaches_syntax(doc: &Document<'_>) -> bool {
    struct IsGuide(bool);
    let is_guide = || {
        let body = doc.body().text(doc.text).as_bytes();
        let keys = ["argument-hint", "allowed-tools", "disable-model-invocation"];
        // Keys at the very top are a frontmatter that lost its opening line.
        let is_taught = |key: &&str| memmem::find(body, key.as_bytes()).is_some();
        let has_own_header = doc.body().start > 0 || body.starts_with(b"#");
        has_own_header && keys.iter().any(is_taught)
    };
    doc.memo(|| IsGuide(is_guide())).0
}

pub(crate) fn sample(doc: &Document<'_>, injection: &Injection) -> Option<Sample> {
    let (text, markdown) = (doc.text, doc.markdown());
    let command = injection.command.text(text);
    let is_own_fence = |code: &Code<'_>| {
        injection.form == Form::Fence
            && matches!(code.kind, CodeKind::Fenced(it) if it.starts_with('!'))
    };
    match markdown.code_at(injection.bang()).filter(|code| !is_own_fence(code)) {
        Some(code) if code.kind == CodeKind::Inline => {
            // A fence on one line is a code span to Markdown.
            (code.span != injection.span).then_some(Sample::InCodeSpan)
        }
        Some(block) if shows_syntax(doc, block) => Some(Sample::InCodeBlock),
        _ if markdown.is_in_comment(injection.bang()) => Some(Sample::InComment),
        _ if is_stand_in(command) => Some(Sample::StandIn),
        _ => in_prose(Around::new(text, injection.span)),
    }
}

pub(crate) fn is_stand_in(command: &str) -> bool {
    is_listed(command, "command cmd <command> <cmd> ... …")
}

/// "Write !`date` in the log" is an order, unless the sentence is about injections.
fn in_prose(around: Around<'_>) -> Option<Sample> {
    let lead = around.before.trim_end_matches([' ', ':', ',', '*']);
    let introduces = ends_with_word(lead, "write type example syntax")
        || ["e.g.", "like this", "such as"].iter().any(|words| lead.ends_with(words));
    let is_on_topic = around.has_word("inject injects injection injections syntax")
        || around.has_word("shell") && around.has_word("output");
    if introduces && is_on_topic {
        Some(Sample::StandIn)
    } else {
        (introduces && words(lead).all(|word| is_listed(word, "for example")))
            .then_some(Sample::Labelled)
    }
}

/// Authors also put injections in a block so that the output is fenced.
fn shows_syntax(doc: &Document<'_>, block: Code<'_>) -> bool {
    let earlier = last_of(doc.text, doc.body().start, block.span.start, 200).trim_end();
    let lead_in = earlier.rsplit('\n').next().unwrap_or("");
    let is_markdown = matches!(block.kind, CodeKind::Fenced("markdown" | "md" | "yaml"));
    let heading = doc.markdown().heading_above(block.span.start);
    let heading = heading.map_or("", |it| last_of(doc.text, it.span.start, it.span.end, 200));
    has_word(lead_in, SAMPLE_WORDS)
        || has_word(heading, "example examples syntax")
        || (is_markdown && !has_word(lead_in, TEMPLATE_WORDS) && !has_word(heading, TEMPLATE_WORDS))
        || (teaches_syntax(doc) && block.kind != CodeKind::Indented)
}
