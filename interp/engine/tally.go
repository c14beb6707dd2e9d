package engine

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/policy"
)

// LinkCount is how many rows or iterations went along a link.
type LinkCount struct {
	Link *component.Link
	Rows int64
}

// DropCount is how many bad rows a component skipped, with the reasons for the first few.
type DropCount struct {
	Node  *component.Node
	Rows  int64
	First []string
	// Partly says that the rows were delivered, but without some of their data.
	Partly bool
}

// Timing is how long a subjob took in all its runs, with what it started before its end.
type Timing struct {
	Start *component.Node
	Runs  int64
	Took  time.Duration
}

func (t *tally) timed(start *component.Node, began time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	i := slices.IndexFunc(t.timings, func(timing Timing) bool { return timing.Start == start })
	if i < 0 {
		i, t.timings = len(t.timings), append(t.timings, Timing{Start: start})
	}
	t.timings[i].Runs++
	t.timings[i].Took += time.Since(began)
}

// maxShownDrops is how many dropped rows of each component are described.
const maxShownDrops = 10

type counter struct {
	atomic.Int64
	link *component.Link
}

// tally counts for a whole process.
type tally struct {
	mu       sync.Mutex
	counters []*counter // in the order of first use
	byLink   map[*component.Link]*counter
	drops    []DropCount
	failures []*Failure
	timings  []Timing
	lost     atomic.Int64
	losing   atomic.Bool // a job that does not follow Talend has lost rows
}

func (t *tally) counter(link *component.Link) *counter {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byLink == nil {
		t.byLink = map[*component.Link]*counter{}
	}
	if t.byLink[link] == nil {
		t.byLink[link] = &counter{link: link}
		t.counters = append(t.counters, t.byLink[link])
	}
	return t.byLink[link]
}

// links lists the counts of each job in the order of its file.
func (t *tally) links() []LinkCount {
	t.mu.Lock()
	defer t.mu.Unlock()
	var counts []LinkCount
	var jobs []*component.Job
	for _, c := range t.counters {
		if job := c.link.From.Job; !slices.Contains(jobs, job) {
			jobs = append(jobs, job)
			for _, link := range job.Links {
				if used := t.byLink[link]; used != nil {
					counts = append(counts, LinkCount{link, used.Load()})
				}
			}
		}
	}
	return counts
}

// maxKeptFailures bounds the memory of a loop whose child jobs keep failing. All are printed.
const maxKeptFailures = 100

func (t *tally) failed(f *Failure) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.failures) < maxKeptFailures {
		t.failures = append(t.failures, f)
	}
}

func (t *tally) watch(show func([]LinkCount)) (stop func()) {
	if show == nil {
		return func() {}
	}
	done, ticker := make(chan struct{}), time.NewTicker(250*time.Millisecond)
	var watching sync.WaitGroup
	watching.Go(func() {
		for {
			select {
			case <-ticker.C:
				show(t.links())
			case <-done:
				return
			}
		}
	})
	return func() {
		ticker.Stop()
		close(done)
		watching.Wait()
	}
}

func (j *jobRun) dropped(n *component.Node, reason error, place func() string) {
	t := &j.tally
	t.mu.Lock()
	defer t.mu.Unlock()
	_, partly := reason.(component.LostPart) //nolint:errorlint // never wrapped, and unwrapping a bad value formats it
	d := t.dropsOf(n, partly)
	if d.Rows++; d.Rows <= maxShownDrops {
		where := place()
		if where == "" {
			where = n.Span.String()
		}
		what := " dropped a row: "
		if partly {
			what = " dropped data: "
		}
		d.First = append(d.First, j.secrets.hide(where+": "+n.Name+what+reason.Error()))
		j.printf("%s\n", d.First[len(d.First)-1])
	}
}

func (t *tally) dropsOf(n *component.Node, partly bool) *DropCount {
	i := slices.IndexFunc(t.drops, func(d DropCount) bool { return d.Node == n && d.Partly == partly })
	if i < 0 {
		i, t.drops = len(t.drops), append(t.drops, DropCount{Node: n, Partly: partly})
	}
	return &t.drops[i]
}

func (j *jobRun) setErrorMessage(n *component.Node, reason error) {
	j.env.Globals.Set(n.Name+"_ERROR_MESSAGE", j.secrets.hide(component.Message(reason)))
}

func (p *process) result(code int) *Result {
	result := &Result{ExitCode: code, Links: p.tally.links(), Dropped: p.tally.drops, Failures: p.tally.failures, Timings: p.tally.timings, Hide: p.secrets.hide}
	if result.Lost = p.tally.lost.Load(); code == ExitOK && p.tally.losing.Load() {
		result.ExitCode, result.Incomplete = ExitDropped, true
	}
	for _, d := range result.Dropped {
		rows := "rows"
		if d.Rows == 1 {
			rows = "row"
		}
		if d.Partly {
			p.printf("%s dropped data from %d %s\n", d.Node.Name, d.Rows, rows)
		} else {
			p.printf("%s dropped %d %s; a reject link would keep bad rows, and DIE_ON_ERROR would stop at the first\n", d.Node.Name, d.Rows, rows)
		}
		if result.ExitCode == ExitOK && !d.Node.Job.Policy.Has(policy.DroppedRows) {
			result.ExitCode, result.Incomplete = ExitDropped, true
		}
	}
	return result
}
