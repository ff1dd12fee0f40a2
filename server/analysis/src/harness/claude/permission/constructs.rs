//! Syntax that the check refuses even where a prefix rule covers the program.

use skill_lsp_syntax::shell::{Command, Construct, Expansion, ExpansionKind, Script, Word};

use super::parts::{self, listed};
use super::{Obstacle, is_dynamic};
use crate::wording::{code, is_hidden};

/// Accepted inside double quotes, with other text.
const KNOWN_VARIABLES: &str = "BASHPID BASH_VERSION EUID HISTFILE HOSTNAME LINENO LOGNAME OLDPWD \
    PATH PPID PWD RANDOM SECONDS SHELL SHLVL TMPDIR UID USER ? $ # -";
const RUN_OTHER_COMMANDS: &str = "source . eval exec trap alias watch";
const FIND_ACTIONS: &str = "-exec -execdir -ok -okdir -delete -fprint -fprint0 -fprintf -fls";

/// A rule for the whole text, with no wildcard, gets past it.
fn unreadable(what: impl Into<String>) -> Option<Obstacle> {
    Some(Obstacle::Construct { what: what.into(), yields_to_exact_rule: true })
}

/// Only a grant of all of `Bash` gets past it.
pub(super) fn barred(what: impl Into<String>) -> Option<Obstacle> {
    Some(Obstacle::Construct { what: what.into(), yields_to_exact_rule: false })
}

pub(super) fn obstacles(script: &Script, text: &str) -> Vec<Obstacle> {
    let expansions = script.expansions.iter().filter_map(|found| expansion(found, script, text));
    let constructs = script.constructs.iter().filter_map(|&(found, _)| construct(found));
    let words = script.commands.iter().flat_map(|command| &command.words);
    expansions
        .chain(constructs)
        .chain(characters(text))
        .chain(words.filter_map(|found| word(found, script, text)))
        .chain(script.commands.iter().filter_map(|found| program(found, script, text)))
        .chain(folder_changes(script))
        .collect()
}

fn expansion(expansion: &Expansion, script: &Script, text: &str) -> Option<Obstacle> {
    let written = expansion.span.text(text);
    let follows_home = text[..expansion.span.start].ends_with("$HOME/");
    let is_in_text = expansion.quoted_with.is_some_and(|plain| plain >= 2 || follows_home);
    let is_assigned = || {
        let assignments = script.commands.iter().filter(|command| command.call().is_empty());
        assignments.map(Command::span).any(|span| span.covers(expansion.span))
    };
    let (is_accepted, noun) = match expansion.kind {
        ExpansionKind::Variable => {
            let name = written.get(1..).unwrap_or("");
            (name == "HOME" || (is_in_text && listed(KNOWN_VARIABLES, name)), "the variable")
        }
        ExpansionKind::Braced => (false, "the variable"),
        ExpansionKind::Command => (is_in_text || is_assigned(), "the command substitution"),
        ExpansionKind::Process => (false, "the process substitution"),
        ExpansionKind::Escapes => (false, "the escaped text"),
        ExpansionKind::Arithmetic => {
            let is_literal = !written.contains(|c: char| c.is_ascii_alphabetic());
            (is_literal && (is_in_text || expansion.quoted_with.is_none()), "the arithmetic")
        }
    };
    if is_accepted { None } else { unreadable(format!("{noun} {}", code(written))) }
}

fn construct(construct: Construct) -> Option<Obstacle> {
    match construct {
        Construct::Subshell => barred("a group in parentheses"),
        Construct::Background => barred("a command sent to the background with `&`"),
        Construct::NestedPipe => barred("a pipe inside `$(…)`, an `if` or a loop"),
        Construct::Group => unreadable("a group in braces or double parentheses"),
        Construct::Function => unreadable("a function definition"),
        Construct::Case => unreadable("a `case` statement"),
        Construct::SubstitutedSequence => unreadable("a `;` inside `$(…)`"),
        Construct::HereDocument { is_quoted: false } => {
            unreadable("a here-document whose marker has no quotes")
        }
        Construct::AfterHereDocument => unreadable("text after a here-document's marker"),
        Construct::OddRedirect => unreadable("a redirection that does not end a plain command"),
        Construct::For | Construct::HereDocument { is_quoted: true } => None,
    }
}

