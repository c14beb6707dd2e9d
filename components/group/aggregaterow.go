package group

import (
	"slices"
	"strconv"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/decimal"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var (
	groupBys = component.Table("GROUPBYS", "The columns whose values make a group. With none, all rows are one group.",
		component.ColumnName("OUTPUT_COLUMN", "The column that gets the value."),
		component.ColumnName("INPUT_COLUMN", "The input's column. Left out, it is the one of the same name."))
	functions = []string{"count", "min", "max", "avg", "sum", "first", "last", "list", "list_object", "distinct"}
)

func operations(functions ...string) component.Setting {
	return component.Table("OPERATIONS", "What to work out for each group.",
		component.ColumnName("OUTPUT_COLUMN", "The column that gets the result."),
		component.Choice("FUNCTION", "`distinct` counts the different values, `list` joins their text, and `list_object` makes a List.", functions...),
		component.ColumnName("INPUT_COLUMN", "The input's column. Left out, it is the one of the same name."),
		component.Flag("IGNORE_NULL", false, "Leaves out the rows in which the column is null."))
}

var aggregateRow = &component.Spec{
	Name: "tAggregateRow",
	Doc: "Makes one row of each group of rows, with counts, sums and other functions. " +
		"The groups come out in Talend's order, which is that of a Java HashMap; no input gives no rows. " +
		"A sum is kept in the type of its output column, so an Integer wraps around. " +
		"Without IGNORE_NULL, a null is counted, listed and taken as first or last, adds nothing to a sum of primitives, " +
		"and is an error for min, max, std_dev and sums in BigDecimal.",
	Settings: []component.Setting{
		groupBys,
		operations(append(slices.Clip(functions), "std_dev")...),
		component.String("LIST_DELIMITER", `","`, "What stands between the values of a list."),
		component.Flag("USE_FINANCIAL_PRECISION", true, "Adds floats and doubles as the decimals that they print as, so 0.1 + 0.2 is 0.3."),
		component.Flag("CHECK_TYPE_OVERFLOW", false, "Fails when a sum outgrows its type."),
		component.Flag("CHECK_ULP", false, "Fails when a value is too small to change a float or double sum."),
	},
	Input:   component.Rows,
	Outputs: []component.Connector{component.Flow},
	Globals: []component.Global{{Name: "NB_LINE", Type: component.LinesOut.Type, Doc: "The number of groups, set before they are sent."}},
	Traits:  blocking,
	Example: component.Example{
		Script: example.Script(orders, example.Step{
			Type: "tAggregateRow", Columns: "part qty:Integer",
			Settings: sumOfParts,
		}, example.Log),
		Prints: "washer|12\nbolt|8\n",
	},
	Check: func(n *component.Node) component.Opener {
		g := checkAggregation(n, hashedFunction)
		n.Traits.Partitioning = &component.Partitioning{Kind: component.ByKey, NewKey: g.newKey}
		return openHashGroups(n, g, "NB_LINE")
	},
}

// call is one row of OPERATIONS.
type call struct {
	node     *component.Node
	function string
	in, out  *batch.Column
	ignore   bool
}

// operand says what a null does: it is ignored if the row says so, and else as given.
func (c *call) operand(otherwise nulls) operand {
	if c.ignore {
		otherwise = ignored
	}
	return operand{column: c.in.Name, nulls: otherwise}
}

// places is the scale of an average in BigDecimal.
func (c *call) places() int32 {
	if c.out.Precision > 0 {
		return int32(min(c.out.Precision, decimal.MaxScale))
	}
	return 10
}

var choices = map[string]choice{"min": least, "max": greatest, "first": earliest, "last": latest}

func (c *call) pick(p picker) operation {
	p.choice, p.storage = choices[c.function], batch.StorageOf(c.in.Type)
	return operation{open: always(p), yields: c.in.Type.Boxed()}
}

