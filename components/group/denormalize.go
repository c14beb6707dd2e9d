package group

import (
	"slices"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var denormalizeColumns = component.Table("DENORMALIZE_COLUMNS", "The columns whose values are joined. All the others make the group.",
	component.ColumnName("INPUT_COLUMN", "The column. In the output it is a String, or a List that collects the values."),
	component.String("DELIMITER", `";"`, "What stands between the values."),
	component.Flag("MERGE", false, "Leaves out a value that the group already has."))

var denormalize = &component.Spec{
	Name: "tDenormalize",
	Doc: "Makes one row of the rows that differ only in some columns, and joins the values of those. " +
		"The rows come out in Talend's order, which is that of a HashMap for each group column, one inside the other.",
	Settings: []component.Setting{denormalizeColumns, component.Flag("NULL_AS_EMPTY", false, "Joins a null as empty text, and not as the word null.")},
	Input:    component.Rows,
	Outputs:  []component.Connector{component.Flow},
	Globals:  []component.Global{{Name: denormalizedCount, Type: component.LinesOut.Type, Doc: "The number of groups, set before they are sent."}},
	Traits:   blocking,
	Example: component.Example{
		Script: example.Script(orders, example.Step{
			Type: "tDenormalize", Columns: "part qty",
			Settings: `DENORMALIZE_COLUMNS { INPUT_COLUMN: "qty" }`,
		}, example.Log),
		Prints: "washer|12\nbolt|4;3;1\n",
	},
	Check: func(n *component.Node) component.Opener {
		return openHashGroups(n, checkDenormalization(n, false), denormalizedCount)
	},
}

const denormalizedCount = "DenormalizeOut_NB_LINE"

var denormalizeSortedRow = &component.Spec{
	Name:     "tDenormalizeSortedRow",
	Doc:      "Makes one row of each run of consecutive rows that differ only in some columns, and joins the values of those.",
	Settings: []component.Setting{rowCount, denormalizeColumns},
	Input:    component.Rows,
	Outputs:  []component.Connector{component.Flow},
	Globals:  []component.Global{component.LinesOut},
	Traits:   streaming,
	Example: component.Example{
		Script: example.Script(orders, example.Step{
			Type: "tDenormalizeSortedRow", Columns: "part qty",
			Settings: `DENORMALIZE_COLUMNS { INPUT_COLUMN: "qty" }`,
		}, example.Log),
		Prints: "bolt|4;3\nwasher|12\nbolt|1\n",
	},
	Check: func(n *component.Node) component.Opener { return openRuns(n, checkDenormalization(n, true)) },
}

func checkDenormalization(n *component.Node, sorted bool) *grouping {
	input := n.InputSchema()
	joined := make([]*component.Settings, len(input))
	for _, row := range n.Table("DENORMALIZE_COLUMNS") {
		if in := row.Column("INPUT_COLUMN", input); in >= 0 && joined[in] == nil {
			joined[in] = &row
		}
	}
	var keys []int
	for in := range input {
		if joined[in] == nil {
			keys = append(keys, in)
		}
	}
	g := newGrouping(n, keys)
	g.nested = true
	for out := range n.Schema {
		column := &n.Schema[out]
		in := input.Index(column.Name)
		if slices.Contains(keys, in) {
			g.fillWithKey(out, in)
		} else if in >= 0 {
			g.fillWith(n, out, in, planJoin(&call{node: n, in: &input[in], out: column}, joined[in], sorted), g.throughText(out))
		}
	}
	return g
}

func planJoin(c *call, row *component.Settings, sorted bool) operation {
	op, delimiter := operation{yields: c.out.Type, distinct: row.Flag("MERGE")}, row.String("DELIMITER")
	j := joiner{operand: c.operand(counted), text: patternedText(c.in), onlyAfterText: sorted && op.distinct}
	if format := j.text; !sorted && c.node.Flag("NULL_AS_EMPTY") {
		j.text = func(to []byte, v *batch.Vector, row int) []byte {
			if v.Null[row] {
				return to
			}
			return format(to, v, row)
		}
	}
	switch {
	case c.out.Type.Class == lang.ListClass:
		op.open = always(collector{j.operand, c.in.Type})
		return op
	case c.out.Type.Kind != lang.KindString && c.out.Type.Class != lang.ObjectClass:
		row.Invalid("INPUT_COLUMN", "the joined values of %s need a String or a List, but %s gives it %s; declare the schema", c.in.Name, c.node.Name, c.out.TypeID())
	}
	op.yields, op.open = lang.StringType, func(r *component.Run) accumulator {
		begun := j
		begun.delimiter = delimiter.Get(r)
		return begun
	}
	return op
}
