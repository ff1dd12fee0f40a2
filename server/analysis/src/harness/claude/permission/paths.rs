//! The files that a command names, and whether it may read or write them.

use std::path::{Path, PathBuf};

use skill_lsp_syntax::shell::{RedirectKind, Word};

use super::constructs::barred;
use super::parts::{self, listed};
use super::policy::{Rule, Subject, real_path, resolve};
use super::{Check, Obstacle, is_dynamic};
use crate::files::name_of;
use crate::harness::claude::settings::Mode;
use crate::wording::code;

/// The programs whose operands are checked. Those of any other, `du` and `test` among them, are not.
const READERS: &str = "awk base64 cat cmp column comm cut diff egrep expand fgrep file fmt fold grep \
    head hexdump jq ls md5sum nl od paste pr rev rg sed sha1sum sha256sum sort stat strings tac tail \
    tsort unexpand uniq wc";
pub(super) const WRITERS: &str = "cp mkdir mv rm rmdir tee touch";
/// Their first operand is a pattern or a program, unless an option gave it.
const PATTERN_FIRST: &str = "awk egrep fgrep grep jq rg sed";
/// Options whose value is no path, by program.
const VALUE_OPTIONS: &[(&str, &str)] = &[
    ("grep egrep fgrep rg", "-e --regexp -A -B -C -m -g --glob -t --type --include --exclude"),
    ("cut paste sort column", "-d -t -s -f -c -k"),
    ("head tail stat", "-n -c -f"),
    ("awk sed", "-F -v -e"),
];
/// No rule lets a command write below these.
const PROTECTED: &str = ".claude .git";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    /// By a program such as `mkdir`, which needs no more than its `Bash` rule within the project.
    Change,
    /// By `>`.
    Write,
}

pub(super) struct Operand<'s> {
    word: &'s Word,
    access: Access,
    /// `None` below a home folder that we do not know.
    path: Option<PathBuf>,
}

/// The words of a call that name files.
pub(crate) fn file_words(call: &[Word]) -> (Access, Vec<&Word>) {
    let Some((name, arguments)) = call.split_first() else { return (Access::Read, Vec::new()) };
    let edits = || arguments.iter().any(|word| word.value.starts_with("-i"));
    match name.value.as_str() {
        "git" if arguments.first().is_some_and(|word| word.value == "diff") => {
            (Access::Read, operands("git", &arguments[1..]))
        }
        "find" => {
            let roots = arguments.iter().skip_while(|word| listed("-L -H -P", &word.value));
            let roots = roots.take_while(|word| !word.value.starts_with(['-', '(', '!']));
            let tested = arguments.windows(2).filter(|pair| listed("-path -newer", &pair[0].value));
            (Access::Read, roots.chain(tested.map(|pair| &pair[1])).collect())
        }
        "sed" if edits() => (Access::Change, operands("sed", arguments)),
        name if listed(WRITERS, name) => (Access::Change, operands(name, arguments)),
        name if listed(READERS, name) => (Access::Read, operands(name, arguments)),
        _ => (Access::Read, Vec::new()),
    }
}

fn operands<'w>(program: &str, arguments: &'w [Word]) -> Vec<&'w Word> {
    let options = VALUE_OPTIONS.iter().find(|(programs, _)| listed(programs, program));
    let has_pattern_option =
        program != "jq" && arguments.iter().any(|word| listed("-e --regexp -f", &word.value));
    let mut skips_one = listed(PATTERN_FIRST, program) && !has_pattern_option;
    let mut found = Vec::new();
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        if program == "jq" && listed("--arg --argjson", &word.value) {
            words.nth(1);
        } else if options.is_some_and(|(_, options)| listed(options, &word.value)) {
            words.next();
        } else if !word.value.starts_with('-') && !std::mem::take(&mut skips_one) {
            found.push(word);
        }
    }
    found
}

