package couchdb_test

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jobscript/jobscript/components/store/storetest"
	"github.com/jobscript/jobscript/interp/policy"
)

func sales(t *testing.T) database {
	return holding(t,
		`{"_id":"a","city":"Oslo","year":2025,"sum":1}`, `{"_id":"b","city":"Oslo","year":2026,"sum":2}`,
		`{"_id":"c","city":"Oslo","year":2026,"sum":4}`, `{"_id":"d","city":"Rome","year":2026,"sum":8}`,
		`{"_id":"_design/d","views":{
			"city":{"map":"d => emit(d.city, d.sum)"},
			"thrice":{"map":"d => [1,2,3].forEach(n => emit(d.city, n))"},
			"pair":{"map":"d => emit([d.city, d.year], d.sum)","reduce":"_sum"}}}`)
}

func view(name, settings string) string {
	return `QUERY_BY_VIEW: true, DOC: «"d"», VIEW: «"` + name + `"», ` + settings
}

func option(name, value string) string {
	return `ADD_OPTION: true, OPTIONS { PARAMETER: «"` + name + `"», VALUE: «` + value + `» }`
}

func TestQueryOptions(t *testing.T) {
	t.Parallel()
	db := sales(t)
	for _, c := range []struct{ name, columns, settings, want string }{
		{"all documents", "id", "", "_design/d a b c d"},
		{"start and end key", "id", `STARTKEY: «"b"», ENDKEY: «"c"»`, "b c"},
		{"descending", "id", `STARTKEY: «"c"», ENDKEY: «"a"», DESCENDING: true`, "c b a"},
		{"limit", "id", `STARTKEY: «"a"», LIMIT: «3»`, "a b c"},
		{"limit 0", "id", `LIMIT: «0»`, ""},
		{"view", "id key value", view("city", ""), "a|Oslo|1 b|Oslo|2 c|Oslo|4 d|Rome|8"},
		{"typed value", "value:Double", view("city", `STARTKEY: «"Rome"»`), "8.0"},
		{"docids", "id", view("city", `STARTKEY: «"Oslo"», STARTKEY_DOCID: «"b"», ENDKEY: «"Oslo"», ENDKEY_DOCID: «"b"»`), "b"},
		{"array keys", "id key", view("pair", `STARTKEY: «new Object[] {"Oslo", 2026}», ENDKEY: «java.util.Arrays.asList("P")»`), `b|["Oslo",2026] c|["Oslo",2026]`},
		{"without documents", "", view("city", `INCLUDE_DOCS: false, LIMIT: «1»`), "a|Oslo|1"},
		{"reduce", "", view("pair", `ISREDUCE: true`), "|15"},
		{"group", "", view("pair", `ISREDUCE: true, GROUP: true`), `["Oslo",2025]|1 ["Oslo",2026]|6 ["Rome",2026]|8`},
		{"group level", "", view("pair", `ISREDUCE: true, GROUP: true, GROUP_LEVEL: «1», DESCENDING: true`), `["Rome"]|8 ["Oslo"]|7`},
		{"key option", "id", view("city", option("key", `"Oslo"`)), "a b c"},
		{"keys option", "id", view("city", option("keys", `java.util.Arrays.asList("Rome", "Oslo")`)), "d a b c"},
		{"skip option", "id", view("city", option("skip", "1")), "b c d"},
		{"limit option", "id", view("city", option("limit", "2")), "a b"},
		{"inclusive_end option", "id", view("city", `ENDKEY: «"Rome"», `+option("inclusive_end", "false")), "a b c"},
		{"options switched off", "id", view("city", option("skip", "3")+", ADD_OPTION: false"), "a b c d"},
		{"repeated keys", "id value", view("thrice", `LIMIT: «7»`), "a|1 a|2 a|3 b|1 b|2 b|3 c|1"},
		{"repeated keys skipped", "id value", view("thrice", `LIMIT: «5», `+option("skip", "1")), "a|2 a|3 b|1 b|2 b|3"},
		{"repeated keys backwards", "id", view("thrice", `DESCENDING: true, LIMIT: «7»`), "d d d c c c b"},
	} {
		for _, pageSize := range []int{1, 2, 100} {
			t.Run(fmt.Sprint(c.name, "/pages of ", pageSize), func(t *testing.T) {
				run(t, db.input(c.columns, fmt.Sprintf("PAGE_SIZE: «%d», %s", pageSize, c.settings)), log).Exits(0).Prints(strings.Fields(c.want)...)
			})
		}
	}
}

