#!/usr/bin/env bash
# Times writing and reading CouchDB documents against plain curl, which is given its JSON ready made and parses nothing.
#   scripts/bench/couchdb.sh [DOCUMENTS [RUNS]]
set -euo pipefail

documents=${1:-200000} runs=${2:-3} batch=2000
# shellcheck source=scripts/bench/store.sh
. "$(dirname "$0")/store.sh" couchdb
db=$JOBSCRIPT_TEST_COUCHDB/jobscript_bench
on_exit "curl -s -o /dev/null -X DELETE '$db'"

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

empty_database() { curl -s -o /dev/null -X DELETE "$db" && curl -fsS -o /dev/null -X PUT "$db"; }
expect() { [ "$2" -eq "$3" ] || { echo "$1: $2 documents, expected $3" >&2; exit 1; }; }
stored() { curl -fsS "$db" | sed 's/.*"doc_count":\([0-9]*\).*/\1/'; }

# compare COUNT times both tools.
compare() {
  make_data "$1"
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
}

against curl "$documents"
