package sqltext

import (
	"fmt"
	"strings"
	"testing"
)

func TestParametersAreFoundOutsideQuotesAndComments(t *testing.T) {
	for syntax, sql := range map[Syntax]string{
		{}:                  `'it''s ?' "?" # /* ? */ -- ?` + "\n '\\' #",
		{Backslashes: true}: "'\\'?' \"?\" `?` 1=#",
		{Brackets: true}:    `[a]]?] #`,
		{Dollars: true}:     `$$?$$ $a$ $$ ? $a$ E'\'?' a[#]`,
	} {
		got, count := syntax.ReplaceParameters(strings.ReplaceAll(sql, "#", "?"), func(int) string { return "#" })
		if got != sql || count != strings.Count(sql, "#") {
			t.Errorf("got %s with %d parameters, want %s", got, count, sql)
		}
	}
}

func TestSelectList(t *testing.T) {
	for sql, want := range map[string]string{
		`select t.a, f(b, c) AS "d e", 1 + x, count(*) n from t`:     "[{a false} {d e false} { false} {n false}]",
		`WITH w AS (SELECT 1, 2) SELECT DISTINCT ON (a) w.* FROM w;`: "[{ true}]",
		`SELECT TOP 5 a IS DISTINCT FROM b, c UNION SELECT 1, 2`:     "[{ false} {c false}]",
		`EXEC report`: "[]",
	} {
		if got := fmt.Sprint(Syntax{}.SelectList(sql)); got != want {
			t.Errorf("%s: got %s, want %s", sql, got, want)
		}
	}
}

func FuzzSyntax(f *testing.F) {
	f.Add(`WITH a AS (SELECT '?') SELECT $x$ ?, "b" FROM c; ROLLBACK TO d -- e`, true, false)
	f.Fuzz(func(t *testing.T, sql string, dollars, backslashes bool) {
		syntax := Syntax{Dollars: dollars, Backslashes: backslashes, Brackets: !dollars}
		syntax.SelectList(sql)
		if got, _ := syntax.ReplaceParameters(sql, func(int) string { return "?" }); got != sql && !strings.Contains(sql, "??") {
			t.Errorf("%q became %q", sql, got)
		}
	})
}
