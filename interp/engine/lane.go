package engine

import (
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"sort"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// lane is a stage on one worker. It is the component's [component.Traffic].
type lane struct {
	stage *stage
	api   *component.Lane
	// siblings holds the worker's lanes. It is nil on the main lanes, which the first worker uses, and which all
	// workers share, in turn, from the first serial stage on.
	siblings  map[*stage]*lane
	processor component.Processor
	view      *component.Carrier
	ports     []*port

	turn            *turn
	touched         bool
	processed       bool // since the last commit
	fedBySource     bool
	rowsIn, rowsOut int64 // not yet committed
}

// port is one link out of a lane.
type port struct {
	link *component.Link
	to   *lane
	rows int64 // not yet committed
	sent *counter
}

func newLane(st *stage, siblings map[*stage]*lane) *lane {
	l := &lane{stage: st, siblings: siblings}
	n := st.node
	input := &batch.Cursor{Row: new(0)}
	if n.Input != nil && siblings == nil {
		input = st.cursor(n.Input.Row)
	}
	l.api = component.NewLane(n, st.env.Fork(), input, l)
	return l
}

func (l *lane) Sender(links []*component.Link, iterate bool) func(*batch.Batch) {
	var ports, iterations []*port
	for _, link := range links {
		ports = append(ports, &port{link: link, sent: l.stage.tally.counter(link)})
	}
	for _, link := range l.stage.node.Out {
		if iterate && link.Kind == component.IterateLink {
			iterations = append(iterations, &port{link: link, sent: l.stage.tally.counter(link)})
		}
	}
	ports = append(ports, iterations...)
	l.ports = append(l.ports, ports...)
	var part batch.Batch
	return func(b *batch.Batch) {
		t := l.turn
		if b.Len() <= t.batchRows {
			l.send(b, ports, iterate)
			return
		}
		last := t.lastBatch
		for lo := 0; lo < b.Len() && !l.Stopped(); lo += t.batchRows {
			t.lastBatch = last && lo+t.batchRows >= b.Len()
			part.View(b, lo, min(lo+t.batchRows, b.Len()))
			l.send(&part, ports, iterate)
		}
	}
}

func (l *lane) send(b *batch.Batch, ports []*port, main bool) {
	t := l.turn
	if t.rowByRow { // what this component prints comes before what the next one does
		t.flush()
	}
	if l.touch(); main {
		l.rowsOut += int64(b.Len())
	}
	for _, p := range ports {
		if t.failure != nil {
			b = b.Slice(0, sort.Search(b.Len(), func(row int) bool { return b.Origin[row] >= t.failedAt }))
		}
		if b.Len() == 0 {
			break
		}
		l.touch()
		p.rows += int64(b.Len())
		if observe := l.stage.options.Observe; observe != nil && p.link.Kind.CarriesRows() {
			observe(p.link, b)
		}
		if !p.link.Streams() {
			if failure := l.stage.iterate(p.link); failure != nil {
				t.noteFailure(failure, b.Origin[0])
			}
		} else if next := l.target(p); next != nil {
			next.receive(t, b, l)
		}
	}
	if t.eager && l == t.source {
		t.flush()
	}
}

// target returns the lane at the other end of a link. The stage is looked up late, since what follows a blocking
// component begins after it.
func (l *lane) target(p *port) *lane {
	if p.to != nil {
		return p.to
	}
	next := l.stage.stageOf(p.link.Receiver())
	switch {
	case next == nil:
		return nil
	case l.siblings == nil || isSerial(next.node):
		p.to = next.main
	default:
		if l.siblings[next] == nil {
			l.siblings[next] = newLane(next, l.siblings)
		}
		p.to = l.siblings[next]
	}
	return p.to
}

func (l *lane) enter(t *turn) {
	l.turn = t
	l.touch()
}

func (l *lane) touch() {
	if !l.touched {
		l.touched, l.turn.touched = true, append(l.turn.touched, l)
	}
}

func (l *lane) receive(t *turn, in *batch.Batch, from *lane) {
	n := l.stage.node
	if isSerial(n) && !t.acquire() {
		return
	}
	l.enter(t)
	l.fedBySource, l.rowsIn = from == t.source, l.rowsIn+int64(in.Len())
	l.api.Input.Cols, *l.api.Input.Row = in.Cols, 0
	if in.Len() == 1 && from != nil {
		l.api.Place(in.Origin[0])
	}
	l.processed = true
	l.call(in, func() error {
		if l.processor == nil {
			l.start()
		}
		if l.view == nil {
			return l.processor.Process(in)
		}
		view, _ := l.view.View(in) // it has the input's own types, so it cannot fail
		return l.processor.Process(view)
	})
	l.processed = true // again, in case a row that it sent was committed meanwhile
	if l.touch(); t.rowByRow {
		t.flush()
	}
}

func (l *lane) start() {
	switch op := l.stage.op.(type) {
	case component.Laned:
		l.processor = op.NewLane(l.api)
	case component.Processor:
		l.processor = op
	default:
		l.processor = component.PassThrough.NewLane(l.api)
	}
	if view := l.stage.node.View; view != nil {
		l.view = view.For(l.api)
	}
}

// call runs a part of the component that may send rows, and notes its failure against the row that it was on.
func (l *lane) call(in *batch.Batch, part func() error) {
	failure := l.guard(part)
	origin, placed := l.api.Placed()
	if late := l.guard(func() error { l.api.Flush(); return nil }); late != nil {
		failure = late
		origin, placed = l.api.Placed()
	}
	switch {
	case failure == nil:
		return
	case placed:
		failure.placed = failure.Input == "" && failure.Node == l.stage.node
	case in != nil:
		origin = in.Origin[0]
	default: // a source that failed after its last row
		origin = math.MaxInt64 - 1
	}
	l.turn.noteFailure(failure, origin)
}

// guard turns whatever way a component fails into a Failure.
func (l *lane) guard(part func() error) (failure *Failure) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *lang.Throwable:
			failure = l.stage.failure(l.api.Java.Explain(r))
		case lang.Halt:
			failure = l.stage.failure(r.Err)
		case *component.Raised:
			failure = l.stage.failure(r)
		default:
			failure = l.stage.failure(fmt.Errorf("internal error; please report it with this trace: %v\n%s", r, debug.Stack()))
		}
	}()
	if err := part(); err != nil {
		return l.stage.failure(err)
	}
	return nil
}

