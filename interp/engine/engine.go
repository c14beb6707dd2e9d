// Package engine runs a checked job: its subjobs in Talend's order, and each flow in batches on all threads wherever
// nobody could tell.
package engine

import (
	"cmp"
	"context"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/paths"
)

// Options configure a run. The zero value runs the default context on all cores and prints nothing.
type Options struct {
	// Context names the context to use, and Params overrides its variables, later ones winning.
	Context string
	Params  []Param
	Paths   paths.Map
	// Stdout gets what the job prints; Stderr gets failures and dropped rows.
	Stdout, Stderr io.Writer
	DryRun         bool
	// Timed asks for the Timings of the result.
	Timed bool
	component.Limits
	// Watch is called on a goroutine of its own, a few times a second, with the counts so far.
	Watch func([]LinkCount)
	// Observe is called with each batch that goes along a link, in order, so each flow runs on one thread. Check the
	// job with EveryColumn. The flows of a multi-threaded job still call it at the same time.
	Observe func(*component.Link, *batch.Batch)
	// Distribute is offered each subjob, by the Run of its start, before any of it begins. It may have other processes
	// do the work of some components.
	Distribute func(*component.Run) (map[*component.Node]*Share, error)
	// Values gives context variables their values as they are, over Params.
	Values map[string]lang.Object
}

// Param is the text of one context variable.
type Param = component.Param

// The exit codes, besides a tDie's own.
const (
	ExitOK      = 0
	ExitFailed  = 1
	ExitUsage   = 2
	ExitDropped = 3
)

// Result says how a run went.
type Result struct {
	ExitCode int
	// Incomplete says that the job finished, but lost rows or skipped a step. It tells ExitDropped from a job's own 3.
	Incomplete bool
	// Failures were also printed to Stderr. The job may have handled some with error triggers.
	Failures []*Failure
	Links    []LinkCount
	// Dropped counts the bad rows that were skipped.
	Dropped []DropCount
	// Lost counts the good rows that were sent and then undone, such as by closing a connection without a commit.
	Lost int64
	// Timings has an item for each subjob that ran, in the order of first end.
	Timings []Timing
	// Hide masks the run's secrets in a text.
	Hide func(string) string
}

// defaultBatchRows is more than a chunk of a file usually holds, so that a chunk is one batch.
const defaultBatchRows = 8192

// process is what a job shares with its children.
type process struct {
	*lang.Process
	options Options
	tally   tally
	secrets secrets
	plans   sync.Map // of each source's *plan
	// unsetVariables holds the environment variables that have been reported as missing.
	unsetVariables sync.Map
	// haltAll ends every job of the run.
	haltAll     context.CancelCauseFunc
	interrupted sync.Once // reports Ctrl-C
	// refusedData says that some job failed where Talend would not have, which no trigger can make good.
	refusedData atomic.Bool
}

// Run runs a job that passed its check. It returns an error, and runs nothing, only if the options do not fit the job.
func Run(ctx context.Context, job *component.Job, options Options) (*Result, error) {
	options.Threads = cmp.Or(options.Threads, runtime.GOMAXPROCS(0))
	if options.Observe != nil {
		options.Threads = 1
	}
	options.BatchRows = cmp.Or(options.BatchRows, defaultBatchRows)
	ctx, halt := context.WithCancelCause(ctx)
	defer halt(nil)
	p := &process{Process: lang.NewProcess(ctx, cmp.Or(options.Stdout, io.Discard), cmp.Or(options.Stderr, io.Discard)), options: options}
	p.Paths, p.DryRun, p.haltAll = options.Paths, options.DryRun, halt
	j := p.newJob(p.Process, halt, job)
	if err := j.loadContext(options.Context, options.Params, options.Values); err != nil {
		return nil, err
	}
	stopWatching := p.tally.watch(options.Watch)
	code := j.run().ExitCode
	p.Finish()
	if code == ExitOK && p.refusedData.Load() {
		code = ExitFailed
	}
	stopWatching()
	if err := p.Out.Flush(); err != nil && code == ExitOK {
		p.printf("error: cannot write to standard output: %v\n", err)
		code = ExitFailed
	}
	return p.result(code), nil
}
