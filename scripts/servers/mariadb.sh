# Starts a throw-away MariaDB. Sourced by scripts/test.sh.

mariadb_dir=$DIR/mariadb mariadb_user=
if [ "$(id -u)" = 0 ]; then mariadb_user=--user=root; fi
if [ ! -x /usr/sbin/mariadbd ]; then
  as_root=$([ -n "$mariadb_user" ] || echo sudo)
  $as_root apt-get update -qq
  $as_root apt-get install -qq -y --no-install-recommends mariadb-server-core mariadb-client-core >/dev/null
fi

mkdir -p "$mariadb_dir"
mariadb_port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
export JOBSCRIPT_TEST_MARIADB=127.0.0.1:$mariadb_port JOBSCRIPT_TEST_MARIADB_PASSWORD='test/secret+1'
cat >"$mariadb_dir/init.sql" <<SQL
CREATE USER test@'127.0.0.1' IDENTIFIED BY '$JOBSCRIPT_TEST_MARIADB_PASSWORD';
GRANT ALL ON *.* TO test@'127.0.0.1';
SQL

mariadb-install-db --no-defaults $mariadb_user --datadir="$mariadb_dir/data" --skip-test-db --innodb-log-file-size=8M >"$mariadb_dir/log" 2>&1 ||
  { cat "$mariadb_dir/log" >&2; return 1; }
/usr/sbin/mariadbd --no-defaults $mariadb_user --datadir="$mariadb_dir/data" --socket="$mariadb_dir/socket" --bind-address=127.0.0.1 --port="$mariadb_port" \
  --skip-name-resolve --character-set-server=utf8mb4 --innodb-log-file-size=8M --innodb-flush-log-at-trx-commit=0 --init-file="$mariadb_dir/init.sql" \
  </dev/null >"$mariadb_dir/log" 2>&1 &
on_exit "{ kill -KILL $!; wait $!; } 2>/dev/null"

for _ in $(seq 240); do
  if grep -q 'ready for connections' "$mariadb_dir/log"; then return 0; fi
  sleep 0.25
done
cat "$mariadb_dir/log" >&2
return 1
