# shellcheck shell=bash disable=SC2034
# What the scripts share.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/deploy-dev

say() { printf '%s\n' "$*" >&2; }

die() {
  say "$*"
  exit 1
}

# Prints the comment at the top of the running script.
help() { sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"; }

usage() {
  help >&2
  exit 2
}

# Runs a command that prints exports, and takes them on. A bare eval would hide its failure.
import() {
  local exports
  exports=$("$@") && eval "$exports"
}

# Starts the sandbox until the script exits. One that was already running is left running.
use_sandbox() {
  if ! "$root/scripts/sandbox" running; then
    "$root/scripts/sandbox" check || return
    trap '"$root/scripts/sandbox" down' EXIT
  fi
  import "$root/scripts/sandbox" up
}