impl<'c> Check<'c, '_> {
    /// Every file that the text names, and where a `cd` leads. Paths start where the session did.
    pub(super) fn operands(&self) -> (Vec<Operand<'c>>, Option<PathBuf>) {
        let start = &*self.document.place.session.cwd;
        let mut moved_to: Option<PathBuf> = None;
        let mut found = Vec::new();
        let mut add = |word: &'c Word, access| {
            if !is_dynamic(word, self.script, self.text) {
                found.push(Operand {
                    word,
                    access,
                    path: resolve(self.document, start, &word.value),
                });
            }
        };
        for command in &self.script.commands {
            if command.name() == "cd" {
                let target = command.arguments().first();
                target.into_iter().for_each(|word| add(word, Access::Read));
                moved_to = resolve(self.document, start, target.map_or("~", |word| &word.value));
            } else {
                let (access, words) = file_words(parts::program(command));
                words.into_iter().for_each(|word| add(word, access));
            }
        }
        for redirect in
            self.script.redirects.iter().filter(|found| found.target.value != "/dev/null")
        {
            match redirect.kind {
                RedirectKind::Read => add(&redirect.target, Access::Read),
                RedirectKind::Write => add(&redirect.target, Access::Write),
                RedirectKind::Duplicate => {}
            }
        }
        (found, moved_to.filter(|folder| folder != start))
    }

    /// What stands in the way of the files. The rules that clear it are added to `used`.
    pub(super) fn path_obstacles(&self, used: &mut Vec<&'c Rule>) -> Vec<Obstacle> {
        let (operands, moved_to) = self.operands();
        let mut obstacles: Vec<_> =
            operands.iter().filter_map(|operand| self.path_obstacle(operand, used)).collect();
        let mut commands = self.script.commands.iter();
        if commands.clone().any(|command| command.name() == "cd" && command.arguments().is_empty())
        {
            obstacles.extend(barred("a `cd` to the home folder"));
        } else if moved_to.is_some() && commands.any(|command| command.name() == "git") {
            obstacles.extend(barred("`git` together with a `cd` to another folder"));
        } else if moved_to.is_some() && operands.iter().any(|found| found.access == Access::Write) {
            obstacles.extend(barred("`>` together with a `cd` to another folder"));
        }
        let mut written =
            self.script.redirects.iter().filter(|found| found.kind == RedirectKind::Write);
        if written.any(|found| !self.script.expansions_in(found.target.span).is_empty()) {
            obstacles.extend(barred("a redirection to a path with a variable or command in it"));
        }
        obstacles
    }

    fn path_obstacle(&self, operand: &Operand<'_>, used: &mut Vec<&'c Rule>) -> Option<Obstacle> {
        let (value, access) = (&operand.word.value, operand.access);
        let Some(path) = &operand.path else {
            return Some(Obstacle::Unrecorded("an unknown home folder"));
        };
        if value.split('/').skip_while(|name| listed(". ..", name)).any(|name| name == "..") {
            return barred("a path with `..` after a folder's name");
        }
        if value.trim_start_matches("$HOME").contains('$') {
            return Some(Obstacle::Unrecorded("a `$` in a path"));
        }
        let real = real_path(self.document, path);
        let mut folders = self.policy.configured.folders.iter();
        let folder =
            folders.find(|(folder, trusted)| self.counts(*trusted) && real.starts_with(folder));
        let moves_away =
            self.assumed.installed.is_some_and(|own| Path::new(value).starts_with(own));
        let inside =
            folder.filter(|_| !moves_away).and_then(|(folder, _)| real.strip_prefix(folder).ok());
        if access != Access::Read {
            if inside.unwrap_or(&real).ancestors().any(|folder| listed(PROTECTED, name_of(folder)))
            {
                return barred(format!("a write to the protected path {}", code(value)));
            }
            if inside == Some(Path::new("")) {
                return Some(Obstacle::Unrecorded("a change to the project's own folder"));
            }
        }
        if inside.is_some() && (access != Access::Write || self.policy.mode == Mode::AcceptEdits) {
            return None;
        }
        let rule = self
            .allow_rules()
            .find(|rule| governs(rule, access, path) || governs(rule, access, &real));
        used.extend(rule);
        rule.is_none().then(|| Obstacle::Path {
            access,
            written: value.clone(),
            path: path.clone(),
        })
    }

    pub(super) fn path_denial(&self) -> Option<&'c Rule> {
        let mut rules = self
            .policy
            .configured
            .deny
            .iter()
            .filter(|rule| rule.command_pattern().is_none())
            .peekable();
        rules.peek()?;
        let (operands, _) = self.operands();
        rules.find(|rule| {
            let mut plain = operands.iter().filter(|operand| !operand.word.has_glob);
            plain.any(|found| {
                found.path.as_ref().is_some_and(|path| governs(rule, found.access, path))
            })
        })
    }
}

fn governs(rule: &Rule, access: Access, path: &Path) -> bool {
    match &rule.subject {
        Subject::Read(pattern) => access == Access::Read && pattern.matches(path),
        Subject::Edit(pattern) => access != Access::Read && pattern.matches(path),
        Subject::Command(_) => false,
    }
}
