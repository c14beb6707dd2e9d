package cratedb_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jobscript/jobscript/components/cratedb/cratedbtest"
	"github.com/jobscript/jobscript/components/store/storetest"
)

func TestValues(t *testing.T) {
	const columns = `id TEXT, "Order" TEXT, blank TEXT, gap TEXT, big BIGINT, price NUMERIC(30,10), moment TIMESTAMP WITH TIME ZONE, flag BOOLEAN, detail OBJECT`
	values := storetest.Step{Type: "tJavaRow", Columns: "id Order blank gap big:Long price:BigDecimal moment:Date flag:Boolean detail:Object", Settings: `CODE: «
		output_row.id = "a"; output_row.Order = " it's\n\"two\", lines "; output_row.blank = ""; output_row.big = 9007199254740993L;
		output_row.price = new BigDecimal("12345678901234567890.0123456789"); output_row.moment = new Date(1801393200500L); output_row.flag = true;
		output_row.detail = java.util.Collections.singletonMap("k", 1);»`}
	bothModes(t, columns, func(t *testing.T, b table, load func(string) storetest.Step) {
		run(t, rows("x", "1"), values, load("")).Exits(0).Says("1 rows received: 1 written")
		b.want(`id, "Order", blank, gap, big, price, moment, flag, detail`,
			`[["a"," it's\n\"two\", lines ","",null,9007199254740993,12345678901234567890.0123456789,1801393200500,true,{"k":1}]]`)
	})
}

func TestFieldMapping(t *testing.T) {
	bothModes(t, `id TEXT, "select" INTEGER`, func(t *testing.T, b table, load func(string) storetest.Step) {
		run(t, rows("unused count:Integer id", "x;4;a"), load(`SPECIFY_FIELDS: true, FIELDS { SCHEMA_COLUMN: id, SCHEMA_COLUMN: count, DB_COLUMN: "select" }`)).Exits(0)
		b.want(`id, "select"`, `[["a",4]]`)
	})
}

func TestFailedRows(t *testing.T) {
	source := rows("id n", "a;1", "b;2", "a;3", "c;4", "b;5")
	bothModes(t, parts, func(t *testing.T, b table, load func(string) storetest.Step) {
		outcome := run(t, source, rejecting(load("")), log).Exits(0).Says("5 rows received: 3 written, 2 rejected")
		for i, start := range []string{"a|3|", "b|5|"} {
			if line := outcome.Lines()[i]; !strings.HasPrefix(line, start) || !strings.Contains(line, "same primary key") {
				t.Errorf("reject %d is %s", i, line)
			}
		}
		b.want("id, n", `[["a",1],["b",2],["c",4]]`)
		run(t, source, then(load("")), storetest.Print("tCrateDBBulkLoader_1", "NB_LINE", "NB_LINE_WRITTEN", "NB_LINE_REJECTED")).
			Exits(3).Prints("5 0 5").Says("same primary key", "0 written, 5 dropped")
		run(t, rows("id n", "d;1", "a;1", "e;1"), load("DIE_ON_ERROR: true")).Exits(1).Says("same primary key", "2 written, 1 rejected")
		b.wantCount(5)
	})
}

func TestRowsThatJSONCannotHold(t *testing.T) {
	bothModes(t, "id TEXT, x DOUBLE PRECISION", func(t *testing.T, b table, load func(string) storetest.Step) {
		run(t, rows("id x:Double", "a;NaN", "b;1.5"), rejecting(load("")), log).Exits(0).Prints("a|NaN||x: JSON has no number NaN")
		b.want("id, x", `[["b",1.5]]`)
	})
}

func TestNothingToLoad(t *testing.T) {
	bothModes(t, parts, func(t *testing.T, b table, load func(string) storetest.Step) {
		storetest.Job{Steps: []storetest.Step{storetest.Numbered(3), load("")}, DryRun: true}.Run(t).Exits(0)
		run(t, storetest.Numbered(0), load("")).Exits(0).Says("0 rows received")
		run(t, storetest.Numbered(3), load(`TABLE: «"nowhere"»`)).Exits(1).Says("nowhere' unknown", "0 written, 3 not written")
		b.wantCount(0)
	})
}

