//! The commands that run without any rule.

mod options;

use skill_lsp_syntax::shell::{Script, Word};

use super::is_dynamic;
use super::parts::listed;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ReadOnly {
    Yes,
    Unrecorded,
    No,
}

impl From<bool> for ReadOnly {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}

/// With any arguments, wildcards and computed ones included.
const ANY_ARGUMENTS: &str =
    "basename cat cd cut df diff dirname du echo head ls readlink realpath stat tail tr wc";
/// With any plain arguments.
const PLAIN_ARGUMENTS: &str = "cal cmp column comm expand expr false fmt fold free groups hexdump id \
    locale nl nproc numfmt od paste pr rev seq sleep strings tac true tsort type uname unexpand \
    uptime which";
/// With no option; others were not recorded.
const OPERANDS_ONLY: &str = "help history man tput";
const WHOLE_CALLS: &[&[&str]] = &[
    &["pwd"],
    &["whoami"],
    &["arch"],
    &["ifconfig"],
    &["ip", "addr"],
    &["node", "-v"],
    &["node", "--version"],
    &["python", "--version"],
    &["python3", "--version"],
    &["claude", "-h"],
    &["claude", "--help"],
];
/// Of those with a table of options, these may have unquoted wildcards.
const MAY_GLOB: &str = "grep egrep fgrep md5sum sha1sum sha256sum";
const XARGS_TARGETS: &str = "echo printf wc grep head tail";
const NAMED_FORMATS: &str = "oneline short medium full fuller email raw";

pub(super) fn judge(call: &[Word], script: &Script, text: &str) -> ReadOnly {
    let Some((name, arguments)) = call.split_first() else { return ReadOnly::No };
    let name = name.value.as_str();
    let has_special_variable = || {
        let mut expansions = call.iter().flat_map(|word| script.expansions_in(word.span));
        expansions.any(|found| listed("$? $$ $#", found.span.text(text)))
    };
    if listed(ANY_ARGUMENTS, name) {
        return (!has_special_variable()).into();
    }
    let is_computed = arguments.iter().any(|word| is_dynamic(word, script, text));
    let has_glob = arguments.iter().any(|word| word.has_glob) && !listed(MAY_GLOB, name);
    let words: Vec<_> = call.iter().map(|word| word.value.as_str()).collect();
    let values = &words[1..];
    let has_dollar = values.iter().any(|value| value.replace("$HOME", "").contains('$'));
    if listed(PLAIN_ARGUMENTS, name) && name != "which" && (is_computed || has_glob || has_dollar) {
        return ReadOnly::Unrecorded;
    }
    if is_computed || has_glob || (has_dollar && !listed("find jq", name)) {
        return ReadOnly::No;
    }
    let has_option = values.iter().any(|value| value.starts_with('-'));
    match name {
        _ if listed(PLAIN_ARGUMENTS, name) || WHOLE_CALLS.contains(&&*words) => ReadOnly::Yes,
        _ if listed(OPERANDS_ONLY, name) => {
            if has_option {
                ReadOnly::Unrecorded
            } else {
                ReadOnly::Yes
            }
        }
        "find" => ReadOnly::Yes,
        "test" => (!values.iter().any(|value| listed("-a -o -v -R", value))).into(),
        "[" | "[[" => {
            (!values.iter().any(|value| value.contains('$') || listed("-v -R", value))).into()
        }
        "printf" => printf(values),
        "uniq" => (has_option != values.is_empty()
            && values.iter().all(|value| value.starts_with('-') || is_number(value)))
        .into(),
        "docker" if values.iter().any(|value| listed("-c -H -r", value)) => ReadOnly::No,
        "ps" if values.iter().any(|value| !value.starts_with('-') && value.contains('e')) => {
            ReadOnly::No
        }
        "ps" if has_option && !values[0].starts_with('-') => ReadOnly::Unrecorded,
        "ifconfig" => (values.len() == 1 && !has_option).into(),
        "docker" => {
            values.first().is_some_and(|verb| listed("ps images logs inspect", verb)).into()
        }
        "jq" => jq(values).into(),
        "sed" => sed(values).into(),
        _ => with_listed_options(&words).into(),
    }
}

fn is_number(value: &str) -> bool {
    !value.is_empty() && value.bytes().all(|byte| byte.is_ascii_digit())
}

fn printf(values: &[&str]) -> ReadOnly {
    let Some((format, rest)) = values.split_first() else { return ReadOnly::Yes };
    let is_plain = format.split('%').skip(1).all(|conversion| conversion.starts_with('s'));
    match format.starts_with('-') {
        true if *format == "--" => ReadOnly::Unrecorded,
        true => ReadOnly::No,
        false if is_plain || rest.iter().all(|value| is_number(value)) => ReadOnly::Yes,
        false => ReadOnly::Unrecorded,
    }
}

