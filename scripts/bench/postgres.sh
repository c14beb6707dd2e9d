#!/usr/bin/env bash
# Times loading a CSV file into PostgreSQL, and writing the table back to a file, against psql's \copy.
#   scripts/bench/postgres.sh [ROWS [RUNS]]
# JOBSCRIPT names a binary to use, and JOBSCRIPT_TEST_POSTGRES a running test server; otherwise both are made here.
set -euo pipefail

rows=${1:-2000000} runs=${2:-3}
root=$(cd "$(dirname "$0")/../.." && pwd)
DIR=$(mktemp -d) CACHE=${CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/jobscript-test}
cleanup="rm -rf '$DIR'"
on_exit() { cleanup="$1; $cleanup"; }
trap 'set +e; eval "$cleanup"' EXIT

if [ -z "${JOBSCRIPT:-}" ]; then
  JOBSCRIPT=$DIR/jobscript
  go build -C "$root" -o "$JOBSCRIPT" ./cmd/jobscript
fi
# shellcheck source=scripts/servers/postgres.sh
[ -n "${JOBSCRIPT_TEST_POSTGRES:-}" ] || . "$root/scripts/servers/postgres.sh"
export PGPASSWORD=$JOBSCRIPT_TEST_POSTGRES_PASSWORD PGOPTIONS='-c client_min_messages=warning'
psql=("$JOBSCRIPT_TEST_POSTGRES_PSQL" -XqAt -v ON_ERROR_STOP=1 "postgresql://test@$JOBSCRIPT_TEST_POSTGRES/postgres" -c)
on_exit "$(printf '%q ' "${psql[@]}") 'DROP TABLE IF EXISTS jobscript_bench'"
cd "$DIR"

server='HOST: "\"'$JOBSCRIPT_TEST_POSTGRES'\"", DBNAME: "\"postgres\"", USER: "\"test\"", PASS: "System.getenv(\"PGPASSWORD\")"'
schema='addSchema { NAME: "from" addColumn { NAME: "id", TYPE: "id_Integer" } addColumn { NAME: "customer", TYPE: "id_String" }
  addColumn { NAME: "qty", TYPE: "id_Integer" } addColumn { NAME: "price", TYPE: "id_BigDecimal" }
  addColumn { NAME: "at", TYPE: "id_Date", PATTERN: "\"yyyy-MM-dd HH:mm:ss\"" } }'
cat >write.job <<JOB
addComponent { setComponentDefinition { TYPE: "tFileInputDelimited", NAME: "from" } setSettings { FILENAME: "\"in.csv\"" } $schema }
addComponent { setComponentDefinition { TYPE: "tPostgresqlOutput", NAME: "to" } setSettings { $server, TABLE: "\"jobscript_bench\"" } }
addConnection { TYPE: "FLOW", NAME: "row", SOURCE: "from", TARGET: "to" }
JOB
cat >read.job <<JOB
addComponent { setComponentDefinition { TYPE: "tPostgresqlInput", NAME: "from" } setSettings { $server, QUERY: "\"SELECT * FROM jobscript_bench\"" } $schema }
addComponent { setComponentDefinition { TYPE: "tFileOutputDelimited", NAME: "to" } setSettings { FILENAME: "\"out.csv\"" } }
addConnection { TYPE: "FLOW", NAME: "row", SOURCE: "from", TARGET: "to" }
JOB

# measure NAME COMMAND... appends the seconds and the peak KiB to NAME.times.
measure() { TZ=UTC /usr/bin/time -a -o "$1.times" -f '%e %M' "${@:2}" >/dev/null 2>log || { cat log >&2; exit 1; }; }
empty_table() {
  "${psql[@]}" 'DROP TABLE IF EXISTS jobscript_bench;
    CREATE TABLE jobscript_bench (id int, customer text, qty int, price numeric(9,2), at timestamp) WITH (autovacuum_enabled = false)'
  "${psql[@]}" CHECKPOINT
}
# Every round trip must give back the rows that went in.
same_rows() { sort -n out.csv | cmp - in.csv && rm out.csv; }

# compare COUNT prints the best time of each tool, and jobscript's highest peak of memory.
compare() {
  awk -v count="$1" 'BEGIN { for (i = 1; i <= count; i++)
    printf "%d;customer %d;%d;%d.%02d;2024-%02d-%02d %02d:%02d:%02d\n", i, i * 7919 % 100003, i % 50, i % 997, i % 100, i % 12 + 1, i % 28 + 1, i % 24, i % 60, i % 59
  }' >in.csv
  rm -f ./*.times
  for _ in $(seq "$runs"); do
    empty_table
    measure psql-write "${psql[@]}" "\\copy jobscript_bench FROM 'in.csv' (FORMAT csv, DELIMITER ';')"
    empty_table
    measure jobscript-write "$JOBSCRIPT" run write.job
    # The first reader would otherwise pay for marking the rows as committed.
    "${psql[@]}" 'VACUUM jobscript_bench'
    measure psql-read "${psql[@]}" "\\copy jobscript_bench TO 'out.csv' (FORMAT csv, DELIMITER ';')"
    same_rows
    measure jobscript-read "$JOBSCRIPT" run read.job
    same_rows
  done
  for task in write read; do
    awk -v task=$task -v count="$1" '
      { tool = FILENAME ~ /^psql/ ? "psql" : "ours"; if (!(tool in best) || $1 < best[tool]) best[tool] = $1 }
      tool == "ours" && $2 > peak { peak = $2 }
      END { printf "%-6s %10d %8.2f s %8.2f s %7.2fx %6d MiB\n", task, count, best["psql"], best["ours"], best["ours"] / best["psql"], peak / 1024 }
    ' "psql-$task.times" "jobscript-$task.times"
  done
}

printf '%-6s %10s %10s %10s %8s %10s\n' task rows psql jobscript ratio peak
# The smaller size shows whether memory grows with the data.
compare $((rows / 4))
compare "$rows"