func TestChecks(t *testing.T) {
	const named = `SCHEMA_DB: «"doc"», TABLE: «"t"», `
	const overHTTP, stream = named + `USE_HTTP_ENDPOINT: true, HTTP_ENDPOINT: «"http://localhost:4200"», `, named + `STREAM_TO_FILE: «"/data/t.json"», `
	for settings, want := range map[string]string{
		`TABLE: «"t"», STREAM_TO_FILE: «"/t"»`:                        "needs SCHEMA_DB",
		stream + `SCHEMA_DB: «""»`:                                    "needs both SCHEMA_DB and TABLE",
		overHTTP:                                                      "needs BATCH_SIZE",
		overHTTP + `BATCH_SIZE: «0»`:                                  "1 or more",
		overHTTP + `BATCH_SIZE: «1», STREAM_TO_FILE: «"/t"»`:          "STREAM_TO_FILE: it is for COPY mode",
		overHTTP + `BATCH_SIZE: «1», USE_AWS_SYSTEM_VARIABLES: true`:  "USE_AWS_SYSTEM_VARIABLES: it is for COPY mode",
		stream + `BATCH_SIZE: «1»`:                                    "BATCH_SIZE: it is for HTTP mode",
		stream + `READ_FROM_FILE: «"/t.csv"»`:                         "STREAM_TO_FILE: it is for streaming rows",
		named:                                                         "needs STREAM_TO_FILE or READ_FROM_FILE",
		named + `READ_FROM_FILE: «"/t.csv"»`:                          "would lose these rows",
		named + `STREAM_TO_FILE: «"t.json"»`:                          "give an absolute path",
		named + `STREAM_TO_FILE: «"/data/*.json"»`:                    "as a pattern",
		stream + `SPECIFY_FIELDS: true, FIELDS { SCHEMA_COLUMN: nn }`: `there is no column "nn"`,
		stream + `FIELDS { SCHEMA_COLUMN: n }`:                        "unless SPECIFY_FIELDS",
	} {
		run(t, storetest.Numbered(1), storetest.Step{Type: "tCrateDBBulkLoader", Settings: settings}).Exits(2).Says(want)
	}
}

func TestHTTPBatchSize(t *testing.T) {
	b := newTable(t, parts)
	var requests atomic.Int32
	counted := b.through(func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		requests.Add(1)
		pass.ServeHTTP(w, r)
	})
	run(t, storetest.Numbered(25), counted.overHTTP("BATCH_SIZE: «10»")).Exits(0)
	if b.wantCount(25); requests.Load() != 4 {
		t.Errorf("%d requests, want three batches and a refresh", requests.Load())
	}
}

func (b table) through(handle func(http.ResponseWriter, *http.Request, http.Handler)) table {
	proxy := storetest.Proxy(b.t, b.server.String(), handle)
	proxy.User, b.server = b.server.User, proxy
	return b
}

func TestHTTPAuthentication(t *testing.T) {
	b, one := onStandIn(t, cratedbtest.Quirks{}, "id TEXT, n INTEGER"), storetest.Numbered(1)
	bearer := func(token string) storetest.Step {
		return b.overHTTP(fmt.Sprintf(`HTTP_LOGIN: «», HTTP_TOKEN: «%q»`, token))
	}
	run(t, one, bearer(cratedbtest.Token)).Exits(0)
	run(t, one, bearer("not.this.one")).Exits(1).Says("401 Unauthorized", "1 not written").Hides("not.this.one")
	run(t, one, b.overHTTP(`HTTP_PASSWORD: «"not-the-one"»`)).Exits(1).Says("password authentication failed", "1 not written").Hides("not-the-one")
	run(t, one, b.overHTTP(`HTTP_TOKEN: «"a.b.c"»`)).Exits(1).Says("but not both")
	run(t, one, b.overHTTP(fmt.Sprintf(`HTTP_ENDPOINT: «%q»`, storetest.Absent()))).Exits(1).Says("connection refused", "1 not written")
	b.wantCount(1)
}

