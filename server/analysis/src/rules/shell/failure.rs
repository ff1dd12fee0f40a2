//! When well-known commands exit with a status other than 0.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use skill_lsp_syntax::shell::Word;

use crate::harness::claude::exit::git_subcommand;
use crate::harness::claude::permission::listed;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Often {
    Seldom,
    /// In ordinary use, where the author hides its errors and so expects some.
    IfSilenced,
    Ordinarily,
}

#[derive(Clone, Copy)]
pub(super) struct Failure {
    pub often: Often,
    pub status: i32,
    /// A clause that follows "exits non-zero".
    pub when: &'static str,
}

/// A program, the alternatives for each following word, and options of which one must be there.
struct Case {
    words: &'static [&'static str],
    options: &'static str,
    failure: Failure,
}

const fn case(
    words: &'static [&'static str],
    options: &'static str,
    often: Often,
    status: i32,
    when: &'static str,
) -> Case {
    Case { words, options, failure: Failure { often, status, when } }
}

use Often::{IfSilenced, Ordinarily, Seldom};

pub(super) const NOT_INSTALLED: &str = "when the tool is not installed";
const NO_MATCH: &str = "when nothing matches";
const TESTS: &str = "when a test fails";
const PROBLEMS: &str = "when it finds a problem";
const RUNNERS: &str = "npm pnpm yarn bun make just task deno composer rake";

/// The first that fits applies.
#[rustfmt::skip]
const CASES: &[Case] = &[
    case(&["which type hash"], "", Ordinarily, 1, NOT_INSTALLED),
    case(&["command"], "-v -V", Ordinarily, 1, NOT_INSTALLED),
    case(&["grep egrep fgrep rg ag pgrep pidof lsof"], "", Ordinarily, 1, NO_MATCH),
    case(&["test [ [["], "", Ordinarily, 1, "when its condition is false"),
    case(&["cmp diff"], "", Ordinarily, 1, "when the files differ"),
    case(&["jq yq"], "-e -er -re --exit-status", Ordinarily, 1, "when the value is missing, null or false"),
    case(&["printenv"], "", IfSilenced, 1, "when the variable is not set"),
    case(&["crontab"], "-l", Ordinarily, 1, "when there is no crontab"),
    case(&["systemctl", "status is-active is-enabled"], "", Ordinarily, 3, "when the service is not running"),
    case(&["pytest jest vitest mocha rspec phpunit unittest tox bats ctest"], "", Ordinarily, 1, TESTS),
    case(&[RUNNERS, "test tests t coverage"], "", Ordinarily, 1, TESTS),
    case(&["cargo go dotnet mix swift mvn gradle gradlew playwright flutter", "test nextest"], "", Ordinarily, 1, TESTS),
    case(&["eslint tsc mypy pyright pylint flake8 shellcheck rubocop hadolint stylelint markdownlint"], "", Ordinarily, 1, PROBLEMS),
    case(&[RUNNERS, "lint typecheck type check audit outdated"], "", Ordinarily, 1, PROBLEMS),
    case(&["cargo go ruff biome golangci-lint pre-commit pip terraform", "check clippy vet lint audit validate"], "", Ordinarily, 1, PROBLEMS),
    case(&["golangci-lint pre-commit"], "", Ordinarily, 1, PROBLEMS),
    case(&["prettier black cargo ruff"], "--check", Ordinarily, 1, PROBLEMS),
    case(&["npm pnpm yarn bun cargo go make", "build"], "", IfSilenced, 1, "when the build fails"),
    case(&["npm", "ls list"], "", IfSilenced, 1, "when a package is missing"),
    case(&["gh", "pr", "checks"], "", Ordinarily, 8, "while a check is pending or failing"),
    case(&["gh", "auth", "status"], "", IfSilenced, 1, "when the user is not logged in"),
    case(&["git", "grep check-ignore"], "", Ordinarily, 1, NO_MATCH),
    case(&["git", "diff diff-index"], "--quiet --exit-code", Ordinarily, 1, "when there are changes"),
    case(&["git", "merge-base"], "--is-ancestor", Ordinarily, 1, "when the answer is no"),
    case(&["git", "rev-parse show-ref"], "--verify", Ordinarily, 128, "when there is no such ref"),
    case(&["git", "describe"], "", IfSilenced, 128, "in a repository without tags"),
    case(&["git", "symbolic-ref"], "", IfSilenced, 128, "when that ref is not set"),
    case(&["git", "remote", "get-url show"], "", Seldom, 2, "when there is no such remote"),
    case(&["git", "log show"], "", Seldom, 128, "before the first commit"),
    case(&["git", "diff rev-parse rev-list"], "HEAD", Seldom, 128, "before the first commit"),
];

