package engine

import (
	"sync"
	"sync/atomic"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func (j *jobRun) newThread() *jobRun {
	thread := *j
	thread.errorCode = nil
	return &thread
}

// together runs each chain on a thread of its own, and waits for the first or for all. The highest code wins.
func (j *jobRun) together(starts []*component.Node, waitForAll bool) (failed bool) {
	type ending struct {
		failed bool
		code   *int
	}
	endings := make(chan ending, len(starts))
	for _, start := range starts {
		thread := j.newThread()
		j.threads.Go(func() {
			failed := thread.chain(start)
			endings <- ending{failed, thread.errorCode}
		})
	}
	for range starts {
		e := <-endings
		if e.code != nil && (j.errorCode == nil || *e.code > *j.errorCode) {
			j.errorCode = e.code
		}
		if failed = failed || e.failed; !waitForAll {
			break
		}
	}
	return failed
}

func (st *stage) Parallelize(waitForAll bool) bool {
	return st.together(targets(st.node, component.Parallelize), waitForAll)
}

// pool runs the iterations of one parallel iterate link.
type pool struct {
	slots   chan struct{}
	running sync.WaitGroup
	failure atomic.Pointer[Failure] // the first; no iteration starts after it
}

// iterate runs one iteration of a link, or starts it if the link is parallel.
func (st *stage) iterate(link *component.Link) *Failure {
	if !link.Threads.IsSet() {
		return st.flow(link.To)
	}
	p := st.pools[link]
	if p == nil {
		var threads int
		if failure := st.main.guard(func() error { threads = link.Threads.Get(st.run); return nil }); failure != nil {
			return failure
		}
		if p = (&pool{slots: make(chan struct{}, max(threads, 1))}); st.pools == nil {
			st.pools = map[*component.Link]*pool{}
		}
		st.pools[link] = p
	}
	p.slots <- struct{}{}
	if failure := p.failure.Load(); failure != nil {
		<-p.slots
		return failure
	}
	iteration := st.snapshot()
	p.running.Go(func() {
		defer func() { <-p.slots }()
		defer iteration.releaseLookups(func(link *component.Link) bool { return link.Reloads })
		if failure := iteration.flow(link.To); failure != nil {
			p.failure.CompareAndSwap(nil, failure)
		}
	})
	return nil
}

// awaitIterations waits for the component's parallel iterations, and returns the failure of one.
func (st *stage) awaitIterations() (failure *Failure) {
	for _, link := range st.node.Out {
		if p := st.pools[link]; p != nil {
			if p.running.Wait(); failure == nil {
				failure = p.failure.Load()
			}
		}
	}
	return failure
}

// snapshot returns the subjob for one parallel iteration: globalMap, the variables and the current rows are as they
// are now, whatever later iterations do to them.
func (s *subjob) snapshot() *subjob {
	thread := s.newThread()
	thread.env = s.env.Fork()
	thread.env.Globals, thread.env.Shared = s.env.Globals.Branch(), s.env.Shared.Branch()
	own := newSubjob(thread)
	for link, op := range s.lookups {
		if !link.Reloads {
			own.lookups[link] = op
		}
	}
	for row, cursor := range s.cursors {
		copied := batch.NewCursor(row.Schema)
		for i, column := range copied.Cols {
			if from := cursor.Cols[i]; *cursor.Row < from.Len() {
				column.Set(0, lang.Detach(from.Get(*cursor.Row)))
			}
		}
		own.cursors[row] = copied
	}
	return own
}
