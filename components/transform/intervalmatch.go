package transform

import (
	"cmp"
	"slices"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
)

func intervalMatch() *component.Spec {
	return &component.Spec{
		Name: "tIntervalMatch",
		Doc: "Finds the interval of a lookup that holds a value, and puts one of its columns in the output column `LOOKUP`.\n\n" +
			"A null bound leaves that side open. The search is Talend's binary one, so intervals should not overlap.",
		Settings: []component.Setting{
			component.ColumnName("MAIN_COLUMN", "The input column to search for."),
			component.ColumnName("LOOKUP_MIN", "The lookup's column with the lower bound."),
			component.Flag("LOOKUP_MIN_BOUNDS", true, "Includes the lower bound."),
			component.ColumnName("LOOKUP_MAX", "The lookup's column with the upper bound."),
			component.Flag("LOOKUP_MAX_BOUNDS", false, "Includes the upper bound."),
			component.ColumnName("LOOKUP_COLUMN", "The lookup's column to return."),
		},
		Input:   component.Rows | component.Lookups,
		Outputs: []component.Connector{{Name: "FLOW", Many: true}}, Traits: rowWise, Globals: []component.Global{component.LinesIn},
		Example: component.Example{
			Script: example.Script(example.Rows("age:Integer", "9", "40").Beside(), example.Rows("low:Integer high:Integer band", "0;18;child", "18;;adult"),
				example.Step{
					Type: "tIntervalMatch", Columns: "age:Integer LOOKUP",
					Settings: `MAIN_COLUMN: "age", LOOKUP_MIN: "low", LOOKUP_MAX: "high", LOOKUP_COLUMN: "band"`,
				}, example.Log),
			Prints: "9|child\n40|adult\n",
		},
		Check: checkIntervalMatch,
	}
}

func checkIntervalMatch(n *component.Node) component.Opener {
	link, result := lookupLink(n), n.Schema.Index("LOOKUP")
	if link == nil {
		return nil
	}
	if result < 0 {
		n.Errorf(n.Span, "schema-mismatch", "the schema of %s needs a column named LOOKUP", n.Name)
		return nil
	}
	value, returned := n.Column("MAIN_COLUMN", n.Input.Schema), lookupColumn(n.Settings, "LOOKUP_COLUMN", link)
	if value < 0 || returned < 0 {
		return nil
	}
	bound := func(name string) int {
		column, searched := lookupColumn(n.Settings, name, link), &n.Input.Schema[value]
		if column >= 0 && batch.StorageOf(link.Schema[column].Type) != batch.StorageOf(searched.Type) {
			sameKind(n.Settings, name, &link.Schema[column], searched)
		}
		return column
	}
	low, high, withLow, withHigh := bound("LOOKUP_MIN"), bound("LOOKUP_MAX"), n.Flag("LOOKUP_MIN_BOUNDS"), n.Flag("LOOKUP_MAX_BOUNDS")
	fits(n.Settings, "LOOKUP_COLUMN", &link.Schema[returned], &n.Schema[result])
	fetch := holdLookup(n, link)
	carry := carryExcept(n, result)
	return func(r *component.Run) (component.Operator, error) {
		held, err := fetch(r)
		if err != nil {
			return nil, err
		}
		table := newIntervals(held.Cols[low], held.Cols[high], withLow, withHigh)
		return lanes(func(l *component.Lane) component.ProcessFunc {
			carrier := carry.For(l)
			return func(in *batch.Batch) error {
				out, err := carrier.View(in)
				for row := range out.Len() {
					if found := table.find(in.Cols[value], row); found >= 0 {
						out.Cols[result].Copy(row, held.Cols[returned], found)
					}
				}
				l.Main.Send(out)
				return err
			}
		}), nil
	}
}

type intervals struct {
	low, high         *batch.Vector
	withLow, withHigh bool
	sorted            []int
}

func newIntervals(low, high *batch.Vector, withLow, withHigh bool) *intervals {
	t := &intervals{low, high, withLow, withHigh, make([]int, low.Len())}
	for i := range t.sorted {
		t.sorted[i] = i
	}
	nullFirst := func(v *batch.Vector, i, j int) int {
		if v.Null[i] || v.Null[j] {
			return int(batch.Bit(v.Null[j]) - batch.Bit(v.Null[i]))
		}
		return compare(v, i, v, j)
	}
	slices.SortStableFunc(t.sorted, func(i, j int) int { return cmp.Or(nullFirst(low, i, j), nullFirst(high, i, j)) })
	return t
}

// find returns the lookup's row, or -1. It probes as Talend does, which decides between overlapping intervals.
func (t *intervals) find(values *batch.Vector, row int) int {
	if values.Null[row] || len(t.sorted) == 0 {
		return -1
	}
	for first, last := 0, len(t.sorted)-1; ; {
		middle := (first + last) / 2
		i, toLow, toHigh := t.sorted[middle], 1, -1
		if !t.low.Null[i] {
			toLow = compare(values, row, t.low, i)
		}
		if !t.high.Null[i] {
			toHigh = compare(values, row, t.high, i)
		}
		switch {
		case (toLow > 0 || toLow == 0 && t.withLow) && (toHigh < 0 || toHigh == 0 && t.withHigh) && (!t.low.Null[i] || !t.high.Null[i]):
			return i
		case first > last:
			return -1
		case toLow > 0 && !t.low.Null[i]:
			first = middle + 1
		default:
			last = middle - 1
		}
	}
}

// carryExcept copies the input's columns by name, but for those that the component fills.
func carryExcept(n *component.Node, filled ...int) *component.Carry {
	return n.NewCarry(n.Input.Schema, n.Schema, func(i int) int {
		if slices.Contains(filled, i) {
			return -1
		}
		return n.Input.Schema.Index(n.Schema[i].Name)
	})
}
