package couchdb_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jobscript/jobscript/components/store/storetest"
)

func (db database) cloudant(kind, columns, settings string) storetest.Step {
	return storetest.Step{Type: kind, Columns: columns, Settings: fmt.Sprintf(`URL: «"http://%s"», USERNAME: «%q», PASSWORD: «%q», %s`,
		db.server.Host, db.server.User.Username(), db.password(), settings)}
}

func (db database) reader(columns, settings string) storetest.Step {
	return db.cloudant("tCloudantInput", columns, fmt.Sprintf("DATABASES: «%q», %s", db.name, settings))
}

func (db database) writer(settings string) storetest.Step {
	return db.cloudant("tCloudantOutput", "", fmt.Sprintf("DATABASE: «%q», %s", db.name, settings))
}

func TestCloudantReadsSeveralDatabases(t *testing.T) {
	t.Parallel()
	north := holding(t, `{"_id":"a","n":1,"tags":["x"],"on":true}`, `{"_id":"_design/d"}`, `{"_id":"b","n":"many"}`)
	south := holding(t, `{"_id":"c","on":false,"unread":1}`)
	const columns = "db _id n:Integer tags on:Boolean"
	both := fmt.Sprintf(`DATABASES: «"%s, %s"», DATABASE_COLUMN: db, PAGE_SIZE: «1»`, north.name, south.name)
	run(t, north.reader(columns, both), then(log), storetest.Print("tCloudantInput_1", "NB_LINE")).Exits(3).
		Prints(north.name+`|a|1|["x"]|true`, south.name+"|c|||false", "2").Says(`document "b" of ` + north.name + `: n: cannot read "many"`)
	run(t, north.reader(columns, both+", DIE_ON_ERROR: true"), log).Exits(1).Prints(north.name + `|a|1|["x"]|true`)
	run(t, rejecting(north.reader("_id n:Integer", "")), storetest.Step{Type: "tLogRow", Columns: "_id"}).Exits(0).Prints("b")
	run(t, north.reader("_id", `DATABASES: «"`+north.name+`,nowhere"»`), log).Exits(1).Prints().Says("nowhere: there is no such database")
}

func TestCloudantFieldsComeFromTheFirstDocument(t *testing.T) {
	t.Parallel()
	from, to := holding(t, `{"_id":"a","n":1,"any":null}`, `{"_id":"b","n":2.5,"any":[1],"late":"x"}`, `{"_id":"c","any":"text"}`), absent(t)
	run(t, from.reader("", ""), to.writer("")).Exits(3).Says(`dropped data: document "b"`, "lacks: late;", "dropped data from 1 row")
	to.want(`{"_id":"a","n":1}`, `{"_id":"b","n":2.5,"any":[1]}`, `{"_id":"c","any":"text"}`)
}

func TestCloudantGeoJSONRoundTrip(t *testing.T) {
	t.Parallel()
	const point = `{"type":"Point","coordinates":[10.7522,59.9139]}`
	const feature = `{"_id":"a","type":"Feature","geometry":{"type":"Polygon","coordinates":[[[0,0],[1.5,0],[0,1e-7],[0,0]]]},` +
		`"properties":{"zip":"0150"},"centre":` + point + `,"note":"[1]"}`
	from := holding(t, feature)
	for _, columns := range []string{"fields:Dynamic", "_id type geometry properties centre note", "_id type geometry:Object properties:Object rest:Dynamic"} {
		to := absent(t)
		run(t, from.reader(columns, ""), to.writer("")).Exits(0)
		to.want(feature)
	}
	to := absent(t)
	run(t, from.reader("_id centre", ""), to.writer("GEOJSON: false")).Exits(0)
	to.want(fmt.Sprintf(`{"_id":"a","centre":%q}`, point))
}

func TestCloudantDatesAndBytesRoundTrip(t *testing.T) {
	t.Parallel()
	from, to := holding(t, `{"_id":"a","at":"2027-01-31T12:00:00.5+01:00","data":"aGk=","list":[1,"x",{"y":2}]}`), absent(t)
	const columns = "_id at:Date data:byte[] list:List"
	run(t, from.reader(columns, ""), to.writer("")).Exits(0)
	show := storetest.Step{Type: "tJavaRow", Settings: `CODE: «System.out.println(input_row.at.getTime() + " " + new String(input_row.data) + " " + input_row.list);»`}
	run(t, to.reader(columns, ""), show).Exits(0).Prints(`1801393200500 hi [1, x, {"y":2}]`)
}

func TestCloudantTableActions(t *testing.T) {
	t.Parallel()
	const old, added = `{"_id":"a"}`, `{"_id":"b","n":"1"}`
	one, none := rows("id n", "b;1"), holding(t).reader("id n", "")
	for action, want := range map[string][]string{"CREATE_IF_NOT_EXISTS": {old, added}, "NONE": {old, added}, "DROP_CREATE": {added}} {
		settings, full, missing := "ID_COLUMN: id, TABLE_ACTION: "+action, holding(t, old), absent(t)
		run(t, none, full.writer(settings)).Exits(0)
		storetest.Job{Steps: []storetest.Step{one, full.writer(settings)}, DryRun: true}.Run(t).Exits(0)
		full.want(old)
		if run(t, none, missing.writer(settings)).Exits(0); missing.exists() {
			t.Errorf("%s created a database for no rows", action)
		}
		run(t, one, full.writer(settings)).Exits(0)
		full.want(want...)
		if outcome := run(t, one, missing.writer(settings)); action == "NONE" {
			outcome.Exits(1).Says("there is no such database", "0 written, 1 not written")
		} else {
			missing.want(added)
		}
	}
}

