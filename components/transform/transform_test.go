package transform_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/jobscript/jobscript/components"
	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp"
	"github.com/jobscript/jobscript/interp/component"
)

// chain reads lines such as "17;a,b", splits them, and takes them through most of the family.
func chain(t testing.TB, rows int, last example.Step) *interp.Job {
	t.Helper()
	t.Chdir(t.TempDir())
	var input []byte
	for i := range rows {
		input = fmt.Appendf(input, "%d;red,Green\n", i)
	}
	if err := os.WriteFile("in.txt", input, 0o666); err != nil {
		t.Fatal(err)
	}
	script := example.Script(
		example.Step{Type: "tFileInputFullRow", Settings: `FILENAME: "\"in.txt\""`},
		example.Step{Type: "tExtractDelimitedFields", Columns: "id tags", Settings: `FIELD: "line"`},
		example.Step{Type: "tConvertType", Columns: "id:Integer tags", Settings: `AUTOCAST: "true"`},
		example.Step{Type: "tFilterRow", Settings: `CONDITIONS { INPUT_COLUMN: "id", OPERATOR: ">", RVALUE: "9" }`},
		example.Step{Type: "tNormalize", Settings: `NORMALIZE_COLUMN: "tags"`},
		example.Step{Type: "tReplace", Settings: `SUBSTITUTIONS { INPUT_COLUMN: "tags", SEARCH_PATTERN: "\"gr\"", REPLACE_STRING: "\"s\"", WHOLE_WORD: "false" }`},
		last, example.Log)
	return interp.Check(&source.File{Name: "chain.job", Text: script}, interp.Options{Catalog: components.All()})
}

func TestSameRowsForEveryBatchSizeAndThreadCount(t *testing.T) {
	job := chain(t, 60_000, example.Step{Type: "tSampleRow", Settings: `RANGE: "\"119980,1..2,2..3,70001\""`})
	const want = "10|red\n10|seen\n11|red\n35010|red\n59999|seen\n"
	for _, limits := range []component.Limits{{Threads: 1, BatchRows: 1}, {Threads: 2, BatchRows: 3}, {Threads: 4, BatchRows: 1024}} {
		var printed strings.Builder
		if _, err := job.Run(t.Context(), interp.RunOptions{Stdout: &printed, Stderr: &printed, Limits: limits}); err != nil || printed.String() != want {
			t.Errorf("%+v: %v\n%s", limits, err, &printed)
		}
	}
}

func BenchmarkChainOfMillionRows(b *testing.B) {
	job := chain(b, 1_000_000, example.Step{Type: "tSchemaComplianceCheck"})
	b.ReportAllocs()
	for b.Loop() {
		if result, err := job.Run(b.Context(), interp.RunOptions{}); err != nil || result.ExitCode != 0 {
			b.Fatal(result, err)
		}
	}
}
