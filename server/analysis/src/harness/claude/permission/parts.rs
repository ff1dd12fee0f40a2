//! The spellings of one simple command that rules are held against.

use std::borrow::Cow;

use skill_lsp_syntax::Span;
use skill_lsp_syntax::shell::{Command, Word};

/// Assignments that a rule need not mention.
const HARMLESS_VARIABLES: &str = "BLOCKSIZE BLOCK_SIZE CGO_ENABLED CHARSET CI CLICOLOR CLICOLOR_FORCE \
    COLORTERM COLUMNS DEBIAN_FRONTEND GIT_TERMINAL_PROMPT \
    FORCE_COLOR GCC_COLORS GO111MODULE GOARCH GOEXPERIMENT GOOS GREP_COLOR GREP_COLORS LANG \
    LANGUAGE LC_ALL LC_TIME LINES LSCOLORS LS_COLORS NODE_ENV NO_COLOR PYTEST_DEBUG \
    PYTEST_DISABLE_PLUGIN_AUTOLOAD PYTHONDONTWRITEBYTECODE PYTHONUNBUFFERED RUST_BACKTRACE \
    RUST_LOG TERM TIME_STYLE TZ";

/// Programs that run the rest of their line, and are looked through…
pub(super) const READ_ONLY_WRAPPERS: &str = "timeout command builtin";
/// …by allow rules,
pub(super) const WRAPPERS: &str = "timeout command builtin time nice nohup stdbuf";
/// …and by deny and ask rules.
const DENY_WRAPPERS: &str = "timeout command builtin time nice nohup stdbuf env xargs sudo";

/// Whether `word` is among the space-separated words of a table.
pub(crate) fn listed(table: &str, word: &str) -> bool {
    let word = word.as_bytes();
    let Some(&initial) = word.first() else { return false };
    crate::table::entries_like(table, initial, word.len()).any(|entry| entry == word)
        && !word.contains(&b' ')
}

/// The words after harmless assignments and `wrappers`.
pub(super) fn unwrapped<'c>(command: &'c Command, text: &str, wrappers: &str) -> &'c [Word] {
    let is_harmless = |word: &Word| {
        word.span.text(text).split_once('=').is_some_and(|(name, value)| {
            let fits = !listed("COLUMNS LINES", name) || value.parse::<u32>().is_ok();
            listed(HARMLESS_VARIABLES, name) && fits && !value.contains(['"', '\'', '$'])
        })
    };
    if command.words[..command.assignments].iter().all(is_harmless) {
        without_wrappers(command.call(), wrappers)
    } else {
        &command.words
    }
}

/// The program that a command runs in the end, and its arguments.
pub(crate) fn program(command: &Command) -> &[Word] {
    without_wrappers(command.call(), WRAPPERS)
}

fn without_wrappers<'c>(mut words: &'c [Word], wrappers: &str) -> &'c [Word] {
    while let [wrapper, rest @ ..] = words
        && listed(wrappers, &wrapper.value)
    {
        let is_option =
            |word: &&Word| word.value.starts_with(|c: char| c == '-' || c.is_ascii_digit());
        let options = rest.iter().take_while(is_option).count();
        if options == rest.len() || (wrapper.value == "command" && options > 0) {
            break;
        }
        words = &rest[options..];
    }
    words
}

/// The spellings that an allow rule may match.
pub(super) fn spellings<'t>(command: &Command, text: &'t str, home: &str) -> Vec<Cow<'t, str>> {
    let inner = unwrapped(command, text, WRAPPERS);
    let mut spellings = vec![written(&command.words, text)];
    if inner.len() < command.words.len() {
        spellings.push(written(inner, text));
    }
    if let [name, arguments @ ..] = inner
        && name.value != name.span.text(text)
    {
        spellings.push(
            format!("{} {}", name.value, written(arguments, text)).trim_end().to_owned().into(),
        );
    }
    if inner.iter().any(|word| word.value.contains("$HOME")) {
        spellings.push(values(inner).replace("$HOME", home).into());
    }
    spellings
}

/// The spellings that a deny or ask rule may match.
pub(super) fn denied_spellings<'t>(command: &Command, text: &'t str) -> [Cow<'t, str>; 3] {
    let inner = without_wrappers(command.call(), DENY_WRAPPERS);
    let folder = inner.first().and_then(|name| name.value.rfind('/')).map_or(0, |at| at + 1);
    [written(&command.words, text), written(inner, text), values(inner).split_off(folder).into()]
}

/// The words as written, with continued lines joined.
pub(super) fn written<'t>(words: &[Word], text: &'t str) -> Cow<'t, str> {
    let (Some(first), Some(last)) = (words.first(), words.last()) else { return "".into() };
    match Span::new(first.span.start, last.span.end).text(text) {
        line if !line.contains('\n') => line.into(),
        _ => words.iter().map(|word| word.span.text(text)).collect::<Vec<_>>().join(" ").into(),
    }
}

fn values(words: &[Word]) -> String {
    words.iter().map(|word| word.value.as_str()).collect::<Vec<_>>().join(" ")
}
