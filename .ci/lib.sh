# shellcheck shell=bash
# What the steps share. Sourcing it moves to the root of the repository.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

tools=${SKILL_LSP_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/skill-lsp-ci}

# from_conda PROGRAM PACKAGE: puts PROGRAM on the PATH, from conda-forge unless it is there.
# Each package has its own prefix, and goes last, so that code-server's Node replaces nobody's.
from_conda() {
  local prefix=$tools/${2%%=*}
  PATH=$PATH:$prefix/bin
  command -v "$1" >/dev/null ||
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$2"
}

# from_debian PROGRAM PACKAGE
from_debian() {
  command -v "$1" >/dev/null && return
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$2" >/dev/null
}

# from_pypi REQUIREMENT...
from_pypi() {
  [[ -d $tools/python ]] || python3 -m venv "$tools/python"
  "$tools/python/bin/pip" install --quiet --disable-pip-version-check "$@"
  PATH=$tools/python/bin:$PATH
}

# from_npm NAME@VERSION: sets $package to its folder, without dependencies or install scripts.
from_npm() {
  package=$tools/npm/$1/package
  [[ -d $package ]] && return
  mkdir -p "$tools/npm/$1"
  (cd "$tools/npm/$1" && tar --extract --file "$(npm pack --silent "$1")" && rm ./*.tgz)
}

# Sets $server to the executable under test: SKILL_LSP_SERVER, or a fresh debug build.
build_server() {
  [[ -n ${SKILL_LSP_SERVER:-} ]] || cargo build --locked --package skill-lsp
  server=${SKILL_LSP_SERVER:-${CARGO_TARGET_DIR:-$PWD/target}/debug/skill-lsp}
}

# Sets $sandbox to a temporary folder: an empty home/, the server in bin/, and
# fixtures/sample-project as a git repository whose path has a space in it.
make_sandbox() {
  build_server
  sandbox=$(mktemp -d)
  trap 'rm -rf "$sandbox"' EXIT
  mkdir "$sandbox/home" "$sandbox/bin"
  cp "$server" "$sandbox/bin/skill-lsp"
  cp -r fixtures/sample-project "$sandbox/my project"
  mv "$sandbox/my project/dot-claude" "$sandbox/my project/.claude"
  git init --quiet --initial-branch=fix-login "$sandbox/my project"
}

# as_new_user [NAME=VALUE...] COMMAND...: with the sandbox's home and only the system's programs.
as_new_user() {
  env -i HOME="$sandbox/home" PATH=/usr/bin:/bin LANG=C.UTF-8 TERM=xterm-256color \
    PATIENCE="${PATIENCE:-}" "$@"
}

# documented LANGUAGE [PAGE] [N]: the Nth code block of that language. The first in docs/editors.md.
documented() {
  awk -v fence="\`\`\`$1" -v n="${3:-1}" \
    'inside && /^```/ { exit } inside; $0 == fence && !--n { inside = 1 }' "${2:-docs/editors.md}"
}

# commit_all FOLDER
commit_all() {
  git -C "$1" add --all
  git -C "$1" -c user.name=CI -c user.email=ci@localhost commit --quiet --message Files
}

# expect STATUS PATTERN COMMAND...: it must exit so, and its output must match.
expect() {
  local output status=0
  output=$("${@:3}" 2>&1) || status=$?
  [[ $status == "$1" && $output =~ $2 ]] && return
  printf '%s\n' "$output" "Expected status $1 and /$2/, got status $status from: ${*:3}" >&2
  return 1
}
