package mapper

import (
	"slices"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/closure"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// A map without effects first tries each batch speculatively: the row loop only decides which rows go where, and the
// output expressions are computed afterwards for many rows at once. If anything throws, the attempt is forgotten and
// the batch is mapped row by row, which finds the row and does what Talend does.

const (
	// window keeps the matches of a lookup, and the intermediate results, in the cache.
	window = 256
	// fewRows is a batch too small to be worth an attempt.
	fewRows = 16
)

// deferred is the expressions of one output that wait for a window of rows.
type deferred struct {
	machine *closure.Machine
	sources []*deferredSource
	stores  []func(offset, n int)
	row     int
	pending int
}

// deferredSource is the main flow or a lookup, with the rows of it that the pending output rows came from.
type deferredSource struct {
	row         *typed.Row
	from        *batch.Cursor
	columns     []int
	rows        [window]int32
	consecutive bool
	// dense shows those rows, from gathered unless they are consecutive.
	dense    *batch.Cursor
	gathered []*batch.Vector
}

func (p *mapper) canDefer(value *typed.Unit) bool {
	if !p.mayDefer || value == nil || !closure.CanLift(value.Expr.Info().Type) {
		return false
	}
	return !slices.ContainsFunc(value.Columns, func(c *typed.Column) bool {
		inBatch := slices.ContainsFunc(p.joiners, func(j *joiner) bool { return j.link.Row == c.Row && j.probesWholeBatch })
		return !inBatch && c.Row != p.lane.Node.Input.Row
	})
}

func newDeferred(p *mapper) *deferred {
	d := &deferred{}
	d.machine = &closure.Machine{Env: p.lane.Env, Cursor: func(row *typed.Row) *batch.Cursor { return d.source(p, row).dense }}
	return d
}

func (d *deferred) add(p *mapper, value *typed.Unit, to *batch.Vector) {
	for _, read := range value.Columns {
		if source := d.source(p, read.Row); !slices.Contains(source.columns, read.Index) {
			source.columns = append(source.columns, read.Index)
		}
	}
	store := d.machine.Lift(value, &d.row)
	d.stores = append(d.stores, func(offset, n int) { store(to, offset, n) })
}

func (d *deferred) source(p *mapper, row *typed.Row) *deferredSource {
	i := slices.IndexFunc(d.sources, func(s *deferredSource) bool { return s.row == row })
	if i < 0 {
		dense := &batch.Cursor{Cols: batch.New(row.Schema).Cols, Row: &d.row}
		i, d.sources = len(d.sources), append(d.sources, &deferredSource{row: row, from: p.lane.Java.Cursor(row), dense: dense, gathered: batch.New(row.Schema).Cols})
	}
	return d.sources[i]
}

// note remembers where the cursors are for one more output row.
func (d *deferred) note() {
	for _, source := range d.sources {
		source.rows[d.pending%window] = int32(*source.from.Row)
	}
	d.pending++
}

// settle computes the pending rows, which end at end.
func (d *deferred) settle(end int) {
	n := d.pending
	if d.pending = 0; n == 0 {
		return
	}
	for _, source := range d.sources {
		first := int(source.rows[0])
		for _, column := range source.columns {
			if source.consecutive {
				source.dense.Cols[column].View(source.from.Cols[column], first, first+n)
			} else {
				source.gathered[column].Gather(source.from.Cols[column], source.rows[:n])
				source.dense.Cols[column].View(source.gathered[column], 0, n)
			}
		}
	}
	for _, store := range d.stores {
		store(end-n, n)
	}
}

// speculate reports whether it has mapped the whole batch.
func (p *mapper) speculate() bool {
	if p.in.Len() < fewRows || p.in.Len() > p.capacity || !p.mayDefer ||
		slices.ContainsFunc(p.joiners, func(j *joiner) bool { return j.probesWholeBatch && !j.whole }) ||
		slices.ContainsFunc(p.writers, func(w *tableWriter) bool { return w.shared }) {
		return false
	}
	p.speculating = true
	attempt := p.mapWindows
	if p.straight != nil {
		attempt = p.straight.mapWindows
	}
	thrown := lang.Try(attempt)
	p.speculating = false
	for _, out := range p.outputs {
		if out.complete = out.rows; thrown != nil {
			out.rows, out.complete = 0, 0
		}
		if out.deferred != nil {
			out.deferred.pending = 0
		}
	}
	return thrown == nil
}

func (p *mapper) mapWindows() {
	input := p.lane.Input.Row
	for start := 0; start < p.in.Len(); start += window {
		for row := start; row < min(start+window, p.in.Len()); row++ {
			if p.row, *input = row, row; p.passes == nil || p.passes() {
				p.join(0, false)
			}
		}
		for _, out := range p.outputs {
			if out.deferred != nil {
				out.deferred.settle(out.rows)
			}
		}
	}
}
