package control_test

import (
	"strings"
	"testing"

	"github.com/jobscript/jobscript/components"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp"
)

func TestDryRunStartsNoProgram(t *testing.T) {
	const script = `
addComponent {
  setComponentDefinition { TYPE: "tSystem", NAME: "run" }
  setSettings { COMMAND: '"no-such-program --force"' }
}
`
	job := interp.Check(&source.File{Name: "system.job", Text: script}, interp.Options{Catalog: components.All()})
	var stderr strings.Builder
	result, err := job.Run(t.Context(), interp.RunOptions{DryRun: true, Stderr: &stderr})
	if err != nil || result.ExitCode != 0 || stderr.String() != "run: would run no-such-program\n" {
		t.Errorf("got %v, %v and %q", result, err, &stderr)
	}
}
