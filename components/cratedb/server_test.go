package cratedb_test

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/jobscript/jobscript/components/cratedb/cratedbtest"
	"github.com/jobscript/jobscript/components/store/storetest"
)

// table is one that a test has to itself, on the stand-in or on a real server.
type table struct {
	t      *testing.T
	server *url.URL // the HTTP endpoint, with credentials
	port   string
	name   string
	// folder has the same name here and on the server.
	folder string
}

const parts = "id TEXT PRIMARY KEY, n INTEGER"

// newTable uses the real server that the environment names, if any; docs/cratedb.md lists the variables.
func newTable(t *testing.T, columns string) table {
	t.Helper()
	address := os.Getenv("JOBSCRIPT_TEST_CRATEDB")
	if address == "" {
		return onStandIn(t, cratedbtest.Quirks{}, columns)
	}
	server, err := url.Parse(address)
	if err != nil {
		t.Fatal("JOBSCRIPT_TEST_CRATEDB is not a URL")
	}
	return table{t: t, server: server, port: storetest.Server(t, "CRATEDB_PORT"), folder: storetest.Server(t, "CRATEDB_FOLDER")}.create(columns)
}

// received has every statement that a stand-in was sent.
var received sync.Map

func onStandIn(t *testing.T, quirks cratedbtest.Quirks, columns string) table {
	t.Helper()
	fake, err := cratedbtest.Start(quirks)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		for _, statement := range fake.Statements() {
			received.Store(statement, true)
		}
		fake.Close()
	})
	server, _ := url.Parse(fake.URL)
	server.User = url.UserPassword(cratedbtest.User, cratedbtest.Password)
	return table{t: t, server: server, port: fmt.Sprint(fake.Port), folder: t.TempDir()}.create(columns)
}

func (b table) create(columns string) table {
	b.name = "t" + strings.ToLower(rand.Text())
	b.sql("CREATE TABLE doc." + b.name + " (" + columns + ")")
	b.t.Cleanup(func() { b.sql("DROP TABLE doc." + b.name) })
	return b
}

func (b table) sql(statement string) gjson.Result {
	b.t.Helper()
	body, _ := json.Marshal(map[string]string{"stmt": statement})
	response, err := http.Post(b.server.JoinPath("_sql").String(), "application/json", bytes.NewReader(body))
	if err != nil {
		b.t.Fatal(err)
	}
	defer response.Body.Close()
	reply, _ := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		b.t.Fatalf("%s: %s", statement, reply)
	}
	return gjson.GetBytes(reply, "rows")
}

// want checks the rows without a refresh, which is the loader's to do.
func (b table) want(columns, rows string) {
	b.t.Helper()
	if got := b.sql("SELECT " + columns + " FROM doc." + b.name + " ORDER BY 1").Raw; got != rows {
		b.t.Errorf("the table has %s, want %s", got, rows)
	}
}

func (b table) wantCount(count int) {
	b.t.Helper()
	b.sql("REFRESH TABLE doc." + b.name)
	if got := len(b.sql("SELECT id FROM doc." + b.name + " ORDER BY 1").Array()); got != count {
		b.t.Errorf("the table has %d rows, want %d", got, count)
	}
}

func (b table) password() string {
	password, _ := b.server.User.Password()
	return password
}

func (b table) loader(settings string) storetest.Step {
	return storetest.Step{Type: "tCrateDBBulkLoader", Settings: fmt.Sprintf(`SCHEMA_DB: «"doc"», TABLE: «%q», %s`, b.name, settings)}
}

func (b table) overHTTP(settings string) storetest.Step {
	return b.loader(fmt.Sprintf(`USE_HTTP_ENDPOINT: true, HTTP_ENDPOINT: «"%s://%s/_sql"», BATCH_SIZE: «100», HTTP_LOGIN: «%q», HTTP_PASSWORD: «%q», %s`,
		b.server.Scheme, b.server.Host, b.server.User.Username(), b.password(), settings))
}

func (b table) login() string {
	return fmt.Sprintf("HOST: «%q», PORT: «%q», USER: «%q», PASS: «%q», ", b.server.Hostname(), b.port, b.server.User.Username(), b.password())
}

func (b table) staged() string { return b.folder + "/" + b.name + " it's #1.json" }

func (b table) withCopy(settings string) storetest.Step {
	return b.loader(b.login() + fmt.Sprintf("STREAM_TO_FILE: «%q», %s", b.staged(), settings))
}

// bothModes runs a test with each way of loading rows.
func bothModes(t *testing.T, columns string, test func(*testing.T, table, func(settings string) storetest.Step)) {
	t.Run("HTTP", func(t *testing.T) { b := newTable(t, columns); test(t, b, b.overHTTP) })
	t.Run("COPY", func(t *testing.T) { b := newTable(t, columns); test(t, b, b.withCopy) })
}

// TestMain holds every statement of the tests to CrateDB's own grammar.
func TestMain(m *testing.M) {
	code := m.Run()
	if err := checkGrammar(os.Getenv("JOBSCRIPT_TEST_CRATEDB_GRAMMAR")); err != nil {
		fmt.Println("FAIL: CrateDB's grammar:", err)
		code = 1
	}
	os.Exit(code)
}

const grammarCheck = `
import { sqlparse } from "@cratedb/cratedb-sqlparse";
import { readFileSync } from "node:fs";
const parses = sql => { try { sqlparse(sql, true); return true } catch { return false } };
if (parses("TRUNCATE doc.t")) throw new Error("the parser accepts anything");
const refused = JSON.parse(readFileSync(0, "utf8")).filter(sql => !parses(sql));
if (refused.length) { console.log(refused.join("\n")); process.exit(1) }`

func checkGrammar(folder string) error {
	if folder == "" && os.Getenv("CI") != "" {
		return errors.New("JOBSCRIPT_TEST_CRATEDB_GRAMMAR is not set")
	} else if folder == "" {
		return nil
	}
	statements := []any{}
	for statement := range received.Range {
		statements = append(statements, statement)
	}
	input, _ := json.Marshal(statements)
	node := exec.Command("node", "--input-type=module", "--eval", grammarCheck)
	node.Dir, node.Stdin = folder, bytes.NewReader(input)
	if output, err := node.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	return nil
}

var (
	run       = storetest.Run
	rows      = storetest.Rows
	then      = storetest.Then
	log       = storetest.Log
	rejecting = storetest.Rejecting
)
