package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/engine"
	"github.com/jobscript/jobscript/interp/workspace"
)

// runReport is the JSON of run --report.
type runReport struct {
	Job      string          `json:"job"`
	DryRun   bool            `json:"dryRun"`
	ExitCode int             `json:"exitCode"`
	Started  time.Time       `json:"started"`
	Seconds  float64         `json:"seconds"`
	Links    []linkReport    `json:"links"`
	Subjobs  []subjobReport  `json:"subjobs"`
	Dropped  []droppedReport `json:"dropped"`
	LostRows int64           `json:"lostRows"`
	Errors   []string        `json:"errors"`
}

type linkReport struct {
	Name string `json:"name"`
	From string `json:"from"`
	To   string `json:"to"`
	Rows int64  `json:"rows"`
}

type subjobReport struct {
	Job     string  `json:"job"`
	Start   string  `json:"start"`
	Runs    int64   `json:"runs"`
	Seconds float64 `json:"seconds"`
}

type droppedReport struct {
	Job       string   `json:"job"`
	Component string   `json:"component"`
	Rows      int64    `json:"rows"`
	Partly    bool     `json:"partly"`
	First     []string `json:"first"`
}

func newRunReport(path string, dryRun bool) *runReport {
	name, _ := workspace.NameOf(path)
	return &runReport{Job: name, DryRun: dryRun, Started: time.Now()}
}

func (r *runReport) add(top *component.Job, result *engine.Result) {
	for _, count := range result.Links {
		r.Links = append(r.Links, linkReport{linkName(top, count.Link), count.Link.From.Name, count.Link.To.Name, count.Rows})
	}
	for _, timing := range result.Timings {
		r.Subjobs = append(r.Subjobs, subjobReport{timing.Start.Job.Name, timing.Start.Name, timing.Runs, timing.Took.Seconds()})
	}
	for _, d := range result.Dropped {
		r.Dropped = append(r.Dropped, droppedReport{d.Node.Job.Name, d.Node.Name, d.Rows, d.Partly, d.First})
	}
	for _, failure := range result.Failures {
		r.Errors = append(r.Errors, result.Hide(failure.Error()))
	}
	r.LostRows = result.Lost
}

// around writes the report however the run ends. It empties the file first, so that a path that cannot be written stops
// the job from starting, and a killed run leaves no earlier report to be taken for its own.
func (r *runReport) around(path string, run func() error) error {
	file, err := os.Create(path)
	if err != nil {
		return fmt.Errorf("--report: %w", err)
	}
	outcome := run()
	if code, reported := errors.AsType[exitCode](outcome); reported {
		r.ExitCode = int(code)
	} else if outcome != nil {
		r.ExitCode, r.Errors = engine.ExitUsage, append(r.Errors, outcome.Error())
	}
	r.Seconds = time.Since(r.Started).Seconds()
	err = json.MarshalWrite(file, r, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if _, ending := file.WriteString("\n"); errors.Join(err, ending, file.Close()) != nil {
		fmt.Fprintf(os.Stderr, "jobscript: --report: %s could not be written in full\n", path)
		if outcome == nil {
			return exitCode(engine.ExitFailed)
		}
	}
	return outcome
}