func TestIncludeDocs(t *testing.T) {
	t.Parallel()
	db := holding(t, `{"_id":"a","z":12345678901234567890,"a":"é"}`)
	revision := db.call("GET", "/a", "").Get("_rev").Raw
	run(t, db.input("", ""), log).Exits(0).Prints(`a|a|{"rev":` + revision + `}|{"_id":"a","_rev":` + revision + `,"z":12345678901234567890,"a":"é"}`)
	run(t, db.input("id JSONDoc", "INCLUDE_DOCS: false"), log).Exits(0).Prints("a|")
}

func TestDesignDocumentActions(t *testing.T) {
	t.Parallel()
	const old = `{"_id":"_design/d","views":{"v":{"map":"d => emit('old')"},"other":{"map":"d => emit(1)"}}}`
	for _, c := range []struct {
		design, action, viewAction string
		code                       int
		want, views                string
	}{
		{old, "NONE", "NONE", 0, "old", `["v","other"]`},
		{old, "NONE", "CREATE", 0, "old", `["v","other"]`},
		{`{"_id":"_design/d","views":{"other":{"map":"d => emit(1)"}}}`, "NONE", "CREATE", 0, "new", `["other","v"]`},
		{"", "NONE", "CREATE", 1, "it does not exist", ""},
		{"", "NONE", "NONE", 1, "reading the view d/v", ""},
		{old, "DROP_CREATE", "CREATE", 0, "new", `["v"]`},
		{"", "DROP_CREATE", "CREATE", 1, "it does not exist", ""},
		{old, "DROP_CREATE", "NONE", 2, "no view to read", `["v","other"]`},
		{"", "CREATE", "CREATE", 0, "new", `["v"]`},
		{old, "CREATE", "CREATE", 1, "it already exists", `["v","other"]`},
		{"", "CREATE_IF_NOT_EXISTS", "CREATE", 0, "new", `["v"]`},
		{old, "CREATE_IF_NOT_EXISTS", "CREATE", 0, "old", `["v","other"]`},
		{old, "CREATE_IF_NOT_EXISTS", "NONE", 0, "old", `["v","other"]`},
		{"", "DROP_IF_EXISTS_AND_CREATE", "CREATE", 0, "new", `["v"]`},
		{old, "DROP_IF_EXISTS_AND_CREATE", "CREATE", 0, "new", `["v"]`},
	} {
		t.Run(c.action+" "+c.viewAction, func(t *testing.T) {
			db := holding(t, strings.TrimSuffix(`{"_id":"a"},`+c.design, ","))
			settings := view("v", fmt.Sprintf("DOC_ACTION: %s, VIEW_ACTION: %s, MAP: «\"function(d) {\n emit('new') }\"»", c.action, c.viewAction))
			if outcome := run(t, db.input("key", settings), log).Exits(c.code); c.code == 0 {
				outcome.Prints(c.want)
			} else {
				outcome.Says(c.want)
			}
			if views := db.call("GET", "/_design/d", "").Get("views|@keys").Raw; views != cmp.Or(c.views, "[]") {
				t.Errorf("the views are %s, want %s", views, c.views)
			}
		})
	}
}

func TestNewView(t *testing.T) {
	t.Parallel()
	db := sales(t)
	const replace = `DOC_ACTION: DROP_CREATE, VIEW_ACTION: CREATE, `
	run(t, db.input("", view("v", replace+`MAP: «"function(d) {{"»`)), log).Exits(1).Says("_design/d", "Compilation")
	storetest.Job{Steps: []storetest.Step{db.input("", view("v", replace+`MAP: «"d => emit(1)"»`)), log}, DryRun: true}.Run(t).Exits(0).Says("dry run")
	run(t, db.input("id", view("city", `LIMIT: «1»`)), log).Exits(0).Prints("a")
	run(t, db.input("", view("v", replace+`MAP: «"d => emit(d.year, d.sum)"», ISREDUCE: true, GROUP: true, REDUCE: «"(keys, sums) => Math.max(...sums)"»`)), log).
		Exits(0).Prints("2025|1", "2026|8")
}

