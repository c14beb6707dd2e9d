// Package interp loads, checks and runs Talend jobs.
//
//	job, err := interp.Load("orders.job", interp.Options{Catalog: components.All()})
//	...
//	result, err := job.Run(ctx, interp.RunOptions{Stdout: os.Stdout, Stderr: os.Stderr})
package interp

import (
	"context"
	"fmt"
	"slices"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/check"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/engine"
	"github.com/jobscript/jobscript/parser"
)

type (
	// Options configure a check. Catalog is required.
	Options = check.Options
	// RunOptions configure a run.
	RunOptions = engine.Options
	// Result says how a run went.
	Result = engine.Result
)

// Job is a job that has been checked. It may run if its Diagnostics hold no error, any number of times, at once too.
type Job struct {
	*component.Job
}

// Load reads and checks a job script or a Studio item. The error is only about reading the file.
func Load(path string, options Options) (*Job, error) {
	file, err := parser.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Check(file, options), nil
}

// Check checks a job that is in memory. It touches no data file, network or process.
func Check(file *source.File, options Options) *Job {
	doc, syntax := parser.Parse(file)
	job := check.Check(doc, options)
	if doc.IsItem && syntax.HasErrors() { // the rest of a damaged item would only add noise
		job.Diagnostics = nil
	}
	job.Diagnostics = slices.Concat(syntax, job.Diagnostics).Sorted()
	concealSecrets(job)
	return &Job{job}
}

// Run runs the job until it ends or ctx is cancelled. An error means that it did not start; how it went is in the
// Result's ExitCode.
func (j *Job) Run(ctx context.Context, options RunOptions) (*Result, error) {
	for _, d := range j.Diagnostics {
		if d.Severity == source.Error {
			return nil, fmt.Errorf("the job failed its check: %s", d)
		}
	}
	return engine.Run(ctx, j.Job, options)
}
