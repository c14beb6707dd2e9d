package interp_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/jobscript/jobscript/components"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp"
	"github.com/jobscript/jobscript/interp/engine"
)

const greeting = `
ContextType { NAME: Default, addContextParameter { NAME: who, TYPE: id_String, VALUE: "world" } }
addComponent {
  setComponentDefinition { TYPE: "tFixedFlowInput", NAME: "in" }
  setSettings { VALUES { SCHEMA_COLUMN: "text", VALUE: "\"hello, \" + context.who" } }
  addSchema { NAME: "in", addColumn { NAME: "text", TYPE: "id_String" } }
}
addComponent { setComponentDefinition { TYPE: "tLogRow", NAME: "log" } }
addConnection { TYPE: "FLOW", NAME: "row1", SOURCE: "in", TARGET: "log" }
`

// Load does the same for a file.
func Example() {
	job := interp.Check(&source.File{Name: "greeting.job", Text: greeting}, interp.Options{Catalog: components.All()})
	if job.Diagnostics.HasErrors() {
		log.Fatal(job.Diagnostics)
	}
	result, err := job.Run(context.Background(), interp.RunOptions{
		Params: []engine.Param{{Name: "who", Value: "Go"}},
		Stdout: os.Stdout, Stderr: os.Stderr,
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("exit code", result.ExitCode, "after", result.Links[0].Rows, "row")
	// Output:
	// hello, Go
	// exit code 0 after 1 row
}
