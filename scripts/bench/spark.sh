#!/usr/bin/env bash
# Measures what a run on Spark costs beyond a local one, and works out the size from which a cluster pays. Linux only.
#   scripts/bench/spark.sh [SCALE [WORKLOAD...]]
set -euo pipefail
cd "$(dirname "$0")/../.."
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/jobscript
# shellcheck source=scripts/servers/spark.sh
. scripts/servers/spark.sh
CGO_ENABLED=0 go build -o bin/ ./cmd/jobscript ./scripts/bench
export SPARK_HOME=$JOBSCRIPT_TEST_SPARK PYSPARK_PYTHON=$JOBSCRIPT_TEST_SPARK_PYTHON SPARK_SCALA_VERSION=2.13
export SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=127.0.0.1
exec "$PYSPARK_PYTHON" -u scripts/bench/spark.py "$PWD/bin" "$@"
