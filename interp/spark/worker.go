package spark

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/interp"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/engine"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// worker runs one partition of one step. It checks a copy of the job for itself, and cuts that down to the stage.
type worker struct {
	task
	report
	partition int
	in        *inbox
	out       io.Writer
	job       *component.Job
	stage     *stage
	// counted lists the components that this worker reports on.
	counted []*component.Node
	globals *lang.Globals
	files   []*os.File
	// trouble is a fault of this attempt and not of the job, so that another attempt may succeed.
	trouble error
}

// Work is a worker process: it reads its task and then its rows from in, and writes rows and then its report to out.
// It changes the working directory and the time zone to the driver's. After an error the task is to be tried again.
func Work(ctx context.Context, catalog component.Catalog, in io.Reader, out io.Writer) error {
	buffered := bufio.NewWriter(out)
	w := &worker{in: &inbox{r: in}, out: buffered, report: report{
		Sent: map[int]int64{}, Files: map[string]string{}, Counts: map[string]int32{}, Messages: map[string]string{},
	}}
	text, err := w.in.next(0)
	if err == nil {
		err = json.Unmarshal(text, &w.task)
	}
	switch w.partition = int(w.in.last.Partition); {
	case err != nil:
		return fmt.Errorf("cannot read the task: %w", err)
	case w.Version != version():
		return fmt.Errorf("the worker is version %s and the driver %s: build both from the same source", version(), w.Version)
	case w.Purpose == matching:
		err = w.match()
	default:
		if err = w.load(catalog); err == nil {
			err = w.run(ctx)
		}
	}
	if err != nil {
		return err
	}
	if _, err := io.Copy(io.Discard, in); err != nil { // a run that ended early must not look like a crash
		return err
	}
	if text, err = json.Marshal(w.report); err != nil {
		return err
	}
	return errors.Join(writeFrame(buffered, 0, w.partition, text), buffered.Flush())
}

func unseen(path string) error {
	return fmt.Errorf("an executor cannot see %s as the driver does: keep it unchanged, on storage that every executor mounts at the same path", path)
}

func (w *worker) load(catalog component.Catalog) error {
	if os.Chdir(w.Directory) != nil {
		return unseen(w.Directory)
	}
	if _, err := os.Stat(w.WorkFolder); err != nil {
		return unseen(filepath.Dir(w.WorkFolder))
	}
	if err := w.Zone.adopt(); err != nil {
		return err
	}
	for name, value := range w.Environment {
		_ = os.Setenv(name, value)
	}
	job, err := interp.Load(w.JobPath, interp.Options{Catalog: catalog, Policy: w.Policy, Set: w.Set})
	if err != nil || job.Diagnostics.HasErrors() || !bytes.Equal(digest(job.Job), w.JobDigest) {
		return unseen(w.JobPath + ", with its routines and joblets,")
	}
	w.job = job.Job
	if w.stage = newPlan(w.job.Node(w.Subjob)).stageAt(w.Head); w.stage == nil {
		return errors.New("the worker plans the job differently from the driver: build both from the same source")
	}
	return nil
}

var errEnough = errors.New("the worker has what it came for")

func (w *worker) run(ctx context.Context) error {
	w.cut()
	result, err := engine.Run(ctx, w.job, engine.Options{
		Paths: w.Paths, Values: decodeContext(w.job, w.Context), Limits: component.Limits{Threads: 1, Memory: w.Memory},
	})
	for _, file := range w.files {
		err = errors.Join(err, file.Close())
	}
	if err = errors.Join(err, w.trouble, ctx.Err()); err != nil {
		return err
	}
	switch {
	case len(result.Failures) > 0 && errors.Is(result.Failures[0], errEnough):
	case len(result.Failures) > 0:
		w.Failure = result.Hide(result.Failures[0].Error())
	case result.ExitCode != engine.ExitOK && !result.Incomplete:
		w.Failure = fmt.Sprintf("exit code %d", result.ExitCode)
	default:
		w.count(result)
	}
	return nil
}

func (w *worker) troubled(err error) error {
	if w.trouble == nil {
		w.trouble = err
	}
	return err
}

func (w *worker) outbox(channel int) *outbox {
	return &outbox{w: w.out, channel: channel, blocks: make([][]byte, w.Partitions)}
}

func (w *worker) count(result *engine.Result) {
	for _, count := range result.Links {
		if slices.Contains(w.counted, count.Link.From) && !slices.Contains(w.stage.returns, count.Link) {
			w.Sent[slices.Index(w.job.Links, count.Link)] = count.Rows
		}
	}
	for _, d := range result.Dropped {
		for i, text := range d.First {
			if w.stage.feeder != nil && strings.HasPrefix(text, "row ") { // which is counted from the partition's first
				d.First[i] = fmt.Sprintf("partition %d, %s", w.partition+1, text)
			}
		}
		if slices.Contains(w.counted, d.Node) {
			w.Dropped = append(w.Dropped, dropCount{Component: d.Node.Name, Rows: d.Rows, First: d.First, Partly: d.Partly})
		}
	}
	for _, n := range w.counted {
		for _, global := range n.Globals() {
			switch value := w.globals.Value(global.Name).(type) {
			case int32:
				w.Counts[global.Name] = value
			case string:
				w.Messages[global.Name] = value
			}
		}
	}
}