fn characters(text: &str) -> Option<Obstacle> {
    let is_odd_space =
        |c: char| !c.is_ascii() && (c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'));
    let escapes_space = |(at, _): (usize, &str)| {
        let (before, after) = (&text[..at], &text[at + 1..]);
        after.starts_with([' ', '\t'])
            || (after.starts_with('\n') && !before.ends_with([' ', '\t', '\\']))
    };
    if text.match_indices('\\').any(escapes_space) {
        unreadable("a backslash before a space or line break")
    } else if text.is_ascii() {
        None
    } else if text.contains(is_odd_space) {
        unreadable("an unusual or invisible space")
    } else {
        let is_doubtful = |c: char| !c.is_ascii() && c != '\u{fe0f}' && is_hidden(c);
        text.contains(is_doubtful).then_some(Obstacle::Unrecorded("an invisible character"))
    }
}

fn word(word: &Word, script: &Script, text: &str) -> Option<Obstacle> {
    let written = word.span.text(text);
    let lists = |text: &str| text.contains(',') || text.contains("..");
    // Quotes hide braces only where they hold the whole word.
    let braced = word.value.split_once('{').and_then(|(_, rest)| Some(rest.rsplit_once('}')?.0));
    let partly_quoted = braced.filter(|inside| !written.starts_with(['\'', '"']) && lists(inside));
    if (word.has_brace && lists(&word.value))
        || partly_quoted.is_some_and(|inside| !inside.contains(' '))
    {
        unreadable(format!("the braces in {}, unless the whole word is quoted", code(written)))
    } else if partly_quoted.is_some()
        || (written.starts_with('=') && written.contains(char::is_alphabetic))
    {
        Some(Obstacle::Unrecorded("a word that a shell may expand"))
    } else if word.has_brace && (written.contains("{\"") || written.contains("{'")) {
        unreadable("a quote after an unquoted brace")
    } else if word.value.split('\n').skip(1).any(|line| line.trim_start().starts_with('#')) {
        unreadable("a line that starts with `#` inside quotes")
    } else if word.value.starts_with('-') && is_dynamic(word, script, text) {
        unreadable(format!("the computed option {}", code(written)))
    } else if written.ends_with('$') && !written.ends_with("\\$") && written.len() > 1 {
        Some(Obstacle::Unrecorded("an unquoted `$`"))
    } else {
        None
    }
}

fn program(command: &Command, script: &Script, text: &str) -> Option<Obstacle> {
    let (name, arguments) = parts::program(command).split_first()?;
    let has = |table: &str| arguments.iter().find(|word| listed(table, &word.value));
    let is_computed = || arguments.iter().any(|word| is_dynamic(word, script, text));
    let mentions = |piece: &str| arguments.iter().any(|word| word.value.contains(piece));
    match name.value.as_str() {
        _ if is_dynamic(name, script, text) => unreadable("a program whose name is computed"),
        "find" if arguments.iter().any(|word| word.has_glob) => {
            barred("`find` with an unquoted wildcard")
        }
        "find" if is_computed() => unreadable("`find` with a computed argument"),
        "find" => unreadable(format!("`find` with {}", code(&has(FIND_ACTIONS)?.value))),
        "test" => has("=").and(unreadable("`test` with `=`, unlike `[ a = b ]`")),
        "[" => has("-a -o").and(Some(Obstacle::Unrecorded("`[` with `-a` or `-o`"))),
        "printf" | "export" if is_computed() => {
            unreadable(format!("{} with a computed argument", code(&name.value)))
        }
        "read" => Some(Obstacle::Unrecorded("`read`")),
        "awk" if mentions("system(") || mentions("| getline") || has("-f").is_some() => {
            unreadable("an `awk` program that may run commands")
        }
        "awk" if mentions("| \"") || mentions("|\"") => {
            Some(Obstacle::Unrecorded("a pipe in `awk`"))
        }
        "jq" if has("-f --from-file").is_some() => unreadable("a `jq` filter from a file"),
        "jq" if has("--rawfile --slurpfile -L").is_some()
            || mentions("import ")
            || mentions("include ") =>
        {
            Some(Obstacle::Unrecorded("`jq` with further files"))
        }
        "cp" | "mv" if arguments.iter().any(|word| word.value.starts_with('-')) => {
            barred(format!("{} with options", code(&name.value)))
        }
        name if listed(RUN_OTHER_COMMANDS, name) => {
            unreadable(format!("{}, which runs other commands", code(name)))
        }
        _ => None,
    }
}

fn folder_changes(script: &Script) -> Option<Obstacle> {
    let changes = script.commands.iter().filter(|command| command.name() == "cd");
    (changes.count() > 1).then(|| barred("more than one `cd`"))?
}
