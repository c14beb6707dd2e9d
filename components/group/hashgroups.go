package group

import (
	"sync/atomic"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/rows"
	"github.com/jobscript/jobscript/interp/spill"
)

// hashGroups is the operator of tAggregateRow and tDenormalize. Lanes make and hash their keys at once, and then take
// turns at one table. That keeps every function in input order, and one copy of the groups in the cache.
type hashGroups struct {
	holder
	*table
	// count names the global variable for the number of groups.
	count string

	rowsIn   int64
	overflow atomic.Pointer[overflow]

	finished bool
	unsent   []int32
	sent     int64
	merged   spill.Source // in place of unsent, after an overflow
}

func openHashGroups(n *component.Node, g *grouping, count string) component.Opener {
	n.ReadsOnly(n.Input, g.reads...)
	return func(r *component.Run) (component.Operator, error) {
		h := &hashGroups{holder: newHolder(r), count: count}
		h.table = newTable(g.begin(r), h.holder.space, h.codec)
		return h, nil
	}
}

func (h *hashGroups) NewLane(l *component.Lane) component.Processor {
	var (
		p       probe
		encoded rows.Encoded
	)
	return component.ProcessFunc(func(in *batch.Batch) (err error) {
		p.narrow(h.grouping, in)
		p.prepare(h.grouping, p.Cols[:h.keys])
		isEncoded := h.overflow.Load() != nil
		if isEncoded {
			encoded.Load(h.codec, p.Cols, in.Len())
		}
		l.Sequenced(func() {
			first := h.rowsIn
			position := func(row int) int64 { return first + int64(row) }
			if h.rowsIn += int64(in.Len()); h.overflow.Load() == nil && h.mustOverflow(in.Len()) {
				h.overflow.Store(h.overflowInto(0))
			}
			if o := h.overflow.Load(); o != nil {
				if !isEncoded {
					encoded.Load(h.codec, p.Cols, in.Len())
				}
				o.addRows(p.routes(h.grouping), position, encoded.Row)
			} else if failure := h.add(&p, position); failure != nil {
				l.Place(in.Origin[failure.row])
				err = failure.err
			}
		})
		return err
	})
}

// NewReader is first called before any other thread has started.
func (h *hashGroups) NewReader(l *component.Lane) component.ChunkReader {
	if !h.finished {
		h.finish()
	}
	if h.merged != nil {
		return spill.NewReader(l, h.codec, h.merged, h.output, l.Main.Send)
	}
	return &groupReader{hashGroups: h, lane: l, finisher: h.newFinisher(&l.Env.Arena)}
}

func (h *hashGroups) finish() {
	groups := h.groups.Len()
	if o := h.overflow.Load(); o != nil {
		h.merged, groups = o.finish()
	} else {
		h.unsent = h.order()
	}
	h.finished = true
	h.run.SetGlobal(h.count, int32(groups))
}

// groupReader sends groups from memory, on one of the threads.
type groupReader struct {
	*hashGroups
	lane     *component.Lane
	finisher *finisher
	claimed  []int32
	first    int64
}

func (r *groupReader) Claim() (bool, error) {
	r.claimed, r.unsent = r.cut(r.unsent)
	r.first, r.sent = r.sent, r.sent+int64(len(r.claimed))
	return len(r.claimed) > 0, nil
}

func (r *groupReader) Emit() error {
	out := r.finisher.rows(r.claimed, r.first)
	r.lane.LastBatch()
	r.lane.Main.Send(out)
	return nil
}
