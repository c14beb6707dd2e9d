package database_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/jobscript/jobscript/components/store/storetest"
)

func TestEveryTypeSurvivesARoundTrip(t *testing.T) {
	onEach(t, all, func(t *testing.T, db testDB) {
		const columns = "b:Boolean y:Byte s:Short i:Integer l:Long f:Float d:Double n:BigDecimal c:Character t w:Date x:byte[]"
		values := []string{
			"true", "(byte) -8", "(short) 300", "Integer.MIN_VALUE", "Long.MAX_VALUE", "0.1f", "1e-7", `new BigDecimal("12.25")`, "'é'",
			`"tab\t \\N 'q' \"é😀\"\r\n\\."`, "new java.util.Date(1700000000000L)", "new byte[] {0, 92, -1}",
		}
		assign, show := "", `System.out.println(""`
		for i, name := range "bysilfdnctwx" {
			assign += fmt.Sprintf("output_row.%c = input_row.k == 0 ? null : (%s) (%s);", name,
				[]string{"Boolean", "Byte", "Short", "Integer", "Long", "Float", "Double", "BigDecimal", "Character", "String", "java.util.Date", "byte[]"}[i], values[i])
			if name != 'n' && name != 'x' {
				show += fmt.Sprintf(` + "|" + input_row.%c`, name)
			}
		}
		show += ` + (input_row.n == null ? null : input_row.n.stripTrailingZeros()) + java.util.Arrays.toString(input_row.x));`
		source := []step{rows("k:Integer", "0", "1"), {Type: "tJavaRow", Settings: "CODE: «" + assign + "»", Columns: columns}}
		printer := step{Type: "tJavaRow", Settings: "CODE: «" + show + "»"}
		want := run(t, append(source, printer)...).Exits(0).Lines()
		run(t, append(source, db.step("Output", `TABLE: «"typed"», TABLE_ACTION: "CREATE"`, ""))...).Exits(0)
		run(t, db.step("Input", query("SELECT * FROM typed"), columns), printer).Exits(0).Prints(want...)
	})
}

func TestDynamicColumnKeepsTypes(t *testing.T) {
	onEach(t, "Postgresql", func(t *testing.T, db testDB) {
		db.exec(`CREATE TABLE a (id INT4, "Odd ""name""" VARCHAR(7), price NUMERIC(9,3), day DATE, at TIMESTAMP, zoned TIMESTAMPTZ, clock TIME,
			ok BOOL, raw BYTEA, doc JSONB, key UUID, list INT4[], big INT8)`,
			`INSERT INTO a VALUES (1, 'x', 1.5, '1500-03-01', '2024-01-02 03:04:05.123456', '2024-06-01 12:00:00.000001+05:30', '23:59:58.5',
			true, '\x00ff', '{"a": 1}', gen_random_uuid(), '{1,2}', 9007199254740993), (2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)`)
		source := db.step("Input", query("SELECT * FROM a"), "id:Integer! rest:Dynamic")
		run(t, source, db.step("Output", `TABLE: «"b"», TABLE_ACTION: "CREATE"`, "")).Exits(0)
		const types = "SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute WHERE attnum > 0 AND attrelid = '%s'::regclass ORDER BY attnum"
		db.read(fmt.Sprintf(types, "b")).Prints(db.read(fmt.Sprintf(types, "a")).Lines()...)
		want := db.read("SELECT a::text FROM a ORDER BY id").Lines()
		db.read("SELECT b::text FROM b ORDER BY id").Prints(want...)

		for _, vendor := range []string{"SQLite", "Mysql"} {
			other := newDB(t, vendor)
			run(t, source, other.step("Output", `TABLE: «"a"», TABLE_ACTION: "CREATE"`, "")).Exits(0)
			run(t, other.step("Input", query("SELECT * FROM a"), "all:Dynamic"), other.step("Output", `TABLE: «"b"», TABLE_ACTION: "CREATE"`, "")).Exits(0)
			run(t, other.step("Input", query("SELECT * FROM b"), "all:Dynamic"), db.step("Output", `TABLE: «"b"», TABLE_ACTION: "CLEAR"`, "")).Exits(0)
			db.read("SELECT b::text FROM b ORDER BY id").Prints(want...)
		}
	})
}

func TestInputColumns(t *testing.T) {
	onEach(t, all, func(t *testing.T, db testDB) {
		db.exec(createParts, "INSERT INTO parts VALUES (1, ' 7 '), (2, 'seven')")
		read := func(settings, columns string) storetest.Outcome {
			return run(t, db.step("Input", settings, columns), printRows)
		}
		read(query(allParts), "name rest:Dynamic").Exits(0).Prints(" 7 |1", "seven|2")
		read(query(allParts)+`, TRIM_ALL_COLUMN: "true"`, "a b c").Exits(0).Prints("1|7|", "2|seven|")
		read(query(allParts), "id:Integer n:Integer").Exits(1).Prints("1|7").Says(`"seven" is not a number`, "row 2 of")
		read(query("SELECT 3000000000"), "n:Integer").Exits(1).Says("out of range")
		read(query("SELECT NULL"), "n:Integer!").Exits(1).Says("Null value in non-Nullable column n")
		read(query("SELECT * FROM missing"), "a").Exits(1).Says("missing")
		read(query("SELECT id, '?' FROM parts WHERE name = ?")+`, SET_PREPAREDSTATEMENT_PARAMETERS { PARAMETER_VALUE: «"seven"» }`, "a b").Exits(0).Prints("2|?")
	})
}

