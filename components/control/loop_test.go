package control_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/jobscript/jobscript/components"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp"
)

// loopJob runs a small flow and a triggered subjob in each iteration, and prints a line every so often.
const loopJob = `
addComponent {
  setComponentDefinition { TYPE: "tLoop", NAME: "loop" }
  setSettings { TO: %d }
}
addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "source" }
  setSettings { CODE: 'row1.n = (Integer) globalMap.get("loop_CURRENT_VALUE");' }
  addSchema { addColumn { NAME: "n", TYPE: "id_Integer" } }
}
addComponent {
  setComponentDefinition { TYPE: "tJavaRow", NAME: "label" }
  setSettings { CODE: 'globalMap.put("last", "item " + input_row.n);' }
}
addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "report" }
  setSettings { CODE: 'if ((Integer) globalMap.get("loop_CURRENT_VALUE") %% 10000 == 0) System.err.println(globalMap.get("last"));' }
}
addConnection { TYPE: "ITERATE", SOURCE: "loop", TARGET: "source" }
addConnection { TYPE: "FLOW", NAME: "row1", SOURCE: "source", TARGET: "label" }
addConnection { TYPE: "COMPONENT_OK", SOURCE: "label", TARGET: "report" }
`

func runLoop(tb testing.TB, iterations int, onLine func()) {
	tb.Helper()
	job := interp.Check(&source.File{Name: "loop.job", Text: fmt.Sprintf(loopJob, iterations)}, interp.Options{Catalog: components.All()})
	result, err := job.Run(tb.Context(), interp.RunOptions{Stderr: lineWatcher(onLine)})
	if err != nil || result.ExitCode != 0 {
		tb.Fatal(err, result)
	}
}

type lineWatcher func()

func (w lineWatcher) Write(line []byte) (int, error) {
	w()
	return len(line), nil
}

func TestIterationsTakeConstantMemory(t *testing.T) {
	var live []int64
	runLoop(t, 30_000, func() {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		live = append(live, int64(stats.HeapAlloc))
	})
	if len(live) != 3 || live[2]-live[0] > 100<<10 {
		t.Errorf("live bytes after each 10,000 iterations: %v", live)
	}
}

func BenchmarkIteration(b *testing.B) {
	b.ReportAllocs()
	runLoop(b, b.N, func() {})
}
