package couchdb_test

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/jobscript/jobscript/components/store/storetest"
)

// database is one that a test has to itself.
type database struct {
	t      *testing.T
	server *url.URL // with the administrator's credentials
	name   string
}

func absentOn(t *testing.T, variable string) database {
	t.Helper()
	server, err := url.Parse(storetest.Server(t, variable))
	if err != nil {
		t.Fatal(err)
	}
	db := database{t, server, "t" + strings.ToLower(rand.Text())}
	t.Cleanup(func() { db.call("DELETE", "", "") })
	return db
}

func absent(t *testing.T) database { return absentOn(t, "COUCHDB") }

func holding(t *testing.T, documents ...string) database { return absent(t).fill(documents...) }

func (db database) fill(documents ...string) database {
	db.t.Helper()
	db.call("PUT", "", "")
	if reply := db.call("POST", "/_bulk_docs", `{"docs":[`+strings.Join(documents, ",")+"]}"); !reply.IsArray() || reply.Get("#(error)").Exists() {
		db.t.Fatal(reply)
	}
	return db
}

func numbered(t *testing.T, count int) database {
	documents := make([]string, count)
	for i := range documents {
		documents[i] = fmt.Sprintf(`{"_id":"k%05d","n":%d}`, i+1, i+1)
	}
	return holding(t, documents...)
}

func (db database) named(name string) database { return database{db.t, db.server, name} }

// call returns an empty result if there is no reply, as while the server restarts.
func (db database) call(method, path, body string) gjson.Result {
	request, err := http.NewRequest(method, db.url()+path, strings.NewReader(body))
	if err != nil {
		db.t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return gjson.Result{}
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return gjson.ParseBytes(text)
}

func (db database) url() string { return db.server.String() + "/" + db.name }

func (db database) exists() bool { return db.call("GET", "", "").Get("db_name").Exists() }

func (db database) count() int { return int(db.call("GET", "", "").Get("doc_count").Int()) }

func (db database) wantCount(count int) {
	db.t.Helper()
	if got := db.count(); got != count {
		db.t.Errorf("the database has %d documents, want %d", got, count)
	}
}

// want checks all the documents, without their revisions.
func (db database) want(documents ...string) {
	db.t.Helper()
	var got []string
	for _, document := range db.call("GET", "/_all_docs?include_docs=true", "").Get("rows.#.doc").Array() {
		if !strings.HasPrefix(document.Get("_id").Str, "_design/") {
			got = append(got, strings.Replace(document.Raw, `,"_rev":`+document.Get("_rev").Raw, "", 1))
		}
	}
	if !slices.Equal(got, documents) {
		db.t.Errorf("the database has:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(documents, "\n"))
	}
}

func (db database) password() string {
	password, _ := db.server.User.Password()
	return password
}

// through returns the database as seen through a proxy.
func (db database) through(handle func(http.ResponseWriter, *http.Request, http.Handler)) database {
	return db.at(storetest.Proxy(db.t, db.server.String(), handle))
}

func (db database) at(address *url.URL) database {
	address.User = db.server.User
	return database{db.t, address, db.name}
}

// step is a tCouchDB component for the database. Later settings override earlier ones.
func (db database) step(kind, settings string) storetest.Step {
	return storetest.Step{Type: kind, Settings: fmt.Sprintf(
		`DB_VERSION: COUCHDB_1_0_2, HOST: «%q», PORT: «%s», DATABASE: «%q», REQUIRED_AUTHENTICATION: true, USERNAME: «%q», PASSWORD: «%q», %s`,
		db.server.Hostname(), db.server.Port(), db.name, db.server.User.Username(), db.password(), settings)}
}

func (db database) input(columns, settings string) storetest.Step {
	step := db.step("tCouchDBInput", settings)
	step.Columns, step.Link = columns, "OUTPUT"
	return step
}

func (db database) output(settings string) storetest.Step { return db.step("tCouchDBOutput", settings) }

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

var (
	run       = storetest.Run
	rows      = storetest.Rows
	then      = storetest.Then
	log       = storetest.Log
	rejecting = storetest.Rejecting
)
