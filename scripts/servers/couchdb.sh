# Starts two throw-away CouchDB servers. Sourced by scripts/test.sh.
# The second is the other end of replications, and tests may restart it.

couchdb_home=$CACHE/couchdb/lib/couchdb
[ -x "$couchdb_home/bin/couchdb" ] || micromamba create -q -y -p "$CACHE/couchdb" -c conda-forge couchdb=3.3.1

# start_couchdb FOLDER sets couchdb_port.
start_couchdb() {
  couchdb_port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
  mkdir -p "$1/data"
  # Without a node name there is no epmd and only one port. Erlang's schedulers would otherwise spin while idle.
  printf '%s\n' '-kernel error_logger silent' '-sasl sasl_error_logger false' '+Bd -noinput' \
    '+sbwt none +sbwtdcpu none +sbwtdio none' >"$1/vm.args"
  cat >"$1/test.ini" <<INI
[couchdb]
single_node = true
database_dir = $1/data
view_index_dir = $1/data
max_document_size = 1000000
[cluster]
q = 2
[chttpd]
bind_address = 127.0.0.1
port = $couchdb_port
[admins]
admin = couch-secret
[replicator]
startup_jitter = 1
interval = 1000
retries_per_request = 1
; The default plug-in logs in by cookie, and now and then loses its connection while it does.
auth_plugins = couch_replicator_auth_noop
[log]
level = warning
INI
  COUCHDB_ARGS_FILE=$1/vm.args COUCHDB_INI_FILES="$couchdb_home/etc/default.ini $1/test.ini" \
    "$couchdb_home/bin/couchdb" </dev/null >"$1/log" 2>&1 &
  on_exit "kill $!"
}

start_couchdb "$DIR/couchdb-other"
export JOBSCRIPT_TEST_COUCHDB_OTHER=http://admin:couch-secret@127.0.0.1:$couchdb_port
start_couchdb "$DIR/couchdb"
export JOBSCRIPT_TEST_COUCHDB=http://admin:couch-secret@127.0.0.1:$couchdb_port
export JOBSCRIPT_TEST_COUCHDB_PORT=$couchdb_port JOBSCRIPT_TEST_COUCHDB_PASSWORD=couch-secret

for couchdb_url in "$JOBSCRIPT_TEST_COUCHDB" "$JOBSCRIPT_TEST_COUCHDB_OTHER"; do
  curl -fs -o /dev/null --retry 120 --retry-delay 1 --retry-all-errors "$couchdb_url/_replicator" ||
    { cat "$DIR"/couchdb*/log >&2; return 1; }
done
