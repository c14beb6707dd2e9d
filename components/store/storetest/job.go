// Package storetest runs small jobs against the test servers, and breaks the connections to them.
package storetest

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jobscript/jobscript/components"
	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp"
	"github.com/jobscript/jobscript/interp/policy"
)

// Server returns a variable that scripts/test.sh sets. Without it the test is skipped, or in CI fails.
func Server(t testing.TB, name string) string {
	t.Helper()
	name = "JOBSCRIPT_TEST_" + name
	if os.Getenv(name) == "" && os.Getenv("CI") != "" {
		t.Fatal(name + " is not set")
	} else if os.Getenv(name) == "" {
		t.Skip(name + " is not set: run scripts/test.sh")
	}
	return os.Getenv(name)
}

// Step is a component of a job. Its settings are written as in Studio, between «guillemets».
type Step = example.Step

// Job is a chain of components, and how to run it.
type Job struct {
	Steps []Step
	// Extra is more of the script, for what is not a chain.
	Extra      string
	DryRun     bool
	LikeTalend policy.LikeTalend
}

// Outcome is how a job went. A job that fails its check has the code 2, and its diagnostics in Stderr.
type Outcome struct {
	t              testing.TB
	Code           int
	Stdout, Stderr string
}

var typedText = regexp.MustCompile(`(?s)«(.*?)»`)

// Run runs the steps.
func Run(t testing.TB, steps ...Step) Outcome {
	t.Helper()
	return Job{Steps: steps}.Run(t)
}

// Run checks and runs the job.
func (j Job) Run(t testing.TB) Outcome {
	t.Helper()
	script := typedText.ReplaceAllStringFunc(example.Script(j.Steps...)+j.Extra, func(text string) string {
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "«", "", "»", "").Replace(text) + `"`
	})
	job := interp.Check(&source.File{Name: "test.job", Text: script}, interp.Options{Catalog: components.All(), Policy: j.LikeTalend})
	var stdout, stderr bytes.Buffer
	for _, d := range job.Diagnostics {
		if d.Severity != source.Hint {
			fmt.Fprintln(&stderr, d)
		}
	}
	if job.Diagnostics.HasErrors() {
		return Outcome{t, 2, "", stderr.String()}
	}
	result, err := job.Run(t.Context(), interp.RunOptions{Stdout: &stdout, Stderr: &stderr, DryRun: j.DryRun})
	if err != nil {
		t.Fatal(err)
	}
	return Outcome{t, result.ExitCode, stdout.String(), stderr.String()}
}

// Exits checks the exit code.
func (o Outcome) Exits(code int) Outcome {
	o.t.Helper()
	if o.Code != code {
		o.t.Fatalf("exit code %d, want %d\n%s", o.Code, code, o.Stderr)
	}
	return o
}

// Prints checks the whole of standard output.
func (o Outcome) Prints(lines ...string) Outcome {
	o.t.Helper()
	if !slices.Equal(o.Lines(), lines) {
		o.t.Errorf("printed:\n%s\nwant:\n%s\n%s", o.Stdout, strings.Join(lines, "\n"), o.Stderr)
	}
	return o
}

// Lines returns standard output.
func (o Outcome) Lines() []string {
	return strings.FieldsFunc(o.Stdout, func(c rune) bool { return c == '\n' })
}

// Says checks that standard error has each text.
func (o Outcome) Says(texts ...string) Outcome {
	o.t.Helper()
	for _, text := range texts {
		if !strings.Contains(o.Stderr, text) {
			o.t.Errorf("standard error lacks %q:\n%s", text, o.Stderr)
		}
	}
	return o
}

// Hides checks that no output has any of the secrets.
func (o Outcome) Hides(secrets ...string) Outcome {
	o.t.Helper()
	for _, secret := range secrets {
		if strings.Contains(o.Stdout+o.Stderr, secret) {
			o.t.Errorf("the output shows %q:\n%s%s", secret, o.Stdout, o.Stderr)
		}
	}
	return o
}

// Numbered is a source of rows id;n from 1 up, with ids that sort as their numbers do.
func Numbered(count int) Step {
	rows := make([]string, count)
	for i := range rows {
		rows[i] = fmt.Sprintf("k%05d;", i+1) + strconv.Itoa(i+1)
	}
	return example.Rows("id n:Integer", rows...)
}

// Rows is a source of rows whose fields are separated by semicolons, and may hold quotes.
func Rows(columns string, rows ...string) Step {
	rows = slices.Clone(rows)
	for i := range rows {
		rows[i] = strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(rows[i])
	}
	return example.Rows(columns, rows...)
}

// Then returns the step, followed by the next one as a subjob of its own.
func Then(step Step) Step {
	step.Link = "COMPONENT_OK"
	return step
}

// Rejecting returns the step, with its REJECT link leading to the next one.
func Rejecting(step Step) Step {
	step.Link = "REJECT"
	return step
}

// Print prints some variables of a component on one line.
func Print(name string, variables ...string) Step {
	for i, variable := range variables {
		variables[i] = `globalMap.get("` + name + "_" + variable + `")`
	}
	return Step{Type: "tJava", Settings: "CODE: «System.out.println(" + strings.Join(variables, ` + " " + `) + ");»"}
}

// Log prints the rows.
var Log = example.Log