/// Options, then a filter, then files.
fn jq(values: &[&str]) -> bool {
    let mut rest = values.iter().skip_while(|value| value.starts_with('-')).peekable();
    let reads_environment = |value: &str| {
        value
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .any(|word| listed("env ENV", word))
    };
    rest.peek().is_some() && !rest.any(|value| value.starts_with('-') || reads_environment(value))
}

/// Printing numbered lines, or one plain substitution on the standard input.
fn sed(values: &[&str]) -> bool {
    let prints_lines = |script: &str| {
        let range = |range: &str| range.is_empty() || range.splitn(2, ',').all(is_number);
        script.split(';').all(|command| command.strip_suffix('p').is_some_and(range))
    };
    let substitutes = |script: &str| {
        let pieces: Vec<_> = script.split('/').collect();
        matches!(pieces[..], ["s", _, _, flags] if flags.chars().all(|c| "gpiImM123456789".contains(c)))
            && script.is_ascii()
            && !script.contains(['{', '}', ';', '\n'])
    };
    match values {
        ["-n", script, files @ ..] => {
            prints_lines(script) && !files.iter().any(|file| file.starts_with('-'))
        }
        [script] | ["-E" | "-r", script] => substitutes(script),
        _ => false,
    }
}

fn with_listed_options(words: &[&str]) -> bool {
    let Some((table, arguments)) = options::of(words) else { return false };
    let is_brace_pattern =
        |value: &&str| value.contains('{') && (value.contains(',') || value.contains(".."));
    let Some(operands) =
        operands(table, arguments).filter(|_| !arguments.iter().any(is_brace_pattern))
    else {
        return false;
    };
    let has = |options: &str| arguments.iter().any(|value| listed(options, value));
    match table.command {
        "git branch" => operands.is_empty() || has("-l --list --merged --no-merged"),
        "git tag" => operands.is_empty() || has("-l --list"),
        "git remote" | "git ls-remote" | "hostname" => operands.is_empty(),
        "git remote show" => operands.len() == 1 && has("-n"),
        "git reflog" => operands.first().is_none_or(|verb| *verb == "show"),
        "date" => operands.iter().all(|operand| operand.starts_with('+')),

        "xargs" => operands.first().is_none_or(|program| listed(XARGS_TARGETS, program)),
        _ => true,
    }
}

/// The arguments that are no options. `None` if an option is not listed, or lacks a fitting value.
fn operands<'v>(table: &options::Table, arguments: &[&'v str]) -> Option<Vec<&'v str>> {
    let (is_git, is_search) = (table.command.starts_with("git "), listed("grep rg", table.command));
    let is_switch = |option: &str| listed(table.switches, option);
    let mut operands = Vec::new();
    let mut rest = arguments.iter().copied();
    while let Some(argument) = rest.next() {
        let (option, attached) = match argument.split_once('=') {
            Some((option, value)) if argument.starts_with("--") => (option, Some(value)),
            _ => (argument, None),
        };
        if argument == "--" {
            operands.extend(&mut rest);
        } else if !argument.starts_with('-') || argument == "-" {
            operands.push(argument);
            if table.command == "xargs" {
                break;
            }
        } else if listed(table.valued, option) {
            let may_descend = option == "--sort" && attached.is_some();
            let value = attached
                .or_else(|| rest.next())
                .filter(|value| may_descend || !value.starts_with('-'))?;
            fits_option(table.command, option, value).then_some(())?;
        } else if argument.starts_with("--") {
            is_switch(argument).then_some(())?;
        } else {
            let is_count = is_git && is_number(&argument[1..]);
            let has_number = argument.split_at_checked(2).is_some_and(|(option, number)| {
                is_search && listed(table.valued, option) && is_number(number)
            });
            let is_bundle = || argument[1..].chars().all(|letter| is_switch(&format!("-{letter}")));
            (is_count || has_number || is_bundle()).then_some(())?;
        }
    }
    Some(operands)
}

fn fits_option(command: &str, option: &str, value: &str) -> bool {
    match option {
        "-I" if command == "xargs" => value == "{}",
        "-A" | "-B" | "-C" | "-m" if listed("grep rg", command) => is_number(value),
        _ if !command.starts_with("git ") => true,
        "-n" | "--max-count" | "--skip" | "--abbrev" => is_number(value),
        "--format" | "--pretty" => {
            let is_format = value.is_empty() || value.contains('%') || value.contains("format:");
            (is_format || listed(NAMED_FORMATS, value)) && !value.contains("%G")
        }
        _ => true,
    }
}
