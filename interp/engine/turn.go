package engine

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/jobscript/jobscript/interp/component"
)

// schedule makes the chunks of one source take effect in their order.
type schedule struct {
	*plan
	stage     *stage
	batchRows int

	mu      sync.Mutex
	changed sync.Cond
	next    int64    // the chunk whose turn it is
	outcome *Failure // once set, nothing more is committed
	stopped atomic.Bool
}

func newSchedule(st *stage) *schedule {
	s := &schedule{plan: st.planOf(st.node), stage: st, batchRows: st.options.BatchRows}
	if s.changed.L = &s.mu; s.rowByRow {
		s.batchRows = 1
	}
	for _, open := range st.open {
		if slices.Contains(s.nodes, open.node) {
			open.sequenced = 0
		}
	}
	return s
}

func (s *schedule) fail(failure *Failure) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.outcome == nil {
		s.outcome = failure
	}
	s.stopped.Store(true)
	s.changed.Broadcast()
}

// maxYields is how often a worker lets others run before it sleeps. Most waits are shorter than waking a thread is.
const maxYields = 200

// waitUntil returns false if the flow failed first.
func (s *schedule) waitUntil(ready func() bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for yields := 0; s.outcome == nil && !ready(); yields++ {
		if yields >= maxYields {
			s.changed.Wait()
			continue
		}
		s.mu.Unlock()
		runtime.Gosched()
		s.mu.Lock()
	}
	return s.outcome == nil
}

func (s *schedule) announce(change func()) {
	s.mu.Lock()
	change()
	s.mu.Unlock()
	s.changed.Broadcast()
}

// turn is one chunk on its way through the flow.
type turn struct {
	*schedule
	source  *lane
	locator component.Locator
	// eager commits after each batch, for a source that runs alone.
	eager bool

	chunk     int64
	holding   bool // every earlier chunk is committed
	lastBatch bool
	touched   []*lane
	drops     []drop
	failure   *Failure
	failedAt  int64 // rows from this origin on are withheld
}

type drop struct {
	node   *component.Node
	origin int64
	reason error
}

func (t *turn) start(chunk int64) {
	t.chunk, t.holding, t.lastBatch, t.failure, t.failedAt = chunk, false, false, nil, math.MaxInt64
}

// acquire waits for the chunk's turn. It returns false if an earlier chunk failed.
func (t *turn) acquire() bool {
	if !t.holding {
		t.holding = t.waitUntil(func() bool { return t.next == t.chunk })
	}
	return t.holding
}

// noteFailure keeps the failure of the earliest row, which is the one that Talend would have met.
func (t *turn) noteFailure(failure *Failure, origin int64) {
	if t.failure == nil || origin < t.failedAt {
		t.failure, t.failedAt = failure, origin
	}
}

func (t *turn) place(origin int64) string {
	switch {
	case origin < 0:
		return ""
	case t.locator != nil:
		return t.locator.Locate(origin)
	}
	return fmt.Sprintf("row %d of %s", origin+1, t.stage.node.Name)
}

// cut is the first origin to leave out. Branches that came before the failing one keep the failing row, as in Talend.
func (t *turn) cut() int64 {
	if t.failedAt == math.MaxInt64 {
		return t.failedAt
	}
	return t.failedAt + 1
}

// flush makes what the lanes have done so far visible.
func (t *turn) flush() {
	if err := t.stage.Ctx.Err(); err != nil && t.failure == nil {
		t.noteFailure(&Failure{Node: t.stage.node, Err: errInterrupted}, math.MaxInt64-1)
	}
	for _, l := range t.touched {
		l.commit(t)
	}
	t.drops = slices.DeleteFunc(t.drops, func(d drop) bool { return d.origin >= t.cut() })
	for i, d := range t.drops {
		t.stage.dropped(d.node, d.reason, func() string { return t.place(d.origin) })
		if i == len(t.drops)-1 || t.drops[i+1].node != d.node { // or else the next one would replace it
			t.stage.setErrorMessage(d.node, d.reason)
		}
	}
	t.touched, t.drops = t.touched[:0], t.drops[:0]
}

// commit ends the chunk.
func (t *turn) commit() {
	if !t.acquire() {
		return
	}
	t.flush()
	if t.failure != nil {
		if t.failure.placed {
			t.failure.Input, t.failure.placed = t.place(t.failedAt), false
		}
		t.fail(t.failure)
		return
	}
	t.announce(func() { t.next++ })
}
