package database

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// No SQL Server or Oracle runs in the tests, so these hold their statements to the vendors' syntax.
func TestStatementsOfVendorsWithoutAServer(t *testing.T) {
	schema := batch.Schema{batch.NewColumn("id", lang.IntType), batch.NewColumn("level", lang.StringType), batch.NewColumn("a]t", lang.DateType)}
	schema[0].Key, schema[1].Length = true, 20
	table, columns := tableName{"hr", "people"}, tableColumns(schema)
	for d, want := range map[*Dialect][]string{
		mssql(): {
			`CREATE TABLE [hr].[people] ([id] INT NOT NULL, [level] NVARCHAR(20), [a]]t] DATETIME2, PRIMARY KEY ([id]))`,
			`INSERT INTO [hr].[people] ([id], [level], [a]]t]) VALUES (@p1, @p2, @p3)`,
			`UPDATE [hr].[people] SET [level] = @p1, [a]]t] = @p2 WHERE ([id] = @p3 OR [id] IS NULL AND @p4 = 1)`,
			`DECLARE @result SQL_VARIANT; EXEC @result = f @p1; SELECT @result`,
		},
		oracle(): {
			`CREATE TABLE "HR"."PEOPLE" ("ID" NUMBER(10) NOT NULL, "level" VARCHAR2(20), "A]T" TIMESTAMP, PRIMARY KEY ("ID"))`,
			`INSERT INTO "HR"."PEOPLE" ("ID", "level", "A]T") VALUES (:1, :2, :3)`,
			`UPDATE "HR"."PEOPLE" SET "level" = :1, "A]T" = :2 WHERE ("ID" = :3 OR "ID" IS NULL AND :4 = 1)`,
			`SELECT f(:1) FROM DUAL`,
		},
	} {
		action, err := d.newDataAction("UPDATE_OR_INSERT", table, columns, matching{nulls: true}, "")
		if err != nil {
			t.Fatal(err)
		}
		function, err := d.call("f", true, false, []argument{{column: &schema[0], out: -1, sends: true}}, false)
		if err != nil {
			t.Fatal(err)
		}
		for i, sql := range []string{d.createTable(table, "", columns), action.insert.single().sql, action.update.sql, function.main.sql} {
			if got, _ := d.syntax.ReplaceParameters(sql, d.parameter); got != want[i] {
				t.Errorf("got  %s\nwant %s", got, want[i])
			}
		}
	}
}

func TestURLs(t *testing.T) {
	for url, want := range map[string]string{
		"jdbc:sqlserver://db:1444;encrypt=true":          "sqlserver://u:p@db:1444?app+name=jobscript&database=&encrypt=true",
		`jdbc:jtds:sqlserver://db/shop;instance=EXPRESS`: "sqlserver://u:p@db/EXPRESS?app+name=jobscript&database=shop",
		"jdbc:oracle:thin:@db:1521:XE":                   "SID=XE",
		"jdbc:oracle:thin:@//db:1522/sales":              "oracle://u:p@db:1522/sales?",
	} {
		a, err := parseURL(url)
		if err != nil {
			t.Fatal(err)
		}
		a.user, a.password = "u", "p"
		if got, err := map[*Dialect]func(*address) (string, error){mssql(): mssqlURL, oracle(): oracleURL}[a.dialect](a); err != nil || !strings.Contains(got, want) {
			t.Errorf("%s gives %s (%v), want %s", url, got, err, want)
		}
	}
}

func TestTimestampsSurviveTheirText(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, name := range []string{"UTC", "America/St_Johns", "Europe/Amsterdam"} {
		zone, err := time.LoadLocation(name)
		if err != nil {
			t.Fatal(err)
		}
		for range 2000 {
			want := lang.Date{Millis: random.Int64N(3e13) - 2e13, Nanos: random.Int32N(2) * random.Int32N(1e6)}
			text := string(appendTimestamp(nil, want, zone, true))
			if got, err := parseTimestamp(text, zone); err != nil || got != want {
				t.Fatalf("%s gives %v (%v), want %v", text, got, err, want)
			}
		}
	}
}

func FuzzTextFromOutside(f *testing.F) {
	for _, text := range []string{"2024-01-02T03:04:05.6+07:30", "12:00:00", "2024-01-02 03:04", "jdbc:oracle:thin:a/b@c:1:d", "jdbc:mysql://[::1]:3/d?a=%20"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = parseTimestamp(text, time.UTC)
		if a, err := parseURL(text); err == nil && a.dialect == nil {
			t.Error("a URL without a vendor was accepted")
		}
	})
}
