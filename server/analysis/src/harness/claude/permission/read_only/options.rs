//! The options that read-only programs may have. Found by trying each documented option.

pub(super) struct Table {
    pub command: &'static str,
    pub switches: &'static str,
    /// Options that take a value.
    pub valued: &'static str,
}

/// Programs that go by another's table.
const ALIASES: &[(&str, &str)] = &[
    ("egrep", "grep"),
    ("fgrep", "grep"),
    ("fdfind", "fd"),
    ("md5sum", "sha256sum"),
    ("sha1sum", "sha256sum"),
];

/// The table for a call, and the words after the command that it is for.
pub(super) fn of<'w, 'v>(words: &'w [&'v str]) -> Option<(&'static Table, &'w [&'v str])> {
    let (&name, arguments) = words.split_first()?;
    let name = ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, name)| name);
    TABLES.iter().find_map(|table| {
        let subcommand = table.command.strip_prefix(name)?.split(' ');
        let mut rest = std::iter::once(&"").chain(arguments);
        let length = subcommand.clone().count() - 1;
        let fits = subcommand.into_iter().all(|word| rest.next() == Some(&word));
        fits.then(|| (table, &arguments[length..]))
    })
}

const fn table(command: &'static str, switches: &'static str, valued: &'static str) -> Table {
    Table { command, switches, valued }
}

