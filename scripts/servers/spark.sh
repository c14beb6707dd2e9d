# Installs Spark, whose test starts a cluster of its own on loopback. Sourced by scripts/test.sh.

# Without its dependencies, which are Arrow and pandas, it takes half the room.
[ -x "$CACHE/spark/bin/spark-submit" ] || {
  micromamba create -q -y -p "$CACHE/spark" -c conda-forge python=3.13 py4j
  micromamba install -q -y -p "$CACHE/spark" -c conda-forge --no-deps pyspark=4.1
}

export JOBSCRIPT_TEST_SPARK=$CACHE/spark/lib/python3.13/site-packages/pyspark JOBSCRIPT_TEST_SPARK_PYTHON=$CACHE/spark/bin/python
