package couchdb_test

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jobscript/jobscript/components/store/storetest"
)

func counts() storetest.Step {
	return storetest.Print("tCouchDBOutput_1", "NB_LINE", "NB_LINE_INSERTED", "NB_LINE_UPDATED", "NB_LINE_UPSERTED", "NB_LINE_DELETED", "NB_LINE_REJECTED")
}

func TestDataActions(t *testing.T) {
	t.Parallel()
	const a, b = `{"_id":"a","old":true}`, `{"_id":"b","old":true}`
	for _, c := range []struct {
		action, counts string
		code           int
		want           []string
	}{
		{"INSERT", "3 1 0 1 0 2", 3, []string{a, b, `{"_id":"c","n":2}`}},
		{"UPDATE", "3 0 1 1 0 2", 3, []string{`{"_id":"a","n":1}`, b}},
		{"UPSERT", "3 1 2 3 0 0", 0, []string{`{"_id":"a","n":1}`, b, `{"_id":"c","n":3}`}},
		{"DELETE", "3 0 0 0 1 2", 3, []string{b}},
	} {
		t.Run(c.action, func(t *testing.T) {
			db := holding(t, a, b, `{"_id":"c","_deleted":true}`)
			run(t, rows("id n:Integer", "a;1", "c;2", "c;3"), then(db.output("KEY: id, DATA_ACTION: "+c.action)), counts()).Exits(c.code).Prints(c.counts)
			db.want(c.want...)
		})
	}
}

func TestFieldValues(t *testing.T) {
	t.Parallel()
	source := rows("id text number json zip on:Boolean big:Long price:BigDecimal gap:Integer", `a/b;say "hi";42;{"x": [1]};007;true;9007199254740993;1.25;`)
	const typed = `"zip":"007","on":true,"big":9007199254740993,"price":1.25}`
	db := absent(t)
	run(t, source, db.output("KEY: id")).Exits(0).Says("1 rows received: 1 written")
	db.want(`{"_id":"a/b","text":"say \"hi\"","number":42,"json":{"x":[1]},` + typed)
	run(t, source, db.output("KEY: id, PARSE_JSON: false, DATA_ACTION: UPDATE")).Exits(0)
	db.want(`{"_id":"a/b","text":"say \"hi\"","number":"42","json":"{\"x\": [1]}",` + typed)
	run(t, source, db.output("")).Exits(0)
	db.wantCount(2)
}

func TestWholeDocuments(t *testing.T) {
	t.Parallel()
	from, to := holding(t, `{"_id":"a","x":{"y":null}}`, `{"_id":"b","_attachments":{"f":{"data":"aGk="}}}`), absent(t)
	run(t, from.input("", ""), to.output("DOCUMENT_COLUMN: jsonDoc")).Exits(3).Says(`row 2 (id "b"): _attachments names attachments without their data`)
	to.want(`{"_id":"a","x":{"y":null}}`)
	run(t, from.input("", option("attachments", "true")), to.output("DOCUMENT_COLUMN: jsonDoc, DATA_ACTION: UPSERT")).Exits(0)
	to.wantCount(2)
}

func TestTree(t *testing.T) {
	t.Parallel()
	const tree = `KEY: id, IS_VIRTUAL_COMPONENT: true,
		ROOT { PATH: "/order", ATTRIBUTE: main, COLUMN: "", PATH: "/order/buyer", ATTRIBUTE: branch, COLUMN: buyer },
		LOOP { PATH: "/order/parts", ATTRIBUTE: main, COLUMN: part }`
	source, db := rows("id buyer part", "a;Ann;bolt", "a;Ann;nut", "b;Bo;cog"), absent(t)
	run(t, source, db.output(tree+`, GROUPBYS { INPUT_COLUMN: id }`)).Exits(0).Says("3 rows made 2 whole documents")
	db.want(`{"_id":"a","buyer":"Ann","parts":["bolt","nut"]}`, `{"_id":"b","buyer":"Bo","parts":"cog"}`)
	run(t, source, db.output(tree+`, REMOVE_ROOT: false, DATA_ACTION: UPDATE`)).Exits(0)
	db.want(`{"_id":"a","order":{"buyer":"Ann","parts":"nut"}}`, `{"_id":"b","order":{"buyer":"Bo","parts":"cog"}}`)
}

