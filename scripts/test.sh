#!/usr/bin/env bash
# Installs what the tests need, starts throw-away servers on loopback, and runs every test.
# Arguments replace the default ./... for go test.
set -euo pipefail
cd "$(dirname "$0")/.."

CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/jobscript
scratch=$(mktemp -d)
chmod 755 "$scratch" # a server may run as another user
mkdir -p "$CACHE"

stops=()
on_exit() { stops=("$1" "${stops[@]}"); }
stop_servers() {
  for stop in "${stops[@]}"; do eval "$stop" || true; done
  wait
  rm -rf "$scratch"
}
trap stop_servers EXIT

command -v micromamba >/dev/null || {
  echo "scripts/test.sh installs its servers with micromamba: get it from https://mamba.readthedocs.io" >&2
  exit 1
}

# Each script gets a fresh DIR, exports the JOBSCRIPT_TEST_ variables of its server, and says how to stop it.
for server in scripts/servers/*.sh; do
  DIR=$scratch/$(basename "$server" .sh)
  mkdir "$DIR"
  echo "starting $(basename "$server" .sh)"
  # shellcheck source=/dev/null
  . "$server"
done

CGO_ENABLED=0 go test "${@:-./...}"
