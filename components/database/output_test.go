package database_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/jobscript/jobscript/components/store/storetest"
)

const (
	parts       = "id:Integer! name"
	createParts = "CREATE TABLE parts (id INT PRIMARY KEY, name VARCHAR(20) NOT NULL)"
	allParts    = "SELECT * FROM parts ORDER BY id"
	intoParts   = `TABLE: «"parts"», `
)

func counts(db testDB) step {
	return storetest.Print("t"+db.vendor+"Output_1", "NB_LINE", "NB_LINE_INSERTED", "NB_LINE_UPDATED", "NB_LINE_DELETED", "NB_LINE_REJECTED")
}

// partsFile is a source of the ids from 1 up. The rows for which bad is true repeat id 1.
func partsFile(t *testing.T, count int, bad func(id int) bool) step {
	t.Helper()
	var text strings.Builder
	for id := 1; id <= count; id++ {
		if id > 1 && bad != nil && bad(id) {
			text.WriteString("1;again\n")
		} else {
			fmt.Fprintf(&text, "%d;part number %d\n", id, id)
		}
	}
	path := filepath.Join(t.TempDir(), "parts.csv")
	if err := os.WriteFile(path, []byte(text.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	return step{Type: "tFileInputDelimited", Settings: fmt.Sprintf("FILENAME: «%q»", path), Columns: parts}
}

func TestDataActions(t *testing.T) {
	onEach(t, all, func(t *testing.T, db testDB) {
		db.exec(createParts)
		cases := [][3]string{
			{"UPDATE", "2 0 1 0 0", "1|old,2|new"}, {"DELETE", "2 0 0 1 0", "1|old"},
			{"INSERT_OR_UPDATE", "2 1 1 0 0", "1|old,2|new,3|new"}, {"UPDATE_OR_INSERT", "2 1 1 0 0", "1|old,2|new,3|new"},
			{"INSERT_IF_NOT_EXIST", "2 1 0 0 0", "1|old,2|old,3|new"},
		}
		if db.vendor == "Mysql" {
			cases = append(cases, [3]string{"REPLACE", "2 3 0 0 0", "1|old,2|new,3|new"}, [3]string{"INSERT_IGNORE", "2 1 0 0 0", "1|old,2|old,3|new"},
				[3]string{"INSERT_ON_DUPLICATE_KEY_UPDATE", "2 3 0 0 0", "1|old,2|new,3|new"})
		}
		for _, c := range cases {
			db.exec("DELETE FROM parts", "INSERT INTO parts VALUES (1, 'old'), (2, 'old')")
			run(t, rows(parts, "2;new", "3;new"), then(db.step("Output", intoParts+`DATA_ACTION: "`+c[0]+`"`, "")), counts(db)).Exits(0).Prints(c[1])
			db.read(allParts).Prints(strings.Split(c[2], ",")...)
		}
	})
}

func TestTableActions(t *testing.T) {
	onEach(t, all, func(t *testing.T, db testDB) {
		write := func(action, row string) storetest.Outcome {
			return run(t, rows(parts, row), then(db.step("Output", intoParts+`TABLE_ACTION: "`+action+`"`, "")), counts(db))
		}
		write("DROP_CREATE", "1;a").Exits(1).Says("parts")
		write("NONE", "1;a").Exits(3).Says("parts", "dropped 1 row")
		write("DROP_IF_EXISTS_AND_CREATE", "1;a").Exits(0)
		write("CREATE", "2;b").Exits(1).Says("already exists")
		write("CREATE_IF_NOT_EXISTS", "2;b").Exits(0)
		db.read(allParts).Prints("1|a", "2|b")
		write("TRUNCATE", "3;c").Exits(0).Prints("1 1 0 2 0")
		write("CLEAR", "4;d").Exits(0).Prints("1 1 0 1 0")
		write("DROP_CREATE", "5;e").Exits(0)
		storetest.Job{DryRun: true, Steps: []step{rows(parts, "6;f"), db.step("Output", intoParts+`TABLE_ACTION: "DROP_CREATE"`, "")}}.Run(t).Exits(0)
		db.read(allParts).Prints("5|e")
	})
}

func TestColumnOptions(t *testing.T) {
	onEach(t, all, func(t *testing.T, db testDB) {
		run(t, rows(parts, "1;bolt", "2;nut"), db.step("Output", intoParts+`TABLE_ACTION: "CREATE", ADD_COLS {
			NAME: «"name"», SQL: «"UPPER(?)"», POS: "REPLACE", REFCOL: "name",
			NAME: «"odd; 'name'"», DATATYPE: "INT", SQL: «"6 * 7"», POS: "BEFORE", REFCOL: "name" }`, "")).Exits(0)
		db.read(allParts).Prints("1|42|BOLT", "2|42|NUT")
		run(t, rows(parts, "7;NUT"), db.step("Output", intoParts+`DATA_ACTION: "UPDATE", USE_FIELD_OPTIONS: "true",
			FIELD_OPTIONS { SCHEMA_COLUMN: "name", UPDATE_KEY: "true", UPDATABLE: "false" }`, "")).Exits(0)
		db.read(allParts).Prints("1|42|BOLT", "7|42|NUT")

		db.exec("CREATE TABLE loose (n INT)", "INSERT INTO loose VALUES (NULL), (1)")
		for nulls, deleted := range []string{"0", "1"} {
			run(t, db.step("Input", query("SELECT NULL"), "n:Integer"), then(db.step("Output", fmt.Sprintf(`TABLE: «"loose"», DATA_ACTION: "DELETE",
				SUPPORT_NULL_WHERE: "%t", USE_FIELD_OPTIONS: "true", FIELD_OPTIONS { DELETE_KEY: "true" }`, nulls == 1), "")), counts(db)).
				Exits(0).Prints("1 0 0 " + deleted + " 0")
		}
	})
}

func TestBadRowsSpareTheGoodOnes(t *testing.T) {
	onEach(t, all, func(t *testing.T, db testDB) {
		const count = 60_000
		random, bad, sum := rand.New(rand.NewPCG(1, 2)), 0, 1
		source := partsFile(t, count, func(id int) bool {
			if id == 5 || id == count || id > 30_000 && id <= 30_050 || random.IntN(4000) == 0 {
				bad++
				return true
			}
			sum += id
			return false
		})
		db.exec(createParts)
		run(t, source, then(db.step("Output", intoParts+`COMMIT_EVERY: "7000"`, "")), counts(db)).
			Exits(3).Says(fmt.Sprintf("dropped %d rows", bad), "parts.csv:5:").Prints(fmt.Sprintf("%d %d 0 0 0", count, count-bad))
		db.read("SELECT COUNT(*), SUM(id) FROM parts").Prints(fmt.Sprintf("%d|%d", count-bad, sum))
	})
}

func TestRejectsAndAcceptedRows(t *testing.T) {
	onEach(t, all, func(t *testing.T, db testDB) {
		db.exec(createParts)
		source, output := rows(parts, "1;a", "1;b", "2;c"), db.step("Output", intoParts+`TABLE_ACTION: "CLEAR"`, "")
		run(t, source, output, printRows).Exits(3).Prints("1|a", "2|c")
		out := run(t, source, storetest.Rejecting(output), printRows).Exits(0).Stdout
		state := map[string]string{"Postgresql": "23505", "Mysql": "23000"}[db.vendor]
		if !strings.HasPrefix(out, "1|b|"+state+"|") || !strings.HasSuffix(out, " - Line: 1\n") {
			t.Errorf("the reject is %q", out)
		}
		db.read(allParts).Prints("1|a", "2|c")
	})
}

func TestFatalRowKeepsEarlierCommits(t *testing.T) {
	onEach(t, all, func(t *testing.T, db testDB) {
		db.exec(createParts)
		run(t, partsFile(t, 30, func(id int) bool { return id == 25 }), db.step("Output", intoParts+`COMMIT_EVERY: "10", DIE_ON_ERROR: "true"`, "")).
			Exits(1).Says("parts.csv:25", "of 30 rows received: 20 written, 4 rolled back, 6 not written")
		db.read("SELECT COUNT(*) FROM parts").Prints("20")
	})
}

func TestLateBadRowIsFound(t *testing.T) {
	onEach(t, "Postgresql", func(t *testing.T, db testDB) {
		db.exec(createParts)
		source := partsFile(t, 70_000, func(id int) bool { return id == 45_678 })
		run(t, source, db.step("Output", intoParts+`DIE_ON_ERROR: "true"`, "")).Exits(1).Says("row 45678 of the link row1", "40000 written, 5677 rolled back")
		db.read("SELECT COUNT(*) FROM parts").Prints("40000")
		run(t, source, db.step("Output", intoParts+`TABLE_ACTION: "TRUNCATE"`, "")).Exits(3).Says("row 45678 of the link row1", "dropped 1 row")
		db.read("SELECT COUNT(*) FROM parts").Prints("69999")
	})
}

func TestTableThatCannotRollBackGetsNoRowTwice(t *testing.T) {
	onEach(t, "Mysql", func(t *testing.T, db testDB) {
		db.exec("CREATE TABLE parts (id INT, name VARCHAR(3)) ENGINE = MyISAM")
		run(t, rows(parts, "1;a", "2;too long", "3;c"), db.step("Output", `TABLE: «"parts"»`, "")).Exits(3).Says("dropped 1 row")
		db.read(allParts).Prints("1|a", "3|c")
	})
}

func TestInsertsThatCopyCannotDo(t *testing.T) {
	onEach(t, "Postgresql", func(t *testing.T, db testDB) {
		db.exec(createParts, "CREATE VIEW shown AS SELECT * FROM parts")
		run(t, rows(parts, "1;a"), db.step("Output", `TABLE: «"shown"»`, "")).Exits(0)
		run(t, rows("id:Double name", "2.0;b"), db.step("Output", `TABLE: «"parts"»`, "")).Exits(0)
		db.read(allParts).Prints("1|a", "2|b")
	})
}

// account reads the numbers of a failed component's report.
func account(t *testing.T, stderr string) map[string]int {
	t.Helper()
	fates, total := map[string]int{}, 0
	for _, found := range regexp.MustCompile(`(\d+) (?:rows )?(received|written|dropped|rolled back|unknown|not written)\b`).FindAllStringSubmatch(stderr, -1) {
		fates[found[2]], _ = strconv.Atoi(found[1])
		total += fates[found[2]]
	}
	if fates["received"] == 0 || total != 2*fates["received"] {
		t.Fatalf("the account does not add up:\n%s", stderr)
	}
	return fates
}

func TestConnectionCutWhileWriting(t *testing.T) {
	onEach(t, servers, func(t *testing.T, db testDB) {
		db.exec(createParts)
		source := partsFile(t, 20_000, nil)
		for _, bytes := range []int64{70_000, 123_456, 300_000} {
			outcome := run(t, source, db.through(fault{up: bytes}).step("Output", intoParts+`COMMIT_EVERY: "1000"`, "")).Exits(1).Says("lost the connection")
			fates := account(t, outcome.Stderr)
			stored, _ := strconv.Atoi(db.read("SELECT COUNT(*) FROM parts").Lines()[0])
			if stored == 0 || stored != fates["written"] && stored != fates["written"]+fates["unknown"] {
				t.Errorf("the table has %d rows, but:\n%s", stored, outcome.Stderr)
			}
			db.exec("TRUNCATE TABLE parts")
		}
	})
}

func TestCommitWithoutAnswerIsUnknown(t *testing.T) {
	onEach(t, servers, func(t *testing.T, db testDB) {
		db.exec(createParts)
		run(t, rows(parts, "1;a", "2;b"), db.through(fault{answerTo: "COMMIT"}).step("Output", `TABLE: «"parts"»`, "")).
			Exits(1).Says("of 2 rows received: 0 written, 2 unknown")
		db.read(allParts).Prints("1|a", "2|b")
	})
}

func TestSharedTransaction(t *testing.T) {
	onEach(t, all, func(t *testing.T, db testDB) {
		db.exec(createParts)
		write := func(end string) storetest.Outcome {
			return run(t, then(db.step("Connection", "", "")), rows(parts, "1;a", "2;b"), then(db.shared("Output", `TABLE: «"parts"»`, "")),
				then(db.shared("Row", query("UPDATE parts SET name = 'z' WHERE id = 9"), "")), db.shared(end, "", ""))
		}
		write("Close").Exits(3).Says("warning[uncommitted]", "2 rows were rolled back, because")
		write("Rollback").Exits(0).Says("2 rows were rolled back")
		db.read(allParts).Prints()
		write("Commit").Exits(0)
		db.read(allParts).Prints("1|a", "2|b")
	})
}

func TestReadingAndWritingOneDatabaseAtOnce(t *testing.T) {
	onEach(t, all, func(t *testing.T, db testDB) {
		run(t, partsFile(t, 30_000, nil), db.step("Output", intoParts+`TABLE_ACTION: "CREATE"`, "")).Exits(0)
		const copying = `TABLE: «"copy"», TABLE_ACTION: "DROP_IF_EXISTS_AND_CREATE"`
		run(t, then(db.step("Connection", "", "")), db.shared("Input", query(allParts), "all:Dynamic"), then(db.shared("Output", copying, "")),
			db.shared("Commit", "", "")).Exits(0)
		db.read("SELECT COUNT(*), SUM(id), MAX(name) FROM copy").Prints("30000|450015000|part number 9999")
		run(t, db.step("Input", query(allParts), parts), db.step("Output", copying, "")).Exits(0)
		db.read("SELECT COUNT(*), SUM(id) FROM copy").Prints("30000|450015000")
	})
}

func TestBulkLoad(t *testing.T) {
	onEach(t, servers, func(t *testing.T, db testDB) {
		file := fmt.Sprintf("FILENAME: «%q», ", filepath.Join(t.TempDir(), "bulk.txt"))
		db.exec("CREATE TABLE given (id INT, name VARCHAR(30))")
		run(t, rows(parts, `1;a "quoted" \ word`), db.step("Output", `TABLE: «"given"»`, "")).Exits(0)
		db.exec("INSERT INTO given VALUES (2, 'semi;colon\nline'), (3, NULL)")
		source, want := db.step("Input", query("SELECT * FROM given"), parts), db.read("SELECT id, COALESCE(name, 'none') FROM given ORDER BY id").Lines()
		for _, format := range []string{`FILETYPE: "CSVFILE", INCLUDEHEADER: "true"`, `FILETYPE: "TXTFILE"`, `ESCAPE_CHAR: «"\""»`} {
			load := intoParts + `TABLE_ACTION: "DROP_IF_EXISTS_AND_CREATE", ` + file + format
			run(t, source, db.step("OutputBulkExec", load, "")).Exits(0)
			db.read("SELECT id, COALESCE(name, 'none') FROM parts ORDER BY id").Prints(want...)
			run(t, source, then(step{Type: "t" + db.vendor + "OutputBulk", Settings: file + format}), db.step("BulkExec", load, parts)).Exits(0)
			db.read("SELECT id, COALESCE(name, 'none') FROM parts ORDER BY id").Prints(want...)
		}
		again := run(t, source, db.step("OutputBulkExec", file+`TABLE: «"parts"»`, ""))
		if db.vendor == "Mysql" {
			again.Exits(3).Says("Duplicate entry")
		} else {
			again.Exits(1).Says("duplicate key", "line 1")
		}
	})
}

func TestSlowlyChangingDimension(t *testing.T) {
	for _, end := range []string{"NULL_VALUE", "FIXED_VALUE"} {
		t.Run(end, func(t *testing.T) {
			onEach(t, all, func(t *testing.T, db testDB) {
				scd := db.step("SCD", `TABLE: «"dim"», TABLE_ACTION: "CREATE_IF_NOT_EXISTS", SURROGATE_KEY: "sk", SOURCE_KEYS { NAME: "id" },
					L1_FIELDS { NAME: "name" }, L2_FIELDS { NAME: "city" }, L3_FIELDS { CURRENT_VALUE: "tier", PREV_VALUE: "was" },
					L2_STARTDATE_FIELD: "since", L2_ENDDATE_FIELD: "till", L2_ENDDATE_VALUE: "`+end+`", USE_L2_VERSION: "true", L2_VERSION_FIELD: "v",
					USE_L2_ACTIVE: "true", L2_ACTIVE_FIELD: "live"`, "sk:Integer! id:Integer name city tier was since:Date till:Date v:Integer live:Integer")
				load := func(members ...string) storetest.Outcome {
					return run(t, rows("id:Integer name city tier", members...), then(scd), storetest.Print("t"+db.vendor+"SCD_1", "NB_LINE_INSERTED", "NB_LINE_UPDATED")).Exits(0)
				}
				load("1;Ann;Oslo;a", "2;Bo;Rome;a").Prints("2 0")
				load("1;Ann;Bern;a", "1;Anne;Bern;a", "2;Bo;Rome;b").Prints("1 4")
				load("1;Anne;Bern;a", "2;Bo;Rome;b").Prints("0 0")
				db.read("SELECT sk, name, city, tier, COALESCE(was, '?'), v, live FROM dim ORDER BY sk").
					Prints("1|Anne|Oslo|a|?|1|0", "2|Bo|Rome|b|a|1|1", "3|Anne|Bern|a|?|2|1")
			})
		})
	}
}