func TestExtraction(t *testing.T) {
	t.Parallel()
	db := holding(t,
		`{"_id":"a","buyer":{"name":"Ann","vip":true},"lines":[{"part":"bolt","qty":4},{"part":"nut","qty":"many"},{"part":"pin","qty":1}]}`,
		`{"_id":"b","buyer":{"name":"Bo"},"lines":[{"part":"cog","qty":2}]}`)
	const columns, lines = "id part qty:Integer who", `IS_VIRTUAL_COMPONENT: true, JSONFIELD: jsonDoc, LOOP_QUERY: «"/lines"», MAPPING {
		SCHEMA_COLUMN: part, QUERY: «"part"», SCHEMA_COLUMN: qty, QUERY: «"qty"», SCHEMA_COLUMN: who, QUERY: «"../buyer/name"» }`
	run(t, db.input(columns, lines), then(log), storetest.Print("tCouchDBInput_1", "NB_LINE")).
		Exits(3).Prints("a|bolt|4|Ann", "a|pin|1|Ann", "b|cog|2|Bo", "2").Says("dropped a row", `"many"`)
	run(t, db.input(columns, lines+", DIE_ON_ERROR: true"), log).Exits(1).Prints("a|bolt|4|Ann")
	message := run(t, db.input(columns, lines), then(log), storetest.Print("tCouchDBInput_1", "ERROR_MESSAGE")).Lines()[3]
	if !strings.Contains(message, "many") {
		t.Errorf("ERROR_MESSAGE is %s", message)
	}
	run(t, db.input("id buyer", `MAPPING { SCHEMA_COLUMN: buyer, QUERY: «"buyer"», NODECHECK: true }, STARTKEY: «"b"»`), log).
		Exits(0).Prints(`b|{"buyer":{"name":"Bo"}}`)
	run(t, db.input("key name", view("v", `DOC_ACTION: CREATE, VIEW_ACTION: CREATE, MAP: «"d => emit(d._id, {who: d.buyer.name, n: 1})"»,
		JSONFIELD: value, MAPPING { SCHEMA_COLUMN: name, QUERY: «"who"» }`)), log).Exits(0).Prints("a|Ann", "b|Bo")
	run(t, db.input("id", lines+`, IS_VIRTUAL_COMPONENT: false, STARTKEY: «"a"»`), log).Exits(0).Prints("a", "b")
}

func TestLimitByDefault(t *testing.T) {
	t.Parallel()
	steps := []storetest.Step{numbered(t, 10_001).input("id", "INCLUDE_DOCS: false"), log}
	for like, want := range map[policy.LikeTalend]int{0: 10_001, policy.Defaults: 10_000} {
		if got := len(storetest.Job{Steps: steps, LikeTalend: like}.Run(t).Exits(0).Lines()); got != want {
			t.Errorf("like Talend in %q: %d rows, want %d", like, got, want)
		}
	}
}

func TestInputChecks(t *testing.T) {
	run(t, storetest.Step{Type: "tCouchDBInput", Settings: `DATABASE: «"a"»`}).Exits(2).Says("needs an output link")
	for settings, want := range map[string]string{
		option("skipp", "1"):  `"skipp" is not a parameter`,
		`QUERY_BY_VIEW: true`: "needs VIEW",
		`DATABASE: «""»`:      "not the name of a database",
		`PAGE_SIZE: «0»`:      "1 or more",
		`USE_EXISTING_CONNECTION: true, CONNECTION: tLogRow_1`:               "not a tCouchDBConnection",
		`INCLUDE_DOCS: false, MAPPING { SCHEMA_COLUMN: id, QUERY: «"_id"» }`: "the query does not fill jsonDoc",
	} {
		run(t, storetest.Step{Type: "tCouchDBInput", Settings: `DATABASE: «"a"», ` + settings}, log).Exits(2).Says(want)
	}
}

