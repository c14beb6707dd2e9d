#!/usr/bin/env bash
# Times writing and reading CouchDB documents against plain curl, which is given its JSON ready made and parses nothing.
#   scripts/bench/couchdb.sh [DOCUMENTS [RUNS]]
# JOBSCRIPT names a binary to use, and JOBSCRIPT_TEST_COUCHDB a running server; otherwise both are made here.
set -euo pipefail

documents=${1:-200000} runs=${2:-3} batch=2000
root=$(cd "$(dirname "$0")/../.." && pwd)
DIR=$(mktemp -d) CACHE=${CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/jobscript-test}
cleanup="rm -rf '$DIR'"
on_exit() { cleanup="$1; $cleanup"; }
trap 'set +e; eval "$cleanup"' EXIT

if [ -z "${JOBSCRIPT:-}" ]; then
  JOBSCRIPT=$DIR/jobscript
  go build -C "$root" -o "$JOBSCRIPT" ./cmd/jobscript
fi
# shellcheck source=scripts/servers/couchdb.sh
[ -n "${JOBSCRIPT_TEST_COUCHDB:-}" ] || . "$root/scripts/servers/couchdb.sh"
db=$JOBSCRIPT_TEST_COUCHDB/jobscript_bench
on_exit "curl -s -o /dev/null -X DELETE '$db'"
cd "$DIR"

# make_data COUNT writes the same documents as in.csv and as bodies for _bulk_docs.
make_data() {
  rm -f batch*.json
  awk -v count="$1" -v batch=$batch 'BEGIN {
    for (i = 0; i < count; i++) {
      id = sprintf("order-%08d", i); name = "customer " i * 7919 % 10007; qty = i % 50; price = i % 997 ".25"
      print id ";" name ";" qty ";" price >"in.csv"
      file = sprintf("batch%06d.json", i / batch)
      printf "%s{\"_id\":\"%s\",\"name\":\"%s\",\"qty\":%d,\"price\":%s}", i % batch ? "," : "{\"docs\":[", id, name, qty, price >file
      if (i % batch == batch - 1 || i == count - 1) { print "]}" >file; close(file) }
    }
  }'
}

IFS=':@/' read -r _ _ _ user password host port <<<"$JOBSCRIPT_TEST_COUCHDB"
server='HOST: "\"'$host'\"", PORT: "'$port'", DATABASE: "\"jobscript_bench\"",
  REQUIRED_AUTHENTICATION: "true", USERNAME: "\"'$user'\"", PASSWORD: "\"'$password'\""'
cat >write.job <<JOB
addComponent { setComponentDefinition { TYPE: "tFileInputDelimited", NAME: "from" } setSettings { FILENAME: "\"in.csv\"" }
  addSchema { NAME: "from", CONNECTOR: "FLOW" addColumn { NAME: "id", TYPE: "id_String" } addColumn { NAME: "name", TYPE: "id_String" }
    addColumn { NAME: "qty", TYPE: "id_Integer" } addColumn { NAME: "price", TYPE: "id_Double" } } }
addComponent { setComponentDefinition { TYPE: "tCouchDBOutput", NAME: "to" } setSettings { $server, KEY: "id", BATCH_SIZE: "$batch" } }
addConnection { TYPE: "FLOW", NAME: "row", SOURCE: "from", TARGET: "to" }
JOB
cat >read.job <<JOB
addComponent { setComponentDefinition { TYPE: "tCouchDBInput", NAME: "from" } setSettings { $server } }
addComponent { setComponentDefinition { TYPE: "tFileOutputDelimited", NAME: "to" } setSettings { FILENAME: "\"out.csv\"" } }
addConnection { TYPE: "OUTPUT", NAME: "row", SOURCE: "from", TARGET: "to" }
JOB

# measure NAME COMMAND... appends the seconds and the peak KiB to NAME.times.
measure() { /usr/bin/time -a -o "$1.times" -f '%e %M' "${@:2}" >/dev/null 2>log || { cat log >&2; exit 1; }; }
empty_database() { curl -s -o /dev/null -X DELETE "$db" && curl -fsS -o /dev/null -X PUT "$db"; }
expect() { [ "$2" -eq "$3" ] || { echo "$1: $2 documents, expected $3" >&2; exit 1; }; }
stored() { curl -fsS "$db" | sed 's/.*"doc_count":\([0-9]*\).*/\1/'; }

# compare COUNT prints the best time and the highest peak of each tool.
compare() {
  make_data "$1"
  rm -f ./*.times
  local posts=()
  for file in batch*.json; do posts+=(--next -fsS -H 'Content-Type: application/json' --data-binary "@$file" "$db/_bulk_docs"); done
  for _ in $(seq "$runs"); do
    empty_database
    measure curl-write curl "${posts[@]:1}"
    expect 'curl write' "$(stored)" "$1"
    empty_database
    measure jobscript-write "$JOBSCRIPT" run write.job
    expect 'jobscript write' "$(stored)" "$1"
    measure curl-read curl -fsS -o out.json "$db/_all_docs?include_docs=true"
    expect 'curl read' "$(grep -c '^{"id"' out.json)" "$1"
    measure jobscript-read "$JOBSCRIPT" run read.job
    expect 'jobscript read' "$(wc -l <out.csv)" "$1"
  done
  for task in write read; do
    awk -v task=$task -v count="$1" '
      { tool = FILENAME ~ /^curl/ ? "curl" : "ours"; if (!(tool in best) || $1 < best[tool]) best[tool] = $1 }
      tool == "ours" && $2 > peak { peak = $2 }
      END { printf "%-6s %10d %8.2f s %8.2f s %7.2fx %6d MiB\n", task, count, best["curl"], best["ours"], best["ours"] / best["curl"], peak / 1024 }
    ' "curl-$task.times" "jobscript-$task.times"
  done
}

printf '%-6s %10s %10s %10s %8s %10s\n' task documents curl jobscript ratio peak
# The smaller size shows whether memory grows with the data.
compare $((documents / 4))
compare "$documents"
