package group

import (
	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/decimal"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var aggregateSortedRow = &component.Spec{
	Name: "tAggregateSortedRow",
	Doc: "Makes one row of each run of consecutive rows with the same group columns, as they pass. " +
		"Unlike in tAggregateRow, sums are kept in doubles unless the input is BigDecimal, min and max pass over nulls, " +
		"a result may go into a column of another type, and a list is joined by commas.",
	Settings: []component.Setting{rowCount, groupBys, operations(functions...)},
	Input:    component.Rows,
	Outputs:  []component.Connector{component.Flow},
	Globals:  []component.Global{component.LinesOut},
	Traits:   streaming,
	Example: component.Example{
		Script: example.Script(orders, example.Step{
			Type: "tAggregateSortedRow", Columns: "part qty:Integer",
			Settings: sumOfParts,
		}, example.Log),
		Prints: "bolt|7\nwasher|12\nbolt|1\n",
	},
	Check: func(n *component.Node) component.Opener { return openRuns(n, checkAggregation(n, sortedFunction)) },
}

// sortedFunction plans a function of tAggregateSortedRow.
func sortedFunction(c *call) operation {
	in, out := c.in.Type, c.out.Type
	switch f := c.function; {
	case f == "count" || f == "distinct":
		return operation{open: always(counter{c.operand(counted)}), yields: lang.LongType, distinct: f == "distinct"}
	case (f == "sum" || f == "avg") && (in.Kind.IsNumeric() || in.Kind == lang.KindDecimal):
		return sortedSum(c)
	case f == "list":
		return operation{open: always(joiner{operand: c.operand(counted), delimiter: ",", text: javaText, afterIgnored: true}), yields: lang.StringType}
	case f == "list_object" && (out.Class == lang.ListClass || out.Class == lang.ObjectClass || out.Kind == lang.KindString):
		if out.Kind == lang.KindString {
			out = lang.ListClass.Type()
		}
		return operation{open: always(collector{c.operand(counted), in}), yields: out}
	case f == "first" || f == "last":
		return c.pick(picker{operand: c.operand(counted)})
	case (f == "min" || f == "max") && in.Kind != lang.KindObject:
		return c.pick(picker{operand: operand{c.in.Name, ignored}})
	}
	c.node.Errorf(c.out.Span, "aggregate-types", "%s of %s cannot go into %s", c.function, c.in.TypeID(), c.out.TypeID())
	return operation{open: always(nil), yields: out}
}

func sortedSum(c *call) operation {
	average, zero := c.function == "avg", decimal.New(0, 1)
	switch {
	case c.in.Type.Kind == lang.KindDecimal:
		sum := decimalSum{operand: operand{c.in.Name, ignored}, zero: zero, startsWithFirst: true, empty: lang.Some(zero)}
		if average {
			sum.operand, sum.places = c.operand(counted), c.places()
		} else if !c.ignore {
			sum.empty = lang.Opt[lang.Decimal]{}
		}
		return operation{open: always(sum), yields: lang.DecimalType}
	case !average:
		return operation{open: always(primitiveSum{operand: c.operand(fatal), kind: lang.KindDouble}), yields: lang.DoubleType}
	}
	sum := primitiveSum{operand: c.operand(counted), kind: lang.KindDouble, average: true}
	if c.out.Type.Kind != lang.KindDecimal {
		return operation{open: always(sum), yields: lang.DoubleType}
	}
	return operation{open: always(decimalAverage{sum, decimalSum{operand: sum.operand, places: c.places(), empty: lang.Some(zero)}}), yields: lang.DecimalType}
}