func TestUnreachable(t *testing.T) {
	t.Parallel()
	db := absent(t)
	run(t, db.input("", ""), log).Exits(1).Says("there is no such database", db.name)
	storetest.Job{Steps: []storetest.Step{db.input("", ""), log}, LikeTalend: policy.MissingFile}.Run(t).Exits(0).Prints()
	run(t, db.input("", `PASSWORD: «"not-the-one"»`), log).Exits(1).Says("Name or password is incorrect").Hides("not-the-one")
	run(t, numbered(t, 1).input("", `REQUIRED_AUTHENTICATION: false`), log).Exits(1).Says("check the credentials")
	run(t, db.at(storetest.Absent()).input("", ""), log).Exits(1).Says("connection refused").Hides(db.password())
	run(t, db.input("", `USE_SSL: true, TIMEOUT: «1»`), log).Exits(1).Says("https://")
	silent := db.through(func(_ http.ResponseWriter, r *http.Request, _ http.Handler) { <-r.Context().Done() })
	run(t, silent.input("", `TIMEOUT: «1»`), log).Exits(1).Says("timeout")
}

func TestReplyCutShort(t *testing.T) {
	t.Parallel()
	db := numbered(t, 30)
	ending := func(tail string) func([]byte) []byte {
		return func(whole []byte) []byte { return append(whole[:bytes.LastIndex(whole, []byte(",\r\n"))], tail...) }
	}
	for name, spoil := range map[string]func([]byte) []byte{
		"connection lost":      nil,
		"empty":                func([]byte) []byte { return nil },
		"after a row":          ending(""),
		"after the rows":       ending("]"),
		"error after the rows": ending(`],"error":"timeout","reason":"The request could not be processed"}`),
		"error for a row":      ending(`,{"error":"timeout"}]}`),
	} {
		t.Run(name, func(t *testing.T) {
			var pages atomic.Int32
			faulty := db.through(func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
				switch {
				case !strings.HasSuffix(r.URL.Path, "_all_docs") || pages.Add(1) != 2:
					pass.ServeHTTP(w, r)
				case spoil == nil:
					storetest.Cut(w, r, pass, 0.5)
				default:
					_, _ = w.Write(spoil(storetest.Answer(r, pass).Body.Bytes()))
				}
			})
			outcome := run(t, faulty.input("id", "PAGE_SIZE: «10»"), log).Exits(1)
			outcome.Says(fmt.Sprintf("cut short after %d rows", len(outcome.Lines())))
		})
	}
}

func TestFieldsNamedErrorAreData(t *testing.T) {
	t.Parallel()
	run(t, holding(t, `{"_id":"a","rows":[],"error":"none"}`).input("id", ""), log).Exits(0).Prints("a")
}

func TestReadingDoesNotMeetTheJobsOwnWrites(t *testing.T) {
	t.Parallel()
	db := numbered(t, 3000)
	later := storetest.Step{Type: "tJavaRow", Settings: `CODE: «output_row.id = "z" + input_row.id;»`}
	run(t, db.input("id", "PAGE_SIZE: «10», LIMIT: «9000»"), later, db.output("KEY: id, BATCH_SIZE: «200»")).Exits(0)
	db.wantCount(6000)
}

func TestStatistics(t *testing.T) {
	t.Parallel()
	catcher := `addComponent { setComponentDefinition { TYPE: tStatCatcher, NAME: stats } }
		addComponent { setComponentDefinition { TYPE: tJavaRow, NAME: show }
			setSettings { CODE: «System.out.println(input_row.origin + " " + input_row.message_type);» } }
		addConnection { TYPE: FLOW, NAME: stat, SOURCE: stats, TARGET: show }`
	outcome := storetest.Job{Steps: []storetest.Step{numbered(t, 1).input("id", "TSTATCATCHER_STATS: true"), log}, Extra: catcher}.Run(t).Exits(0)
	if !strings.Contains(outcome.Stdout, "tCouchDBInput_1 begin\nk00001\ntCouchDBInput_1 end\n") {
		t.Errorf("printed:\n%s", outcome.Stdout)
	}
}
