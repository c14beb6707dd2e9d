package engine

import (
	"sync"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
)

// pump sends all of a source's rows through its flow.
func (st *stage) pump() *Failure {
	if st.shares[st.node] != nil {
		return st.replay()
	}
	switch op := st.op.(type) {
	case component.Splitter:
		return st.split(op)
	case component.Producer:
		return st.alone(op.Produce)
	}
	// A component that is no source, at the start of a subjob, runs its main part once.
	once := batch.New(st.node.Schema)
	once.AddRow(0)
	return st.alone(func() error {
		st.main.receive(st.main.turn, once, nil)
		return nil
	})
}

// alone runs a source, or an end part, on this goroutine. What it sends is committed at once.
func (st *stage) alone(produce func() error) *Failure {
	t := &turn{schedule: newSchedule(st), source: st.main, eager: true}
	t.locator, _ = st.op.(component.Locator)
	t.start(0)
	st.main.enter(t)
	st.main.call(nil, produce)
	t.commit()
	st.main.turn = nil
	return t.outcome
}

// split has each worker claim a chunk, take it through the flow, and commit it in its turn. Workers start only as
// chunks turn up, so a small file costs no goroutine.
func (st *stage) split(source component.Splitter) *Failure {
	s := newSchedule(st)
	workers := 1
	if !s.rowByRow && !isSerial(st.node) && st.options.Threads > 1 {
		// With spare workers, a core stays busy while a finished chunk waits for its turn.
		workers = st.options.Threads * 2
	}
	var (
		claims  sync.Mutex
		claimed int64
		drained bool
		running sync.WaitGroup
		work    func(l *lane)
	)
	claim := func(t *turn, reader component.ChunkReader) (found bool) {
		claims.Lock()
		defer claims.Unlock()
		if drained || s.stopped.Load() {
			return false
		}
		t.start(claimed)
		t.source.enter(t)
		t.source.call(nil, func() (err error) { found, err = reader.Claim(); return err })
		if claimed++; found && claimed > 1 && workers > 1 {
			workers--
			l := newLane(st, map[*stage]*lane{})
			running.Go(func() { work(l) })
		}
		if drained = !found; drained {
			claims.Unlock()
			t.commit()
			claims.Lock()
		}
		return found
	}
	work = func(l *lane) {
		t := &turn{schedule: s, source: l, eager: s.rowByRow}
		var reader component.ChunkReader
		if failure := l.guard(func() error { reader = source.NewReader(l.api); return nil }); failure != nil {
			s.fail(failure)
			return
		}
		t.locator, _ = reader.(component.Locator)
		for claim(t, reader) {
			l.call(nil, reader.Emit)
			t.commit()
		}
	}
	work(st.main)
	running.Wait()
	st.main.turn = nil
	return s.outcome
}
