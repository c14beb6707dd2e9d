#!/usr/bin/env bash
# Builds jobscript, installs DuckDB and Polars from conda-forge if they are missing, and runs the benchmark.
# Arguments go to the benchmark: try -only join -scale 0.1, or -help.
set -euo pipefail
cd "$(dirname "$0")/../.."
cache=${XDG_CACHE_HOME:-$HOME/.cache}/jobscript
peers=${PEERS:-$cache/peers}
[ -x "$peers/bin/duckdb" ] || micromamba create -y -q -p "$peers" -c conda-forge duckdb-cli polars
CGO_ENABLED=0 go build -o bin/ ./cmd/jobscript ./scripts/bench
exec bin/bench -jobscript "$PWD/bin/jobscript" -peers "$peers/bin" "$@"
