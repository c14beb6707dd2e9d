package mapper_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/jobscript/jobscript/components/console"
	"github.com/jobscript/jobscript/components/delimited"
	"github.com/jobscript/jobscript/components/mapper"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp"
	"github.com/jobscript/jobscript/interp/component"
)

var expressions = map[string][]string{
	"String": {
		`m.s + l.s + m.n`, `m.s.toUpperCase() + m.d`, `StringHandling.UPCASE(l.s)`, `m.n == null ? l.s : "n" + m.n`, `String.valueOf(m.x)`,
		`m.s.substring(0, 1).concat("é")`, `TalendDate.formatDate("d.M", new Date(m.k * 86400000L))`, `"fixed"`, `null`, `m.k`, `m.x`, `(String) (Object) m.s`,
		`new StringBuilder().append(m.k).reverse().toString()`, `m.s.split("b")[0]`,
	},
	"Integer":    {`m.k * 2 + l.k`, `m.n`, `m.n + 1`, `l.s.length()`, `m.k / (m.k - 7)`, `StringHandling.LEN(m.s)`, `(int) m.x.doubleValue()`, `m.s.charAt(0) + 0`, `l.k`},
	"Double":     {`m.x * m.k`, `Math.sqrt(m.k)`, `m.n`, `m.k > 3 ? m.x : null`},
	"Boolean":    {`m.s == l.s`, `m.n != null && m.n > 2`, `Relational.ISNULL(m.s)`, `m.d.signum() > 0`},
	"BigDecimal": {`m.d.multiply(new BigDecimal(m.k))`, `m.d.setScale(1, BigDecimal.ROUND_HALF_UP)`, `m.k`},
}

func randomJob(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	nulls := []int{3, 400, 1 << 30}[random.IntN(3)] // how rare they are
	value := func(text string) string {
		if random.IntN(nulls) == 0 {
			return ""
		}
		return text
	}
	var main, lookup, columns strings.Builder
	for range 700 {
		fmt.Fprintf(&main, "%d;%s;%s;%s;%s\n", 7*min(nulls/400, 1)+1+random.IntN(12), value(pick("abc", "É", "b")), value(pick("1", "5")), value("2.5"), value(pick("1.25", "-3")))
	}
	for k := range 15 + random.IntN(10) {
		fmt.Fprintf(&lookup, "%d;%s\n", k, value("abc"))
	}
	joined := random.IntN(2) == 0
	for i := 0; i < 3; {
		kind := pick("String", "String", "Integer", "Double", "Boolean", "BigDecimal")
		if e := pick(expressions[kind]...); joined || !strings.Contains(e, "l.") {
			fmt.Fprintf(&columns, "addColumn { NAME: c%d, TYPE: id_%s, NULLABLE: true, EXPRESSION: %q }\n", i, kind, e)
			i++
		}
	}
	source := func(name, rows, columns string) string {
		return fmt.Sprintf(`addComponent { setComponentDefinition { TYPE: tFixedFlowInput, NAME: %s } setSettings { USE_INLINECONTENT: true, INLINECONTENT: %q }
			addSchema { addColumn { NAME: k, TYPE: id_Integer } addColumn { NAME: s } %s } }
			addConnection { TYPE: FLOW, NAME: %[1]s, SOURCE: %[1]s, TARGET: map }`, name, rows, columns)
	}
	job, table := source("m", main.String(), `addColumn { NAME: n, TYPE: id_Integer, NULLABLE: true }
		addColumn { NAME: x, TYPE: id_Double, NULLABLE: true } addColumn { NAME: d, TYPE: id_BigDecimal }`), ""
	if joined {
		job += source("l", lookup.String(), "")
		table = fmt.Sprintf(`addInputTable { NAME: l, ISINNERJOIN: %s, addColumn { NAME: k, EXPRESSION: %q } }`, pick("true", "false", "false"), pick("m.k", "m.k + m.n"))
	}
	return job + fmt.Sprintf(`addComponent { setComponentDefinition { TYPE: tMap, NAME: map } setSettings { DIE_ON_ERROR: %s, ENABLE_AUTO_CONVERT_TYPE: true }
		addMapperData { addInputTable { NAME: m } %s addOutputTable { NAME: out, ACTIVATEEXPRESSIONFILTER: true, EXPRESSIONFILTER: %q %s } } }
		addComponent { setComponentDefinition { TYPE: tLogRow, NAME: log } } addConnection { TYPE: FLOW, NAME: out, SOURCE: map, TARGET: log }`,
		pick("true", "false"), table, pick("", "", "m.k % 3 > 0", "m.n > 2"), &columns)
}

// Batches of one row are never mapped speculatively, so they show what the closures give.
func TestDeferredExpressionsEqualRowByRowOnes(t *testing.T) {
	catalog := component.Catalog{}
	catalog.Add("", append(append(console.Specs(), delimited.Specs()...), mapper.Specs()...)...)
	random := rand.New(rand.NewPCG(1, 1))
	codes := map[int]int{}
	for range 300 {
		script := randomJob(random)
		job := interp.Check(&source.File{Name: "j.job", Text: script}, interp.Options{Catalog: catalog})
		run := func(rows int) string {
			var printed, complaints strings.Builder
			result, err := job.Run(t.Context(), interp.RunOptions{Stdout: &printed, Stderr: &complaints, Limits: component.Limits{BatchRows: rows}})
			if err != nil {
				t.Fatal(err)
			}
			codes[result.ExitCode]++
			return complaints.String() + printed.String()
		}
		if want := run(1); run(0) != want || run(300) != want {
			t.Fatalf("%s\ngives\n%.600s\nand row by row\n%.600s", script[strings.Index(script, "TYPE: tMap"):], run(0), want)
		}
	}
	if codes[0] == 0 || codes[1] == 0 || codes[3] == 0 {
		t.Errorf("the jobs should finish, fail and drop rows; their exit codes were %v", codes)
	}
}
