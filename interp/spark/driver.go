package spark

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/jobscript/jobscript/interp"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/engine"
)

// Options configure a run on a cluster.
type Options struct {
	Cluster
	// Check is how the job was checked, for workers to do the same.
	Check interp.Options
	// WorkFolder is where workers leave their rows; blank is the working directory. Every executor must see it.
	WorkFolder string
	// Partitions is how many parts the rows are shared out in; zero suits the cluster and the input.
	Partitions int
	// Broadcast is the size of the largest lookup file that each worker loads in full.
	Broadcast int64
}

// maxPartitionSize bounds what one worker reads, unless Partitions is set.
const maxPartitionSize = 512 << 20

// workerMemory stands for a local run's half of the machine, since a machine runs many workers.
const workerMemory = 1 << 30

type driver struct {
	Options
	job *component.Job
	// common is the part of a task that is the same throughout the run.
	common task
	// mu gives the application to one subjob at a time.
	mu          sync.Mutex
	application *application
}

// Run is [interp.Job.Run] with as much of the work as is safe done on a cluster. The job must be from a file.
func Run(ctx context.Context, job *interp.Job, run interp.RunOptions, options Options) (*interp.Result, error) {
	app, err := newApplication(options.Cluster)
	if err != nil {
		return nil, err
	}
	directory, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	work, err := makeWorkFolder(options.WorkFolder)
	if err != nil {
		return nil, fmt.Errorf("cannot make a work folder; name a place for it with --spark-work-dir: %w", err)
	}
	defer os.RemoveAll(work)
	defer app.close()
	d := &driver{Options: options, job: job.Job, application: app, common: task{
		Version: version(), Directory: directory, WorkFolder: work, JobPath: job.Document.File.Name, JobDigest: digest(job.Job),
		Policy: options.Check.Policy, Set: options.Check.Set, Paths: run.Paths, Zone: localZone(), Memory: cmp.Or(run.Memory, workerMemory),
	}}
	run.Distribute = d.distribute
	result, err := job.Run(ctx, run)
	if err == nil && !app.wanted() && run.Stderr != nil {
		fmt.Fprintln(run.Stderr, "nothing ran on Spark: --explain shows the plan")
	}
	return result, err
}

// makeWorkFolder makes a private folder, or one as open as a parent that the user chose for executors of another user.
func makeWorkFolder(parent string) (string, error) {
	absolute, err := filepath.Abs(parent)
	if err != nil {
		return "", err
	}
	work, err := os.MkdirTemp(absolute, ".jobscript-spark-")
	if info, unnamed := os.Stat(parent); err == nil && unnamed == nil {
		_ = os.Chmod(work, info.Mode()) // some file systems have no modes
	}
	return work, err
}

// retreat is a reason, found only at run time, to leave a subjob to the driver. Nothing has been changed by then.
type retreat struct{ error }

func (d *driver) distribute(r *component.Run) (shares map[*component.Node]*engine.Share, err error) {
	if r.Node.Job != d.job {
		return nil, nil
	}
	if p := newPlan(r.Node); len(p.stages) > 0 {
		d.mu.Lock()
		defer d.mu.Unlock()
		shares, err = (&subjob{driver: d, plan: p, run: r}).runStages()
	} else if kindOf(r.Node) == component.Split {
		err = retreat{errors.New(p.reasons[r.Node])}
	}
	if reason, ok := errors.AsType[retreat](err); ok {
		r.Noticef("this subjob runs on the driver: %v", reason)
		return nil, nil
	}
	return shares, err
}

// subjob is one run of the stages of a plan.
type subjob struct {
	*driver
	*plan
	run   *component.Run
	steps int
	// reports has those that count toward the job's numbers, and notices what to say if all goes well.
	reports []report
	notices []string
}

// survey describes the inputs, before the slow start of the cluster. What is wrong with them is left to the driver's own run.
func (s *subjob) survey(t *task) (err error) {
	defer func() {
		if r := recover(); r != nil {
			raised, ok := r.(*component.Raised)
			if !ok {
				panic(r)
			}
			err = raised
		}
	}()
	t.Inputs, t.Environment = map[string]component.InputFile{}, map[string]string{}
	for _, n := range s.distributed() {
		if kindOf(n) == component.Split {
			if t.Inputs[n.Name], err = n.Traits.Partitioning.Stat(s.run); err != nil {
				return err
			}
			for _, name := range t.Inputs[n.Name].Variables {
				t.Environment[name] = os.Getenv(name)
			}
		}
	}
	_, err = s.run.Node.Traits.Partitioning.Divide(s.run, 1)
	return err
}

