# Starts a throw-away MinIO, as an S3 server. Sourced by scripts/test.sh.

[ -x "$CACHE/minio/bin/minio" ] || micromamba create -q -y -p "$CACHE/minio" -c conda-forge minio-server

minio_port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
# The secret has the characters that must be escaped in a URI.
export JOBSCRIPT_TEST_MINIO=http://127.0.0.1:$minio_port JOBSCRIPT_TEST_MINIO_KEY=testkey JOBSCRIPT_TEST_MINIO_SECRET='test/secret+1'

# A bucket is a folder, so the examples find one ready.
mkdir -p "$DIR/minio/data/examples"
MINIO_ROOT_USER=$JOBSCRIPT_TEST_MINIO_KEY MINIO_ROOT_PASSWORD=$JOBSCRIPT_TEST_MINIO_SECRET \
  MINIO_KMS_SECRET_KEY=test-key:$(head -c 32 /dev/urandom | base64) MINIO_UPDATE=off MINIO_BROWSER=off MINIO_CALLHOME_ENABLE=off \
  "$CACHE/minio/bin/minio" server --quiet --certs-dir "$DIR/minio/certs" --address "127.0.0.1:$minio_port" "$DIR/minio/data" \
  </dev/null >"$DIR/minio/log" 2>&1 &
on_exit "kill $!"

curl -fs -o /dev/null --retry 120 --retry-delay 1 --retry-all-errors "$JOBSCRIPT_TEST_MINIO/minio/health/cluster" ||
  { cat "$DIR/minio/log" >&2; return 1; }
