# Installs CrateDB's own SQL grammar, against which tests check every statement. Sourced by scripts/test.sh.
# There is no server to start: set JOBSCRIPT_TEST_CRATEDB to run the tests on a real one (see docs/cratedb.md).

[ -d "$CACHE/cratedb-grammar/node_modules/@cratedb/cratedb-sqlparse" ] ||
  npm install --silent --ignore-scripts --prefix "$CACHE/cratedb-grammar" @cratedb/cratedb-sqlparse@0.0.17

export JOBSCRIPT_TEST_CRATEDB_GRAMMAR=$CACHE/cratedb-grammar