func TestBadRowsTakeNoGoodOnesWithThem(t *testing.T) {
	t.Parallel()
	db := holding(t, `{"_id":"taken"}`, `{"_id":"_design/v","validate_doc_update":"d => { if (d.n < 0) throw {forbidden: 'n is negative'} }"}`)
	source := rows("id doc", `a;{}`, `taken;{}`, `b;{"n":-1}`, `c;{"_odd":1}`, `d;{}`, `e;{"big":"`+strings.Repeat("x", 1_100_000)+`"}`, `f;[`, `g;{}`)
	reasons := storetest.Step{Type: "tLogRow", Columns: "id errorCode errorMessage"}
	run(t, source, rejecting(db.output("KEY: id, DOCUMENT_COLUMN: doc")), reasons).Exits(0).Says("8 rows received: 3 written, 5 rejected").Prints(
		"taken|conflict|a document with this id already exists (conflict)",
		"b|forbidden|n is negative",
		"c|invalid|Bad Request: Bad special document member: _odd",
		"e|invalid|Request Entity Too Large: e",
		"f||doc does not hold a JSON object")
	run(t, rows("doc", `{"_id":""}`, `{}`), db.output("DOCUMENT_COLUMN: doc, DATA_ACTION: UPSERT")).Exits(3).Says("row 1: the id is empty", "row 2: the id is null")
	db.want(`{"_id":"a"}`, `{"_id":"d"}`, `{"_id":"g"}`, `{"_id":"taken"}`)
}

func TestOnlyStoredRowsFlowOn(t *testing.T) {
	t.Parallel()
	run(t, rows("id", "a", "b", "c"), holding(t, `{"_id":"b"}`).output("KEY: id, BATCH_SIZE: «2»"), log).
		Exits(3).Prints("a", "c").Says(`dropped a row: row 2 (id "b")`, "3 rows received: 2 written, 1 dropped")
}

func TestDieOnError(t *testing.T) {
	t.Parallel()
	for size, account := range map[string]struct {
		text   string
		stored int
	}{"1": {"14 written, 1 rejected, 35 not written", 15}, "10": {"19 written, 1 rejected, 30 not written", 20}} {
		db := holding(t, `{"_id":"k00015"}`)
		run(t, storetest.Numbered(50), db.output("KEY: id, DIE_ON_ERROR: true, BATCH_SIZE: «"+size+"»")).Exits(1).Says(`row 15 (id "k00015")`, account.text)
		db.wantCount(account.stored)
	}
}

func TestRowsBeforeAnotherComponentsFailureAreStored(t *testing.T) {
	t.Parallel()
	db := absent(t)
	fails := storetest.Step{Type: "tJavaRow", Settings: `CODE: «output_row.id = input_row.id; output_row.n = 1 / (input_row.n - 8);»`}
	run(t, storetest.Numbered(20), fails, db.output("KEY: id")).Exits(1).Says("7 rows received: 7 written")
	db.wantCount(7)
}

func TestConnectionLostWhileWriting(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		fault   func(http.ResponseWriter, *http.Request, http.Handler)
		account string
		stored  int
	}{
		"no reply":     {func(w http.ResponseWriter, r *http.Request, pass http.Handler) { storetest.Cut(w, r, pass, 0) }, "20 written, 10 unknown (sent, with no answer), 20 not written", 30},
		"half a reply": {func(w http.ResponseWriter, r *http.Request, pass http.Handler) { storetest.Cut(w, r, pass, 0.5) }, "20 written, 10 unknown", 30},
		"bad gateway":  {func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(http.StatusBadGateway) }, "20 written, 10 unknown", 20},
		"forbidden":    {func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(http.StatusForbidden) }, "20 written, 30 not written", 20},
	} {
		t.Run(name, func(t *testing.T) {
			var requests atomic.Int32
			db := absent(t)
			faulty := db.through(func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
				if strings.HasSuffix(r.URL.Path, "_bulk_docs") && requests.Add(1) == 3 {
					c.fault(w, r, pass)
				} else {
					pass.ServeHTTP(w, r)
				}
			})
			// The server makes the ids, so a row that was sent twice would show.
			run(t, storetest.Numbered(50), faulty.output("BATCH_SIZE: «10», DIE_ON_ERROR: true")).Exits(1).Says("50 rows received: " + c.account)
			db.wantCount(c.stored)
		})
	}
}

func TestRequestsUnderWayAreAccountedFor(t *testing.T) {
	t.Parallel()
	db := absent(t)
	faulty := db.through(func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		body, _ := io.ReadAll(r.Body)
		if r.Body = io.NopCloser(bytes.NewReader(body)); bytes.Contains(body, []byte("k00021")) {
			storetest.Cut(w, r, pass, 0)
		}
		pass.ServeHTTP(w, r)
	})
	run(t, storetest.Numbered(60), faulty.output("BATCH_SIZE: «10»")).Exits(1).
		Says("rows 21 to 30 may or may not be stored", "60 rows received: 30 written, 10 unknown (sent, with no answer), 20 not written")
	db.wantCount(40)
}

func TestDryRunWritesNothing(t *testing.T) {
	t.Parallel()
	db := absent(t)
	storetest.Job{Steps: []storetest.Step{rows("id", "a"), db.output("KEY: id"), log}, DryRun: true}.Run(t).Exits(0).Prints("a")
	if db.exists() {
		t.Error("the database was created")
	}
}
