#!/usr/bin/env bash
# Runs `skill-lsp check` on the inputs that action.yml describes. Fit for the Bash 3 of macOS.
set -euo pipefail

paths=()
while IFS= read -r path; do
  [[ -z $path ]] || paths+=("$path")
done <<<"${INPUT_PATHS:-.}"

check=(skill-lsp check)
[[ -z ${INPUT_BASELINE:-} ]] || check+=("--baseline=$INPUT_BASELINE")
set -f
# shellcheck disable=SC2206 # Split into words, with no globbing.
check+=(${INPUT_ARGS:-})

if [[ -n ${INPUT_CHANGED_SINCE:-} ]]; then
  changed=$RUNNER_TEMP/skill-lsp-changed
  git diff --name-only -z --relative --diff-filter=d --ignore-submodules --merge-base \
    --end-of-options "$INPUT_CHANGED_SINCE" -- "${paths[@]}" >"$changed" || {
    echo "::error::Cannot compare with changed-since. Check out with fetch-depth: 0."
    exit 2
  }
  # An empty folder stands for "nothing changed", which must not mean "check everything".
  paths=("$(mktemp -d "$RUNNER_TEMP/nothing.XXXXXX")")
  while IFS= read -r -d '' path; do
    [[ ! -f $path ]] || paths+=("$path")
  done <"$changed"
  check+=(--allow-empty)
fi

if [[ -n ${INPUT_SARIF_FILE:-} ]]; then
  "${check[@]}" --format=sarif -- "${paths[@]}" >"$INPUT_SARIF_FILE" || (($? == 1))
fi
"${check[@]}" --format=github -- "${paths[@]}"
