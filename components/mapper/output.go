package mapper

import (
	"slices"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// output collects the rows of one link.
type output struct {
	*component.Output
	own []*batch.Vector
	// copies gives the main column that each column is a plain copy of, or -1. Those are filled in when the rows are sent.
	copies   []int
	mainRows []int32
	origins  []int64
	// rows counts those written, and complete those that can no longer be cancelled.
	rows, complete int
	sending        batch.Batch
	deferred       *deferred // nil if every expression runs row by row
}

func newOutput(to *component.Output) *output {
	return &output{Output: to, own: batch.New(to.Schema).Cols, copies: slices.Repeat([]int{-1}, len(to.Schema))}
}

func (o *output) reserve(rows int) {
	o.mainRows = batch.Resized(o.mainRows, rows)
	for i, v := range o.own {
		if o.copies[i] < 0 {
			v.Resize(rows)
		}
	}
}

func (o *output) flush(in *batch.Batch) {
	rows := o.mainRows[:o.complete]
	if o.rows, o.complete = 0, 0; len(rows) == 0 {
		return
	}
	everyRowOnce := len(rows) == in.Len()
	for i, row := range rows {
		if int(row) != i {
			everyRowOnce = false
			break
		}
	}
	if o.sending.Origin, o.sending.Cols = in.Origin, append(o.sending.Cols[:0], o.own...); !everyRowOnce {
		o.origins = batch.Gathered(o.origins, in.Origin, rows)
		o.sending.Origin = o.origins
	}
	for i, v := range o.own {
		switch from := o.copies[i]; {
		case from < 0:
			v.Resize(len(rows))
		case everyRowOnce:
			o.sending.Cols[i] = in.Cols[from]
		default:
			v.Gather(in.Cols[from], rows)
		}
	}
	o.Send(&o.sending)
}

// tableWriter is an output table on one lane.
type tableWriter struct {
	*outputTable
	output *output
	passes func() bool
	shared bool // its link takes other tables' rows too
	// stores always run for each row; deferrable ones only when the batch is not being mapped speculatively.
	stores, deferrable []func()
}

// newTableWriter leaves plain copies to the output if the table is alone on its link.
func (p *mapper) newTableWriter(table *outputTable, out *output, alone bool) *tableWriter {
	l := p.lane
	w := &tableWriter{outputTable: table, output: out, passes: compileFilter(l, table.filter), shared: !alone}
	cursor := &batch.Cursor{Cols: out.own, Row: &out.rows}
	for i, value := range table.values {
		if from := copiedColumn(value, l.Node.Input.Row); from >= 0 && alone {
			out.copies[i] = from
		} else if alone && p.canDefer(value) {
			w.deferrable = append(w.deferrable, compileValue(l, value, cursor, i))
			if out.deferred == nil {
				out.deferred = newDeferred(p)
			}
			out.deferred.add(p, value, out.own[i])
		} else {
			w.stores = append(w.stores, compileValue(l, value, cursor, i))
		}
	}
	return w
}

func (w *tableWriter) write(mainRow int, speculating bool) {
	if out := w.output; out != nil {
		for _, store := range w.stores {
			store()
		}
		if !speculating {
			for _, store := range w.deferrable {
				store()
			}
		} else if out.deferred != nil {
			out.deferred.note()
		}
		out.mainRows[out.rows] = int32(mainRow)
		out.rows++
	}
}

// copiedColumn returns the column of row that an expression merely copies, or -1.
func copiedColumn(unit *typed.Unit, row *typed.Row) int {
	if column := plainColumn(unit); column != nil && column.Row == row {
		return column.Index
	}
	return -1
}

// plainColumn returns the column that an expression is, if reading it cannot fail and needs no conversion.
func plainColumn(unit *typed.Unit) *typed.Column {
	if unit == nil {
		return nil
	}
	e, want := unit.Expr, unit.Expr.Info().Type
	if retype, ok := e.(*typed.Retype); ok {
		e = retype.X
	}
	if column, ok := e.(*typed.Column); ok && column.Type.Boxed().Same(want.Boxed()) {
		return column
	}
	return nil
}

func compileValue(l *component.Lane, value *typed.Unit, to *batch.Cursor, column int) func() {
	v := to.Cols[column]
	if value == nil {
		return func() { v.SetDefault(*to.Row) }
	}
	if source := plainColumn(value); source != nil {
		from := l.Java.Cursor(source.Row)
		return func() { v.Copy(*to.Row, from.Cols[source.Index], *from.Row) }
	}
	return l.Java.Store(value, to, column)
}