func (l *lane) commit(t *turn) {
	l.touched = false
	st := l.stage
	if committer, ok := l.processor.(component.Committer); ok && l.processed {
		l.processed = false
		if failure := l.guard(func() error { return committer.Commit(t.cut()) }); failure != nil {
			origin, placed := l.api.Placed()
			if failure.placed = placed; !placed {
				origin = -1
			}
			t.noteFailure(failure, origin)
		}
	}
	st.rowsIn, st.rowsOut, l.rowsIn, l.rowsOut = st.rowsIn+l.rowsIn, st.rowsOut+l.rowsOut, 0, 0
	for _, p := range l.ports {
		if p.rows > 0 {
			if p.sent.Add(p.rows); p.link.Counted {
				st.count(p.link, p.rows)
			}
			p.rows = 0
		}
	}
	if t.recycles && (l != t.source || !t.eager) { // an eager source may hold rows for another output
		l.api.Env.Recycle()
	}
}

func (l *lane) Cursor(row *typed.Row) *batch.Cursor { return l.stage.cursor(row) }

func (l *lane) BatchRows() int {
	if l.turn == nil {
		return l.stage.options.BatchRows
	}
	return l.turn.batchRows
}

func (l *lane) Stopped() bool {
	return l.stage.Ctx.Err() != nil || l.turn != nil && (l.turn.failure != nil || l.turn.stopped.Load())
}

func (l *lane) Recycles() bool { return l.stage.planOf(l.stage.node).recycles }

func (l *lane) MayDefer() bool {
	_, able := l.stage.op.(component.Deferrer)
	return able && !l.turn.rowByRow && !isSerial(l.stage.node) && !triggersBefore(l.stage.node)
}

func (l *lane) LastBatch() { l.turn.lastBatch = true }

func (l *lane) Drop(origin int64, reason error) {
	if l.turn == nil {
		l.stage.dropped(l.stage.node, reason, func() string { return "" })
		l.stage.setErrorMessage(l.stage.node, reason)
		return
	}
	if l.turn.drops = append(l.turn.drops, drop{l.stage.node, origin, reason}); l.turn.eager && l == l.turn.source {
		l.turn.flush()
	}
}

func (l *lane) Sequenced(f func()) bool {
	t, st := l.turn, l.stage
	if !t.holding && !t.waitUntil(func() bool { return st.sequenced == t.chunk || t.next == t.chunk }) {
		return false
	}
	f()
	// Otherwise the next chunk has to wait for this one's commit, since more of its batches may come.
	if l == t.source || l.fedBySource && t.lastBatch {
		t.announce(func() { st.sequenced = t.chunk + 1 })
	}
	return true
}

var errInterrupted = errors.New("interrupted")
