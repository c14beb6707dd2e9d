package database_test

import (
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jobscript/jobscript/components/store/storetest"
)

type step = storetest.Step

var (
	run, rows, printRows = storetest.Run, storetest.Rows, storetest.Log
	then                 = storetest.Then
)

// testDB is a database that a test has to itself.
type testDB struct {
	t                               *testing.T
	vendor, address, name, password string
	properties                      string
}

func newDB(t *testing.T, vendor string) testDB {
	t.Helper()
	if vendor == "SQLite" {
		return testDB{t: t, vendor: vendor, name: filepath.Join(t.TempDir(), "a test#1.db")}
	}
	server := map[string]string{"Postgresql": "POSTGRES", "Mysql": "MARIADB"}[vendor]
	db := testDB{t: t, vendor: vendor, address: storetest.Server(t, server), password: storetest.Server(t, server+"_PASSWORD")}
	db.name = map[string]string{"Postgresql": "postgres", "Mysql": "mysql"}[vendor]
	name := "t" + strings.ToLower(rand.Text())
	db.exec("CREATE DATABASE " + name)
	db.name = name
	return db
}

func onEach(t *testing.T, vendors string, test func(*testing.T, testDB)) {
	t.Helper()
	t.Parallel()
	for vendor := range strings.FieldsSeq(vendors) {
		t.Run(vendor, func(t *testing.T) {
			t.Parallel()
			test(t, newDB(t, vendor))
		})
	}
}

const (
	servers = "Postgresql Mysql"
	all     = "SQLite " + servers
)

// step is a component with a connection of its own.
func (db testDB) step(kind, settings, columns string) step {
	host, port, _ := net.SplitHostPort(db.address)
	login := fmt.Sprintf(`HOST: «%q», PORT: «%q», DBNAME: «%q», USER: «"test"», PASS: «%q», PROPERTIES: «%q»`, host, port, db.name, db.password, db.properties)
	return step{Type: "t" + db.vendor + kind, Settings: strings.TrimSuffix(login+", "+settings, ", "), Columns: columns}
}

// shared is a component on the job's first connection.
func (db testDB) shared(kind, settings, columns string) step {
	return step{Type: "tDB" + kind, Settings: strings.TrimSuffix(`CONNECTION: "t`+db.vendor+`Connection_1", `+settings, ", "), Columns: columns}
}

func query(sql string) string { return fmt.Sprintf("QUERY: «%q»", sql) }

func (db testDB) exec(statements ...string) {
	db.t.Helper()
	for _, sql := range statements {
		run(db.t, db.step("Row", query(sql)+`, DIE_ON_ERROR: "true"`, "")).Exits(0)
	}
}

func (db testDB) read(sql string) storetest.Outcome {
	db.t.Helper()
	return run(db.t, db.step("Input", query(sql), "all:Dynamic"), printRows).Exits(0)
}

// fault says when a proxy breaks its connection.
type fault struct {
	// up and down, if set, cut the connection after so many bytes to or from the server.
	up, down int64
	// answerTo, if set, withholds what the server says after the client has sent this text.
	answerTo string
	// hang keeps the connection open instead.
	hang bool
}

// through returns the database as seen through a proxy with a fault.
func (db testDB) through(f fault) testDB {
	listener, err := new(net.ListenConfig).Listen(db.t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		db.t.Fatal(err)
	}
	db.t.Cleanup(func() { listener.Close() })
	go func(target string) {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			if server, err := new(net.Dialer).DialContext(db.t.Context(), "tcp", target); err == nil {
				go f.relay(client, server)
			}
		}
	}(db.address)
	db.address = listener.Addr().String()
	return db
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func (f fault) relay(client, server net.Conn) {
	var muted atomic.Bool
	pass := func(to, from net.Conn, limit int64, write writerFunc) {
		defer to.Close()
		defer from.Close()
		if limit == 0 {
			limit = 1 << 60
		}
		_, _ = io.CopyN(write, from, limit)
	}
	go pass(server, client, f.up, func(data []byte) (int, error) {
		if f.answerTo != "" && strings.Contains(string(data), f.answerTo) {
			muted.Store(true)
		}
		return server.Write(data)
	})
	pass(client, server, f.down, func(data []byte) (int, error) {
		switch {
		case !muted.Load():
			return client.Write(data)
		case f.hang:
			return len(data), nil
		}
		return 0, io.EOF
	})
}
