package transform

import (
	"strings"
	"sync/atomic"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func filterRow() *component.Spec {
	return &component.Spec{
		Name: "tFilterRow",
		Doc: "Sends the rows that meet its conditions to FILTER, and the others to REJECT.\n\n" +
			"Every condition is evaluated for every row, so a test for null does not protect the next one. " +
			"A null fails every comparison, `!=` included, unless RVALUE is `null`.",
		Settings: []component.Setting{
			component.Choice("LOGICAL_OP", "What joins the conditions.", "&&", "||"),
			component.Table("CONDITIONS", "The conditions.",
				component.ColumnName("INPUT_COLUMN", "The column to test."),
				component.Plain("FUNCTION", "", "Blank to compare the value itself, or Java with `$source`, `$operator` and `$target`, "+
					"such as `Math.abs($source) $operator $target`."),
				component.Choice("OPERATOR", "The comparison.", "==", "!=", "<", "<=", ">", ">="),
				component.Java("RVALUE", "", "What to compare with.").Needed()),
			component.Flag("USE_ADVANCED", false, "Adds ADVANCED_COND to the conditions."),
			component.Java("ADVANCED_COND", "", "A boolean expression, in which the row is `input_row`.").Needed(),
			component.Inert("SCHEMA_FILTER"),
		},
		Input:   component.Rows | component.ByName,
		Outputs: []component.Connector{{Name: "FILTER"}, {Name: "REJECT", Extra: component.Reject.Extra[1:]}},
		Traits:  rowWise,
		Globals: []component.Global{
			component.LinesIn,
			{Name: "NB_LINE_OK", Type: lang.IntegerClass.Type(), Doc: "The number of rows that met the conditions.", Counts: component.CountsOutput},
			{Name: "NB_LINE_REJECT", Type: lang.IntegerClass.Type(), Doc: "The number of rows that did not."},
		},
		Example: component.Example{
			Script: example.Script(example.Rows("name age:Integer", "Ann;34", "Bo;17"),
				example.Step{Type: "tFilterRow", Link: "FILTER", Settings: `CONDITIONS { INPUT_COLUMN: "age", OPERATOR: ">=", RVALUE: "18" }`}, example.Log),
			Prints: "Ann|34\n",
		},
		Check: checkFilterRow,
	}
}

// filter is a checked tFilterRow.
type filter struct {
	conditions     []condition
	needsAll       bool
	keep, toReject *component.Carry
}

func checkFilterRow(n *component.Node) component.Opener {
	nameInput(n)
	f := &filter{needsAll: n.Choice("LOGICAL_OP") == "&&", keep: unchanged(n)}
	for _, cells := range n.Table("CONDITIONS") {
		f.conditions = append(f.conditions, checkCondition(n, cells))
	}
	if n.Flag("USE_ADVANCED") {
		test := n.Settings.RowExpr("ADVANCED_COND", lang.BooleanType)
		if test == nil && !n.Text("ADVANCED_COND").IsBlank() {
			n.Invalid("ADVANCED_COND", "it holds only comments")
		}
		f.conditions = append(f.conditions, condition{test: test, label: "advanced condition"})
	}
	rejected := n.OutputSchema("REJECT")
	f.toReject = n.NewCarry(n.Schema, rejected, func(i int) int {
		if rejected[i].Name == "errorMessage" || n.Output("REJECT") == nil {
			return -1
		}
		return n.Schema.Index(rejected[i].Name)
	})
	return func(r *component.Run) (component.Operator, error) { return &filtering{filter: f, run: r}, nil }
}

type filtering struct {
	*filter
	run      *component.Run
	rejected atomic.Int64
}

func (f *filtering) End() error {
	f.run.SetGlobal("NB_LINE_REJECT", int32(f.rejected.Load()))
	return nil
}

func (f *filtering) NewLane(l *component.Lane) component.Processor {
	lane := &filterLane{filtering: f, Lane: l, kept: l.Main.Picker(f.keep), passed: make([]bool, len(f.conditions))}
	for i := range f.conditions {
		lane.tests = append(lane.tests, f.conditions[i].compile(l, &lane.batches))
	}
	if out := l.Output("REJECT"); out.Linked {
		lane.reject, lane.carrier, lane.message = out.Emitter(), f.toReject.For(l), out.Schema.Index("errorMessage")
	}
	return lane
}

type filterLane struct {
	*filtering
	*component.Lane
	tests   []func() bool
	passed  []bool
	batches int
	kept    *component.Picker

	reject  *component.Emitter
	carrier *component.Carrier
	message int
}

func (f *filterLane) Process(in *batch.Batch) (err error) {
	f.batches++
	rejectable, rejected := in, int64(0)
	if f.reject != nil {
		rejectable, err = f.carrier.View(in)
	}
	for row := range f.Rows(in) {
		if f.accepts() {
			f.kept.Pick(in, row)
			continue
		}
		if rejected++; row >= rejectable.Len() {
			return err
		}
		if f.reject != nil {
			f.sendRejected(rejectable, row)
		}
	}
	f.rejected.Add(rejected)
	return nil
}

func (f *filterLane) accepts() bool {
	passes := 0
	for i, test := range f.tests {
		if f.passed[i] = test(); f.passed[i] {
			passes++
		}
	}
	return f.needsAll && passes == len(f.tests) || !f.needsAll && passes > 0
}

func (f *filterLane) sendRejected(from *batch.Batch, row int) {
	out := f.reject.Add(from.Origin[row])
	if f.reject.CopyRow(out, from, row); f.message >= 0 && f.reject.Cols[f.message].Storage == batch.InStrings {
		message := f.Env.Text()
		for i, passed := range f.passed {
			if !passed {
				message = append(append(message, f.conditions[i].label...), " failed|"...)
			}
		}
		setText(f.reject.Cols[f.message], out, lang.Some(strings.TrimSuffix(f.Env.Keep(message), "|")))
	}
	f.reject.Emit()
}
