# shellcheck shell=bash disable=SC2154
# A terminal to type in and to read, for the sandbox of lib.sh.

from_debian tmux tmux

terminal() {
  as_new_user PATH="$sandbox/bin:/usr/bin:/bin" "$(command -v tmux)" -S "$sandbox/tmux" "$@"
}

# open_terminal PROGRAM ARGUMENT...: starts it in the sample project.
open_terminal() {
  # The program may still write to its home as it ends, which must not fail the step.
  trap 'set +e; terminal kill-server; rm -rf "$sandbox"' EXIT
  terminal new-session -d -x 160 -y 40 -c "$sandbox/my project" "$@"
}

# press KEYS...: each is text, or a name such as Enter or C-x.
press() {
  terminal send-keys "$@"
}

# wait_for TEXT [absent]: until the screen shows it, or no longer does.
wait_for() {
  local deadline=$((SECONDS + ${PATIENCE:-120000} / 1000)) screen state
  while ((SECONDS < deadline)); do
    screen=$(terminal capture-pane -p)
    [[ $screen == *"$1"* ]] && state=present || state=absent
    [[ $state == "${2:-present}" ]] && return
    sleep 0.1
  done
  printf '%s\nWanted %s: %s\n' "$screen" "${2:-present}" "$1" >&2
  return 1
}
