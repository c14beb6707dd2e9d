# Starts a throw-away PostgreSQL. Sourced by scripts/test.sh.

postgres_bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
if [ ! -x "$postgres_bin/initdb" ]; then
  postgres_bin=$CACHE/postgres/bin
  [ -x "$postgres_bin/initdb" ] || micromamba create -q -y -p "$CACHE/postgres" -c conda-forge postgresql
fi

postgres_dir=$DIR/postgres postgres_as=
mkdir -p "$postgres_dir"
postgres_port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
export JOBSCRIPT_TEST_POSTGRES=127.0.0.1:$postgres_port JOBSCRIPT_TEST_POSTGRES_PASSWORD='test/secret+1' JOBSCRIPT_TEST_POSTGRES_PSQL=$postgres_bin/psql
printf '%s\n' "$JOBSCRIPT_TEST_POSTGRES_PASSWORD" >"$postgres_dir/password"
# The server refuses to run as root.
if [ "$(id -u)" = 0 ]; then
  chmod o+x "$DIR" && chown -R nobody "$postgres_dir"
  postgres_as='runuser -u nobody --'
fi

# The user is "test", and the database "postgres".
(
  cd / &&
    $postgres_as "$postgres_bin/initdb" -D "$postgres_dir/data" -U test -A scram-sha-256 --pwfile "$postgres_dir/password" -E UTF8 --locale=C --no-sync &&
    $postgres_as "$postgres_bin/pg_ctl" -D "$postgres_dir/data" -l "$postgres_dir/log" -w -o "-h 127.0.0.1 -p $postgres_port -k '' -F" start
) </dev/null >"$DIR/postgres.out" 2>&1 || { cat "$DIR/postgres.out" "$postgres_dir/log" >&2; return 1; }
on_exit "(cd / && $postgres_as '$postgres_bin/pg_ctl' -s -D '$postgres_dir/data' -m immediate stop)"
