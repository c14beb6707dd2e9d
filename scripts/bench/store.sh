# What the benchmarks of the stores share. It is sourced, with the server's name as its argument, and leaves the shell in
# a scratch folder. JOBSCRIPT names a binary to use, and JOBSCRIPT_TEST_<SERVER> a running test server; otherwise both are made here.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
DIR=$(mktemp -d) CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/jobscript
cleanup="rm -rf '$DIR'"
on_exit() { cleanup="$1; $cleanup"; }
trap 'set +e; eval "$cleanup"' EXIT

if [ -z "${JOBSCRIPT:-}" ]; then
  JOBSCRIPT=$DIR/jobscript
  CGO_ENABLED=0 go build -C "$root" -o "$JOBSCRIPT" ./cmd/jobscript
fi
running=JOBSCRIPT_TEST_${1^^}
# shellcheck source=/dev/null
[ -n "${!running:-}" ] || . "$root/scripts/servers/$1.sh"
cd "$DIR"

# measure NAME COMMAND... appends the seconds and the peak KiB to NAME.times.
measure() { TZ=UTC /usr/bin/time -a -o "$1.times" -f '%e %M' "${@:2}" >/dev/null 2>log || { cat log >&2; exit 1; }; }

# against PEER COUNT runs the benchmark's own function, compare, and prints the best time of each tool and jobscript's
# highest peak of memory. A quarter of the size comes first, which shows whether memory grows with the data.
against() {
  printf '%-6s %10s %10s %10s %8s %10s\n' task rows "$1" jobscript ratio peak
  for count in $(($2 / 4)) "$2"; do
    rm -f ./*.times
    compare "$count"
    for task in write read; do
      awk -v task=$task -v count="$count" '
        { tool = FILENAME ~ /^jobscript/ ? "ours" : "peer"; if (!(tool in best) || $1 < best[tool]) best[tool] = $1 }
        tool == "ours" && $2 > peak { peak = $2 }
        END { printf "%-6s %10d %8.2f s %8.2f s %7.2fx %6d MiB\n", task, count, best["peer"], best["ours"], best["ours"] / best["peer"], peak / 1024 }
      ' "$1-$task.times" "jobscript-$task.times"
    done
  done
}
