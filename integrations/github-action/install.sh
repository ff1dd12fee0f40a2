#!/usr/bin/env bash
# Builds skill-lsp from the action's own checkout, unless the job has it on the PATH.
# With --cache-key, only prints `key=` and a digest of what it would build.
set -euo pipefail
command -v skill-lsp >/dev/null && exit
cd "$(dirname "$0")/../.."

if [[ ${1:-} == --cache-key ]]; then
  digest=$(find Cargo.* server -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)
  echo "key=$digest"
  exit
fi

root=$RUNNER_TEMP/skill-lsp
[[ -d $root/bin ]] || cargo install --locked --path server/skill-lsp --root "$root"
echo "$root/bin" >>"$GITHUB_PATH"