func (s *subjob) runStages() (map[*component.Node]*engine.Share, error) {
	t := s.common
	t.Subjob, t.Context = s.run.Node.Name, encodeContext(s.plan, s.run.Env.Context)
	if err := s.survey(&t); err != nil {
		return nil, retreat{err}
	}
	cores, err := s.application.cores(s.run.Context())
	if err != nil {
		return nil, err
	}
	t.Partitions = 2 * cores
	for _, input := range t.Inputs {
		t.Partitions = max(t.Partitions, int(input.Size/maxPartitionSize)+1)
	}
	t.Partitions = cmp.Or(s.Partitions, t.Partitions)
	standIns, outputs := map[*component.Node]component.Opener{}, map[*stage]int{}
	for i, st := range s.stages {
		var inputs []channel
		if st.feeder != nil {
			inputs = []channel{{outputs[st.feeder], slices.Index(st.feeder.shuffles, st.head().Input) + 1}}
		}
		reports, err := s.runStage(t, st, inputs)
		if err != nil {
			return nil, err
		}
		for _, n := range st.nodes {
			standIns[n] = st.standIn(n, reports)
		}
		outputs[st], s.reports = s.steps, append(s.reports, reports...)
		s.notices = append(s.notices, fmt.Sprintf("stage %d ran on Spark in %s: %s", i+1, partitions(reports), names(st.nodes)))
		s.notices = append(s.notices, st.orderNotes()...)
	}
	for _, notice := range s.notices {
		s.run.Noticef("%s", notice)
	}
	shares := map[*component.Node]*engine.Share{}
	for _, n := range s.distributed() {
		shares[n] = addUp(n, s.reports)
		shares[n].Open = standIns[n]
	}
	return shares, nil
}

func partitions(reports []report) string {
	if len(reports) == 1 {
		return "1 partition"
	}
	return fmt.Sprintf("%d partitions", len(reports))
}

// runStage prepares the stage's pieces, lookups and sorts, and then runs it. inputs has the rows of its feeder, if any.
func (s *subjob) runStage(t task, st *stage, inputs []channel) (_ []report, err error) {
	if t.Head = st.head().Name; st.feeder == nil {
		if err := s.divide(&t, st.head()); err != nil {
			return nil, err
		}
	}
	for _, j := range st.joins {
		if t.Inputs[j.head().Name].Size <= s.Broadcast {
			continue
		}
		t.Target = slices.Index(s.job.Links, j.Link)
		if err := s.partitionLookup(t, j, inputs); err != nil {
			reason, undivided := errors.AsType[retreat](err)
			if !undivided {
				return nil, err
			}
			s.notices = append(s.notices, fmt.Sprintf("each worker loaded all of the lookup %s: %v", j.Link.Name, reason))
			continue
		}
		inputs, t.Partitioned = slices.Insert(inputs, len(t.Partitioned), channel{s.steps, 1}), append(t.Partitioned, t.Target)
	}
	bounds := map[int][][]byte{}
	for _, link := range st.shuffles {
		if t.Target = slices.Index(s.job.Links, link); kindOf(link.To) == component.ByOrder {
			samples, err := s.step(t, sampling, inputs...)
			if err != nil {
				return nil, err
			}
			bounds[t.Target] = boundsOf(samples, t.Partitions)
		}
	}
	t.Bounds = bounds
	return s.step(t, running, inputs...)
}

// divide cuts a source's input into pieces, each of which knows how many lines and rows come before it.
func (s *subjob) divide(t *task, source *component.Node) (err error) {
	if t.Pieces, err = source.Traits.Partitioning.Divide(s.run, t.Partitions); err != nil {
		return retreat{err}
	} else if len(t.Pieces) == 1 {
		return nil
	}
	measures, err := s.step(*t, measuring)
	for i := 1; i < len(measures); i++ {
		before, more := t.Pieces[i-1].Before, measures[i-1].Extent
		t.Pieces[i].Before = component.Extent{Lines: before.Lines + more.Lines, Rows: before.Rows + more.Rows}
	}
	return err
}

// partitionLookup leaves the rows that each partition of a stage can match as the output of its last step.
func (s *subjob) partitionLookup(main task, j *join, inputs []channel) error {
	lookup := main
	lookup.Head, lookup.Partitioned = j.head().Name, nil
	if err := s.divide(&lookup, j.head()); err != nil {
		return err
	}
	reports, err := s.step(lookup, offering)
	if err != nil {
		return err
	}
	if _, err := s.step(main, asking, inputs...); err != nil {
		return err
	}
	main.Pieces = nil
	if _, err := s.step(main, matching, channel{s.steps, 1}, channel{s.steps - 1, 1}); err != nil {
		return err
	}
	s.reports = append(s.reports, reports...)
	s.notices = append(s.notices, fmt.Sprintf("the lookup %s was read in %s and shared out by key", j.Link.Name, partitions(reports)))
	return nil
}

// step retreats if the job itself failed: only a run in order can tell which row fails first, and what comes before it.
func (s *subjob) step(t task, why purpose, inputs ...channel) (reports []report, err error) {
	s.steps++
	t.Purpose = why
	next := step{
		Number: s.steps, Name: fmt.Sprintf("%s from %s", why, t.Head), Partitions: cmp.Or(len(t.Pieces), t.Partitions), Inputs: inputs,
		Keep: why != measuring && why != sampling && (why != running || len(s.stageAt(t.Head).shuffles) > 0),
	}
	if next.Task, err = json.Marshal(t); err != nil {
		return nil, err
	}
	texts, err := s.application.run(s.run.Context(), next)
	if err != nil {
		return nil, err
	}
	if len(texts) != next.Partitions {
		return nil, fmt.Errorf("%d of %d workers reported: check that %s is jobscript", len(texts), next.Partitions, s.Worker)
	}
	reports = make([]report, len(texts))
	for i, text := range texts {
		if err := json.Unmarshal(text, &reports[i]); err != nil {
			return nil, err
		}
		if reports[i].Failure != "" {
			return nil, retreat{errors.New("a worker met " + reports[i].Failure)}
		}
	}
	return reports, nil
}
