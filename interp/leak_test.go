package interp_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/jobscript/jobscript/components"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp"
	"github.com/jobscript/jobscript/interp/component"
)

const spillsAndDivides = `
addComponent { setComponentDefinition { TYPE: tFileInputDelimited, NAME: in } setSettings { FILENAME: "\"in.csv\"" }
  addSchema { addColumn { NAME: n, TYPE: id_Integer } } }
addComponent { setComponentDefinition { TYPE: tSortRow, NAME: sort } setSettings { CRITERIA { COLNAME: n, ORDER: desc } } }
addComponent { setComponentDefinition { TYPE: tMap, NAME: divide }
  addMapperData { addOutputTable { NAME: quotients, addColumn { NAME: q, TYPE: id_Integer, EXPRESSION: "1 / (sorted.n - 1000)" } } } }
addComponent { setComponentDefinition { TYPE: tLogRow, NAME: log } }
addConnection { TYPE: FLOW, NAME: row, SOURCE: in, TARGET: sort }
addConnection { TYPE: FLOW, NAME: sorted, SOURCE: sort, TARGET: divide }
addConnection { TYPE: FLOW, NAME: quotients, SOURCE: divide, TARGET: log }
`

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(text []byte) (int, error) { return f(text) }

func TestAFailedRunLeavesNothingBehind(t *testing.T) {
	t.Chdir(t.TempDir())
	var rows []byte
	for n := range 300_000 {
		rows = fmt.Appendln(rows, n)
	}
	if err := os.WriteFile("in.csv", rows, 0o666); err != nil {
		t.Fatal(err)
	}
	job := interp.Check(&source.File{Name: "j.job", Text: spillsAndDivides}, interp.Options{Catalog: components.All()})
	for message, onOutput := range map[string]func(cancel func()) error{
		"/ by zero":   func(func()) error { return nil },
		"interrupted": func(cancel func()) error { cancel(); return nil },
		"closed pipe": func(func()) error { return io.ErrClosedPipe },
	} {
		ctx, cancel := context.WithCancel(t.Context())
		goroutines, files, stderr := runtime.NumGoroutine(), openFiles(), &strings.Builder{}
		result, err := job.Run(ctx, interp.RunOptions{
			Stdout: writerFunc(func(text []byte) (int, error) { return len(text), onOutput(cancel) }), Stderr: stderr,
			Limits: component.Limits{Threads: 4, Memory: 1 << 20},
		})
		if err != nil || result.ExitCode != 1 || !strings.Contains(stderr.String(), message) {
			t.Fatalf("want %q and exit code 1, got %+v, %v:\n%s", message, result, err, stderr)
		}
		// A goroutine that has said it is done may not have gone yet.
		for tries := 0; runtime.NumGoroutine() > goroutines || openFiles() > files; tries++ {
			if time.Sleep(time.Millisecond); tries == 5000 {
				t.Fatalf("%q left %d goroutines and %d open files", message, runtime.NumGoroutine()-goroutines, openFiles()-files)
			}
		}
		cancel()
	}
}

// openFiles is 0 where there is no /proc.
func openFiles() int {
	files, _ := os.ReadDir("/proc/self/fd")
	return len(files)
}