func TestStatementForEachRow(t *testing.T) {
	onEach(t, all, func(t *testing.T, db testDB) {
		db.exec(createParts)
		insert := db.step("Row", query("INSERT INTO parts VALUES (?, ?)")+`, SET_PREPAREDSTATEMENT_PARAMETERS {
			PARAMETER_INDEX: "2", PARAMETER_VALUE: "row1.name", PARAMETER_INDEX: "1", PARAMETER_VALUE: "row1.id" }`, "")
		run(t, rows(parts, "1;it's", "1;again", "2;b"), insert, printRows).Exits(3).Says("dropped 1 row").Prints("1|it's", "2|b")
		run(t, rows("id:Integer", "2", "3", "1"),
			db.step("Row", `QUERY: «"SELECT name FROM parts WHERE id = " + row1.id», PROPAGATE_RECORD_SET: "true", RECORD_SET_COLUMN: "found"`, "id:Integer found:Object"),
			step{Type: "tParseRecordSet", Settings: `RECORDSET_FIELD: "found", ATTRIBUTE_TABLE { SCHEMA_COLUMN: "label", VALUE: «"NAME"» }`, Columns: "id:Integer label"},
			printRows).Exits(0).Prints("2|b", "1|it's")
		run(t, db.step("Row", query("DROP TABLE missing"), "")).Exits(3).Says("missing", "without this step")
	})
}

func TestStoredProcedures(t *testing.T) {
	onEach(t, servers, func(t *testing.T, db testDB) {
		db.exec(map[string][]string{
			"Postgresql": {
				"CREATE FUNCTION twice(n INT) RETURNS INT AS $$ SELECT 2 * n $$ LANGUAGE sql",
				"CREATE PROCEDURE split(n INT, INOUT a INT, OUT b TEXT) AS $$ BEGIN a := a + n; b := 'n=' || n; END $$ LANGUAGE plpgsql",
			},
			"Mysql": {
				"CREATE FUNCTION twice(n INT) RETURNS INT DETERMINISTIC RETURN 2 * n",
				"CREATE PROCEDURE split(n INT, INOUT a INT, OUT b TEXT) BEGIN SET a = a + n; SET b = CONCAT('n=', n); END",
			},
		}[db.vendor]...)
		source := rows("n:Integer a:Integer", "1;10", "2;20")
		run(t, source, db.step("SP", `SP_NAME: «"twice"», IS_FUNCTION: "true", RETURN: "a", SP_ARGS { COLUMN: "n" }`, ""), printRows).Exits(0).Prints("1|2", "2|4")
		run(t, source, db.step("SP", `SP_NAME: «"split"», SP_ARGS { COLUMN: "n", TYPE: "IN", COLUMN: "a", TYPE: "INOUT", COLUMN: "b", TYPE: "OUT" }`,
			"n:Integer a:Integer b"), printRows).Exits(0).Prints("1|11|n=1", "2|22|n=2")
	})
}

func TestConnectionByURL(t *testing.T) {
	onEach(t, all, func(t *testing.T, db testDB) {
		url := map[string]string{"Postgresql": "postgresql://" + db.address + "/", "Mysql": "mariadb://" + db.address + "/", "SQLite": "sqlite:"}[db.vendor]
		db.exec(createParts)
		settings := fmt.Sprintf(`URL: «"jdbc:%s%s?user=test&mystery=1"», PASS: «%q», `, url, db.name, db.password)
		run(t, step{Type: "tJDBCInput", Settings: settings + query("SELECT COUNT(*) FROM parts"), Columns: "n"}, printRows).
			Exits(0).Prints("0").Says("have no effect: mystery")
	})
}

func TestFaultsNameTheirCause(t *testing.T) {
	onEach(t, servers, func(t *testing.T, db testDB) {
		read := func(db testDB) storetest.Outcome {
			return run(t, db.step("Input", query(allParts), parts), printRows).Exits(1).Hides(db.password)
		}
		run(t, partsFile(t, 20_000, nil), db.step("Output", intoParts+`TABLE_ACTION: "CREATE"`, "")).Exits(0)
		wrong, absent, silent := db, db, db.through(fault{answerTo: "parts", hang: true})
		wrong.password, absent.name = "wrong-secret", "absent"
		read(wrong).Says("cannot connect", "password")
		read(absent).Says("cannot connect", "absent")
		silent.properties = map[string]string{"Postgresql": "socketTimeout=1", "Mysql": "socketTimeout=1000"}[db.vendor]
		read(silent).Says("did not answer in time")
		read(db.through(fault{down: 1})).Says("cannot connect")
		if lines := read(db.through(fault{down: 200_000})).Says("lost the connection").Lines(); len(lines) == 0 || len(lines) >= 20_000 {
			t.Errorf("%d rows came before the cut", len(lines))
		}
	})
}

func TestReadingAMissingSQLiteFileDoesNotCreateIt(t *testing.T) {
	db := newDB(t, "SQLite")
	run(t, db.step("Input", query("SELECT 1"), "n"), printRows).Exits(1).Says("no such file")
	if left, _ := filepath.Glob(filepath.Join(filepath.Dir(db.name), "*")); len(left) > 0 {
		t.Error("it left", left)
	}
}

func TestAmazonMysqlIsMysql(t *testing.T) {
	t.Parallel()
	input := newDB(t, "Mysql").step("Input", query("SELECT 42 DIV 2"), "half:Integer")
	input.Type = "tAmazonMysqlInput"
	run(t, input, printRows).Exits(0).Prints("21")
}