/// Words before the program that matters, as in `npx jest`.
const LAUNCHERS: &[&[&str]] = &[
    &["npx"],
    &["bunx"],
    &["uvx"],
    &["uv", "run"],
    &["poetry", "run"],
    &["pnpm", "exec"],
    &["bundle", "exec"],
    &["python", "-m"],
    &["python3", "-m"],
];

pub(super) fn of(call: &[Word]) -> Option<Failure> {
    let (name, arguments) = call.split_first()?;
    let arguments = if name.value == "git" { git_subcommand(arguments) } else { arguments };
    let all: Vec<_> = [name].into_iter().chain(arguments).map(|word| word.value.as_str()).collect();
    let all = LAUNCHERS.iter().find_map(|launcher| all.strip_prefix(*launcher)).unwrap_or(&all);
    let has = |options: &str| all.iter().skip(1).any(|word| listed(options, word));
    let mut words: Vec<_> = all.iter().copied().filter(|word| !word.starts_with('-')).collect();
    let program = words.first_mut()?;
    *program = program.rsplit('/').next()?;
    if listed(RUNNERS, words[0]) {
        words.retain(|word| *word != "run");
        // `test:unit` is a kind of `test`.
        words.iter_mut().for_each(|word| *word = word.split([':', '-']).next().unwrap_or(word));
    }
    let failure = |often, status, when| Some(Failure { often, status, when });
    let names_upstream = |word: &&str| word.contains("@{u}") || word.contains("@{upstream}");
    match words[..] {
        _ if has("--always --default --exit-zero --help --collect-only --list") => None,
        [_] | [_, "version"] if has("--version version") => failure(IfSilenced, 127, NOT_INSTALLED),
        ["git", ..] if words.iter().any(names_upstream) => {
            failure(Ordinarily, 128, "on a branch without an upstream")
        }
        ["git", "config", key] => {
            let is_usual = key.starts_with("user.") || key.starts_with("remote.");
            failure(if is_usual { Seldom } else { Ordinarily }, 1, "when the key is not set")
        }
        ["gh", "pr", "view" | "diff", ..]
            if all.get(3).is_none_or(|word| word.starts_with('-')) =>
        {
            failure(IfSilenced, 1, "when the branch has no pull request")
        }
        _ => cases_of(words[0]).iter().find_map(|case| {
            let fits = case.words.len() <= words.len()
                && case.words.iter().zip(&words).all(|(table, word)| listed(table, word));
            (fits && (case.options.is_empty() || has(case.options))).then_some(case.failure)
        }),
    }
}

fn cases_of(program: &str) -> &'static [&'static Case] {
    static BY_PROGRAM: LazyLock<FxHashMap<&str, Vec<&Case>>> = LazyLock::new(|| {
        let mut cases = FxHashMap::<_, Vec<_>>::default();
        for case in CASES {
            case.words[0]
                .split(' ')
                .for_each(|program| cases.entry(program).or_default().push(case));
        }
        cases
    });
    BY_PROGRAM.get(program).map_or(&[], Vec::as_slice)
}
