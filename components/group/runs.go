package group

import (
	"bytes"
	"fmt"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/rows"
)

var (
	streaming = component.Traits{Mode: component.InOrder, Forgets: true}
	rowCount  = component.Int("ROW_COUNT", "", "How many rows will come. Talend sends the last group at that row, and loses it if the "+
		"number is wrong; here that is a dropped row. Left blank, the last group is sent when the input ends.")
)

// runs is the operator of the components for sorted rows: a group is a run of consecutive rows with the same keys.
type runs struct {
	holder
	table    *table
	finisher *finisher
	rowCount component.Value[int]

	expected, seen int64
	key, previous  []byte
	// numbers has the number of each row's run, which is what the table groups by.
	numbers *batch.Vector
	current int64
	probe   probe
}

func openRuns(n *component.Node, g *grouping) component.Opener {
	count := n.Int("ROW_COUNT")
	g.nested = false
	n.ReadsOnly(n.Input, g.reads...)
	return func(r *component.Run) (component.Operator, error) {
		op := &runs{holder: newHolder(r), rowCount: count, numbers: batch.NewVector(lang.LongType)}
		op.table = newTable(g.begin(r), op.space, op.codec)
		op.finisher = op.table.newFinisher(&r.Env.Arena)
		return op, nil
	}
}

func (r *runs) Process(in *batch.Batch) error {
	if r.seen == 0 { // as late as Talend, since the count often comes from a component that has only just begun
		r.expected = int64(r.rowCount.Or(r.run, -1))
	}
	if due := int(r.expected - r.seen); due > 0 && due <= in.Len() {
		if err := r.take(in.Slice(0, due)); err != nil {
			return err
		}
		r.send([]int32{0}, []int64{in.Origin[due-1]})
		in = in.Slice(due, in.Len())
	}
	return r.take(in)
}

// take adds rows, and sends the groups that they end. Afterwards the table holds only the group of the last row.
func (r *runs) take(in *batch.Batch) error {
	r.probe.narrow(r.table.grouping, in)
	r.numbers.Resize(in.Len())
	// A group is sent with the origin of the row that ends it.
	var ends []int64
	lastStart := 0
	for row := range in.Len() {
		r.key, r.previous = r.previous[:0], r.key
		for _, v := range r.probe.Cols[:r.table.keys] {
			r.key = rows.AppendKey(r.key, v, row, false)
		}
		if r.seen++; r.seen > 1 && !bytes.Equal(r.key, r.previous) {
			r.current, lastStart, ends = r.current+1, row, append(ends, in.Origin[row])
		}
		r.numbers.Null[row], r.numbers.Ints[row] = false, r.current
	}
	all := &batch.Batch{Cols: append(r.probe.Cols[:len(r.probe.Cols):len(r.probe.Cols)], r.numbers), Origin: in.Origin}
	if len(ends) > 0 {
		failure := r.add(all.Slice(0, lastStart))
		if failure != nil {
			ends = ends[:r.table.numbers[failure.row]]
		}
		if r.send(consecutive(len(ends)), ends); failure != nil {
			return r.fail(in.Origin[failure.row], failure)
		}
		r.table.free()
	}
	if failure := r.add(all.Slice(lastStart, in.Len())); failure != nil {
		return r.fail(in.Origin[lastStart+failure.row], failure)
	}
	return nil
}

// add takes the columns that matter, followed by the numbers of the runs.
func (r *runs) add(b *batch.Batch) *rowFailure {
	if b.Len() == 0 {
		return nil
	}
	r.probe.Batch = *b
	r.probe.prepare(r.table.grouping, b.Cols[len(b.Cols)-1:])
	return r.table.add(&r.probe, func(int) int64 { return 0 })
}

func (r *runs) fail(origin int64, failure *rowFailure) error {
	r.run.Place(origin)
	return failure.err
}

func (r *runs) send(groups []int32, origins []int64) {
	out := r.finisher.rows(groups, 0)
	copy(out.Origin, origins)
	r.run.Main.Send(out)
}

func (r *runs) End() error {
	switch {
	case r.seen == 0 || r.seen == r.expected:
	case r.rowCount.IsSet():
		r.run.Drop(-1, fmt.Errorf("the last group is lost, since ROW_COUNT is %d but %d rows came; correct it, or leave it blank", r.expected, r.seen))
	default:
		r.send([]int32{0}, []int64{r.seen - 1})
	}
	return r.holder.End()
}