// checkAggregation reads GROUPBYS and OPERATIONS. plan returns an operation, or none if the types do not suit it.
func checkAggregation(n *component.Node, plan func(*call) operation) *grouping {
	input := n.InputSchema()
	columns := func(row component.Settings) (out, in int, ok bool) {
		if out = row.Column("OUTPUT_COLUMN", n.Schema); row.Given("INPUT_COLUMN") {
			in = row.Column("INPUT_COLUMN", input)
		} else if out >= 0 {
			in = row.Column("OUTPUT_COLUMN", input)
		}
		return out, in, out >= 0 && in >= 0
	}
	var outs, keys []int
	for _, row := range n.Table("GROUPBYS") {
		if out, in, ok := columns(row); ok {
			outs, keys = append(outs, out), append(keys, in)
		}
	}
	g := newGrouping(n, keys)
	for i, out := range outs {
		g.fillWithKey(out, keys[i])
	}
	for _, row := range n.Table("OPERATIONS") {
		out, in, ok := columns(row)
		if !ok {
			continue
		}
		c := &call{node: n, function: row.Choice("FUNCTION"), in: &input[in], out: &n.Schema[out], ignore: row.Flag("IGNORE_NULL")}
		op, convert := plan(c), g.throughText(out)
		if op.open == nil {
			n.Warnf(row.At("FUNCTION"), "aggregate-types", "%s of %s cannot go into %s, so, as in Talend, %s stays empty",
				c.function, c.in.TypeID(), c.out.TypeID(), c.out.Name)
			continue
		}
		if castable := func(t *lang.Type) bool { return isNumber(t) || t.Kind == lang.KindChar }; castable(op.yields) && castable(c.out.Type) {
			convert.parser, convert.exact = nil, c.function == "std_dev"
		}
		g.fillWith(n, out, in, op, convert)
	}
	return g
}

// hashedFunction plans a function of tAggregateRow.
func hashedFunction(c *call) operation {
	in, out := c.in.Type, c.out.Type
	switch f := c.function; {
	case (f == "count" || f == "distinct") && isNumber(out):
		return operation{open: always(counter{c.operand(counted)}), yields: lang.LongType, distinct: f == "distinct"}
	case (f == "sum" || f == "avg") && isNumber(in) && isNumber(out):
		return hashedSum(c)
	case f == "std_dev" && isNumber(in) && isNumber(out):
		return operation{open: always(deviation{c.operand(fatal)}), yields: lang.DoubleType}
	case f == "list" && out.Kind == lang.KindString:
		delimiter := c.node.String("LIST_DELIMITER")
		return operation{yields: out, open: func(r *component.Run) accumulator {
			return joiner{operand: c.operand(counted), delimiter: delimiter.Get(r), text: listText}
		}}
	case f == "list_object" && out.Class == lang.ListClass:
		return operation{open: always(collector{c.operand(counted), in}), yields: out}
	case choices[f] == 0 || !sameType(in, out):
	case choices[f] <= greatest && (in.Kind == lang.KindBoolean || in.Kind == lang.KindObject && in.Class != lang.ObjectClass):
	case out.IsPrimitive():
		return c.pick(picker{operand: c.operand(fatal), startsAtZero: true})
	default:
		return c.pick(picker{operand: c.operand(counted)})
	}
	return operation{}
}

func hashedSum(c *call) operation {
	in, out, average := c.in.Type, c.out.Type, c.function == "avg"
	financial := isFractional(in) && isFractional(out) && c.node.Flag("USE_FINANCIAL_PRECISION")
	if throughText := financial || average && out.Kind == lang.KindLong; throughText || out.Kind == lang.KindDecimal {
		sum := decimalSum{operand: c.operand(fatal), throughText: throughText, zero: decimal.New(0, int32(min(max(c.out.Precision, 0), decimal.MaxScale)))}
		if out.Kind != lang.KindDecimal { // the scale cannot show, and a small one keeps the sum in a word
			sum.zero = decimal.New(0, 2)
		}
		if average {
			sum.places, sum.empty = c.places(), lang.Some(lang.Decimal{})
		}
		return operation{open: always(sum), yields: lang.DecimalType}
	}
	sum := primitiveSum{operand: c.operand(counted), kind: out.Kind, checkOverflow: c.node.Flag("CHECK_TYPE_OVERFLOW"), checkUlp: c.node.Flag("CHECK_ULP")}
	// Talend's Java tests for null only where it uses += on unchecked primitives.
	if sum.checkOverflow || sum.checkUlp || in.Kind == lang.KindDecimal || !out.IsPrimitive() && out.Kind <= lang.KindShort {
		sum.operand = c.operand(fatal)
	}
	if average {
		sum.kind, sum.average, out = lang.KindDouble, true, lang.DoubleType
		sum.checkUlp = sum.checkUlp && isFractional(in)
	}
	return operation{open: always(sum), yields: out}
}

// listText is javaText, except that a byte[] shows its numbers.
func listText(to []byte, v *batch.Vector, row int) []byte {
	if v.Null[row] || v.Storage != batch.InObjects || !v.Type.Same(lang.BytesType) {
		return javaText(to, v, row)
	}
	to = append(to, '[')
	for i, b := range lang.Cast[[]byte](v.Objects[row]) {
		if i > 0 {
			to = append(to, ", "...)
		}
		to = strconv.AppendInt(to, int64(int8(b)), 10)
	}
	return append(to, ']')
}
