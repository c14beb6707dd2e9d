package components_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jobscript/jobscript/components"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp"
	"github.com/jobscript/jobscript/interp/component"
)

// TestExamples holds the reference to what it shows: each component's example checks cleanly and prints what it says.
func TestExamples(t *testing.T) {
	catalog := components.All()
	for _, name := range catalog.Names() {
		if spec := catalog[name]; spec.Name == name {
			t.Run(name, func(t *testing.T) { runExample(t, spec, catalog) })
		}
	}
}

func runExample(t *testing.T, spec *component.Spec, catalog component.Catalog) {
	example := spec.Example
	if spec.Doc == "" || !strings.Contains(example.Script, `"`+spec.Name+`"`) {
		t.Fatal("the component needs a Doc, and an Example that uses it")
	}
	t.Chdir(t.TempDir())
	for name, content := range example.Files {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	file := &source.File{Name: "example.job", Text: example.Script}
	job := interp.Check(file, interp.Options{Catalog: catalog})
	for _, d := range job.Diagnostics {
		if d.Severity != source.Hint {
			t.Error(d)
		}
	}
	if t.Failed() {
		return
	}
	if example.Needs != "" {
		job = interp.Check(file, interp.Options{Catalog: catalog, Set: overrides(job, serve(t, spec))})
	}
	var stdout, stderr strings.Builder
	result, err := job.Run(t.Context(), interp.RunOptions{Stdout: &stdout, Stderr: &stderr})
	if err != nil {
		t.Fatal(err)
	}
	if stdout.String() != example.Prints || result.ExitCode != example.ExitCode {
		t.Errorf("exit code %d; printed:\n%s\nwant:\n%s\nstandard error:\n%s", result.ExitCode, &stdout, example.Prints, &stderr)
	}
}