func TestCloudantCreateNeedsANewDatabase(t *testing.T) {
	t.Parallel()
	db := absent(t)
	run(t, rows("n", "1"), db.writer("TABLE_ACTION: CREATE")).Exits(0)
	run(t, rows("n", "2"), db.writer("TABLE_ACTION: CREATE")).Exits(1).Says("already exists")
	db.wantCount(1)
}

func TestCloudantDoesNotDropWhatItIsReading(t *testing.T) {
	t.Parallel()
	db := numbered(t, 3)
	run(t, db.reader("", ""), db.writer("TABLE_ACTION: DROP_CREATE")).Exits(1).Says("would drop it before it has been read")
	db.wantCount(3)
}

func TestCloudantExistingIDFailsTheJob(t *testing.T) {
	t.Parallel()
	db := holding(t, `{"_id":"a","n":0}`)
	run(t, rows("id n:Integer", "a;1"), db.writer("ID_COLUMN: id")).Exits(1).Says(`id "a"`, "already exists", "0 written, 1 rejected")
	db.want(`{"_id":"a","n":0}`)
	run(t, rows("id n:Integer", "a;1"), db.writer("ID_COLUMN: id, DATA_ACTION: UPSERT")).Exits(0)
	db.want(`{"_id":"a","n":1}`)
}

// iamGate plays IBM's token service, and a Cloudant that takes only its latest token, and that only so often.
type iamGate struct {
	db                     database
	lifetime, usesPerToken int

	mu                    sync.Mutex
	tokens, uses, refused int
}

func (g *iamGate) serve(w http.ResponseWriter, r *http.Request, pass http.Handler) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch g.uses++; {
	case r.URL.Path == "/token" && (r.PostFormValue("apikey") != "the-api-key" || r.PostFormValue("grant_type") != "urn:ibm:params:oauth:grant-type:apikey"):
		http.Error(w, `{"errorMessage":"Provided API key could not be found."}`, http.StatusBadRequest)
	case r.URL.Path == "/token":
		g.tokens, g.uses = g.tokens+1, 0
		_, _ = fmt.Fprintf(w, `{"access_token":"token-%d","expires_in":%d}`, g.tokens, g.lifetime)
	case r.Header.Get("Authorization") != fmt.Sprint("Bearer token-", g.tokens) || g.uses > g.usesPerToken:
		g.refused++
		w.WriteHeader(http.StatusUnauthorized)
	default:
		r.SetBasicAuth(g.db.server.User.Username(), g.db.password())
		pass.ServeHTTP(w, r)
	}
}

func TestCloudantIAM(t *testing.T) {
	t.Parallel()
	load := func(gate *iamGate, key string) storetest.Outcome {
		gate.db = absent(t)
		account := gate.db.through(gate.serve)
		return run(t, storetest.Numbered(40), account.writer(fmt.Sprintf(`USERNAME: «""», API_KEY: «%q», IAM_URL: «"http://%s/token"», BATCH_SIZE: «10»`,
			key, account.server.Host))).Hides(key, "token-")
	}
	for _, c := range []struct {
		gate            *iamGate
		tokens, refused int
	}{ // Six requests: look for the database, create it, and write four times.
		{&iamGate{lifetime: 3600, usesPerToken: 100}, 1, 0},
		{&iamGate{lifetime: 0, usesPerToken: 1}, 6, 0},
		{&iamGate{lifetime: 3600, usesPerToken: 2}, 3, 2},
	} {
		load(c.gate, "the-api-key").Exits(0)
		if c.gate.db.wantCount(40); c.gate.tokens != c.tokens || c.gate.refused != c.refused {
			t.Errorf("%d tokens and %d refusals, want %d and %d", c.gate.tokens, c.gate.refused, c.tokens, c.refused)
		}
	}
	load(&iamGate{}, "another-key").Exits(1).Says("Provided API key could not be found", "40 not written")
	load(&iamGate{lifetime: 3600}, "the-api-key").Exits(1).Says("Unauthorized")
}

func TestCloudantBacksOff(t *testing.T) {
	t.Parallel()
	db := absent(t)
	var requests, allowed atomic.Int32
	allowed.Store(3)
	busy := db.through(func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		if requests.Add(1)%allowed.Load() != 0 {
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		pass.ServeHTTP(w, r)
	})
	run(t, storetest.Numbered(20), busy.writer("BATCH_SIZE: «10»")).Exits(0)
	if db.wantCount(20); len(run(t, busy.reader("id", "PAGE_SIZE: «10»"), log).Exits(0).Lines()) != 20 {
		t.Error("rows are missing")
	}
	allowed.Store(1 << 20)
	run(t, storetest.Numbered(20), busy.writer("TIMEOUT: «1»")).Exits(1).Says("429", "20 not written")
}

func TestCloudantBatchesAreBoundedInBytes(t *testing.T) {
	t.Parallel()
	db := absent(t)
	strict := db.through(func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		body, _ := io.ReadAll(r.Body)
		if documents := strings.TrimSuffix(strings.TrimPrefix(string(body), `{"docs":[`), "]}\n"); len(documents) > 200 {
			t.Errorf("a request has %d bytes of documents", len(documents))
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		pass.ServeHTTP(w, r)
	})
	run(t, storetest.Numbered(50), strict.writer("BATCH_BYTES: «200»")).Exits(0)
	db.wantCount(50)
}

func TestCloudantConnectionLost(t *testing.T) {
	t.Parallel()
	from, to := numbered(t, 30), absent(t)
	cut := func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		if r.URL.Query().Get("startkey") == `"k00021"` {
			storetest.Cut(w, r, pass, 0.01)
		}
		pass.ServeHTTP(w, r)
	}
	run(t, from.through(cut).reader("", "PAGE_SIZE: «10»"), to.writer("")).Exits(1).Says("cut short after 20 rows", "20 rows received: 20 written")
	to.wantCount(20)
}