/// The first that fits applies.
const TABLES: &[Table] = &[
    table(
        "git blame",
        "--incremental --line-porcelain --porcelain --root --score-debug --show-email \
         --show-name --show-number --show-stats -e -f -l -n -p -s -t -w -C -M",
        "--abbrev --ignore-rev --ignore-revs-file -L",
    ),
    table(
        "git branch",
        "--all --color --column --ignore-case --list --merged --no-abbrev --no-color \
         --no-column --no-merged --remotes --show-current --verbose -a -i -l -r -v",
        "--abbrev --contains --no-contains --points-at --sort",
    ),
    table("git cat-file", "--batch-check -e -p -s -t", ""),
    table(
        "git config --get",
        "--bool --bool-or-int --expiry-date --global --int --local --name-only --null --path \
         --show-origin --show-scope --system --worktree -z",
        "--default --type",
    ),
    table(
        "git describe",
        "--always --broken --contains --dirty --exact-match --long --tags",
        "--abbrev --candidates --exclude --match",
    ),
    table(
        "git diff",
        "--binary --break-rewrites --cached --check --color --color-words --dirstat \
         --exit-code --find-copies --find-copies-harder --find-renames --full-index \
         --function-context --histogram --ignore-all-space --ignore-blank-lines \
         --ignore-space-at-eol --ignore-space-change --irreversible-delete --minimal \
         --name-only --name-status --no-color --no-ext-diff --no-index --no-renames --numstat \
         --patch-with-stat --patience --pickaxe-all --pickaxe-regex --quiet --shortstat \
         --staged --stat --summary --word-diff -l -p -s -u -B -C -D -M -R",
        "--abbrev --diff-algorithm --diff-filter --inter-hunk-context --relative \
         --word-diff-regex --ws-error-highlight -G -O -S",
    ),
    table(
        "git for-each-ref",
        "",
        "--contains --count --format --merged --no-contains --no-merged --points-at --sort",
    ),
    table(
        "git grep",
        "--and --basic-regexp --break --cached --color --count --extended-regexp \
         --files-with-matches --files-without-match --fixed-strings --full-name --heading \
         --ignore-case --invert-match --line-number --no-color --no-index --not \
         --only-matching --or --perl-regexp --quiet --recurse-submodules --untracked \
         --word-regexp -c -h -i -l -n -o -q -v -w -E -F -G -H -L -P",
        "--after-context --before-context --context --max-depth --threads -e -A -B -C",
    ),
    table(
        "git log",
        "--abbrev-commit --all --ancestry-path --author-date-order --boundary --branches \
         --cherry-mark --cherry-pick --color --date-order --decorate --dense --first-parent \
         --follow --full-history --graph --left-right --merges --name-only --name-status \
         --no-color --no-decorate --no-ext-diff --no-merges --no-patch --no-walk --numstat \
         --oneline --patch --pickaxe-all --pickaxe-regex --relative-date --remotes --reverse \
         --shortstat --simplify-merges --source --sparse --stat --tags --topo-order \
         --walk-reflogs -p -s",
        "--after --author --before --committer --date --diff-filter --format --grep --max-age \
         --max-count --min-age --pretty --since --skip --until -n -G -S",
    ),
    table(
        "git ls-files",
        "--cached --debug --deleted --directory --eol --error-unmatch --exclude-standard \
         --full-name --ignored --killed --modified --others --recurse-submodules --stage \
         --unmerged -c -d -f -i -k -m -o -s -t -u -v -z",
        "--abbrev --exclude --exclude-from --exclude-per-directory -x -X",
    ),
    table("git ls-remote", "", ""),
    table("git merge-base", "--all --fork-point --independent --is-ancestor --octopus", ""),
    table(
        "git reflog",
        "--all --branches --decorate --graph --no-decorate --oneline --relative-date \
         --remotes --tags",
        "--after --author --before --committer --date --grep --max-count --since --until -n",
    ),
    table("git remote show", "-n", ""),
    table("git remote", "-v --verbose", ""),
    table(
        "git rev-list",
        "--abbrev-commit --all --ancestry-path --branches --count --dense --first-parent \
         --full-history --graph --merges --no-merges --oneline --remotes --reverse --source \
         --sparse --tags --walk-reflogs",
        "--abbrev --after --author --before --committer --format --grep --max-age --max-count \
         --max-parents --min-age --min-parents --pretty --since --skip --until -n",
    ),
    table(
        "git rev-parse",
        "--abbrev-ref --absolute-git-dir --git-common-dir --git-dir --is-bare-repository \
         --is-inside-git-dir --is-inside-work-tree --is-shallow-repository --show-cdup \
         --show-prefix --show-toplevel --symbolic --symbolic-full-name --verify",
        "--short",
    ),
    table(
        "git shortlog",
        "--all --branches --committer --email --no-merges --numbered --remotes --summary \
         --tags -c -e -n -s",
        "--after --author --before --format --group --since --until",
    ),
    table(
        "git show",
        "--abbrev-commit --color --color-words --decorate --first-parent --graph --name-only \
         --name-status --no-color --no-decorate --no-ext-diff --no-patch --numstat --oneline \
         --patch --quiet --raw --relative-date --shortstat --stat --word-diff -m -p -s",
        "--date --diff-filter --format --pretty --word-diff-regex",
    ),
    table(
        "git stash list",
        "--all --branches --decorate --graph --no-decorate --oneline --relative-date \
         --remotes --tags",
        "--date --max-count -n",
    ),
    table(
        "git stash show",
        "--color --name-only --name-status --no-color --no-ext-diff --no-patch --numstat \
         --patch --shortstat --stat --word-diff -p -s",
        "--abbrev --diff-filter --word-diff-regex",
    ),
    table(
        "git status",
        "--ahead-behind --branch --column --ignored --long --no-ahead-behind --no-column \
         --no-renames --porcelain --renames --short --verbose -b -s -v",
        "--find-renames --ignore-submodules --untracked-files -u -M",
    ),
    table(
        "git tag",
        "--column --ignore-case --list --no-column -i -l",
        "--contains --format --merged --no-contains --no-merged --points-at --sort -n",
    ),
    table("git worktree list", "--porcelain --verbose -v", "--expire"),
    table("base64", "--decode --ignore-garbage --version -d -h -D", "--wrap -b -i -w"),
    table(
        "date",
        "--debug --rfc-email --universal --utc --version -u -I -R",
        "--date --iso-8601 --reference --rfc-3339 -d -r",
    ),
    table(
        "fd",
        "--absolute-path --follow --full-path --glob --hidden --ignore-case --no-ignore \
         --strip-cwd-prefix -a -g -h -i -p -q -s -F -H -I -L -V -0",
        "--changed-within --color --exclude --extension --max-depth --max-results --type -c \
         -d -e -j -o -t -E -S",
    ),
    table(
        "file",
        "--apple --brief --dereference --keep-going --list --mime --mime-encoding --mime-type \
         --no-buffer --no-dereference --preserve-date --print0 --raw --special-files \
         --version -b -c -h -i -k -l -n -p -r -s -v -L -0",
        "--exclude --exclude-quiet --separator -F",
    ),
    table(
        "grep",
        "--basic-regexp --binary --byte-offset --count --dereference-recursive \
         --extended-regexp --files-with-matches --files-without-match --fixed-strings \
         --ignore-case --initial-tab --invert-match --line-buffered --line-number \
         --line-regexp --no-filename --no-group-separator --no-ignore-case --no-messages \
         --null --null-data --only-matching --perl-regexp --quiet --recursive --silent --text \
         --version --with-filename --word-regexp -a -b -c -h -i -l -n -o -q -r -s -u -v -w -x \
         -z -E -F -G -H -I -L -P -R -T -U -V -Z",
        "--after-context --before-context --binary-files --color --colour --context --devices \
         --directories --exclude --exclude-dir --exclude-from --file --group-separator \
         --include --label --max-count --regexp -d -e -f -m -A -B -C -D",
    ),
    table(
        "hostname",
        "--alias --all-fqdns --all-ip-addresses --domain --fqdn --ip-address --long --short \
         --version -a -d -f -h -i -s -v -A -I -V",
        "",
    ),
    table(
        "lsof",
        "-a -b -g -h -i -l -n -o -r -s -t -v -x -C -E -F -H -K -L -N -O -P -Q -R -S -T -U -V \
         -X",
        "-c -d -e -k -p -u -A",
    ),
    table("netstat", "-a -g -i -l -m -n -r -s -v -L", "-f -I"),
    table(
        "pgrep",
        "--count --exact --full --list-full --list-name --newest --oldest -a -c -f -i -l -n \
         -o -v -w -x -L -V",
        "--euid --parent -d -g -r -s -t -u -F -G -O -P -U",
    ),
    table(
        "ps",
        "--deselect --forest --headers --no-headers --version -a -c -d -e -f -j -l -m -w -y \
         -A -F -H -L -N -T -V",
        "--pid --quick-pid --sid --sort --tty --user --width -g -n -p -q -s -t -u -C -G -U",
    ),
    table(
        "rg",
        "--column --count --debug --files-with-matches --files-without-match --fixed-strings \
         --follow --heading --hidden --ignore-case --invert-match --json --line-number \
         --no-heading --no-ignore --only-matching --quiet --smart-case --stats --text \
         --type-list --version --word-regexp -a -c -h -i -l -n -o -q -u -v -w -F -H -L -S",
        "--after-context --before-context --color --context --glob --max-count --max-depth \
         --regexp --type --type-not -d -e -f -g -m -t -A -B -C -T",
    ),
    table(
        "sha256sum",
        "--binary --check --ignore-missing --quiet --status --strict --tag --text --version \
         --warn --zero -b -c -t -w -z",
        "",
    ),
    table(
        "sort",
        "--check --dictionary-order --general-numeric-sort --human-numeric-sort --ignore-case \
         --ignore-leading-blanks --ignore-nonprinting --merge --month-sort --numeric-sort \
         --random-sort --reverse --stable --unique --version --version-sort --zero-terminated \
         -b -c -d -f -g -h -i -m -n -r -s -u -z -C -M -R -V",
        "--batch-size --buffer-size --field-separator --key --parallel --sort -k -t -S",
    ),
    table(
        "ss",
        "-a -b -d -e -h -i -l -m -n -o -p -s -t -u -w -x -z -E -H -M -O -S -V -Z -0",
        "-f -A",
    ),
    table(
        "tree",
        "--dirsfirst --du --filesfirst --gitignore --ignore-case --matchdirs --noreport \
         --prune -a -c -d -f -g -h -i -l -n -p -q -r -s -t -u -v -x -A -C -D -F -J -N -Q -S \
         -U -X",
        "--charset --filelimit --sort -H -I -L -P -T",
    ),
    table("xargs", "-r -t -x -0", "-d -n -L -P -I"),
];
