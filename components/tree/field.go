package tree

import (
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// GroupBys declares GROUPBYS.
func GroupBys() component.Setting {
	return component.Table("GROUPBYS", "Consecutive rows that agree in these columns make one document. Without any, each row makes one.",
		component.ColumnName("INPUT_COLUMN", "The input column."),
		component.ColumnName("OUTPUT_COLUMN", "The output column that gets its value, if any."))
}

// CheckGroupBys returns the input columns of [GroupBys], for [BuildOptions.GroupBy].
func CheckGroupBys(n *component.Node, from batch.Schema) []int {
	var columns []int
	for _, row := range n.Table("GROUPBYS") {
		if column := row.Column("INPUT_COLUMN", from); column >= 0 {
			columns = append(columns, column)
		}
	}
	return columns
}

// Finish ends a builder's document and returns it as a column's value.
type Finish func(*Builder) (lang.Object, error)

// CheckWriter is the Check of a component that puts each document in the output column that the setting field names.
func CheckWriter(n *component.Node, field string, options BuildOptions, finisher func(*component.Run) Finish) component.Opener {
	from := n.InputSchema()
	options.GroupBy = CheckGroupBys(n, from)
	template, target := CheckTemplate(n, from, options), n.Column(field, n.Schema)
	if template == nil || target < 0 {
		return nil
	}
	if t := n.Schema[target].Type; t.Kind != lang.KindString && t.Class != lang.ObjectClass && (t.Class != lang.DocumentClass || options.JSON != nil) {
		n.Invalid(field, "%s must be a String", n.Schema[target].Name)
	}
	carry := n.NewCarry(from, n.Schema, func(i int) int {
		for _, row := range n.Table("GROUPBYS") {
			if row.Plain("OUTPUT_COLUMN") == n.Schema[i].Name && i != target {
				return from.Index(row.Plain("INPUT_COLUMN"))
			}
		}
		return -1
	})
	if n.ReadsOnly(n.Input, template.Columns()...); len(options.GroupBy) > 0 {
		n.Traits.Mode, n.Traits.Forgets = component.InOrder, false
	}
	return func(r *component.Run) (component.Operator, error) {
		w := fieldWriter{target: target, carry: carry.Sources, finish: finisher(r)}
		if len(options.GroupBy) > 0 {
			return w.on(r.Lane, template.NewBuilder(r)), nil
		}
		first := template.NewBuilder(r)
		return component.LaneFunc(func(l *component.Lane) component.Processor { return w.on(l, first.Fork()) }), nil
	}
}

type fieldWriter struct {
	target  int
	carry   []int
	finish  Finish
	lane    *component.Lane
	builder *Builder
	out     *component.Emitter
	pending *batch.Batch // the output row of the document so far
}

func (w fieldWriter) on(l *component.Lane, builder *Builder) *fieldWriter {
	w.lane, w.builder, w.out, w.pending = l, builder, l.Main.Emitter(), batch.New(l.Main.Schema)
	w.pending.AddRow(0)
	return &w
}

func (w *fieldWriter) Process(in *batch.Batch) error {
	for row := range w.lane.Rows(in) {
		if w.builder.Rows() > 0 && !w.builder.Continues(in, row) {
			if err := w.send(in.Origin[row]); err != nil {
				return err
			}
		}
		for i, source := range w.carry {
			if source >= 0 && w.builder.Rows() == 0 {
				copyValue(w.pending.Cols[i], 0, in.Cols[source], row)
			}
		}
		if w.builder.Add(in, row); len(w.builder.GroupBy) == 0 {
			if err := w.send(in.Origin[row]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *fieldWriter) End() error {
	if w.builder.Rows() == 0 {
		return nil
	}
	return w.send(0)
}

func (w *fieldWriter) send(origin int64) error {
	value, err := w.finish(w.builder)
	if err != nil {
		return err
	}
	row := w.out.Add(origin)
	w.out.CopyRow(row, w.pending, 0)
	w.out.Cols[w.target].Set(row, value)
	w.out.Emit()
	return nil
}
