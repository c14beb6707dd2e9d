package couchdb_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/jobscript/jobscript/components/store/storetest"
)

const existing = `USE_EXISTING_CONNECTION: true, CONNECTION: tCouchDBConnection_1`

var closing = storetest.Step{Type: "tCouchDBClose", Settings: "CONNECTION: tCouchDBConnection_1"}

func TestExistingConnection(t *testing.T) {
	t.Parallel()
	db := absent(t)
	connect, read := then(db.step("tCouchDBConnection", "")), storetest.Step{Type: "tCouchDBInput", Settings: existing, Columns: "id"}
	run(t, connect, rows("id", "a"), then(storetest.Step{Type: "tCouchDBOutput", Settings: existing + ", KEY: id"}), read, then(log), closing).Exits(0).Prints("a")
	run(t, connect, then(closing), read, log).Exits(1).Says("tCouchDBConnection_1 is not open")
	run(t, db.step("tCouchDBConnection", `PASSWORD: «"not-the-one"»`)).Exits(1).Says("Name or password is incorrect").Hides("not-the-one")
}

func replicate(target, cells string) string {
	return fmt.Sprintf("USE_TRIGGER_REPLICATE: true, REPLICATE_TARGET_DB { TARGET_DB_NAME: «%q», %s }", target, cells)
}

// replications counts the continuous ones from the database that the server has on record.
func (db database) replications() int {
	return strings.Count(db.named("_replicator").call("GET", "/_all_docs?include_docs=true", "").Get("rows.#.doc.source.url").Raw, db.name)
}

func TestReplicationOnce(t *testing.T) {
	t.Parallel()
	db, local, remote := numbered(t, 3), absent(t), absentOn(t, "COUCHDB_OTHER")
	run(t, db.input("id", replicate(local.name, "CONTINUOUS: false, CREATE_TARGET: false")), log).Exits(1).Says("replicating to", local.name).Hides(db.password())
	run(t, db.input("id", replicate(local.name, "CONTINUOUS: false")+", USE_TRIGGER_REPLICATE: false"), log).Exits(0)
	storetest.Job{Steps: []storetest.Step{db.step("tCouchDBConnection", replicate(local.name, ""))}, DryRun: true}.Run(t).Exits(0)
	if local.exists() {
		t.Fatal("the target was created")
	}
	both := replicate(local.name, fmt.Sprintf("CONTINUOUS: false, TARGET_DB_NAME: «%q», CONTINUOUS: false", remote.url()))
	run(t, db.input("id", both), log).Exits(0).Prints("k00001", "k00002", "k00003")
	local.wantCount(3)
	remote.wantCount(3)
	if db.replications() != 0 {
		t.Error("a replication was left behind")
	}
}

func TestReplicationFailures(t *testing.T) {
	t.Parallel()
	db := numbered(t, 2)
	picky := holding(t, `{"_id":"_design/v","validate_doc_update":"d => { if (d.n == 2) throw {forbidden: 'no'} }"}`)
	run(t, db.step("tCouchDBConnection", replicate(picky.name, "CONTINUOUS: false"))).Exits(1).Says("the target refused 1 of the documents")
	wrong := strings.Replace(absentOn(t, "COUCHDB_OTHER").url(), db.password(), "not-the-one", 1)
	run(t, db.step("tCouchDBConnection", replicate(wrong, ""))).Exits(1).Says("nauthorized").Hides("not-the-one", db.password())
}

func TestReplicationIsCancelledAtTheEnd(t *testing.T) {
	t.Parallel()
	db, target := absent(t), absent(t)
	write := storetest.Step{Type: "tCouchDBOutput", Settings: existing}
	connect := then(db.step("tCouchDBConnection", replicate(target.name, "CANCEL_REPLICATE: true")))
	run(t, connect, storetest.Numbered(5), write).Exits(0)
	target.wantCount(5)
	run(t, connect, storetest.Numbered(5), then(write), closing).Exits(0)
	if target.wantCount(10); db.replications() != 0 {
		t.Error("the replication was not cancelled")
	}
}

func TestReplicationURL(t *testing.T) {
	t.Parallel()
	db, target := numbered(t, 1), absent(t)
	proxied := db.through(func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		if strings.Contains(r.URL.Path, target.name) {
			t.Error("the server came through the job's own address")
		}
		pass.ServeHTTP(w, r)
	})
	run(t, proxied.step("tCouchDBConnection", replicate(target.name, "CONTINUOUS: false")+`, REPLICATION_URL: «"http://`+db.server.Host+`"»`)).Exits(0)
	target.wantCount(1)
}

// It restarts the other server, so it runs before the parallel tests.
func TestContinuousReplicationSurvivesARestart(t *testing.T) {
	db, target := absentOn(t, "COUCHDB_OTHER").fill(`{"_id":"a"}`), absent(t)
	for range 2 {
		run(t, db.step("tCouchDBConnection", replicate(target.url(), "CONTINUOUS: true"))).Exits(0)
	}
	if db.replications() != 1 {
		t.Fatalf("%d replications after two runs, want 1", db.replications())
	}
	node := db.named("_node/_local")
	node.call("POST", "/_restart", "")
	eventually(t, "the server is down", func() bool { return !db.exists() })
	eventually(t, "the server is back", func() bool { return db.call("PUT", "/b", "{}").Get("ok").Bool() })
	eventually(t, "the new document arrives", func() bool { return target.count() == 2 })

	run(t, db.step("tCouchDBConnection", replicate(target.url(), "CONTINUOUS: false, CANCEL_REPLICATE: true"))).Exits(0)
	if db.replications() != 0 {
		t.Error("a later job could not cancel the replication")
	}
}