func TestHTTPOldServer(t *testing.T) {
	b := onStandIn(t, cratedbtest.Quirks{Old: true}, parts)
	run(t, rows("id n", "a;1", "a;2", "a;3"), b.overHTTP("BATCH_SIZE: «2»")).Exits(3).
		Says("row 2: CrateDB refused the row and gave no reason", "row 3: DuplicateKeyException", "1 written, 2 dropped")
	b.want("id, n", `[["a",1]]`)
}

func TestHTTPFaults(t *testing.T) {
	answering := func(status int, body string) func(http.ResponseWriter, *http.Request, http.Handler) {
		return func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
			storetest.Answer(r, pass)
			http.Error(w, body, status)
		}
	}
	for name, fault := range map[string]func(http.ResponseWriter, *http.Request, http.Handler){
		"no reply":           func(w http.ResponseWriter, r *http.Request, pass http.Handler) { storetest.Cut(w, r, pass, 0) },
		"half a reply":       func(w http.ResponseWriter, r *http.Request, pass http.Handler) { storetest.Cut(w, r, pass, 0.5) },
		"too few results":    answering(200, `{"results":[{"rowcount":1}]}`),
		"shards unavailable": answering(500, `{"error":{"code":5002,"message":"UnavailableShardsException"}}`),
	} {
		t.Run(name, func(t *testing.T) {
			b := newTable(t, "id TEXT, n INTEGER") // without a key, a row that was sent twice would show
			var requests atomic.Int32
			faulty := b.through(func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
				if requests.Add(1) == 3 {
					fault(w, r, pass)
				} else {
					pass.ServeHTTP(w, r)
				}
			})
			run(t, storetest.Numbered(50), faulty.overHTTP("BATCH_SIZE: «10»")).Exits(1).
				Says("rows 21 to 30 may or may not be stored", "50 rows received: 20 written, 10 unknown (sent, with no answer), 20 not written")
			b.wantCount(30)
		})
	}
}

func TestSharedConnection(t *testing.T) {
	b := newTable(t, parts)
	const shared = "USE_EXISTING_CONNECTION: true, CONNECTION: tCrateDBConnection_1, "
	run(t, then(storetest.Step{Type: "tCrateDBConnection", Settings: b.login()}),
		rows("id", "it's"), then(storetest.Step{Type: "tCrateDBRow", Settings: shared + `QUERY: «"INSERT INTO doc.` + b.name + ` (id) VALUES (?)"»,
			SET_PREPAREDSTATEMENT_PARAMETERS { PARAMETER_VALUE: «row2.id» }`}),
		storetest.Numbered(1), then(b.loader(shared+fmt.Sprintf("STREAM_TO_FILE: «%q»", b.staged()))),
		storetest.Step{Type: "tCrateDBInput", Settings: shared + `QUERY: «"SELECT id, n FROM doc.` + b.name + ` ORDER BY 1"»`, Columns: "id n:Integer"},
		then(log), storetest.Step{Type: "tCrateDBClose", Settings: "CONNECTION: tCrateDBConnection_1"},
	).Exits(0).Prints("it's|", "k00001|1")
}

func TestDynamicColumn(t *testing.T) {
	bothModes(t, parts, func(t *testing.T, b table, load func(string) storetest.Step) {
		from := newTable(t, parts)
		run(t, storetest.Numbered(2), from.overHTTP("")).Exits(0)
		run(t, storetest.Step{Type: "tCrateDBInput", Settings: from.login() + `QUERY: «"SELECT id, n FROM doc.` + from.name + ` ORDER BY 1"»`, Columns: "all:Dynamic"},
			load("")).Exits(0)
		b.want("id, n", `[["k00001",1],["k00002",2]]`)
	})
}
