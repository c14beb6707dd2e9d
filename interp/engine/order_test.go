package engine_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jobscript/jobscript/components/console"
	"github.com/jobscript/jobscript/components/delimited"
	"github.com/jobscript/jobscript/components/mapper"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp"
	"github.com/jobscript/jobscript/interp/check"
	"github.com/jobscript/jobscript/interp/component"
)

// branching has what could depend on the schedule: rejects, a join that multiplies rows, and two outputs, of which the
// second divides by a column.
const branching = `
addComponent { setComponentDefinition { TYPE: tFileInputDelimited, NAME: in }
  setSettings { FILENAME: "\"in.csv\"", CSV_OPTION: true }
  addSchema { NAME: in, addColumn { NAME: n, TYPE: id_Integer } addColumn { NAME: key, TYPE: id_String } addColumn { NAME: d, TYPE: id_Integer } } }
addComponent { setComponentDefinition { TYPE: tFileInputDelimited, NAME: names }
  setSettings { FILENAME: "\"names.csv\"" }
  addSchema { NAME: names, addColumn { NAME: key, TYPE: id_String } addColumn { NAME: name, TYPE: id_String } } }
addComponent { setComponentDefinition { TYPE: tMap, NAME: join }
  addMapperData {
    addInputTable { NAME: name, MATCHINGMODE: ALL_MATCHES, addColumn { NAME: key, EXPRESSION: "row.key" } }
    addOutputTable { NAME: named, addColumn { NAME: text, EXPRESSION: "row.n + row.key + name.name + TAG" } }
    addOutputTable { NAME: numbers, addColumn { NAME: n, TYPE: id_Integer, EXPRESSION: "row.n" } addColumn { NAME: d, TYPE: id_Integer, EXPRESSION: "row.d" } } } }
addComponent { setComponentDefinition { TYPE: tMap, NAME: divide }
  addMapperData { addOutputTable { NAME: quotients, addColumn { NAME: q, TYPE: id_Integer, EXPRESSION: "numbers.n / numbers.d" } } } }
addComponent { setComponentDefinition { TYPE: tFileOutputDelimited, NAME: a } setSettings { FILENAME: "\"out/a\"" } }
addComponent { setComponentDefinition { TYPE: tLogRow, NAME: b } }
addComponent { setComponentDefinition { TYPE: tFileOutputDelimited, NAME: bad } setSettings { FILENAME: "\"out/bad\"" } }
addConnection { TYPE: FLOW, NAME: row, SOURCE: in, TARGET: join }
addConnection { TYPE: REJECT, NAME: rejects, SOURCE: in, TARGET: bad }
addConnection { TYPE: FLOW, NAME: name, LINESTYLE: 8, SOURCE: names, TARGET: join }
addConnection { TYPE: FLOW, NAME: named, SOURCE: join, TARGET: a }
addConnection { TYPE: FLOW, NAME: numbers, SOURCE: join, TARGET: divide }
addConnection { TYPE: FLOW, NAME: quotients, SOURCE: divide, TARGET: b }
`

// writeInputs returns what the two outputs must hold, worked out row by row, if the row zeroAt divides by zero.
func writeInputs(t *testing.T, zeroAt int, tag func(row int) string) (named, quotients string, failingLine int) {
	random := rand.New(rand.NewPCG(1, 1))
	var in, lookup, a, b strings.Builder
	names := map[string][]string{}
	for i := range 300 {
		key := fmt.Sprint("k", random.IntN(200))
		names[key] = append(names[key], fmt.Sprint("N", i))
		fmt.Fprintf(&lookup, "%s;N%d\n", key, i)
	}
	line, written := 1, 0
	for n := range 30_000 {
		key, d := fmt.Sprint("k", random.IntN(220)), 1+random.IntN(9)
		switch {
		case n == zeroAt:
			key, d, failingLine = "none", 0, line
		case random.IntN(50) == 0:
			fmt.Fprintf(&in, "x%d;%s;1\n", n, key)
			line++
			continue
		case random.IntN(20) == 0:
			key = "two\nlines"
		}
		fmt.Fprintf(&in, "%d;\"%s\";%d\n", n, key, d)
		line += 1 + strings.Count(key, "\n")
		matches := names[key]
		if matches == nil {
			matches = []string{"null"}
		}
		for _, name := range matches {
			if written++; zeroAt < 0 || n <= zeroAt {
				fmt.Fprintf(&a, "%d%s%s%s\n", n, key, name, tag(written))
			}
			if zeroAt < 0 || n < zeroAt {
				fmt.Fprintln(&b, n/d)
			}
		}
	}
	for name, text := range map[string]string{"in.csv": in.String(), "names.csv": lookup.String()} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return a.String(), b.String(), failingLine
}

func TestOutputDoesNotDependOnThreadsOrBatches(t *testing.T) {
	catalog := component.Catalog{}
	catalog.Add("", append(append(console.Specs(), delimited.Specs()...), mapper.Specs()...)...)
	for _, c := range []struct {
		name, java string
		tag        func(int) string
		zeroAt     int
	}{
		{"parallel", "'.'", func(int) string { return "." }, -1},
		{"parallel with a fatal row", "'.'", func(int) string { return "." }, 21_000},
		{"with a sequence", `Numeric.sequence(\"s\", 1, 1)`, func(n int) string { return fmt.Sprint(n) }, -1},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			named, quotients, line := writeInputs(t, c.zeroAt, c.tag)
			job := interp.Check(&source.File{Name: "j.job", Text: strings.Replace(branching, "TAG", c.java, 1)}, check.Options{Catalog: catalog})
			firstRejects := ""
			for _, limits := range []component.Limits{{Threads: 1, BatchRows: 1}, {Threads: 1}, {Threads: 4, BatchRows: 1}, {Threads: 4, BatchRows: 3}, {Threads: 4}} {
				var stdout, stderr strings.Builder
				result, err := job.Run(t.Context(), interp.RunOptions{Stdout: &stdout, Stderr: &stderr, Limits: limits})
				if err != nil {
					t.Fatal(err)
				}
				suffix, code := "", 0
				if c.zeroAt >= 0 {
					suffix, code = ".partial", 1
				}
				if result.ExitCode != code || code == 1 && !strings.Contains(stderr.String(), fmt.Sprintf("(in.csv:%d: ", line)) {
					t.Fatalf("%+v: exit code %d, want %d and line %d:\n%s", limits, result.ExitCode, code, line, &stderr)
				}
				a, _ := os.ReadFile(filepath.Join("out", "a"+suffix))
				rejects, _ := os.ReadFile(filepath.Join("out", "bad"+suffix))
				if firstRejects == "" {
					firstRejects = string(rejects)
				}
				if string(a) != named || stdout.String() != quotients || len(rejects) == 0 || string(rejects) != firstRejects {
					t.Fatalf("%+v: the outputs have %d, %d and %d bytes; want %d, %d and %d",
						limits, len(a), stdout.Len(), len(rejects), len(named), len(quotients), len(firstRejects))
				}
			}
		})
	}
}
