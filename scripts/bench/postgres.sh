#!/usr/bin/env bash
# Times loading a CSV file into PostgreSQL, and writing the table back to a file, against psql's \copy.
#   scripts/bench/postgres.sh [ROWS [RUNS]]
set -euo pipefail

rows=${1:-2000000} runs=${2:-3}
# shellcheck source=scripts/bench/store.sh
. "$(dirname "$0")/store.sh" postgres
export PGPASSWORD=$JOBSCRIPT_TEST_POSTGRES_PASSWORD PGOPTIONS='-c client_min_messages=warning'
psql=("$JOBSCRIPT_TEST_POSTGRES_PSQL" -XqAt -v ON_ERROR_STOP=1 "postgresql://test@$JOBSCRIPT_TEST_POSTGRES/postgres" -c)
on_exit "$(printf '%q ' "${psql[@]}") 'DROP TABLE IF EXISTS jobscript_bench'"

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

empty_table() {
  "${psql[@]}" 'DROP TABLE IF EXISTS jobscript_bench;
    CREATE TABLE jobscript_bench (id int, customer text, qty int, price numeric(9,2), at timestamp) WITH (autovacuum_enabled = false)'
  "${psql[@]}" CHECKPOINT
}
# Every round trip must give back the rows that went in.
same_rows() { sort -n out.csv | cmp - in.csv && rm out.csv; }

# compare COUNT times both tools.
compare() {
  awk -v count="$1" 'BEGIN { for (i = 1; i <= count; i++)
    printf "%d;customer %d;%d;%d.%02d;2024-%02d-%02d %02d:%02d:%02d\n", i, i * 7919 % 100003, i % 50, i % 997, i % 100, i % 12 + 1, i % 28 + 1, i % 24, i % 60, i % 59
  }' >in.csv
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
}

against psql "$rows"
