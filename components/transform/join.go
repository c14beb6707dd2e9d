package transform

import (
	"slices"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/join"
)

func joinRows() *component.Spec {
	looked := component.ColumnName("LOOKUP_COLUMN", "The lookup's column.")
	return &component.Spec{
		Name: "tJoin",
		Doc: "Adds the columns of a lookup to the rows with the same key.\n\nIt never multiplies rows: of several lookup rows with one key, the last wins. " +
			"Null matches null. The input's columns are copied by position.",
		Settings: []component.Setting{
			component.Table("JOIN_KEY", "The columns that must be equal.", component.ColumnName("INPUT_COLUMN", "The input's column."), looked),
			component.Flag("USE_LOOKUP_COLS", false, "Applies LOOKUP_COLS."),
			component.Table("LOOKUP_COLS", "The columns to take from the lookup.", component.ColumnName("OUTPUT_COLUMN", "The column to fill."), looked),
			component.Flag("USE_INNER_JOIN", false, "Sends the rows without a match to REJECT instead."),
		},
		Input:   component.Rows | component.Lookups,
		Outputs: []component.Connector{component.Flow, {Name: "REJECT"}}, Traits: rowWise,
		Example: component.Example{
			Script: example.Script(example.Rows("name code", "Ann;NO", "Bo;XX").Beside(), example.Rows("code country", "NO;Norway"), example.Step{
				Type: "tJoin", Columns: "name country",
				Settings: `JOIN_KEY { INPUT_COLUMN: "code", LOOKUP_COLUMN: "code" }, USE_LOOKUP_COLS: "true", ` +
					`LOOKUP_COLS { OUTPUT_COLUMN: "country", LOOKUP_COLUMN: "country" }`,
			}, example.Log),
			Prints: "Ann|Norway\nBo|\n",
		},
		Check: checkJoin,
	}
}

// joiner is a checked tJoin.
type joiner struct {
	keys                  []int // of the input
	targets               []int // of the output, one for each of fetched
	fetched               batch.Schema
	carry, keep, toReject *component.Carry
	inner                 bool
}

func checkJoin(n *component.Node) component.Opener {
	link, in := lookupLink(n), n.Input.Schema
	if link == nil {
		return nil
	}
	j, layout := &joiner{keep: unchanged(n), inner: n.Flag("USE_INNER_JOIN")}, join.Layout{}
	for _, cells := range n.Table("JOIN_KEY") {
		own, other := cells.Column("INPUT_COLUMN", in), lookupColumn(cells, "LOOKUP_COLUMN", link)
		if own >= 0 && other >= 0 && sameKind(cells, "LOOKUP_COLUMN", &link.Schema[other], &in[own]) {
			j.keys, layout.Keys = append(j.keys, own), append(layout.Keys, other)
		}
	}
	if n.Flag("USE_LOOKUP_COLS") {
		for _, cells := range n.Table("LOOKUP_COLS") {
			own, other := cells.Column("OUTPUT_COLUMN", n.Schema), lookupColumn(cells, "LOOKUP_COLUMN", link)
			if own >= 0 && other >= 0 && fits(cells, "LOOKUP_COLUMN", &link.Schema[other], &n.Schema[own]) {
				j.targets, layout.Values, j.fetched = append(j.targets, own), append(layout.Values, other), append(j.fetched, link.Schema[other])
			}
		}
	}
	j.carry = n.NewCarry(in, n.Schema, func(i int) int {
		if i >= len(in) || slices.Contains(j.targets, i) {
			return -1
		}
		return i
	})
	j.toReject = n.CarryByName(n.Schema, n.OutputSchema("REJECT"))
	layout.Load(n, link)
	return func(r *component.Run) (component.Operator, error) {
		table, err := join.Loaded(r, link)
		return join.Operator(r, []*join.Table{table}, func(l *component.Lane) join.Asker { return j.newLane(l, table) }), err
	}
}

// joinLane is the [join.Asker] of one thread.
type joinLane struct {
	component.ProcessFunc
	columns []int
	keys    []*batch.Vector
	prober  join.Prober
}

func (l *joinLane) Prober(int) *join.Prober { return &l.prober }

func (l *joinLane) Keys(_ int, in *batch.Batch) []*batch.Vector {
	l.keys = l.keys[:0]
	for _, column := range l.columns {
		l.keys = append(l.keys, in.Cols[column])
	}
	return l.keys
}

func (j *joiner) newLane(l *component.Lane, table *join.Table) *joinLane {
	carrier, joined, unmatched := j.carry.For(l), l.Main.Picker(j.keep), l.Output("REJECT").Picker(j.toReject)
	lane, match := &joinLane{columns: j.keys}, batch.New(j.fetched)
	prober := &lane.prober
	lane.ProcessFunc = func(in *batch.Batch) error {
		out, short := carrier.View(in)
		refs := prober.Find(table, lane.Keys(0, in), out.Len())
		match.Resize(out.Len())
		for row := range l.Rows(out) {
			if refs[row] == join.None && j.inner {
				unmatched.Pick(out, row)
				continue
			}
			if refs[row] != join.None {
				prober.Read(table, refs[row], match.Cols, row)
				for i, column := range j.targets {
					if match.Cols[i].Null[row] && out.Cols[column].Type.IsPrimitive() {
						return lang.NewThrowable(lang.NullPointer, "%s is null in the lookup, but the column is not nullable", j.fetched[i].Name)
					}
					out.Cols[column].Copy(row, match.Cols[i], row)
				}
			}
			joined.Pick(out, row)
		}
		return placed(l, in, out, short)
	}
	return lane
}
