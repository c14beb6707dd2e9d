package transform

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/routines"
	"github.com/jobscript/jobscript/interp/java/typed"
)

func convertType() *component.Spec {
	return &component.Spec{
		Name: "tConvertType",
		Doc: "Converts columns to the types of its own schema, as the TypeConvert routine does.\n\n" +
			"A rejected row has errorCode 1 if Talend has no such conversion, and 2 if the value does not convert.",
		Settings: []component.Setting{
			component.Flag("AUTOCAST", false, "Converts each column from the input column of the same name."),
			component.Table("MANUALTABLE", "Without AUTOCAST, the columns to convert. Those not listed are not copied.",
				component.ColumnName("INPUT_COLUMN", "The column to read."), component.ColumnName("OUTPUT_COLUMN", "The column to fill.")),
			component.Flag("EMPTYTONULL", false, "Takes an empty text as null."),
			component.Flag("DIEONERROR", false, "Fails on a row that does not convert."),
			component.Inert("IN_SCHEMA"),
		},
		Input:   component.Rows,
		Outputs: []component.Connector{{Name: "OUTPUT"}, component.Reject}, Traits: rowWise, Globals: []component.Global{component.LinesIn},
		Example: component.Example{
			Script: example.Script(example.Rows("price", "007"), example.Step{Type: "tConvertType", Columns: "price:Double", Settings: `AUTOCAST: "true"`}, example.Log),
			Prints: "7.0\n",
		},
		Check: checkConvertType,
	}
}

// conversion fills one output column.
type conversion struct {
	column    int
	unit      *typed.Unit
	supported bool
}

// converter is a checked tConvertType.
type converter struct {
	conversions []conversion
	carry, keep *component.Carry
	die         bool
	// rejectsInput says that the REJECT link has the input's types, and so gets the values as they came.
	rejectsInput bool
}

// conversionSources returns the input column of each output column, or -1.
func conversionSources(n *component.Node) []int {
	sources := slices.Repeat([]int{-1}, len(n.Schema))
	if n.Flag("AUTOCAST") {
		for i := range sources {
			sources[i] = n.Input.Schema.Index(n.Schema[i].Name)
		}
		return sources
	}
	for _, cells := range n.Table("MANUALTABLE") {
		if from, to := cells.Column("INPUT_COLUMN", n.Input.Schema), cells.Column("OUTPUT_COLUMN", n.Schema); to >= 0 {
			sources[to] = from
		}
	}
	if left := slices.Index(sources, -1); left >= 0 {
		n.Warnf(n.Schema[left].Span, "schema-mismatch", "%s leaves %s empty: list it in MANUALTABLE, or switch AUTOCAST on", n.Name, n.Schema[left].Name)
	}
	return sources
}

func checkConvertType(n *component.Node) component.Opener {
	numbersRejects(n)
	nameInput(n)
	c, sources := &converter{die: n.Flag("DIEONERROR"), keep: unchanged(n)}, conversionSources(n)
	for i, index := range sources {
		if index < 0 {
			continue
		}
		from, to := &n.Input.Schema[index], &n.Schema[i]
		blanks := n.Flag("EMPTYTONULL") && from.IsText()
		if blanks || !from.Type.Boxed().Same(to.Type) && !from.Type.Same(to.Type) {
			c.conversions, sources[i] = append(c.conversions, checkConversion(n, from, i, blanks)), -1
		}
	}
	c.carry = n.NewCarry(n.Input.Schema, n.Schema, func(i int) int { return sources[i] })
	c.rejectsInput = slices.ContainsFunc(n.OutputSchema("REJECT"), func(column batch.Column) bool {
		own := n.Schema.Index(column.Name)
		return own >= 0 && n.Schema[own].Type.Kind != column.Type.Kind
	})
	return func(*component.Run) (component.Operator, error) {
		at := new(position)
		return lanes(func(l *component.Lane) component.ProcessFunc { return c.newLane(l, at).process }), nil
	}
}

func checkConversion(n *component.Node, from *batch.Column, column int, emptyToNull bool) conversion {
	to, java, pattern := &n.Schema[column], "input_row."+from.Name, from.Pattern
	if emptyToNull {
		java = fmt.Sprintf(`("".equals(%s) ? null : %[1]s)`, java)
	}
	if to.Type.Kind == lang.KindDate {
		pattern = to.Pattern
	}
	function, supported := routines.Converter(from.Type, to.Type, pattern)
	adapt := func(e typed.Expr) typed.Expr { return typed.Apply(function, e) }
	switch {
	case from.Type.Kind == lang.KindString && to.Type.Class == lang.DocumentClass:
		java, adapt, supported = "routines.system.ParserUtils.parseTo_Document("+java+")", nil, true
	case from.Type.Class == lang.DocumentClass && to.Type.Kind == lang.KindString:
		java, adapt, supported = java+".toString()", nil, true
	case !supported:
		n.Warnf(to.Span, "schema-mismatch", "Talend cannot convert %s to %s, so %s rejects every row", from.TypeID(), to.TypeID(), n.Name)
	}
	return conversion{column, n.RowExpr(source.At(to.Span, java), to.Type, adapt), supported}
}

type converterLane struct {
	*converter
	lane    *component.Lane
	at      *position
	fills   []func(v *batch.Vector, from, to int)
	carrier *component.Carrier
	good    *component.Picker
	rejects *component.Rejects
	faults  []conversionFault
}

type conversionFault struct {
	row int
	*conversion
	thrown *lang.Throwable
}

func (c *converter) newLane(l *component.Lane, at *position) *converterLane {
	rejected := l.Node.Schema
	if c.rejectsInput {
		rejected = l.Node.Input.Schema
	}
	lane := &converterLane{converter: c, lane: l, at: at, carrier: c.carry.For(l), good: l.Main.Picker(c.keep), rejects: l.Rejects(rejected, c.die)}
	for _, each := range c.conversions {
		lane.fills = append(lane.fills, l.Java.Fill(each.unit, l.Input.Row))
	}
	return lane
}

func (c *converterLane) process(in *batch.Batch) error {
	before, ok := c.at.claimFor(c.rejects, c.lane, in)
	if !ok {
		return nil
	}
	out, _ := c.carrier.View(in) // only columns that keep their type are carried, so it cannot fail
	faults, rejected := c.convert(out), out
	if c.rejectsInput {
		rejected = in
	}
	for row := range out.Len() {
		own := 0
		for own < len(faults) && faults[own].row == row {
			own++
		}
		if own == 0 {
			c.good.Pick(out, row)
		} else if err := c.reject(rejected, faults[:own], before); err != nil {
			return err
		}
		faults = faults[own:]
	}
	return nil
}

// convert fills the converted columns one at a time, and returns the failures in the order of the rows.
func (c *converterLane) convert(out *batch.Batch) []conversionFault {
	c.faults = c.faults[:0]
	for i, fill := range c.fills {
		values := out.Cols[c.conversions[i].column]
		for from := 0; from < out.Len(); from = *c.lane.Input.Row + 1 {
			if thrown := lang.Try(func() { fill(values, from, out.Len()) }); thrown != nil {
				c.faults = append(c.faults, conversionFault{*c.lane.Input.Row, &c.conversions[i], thrown})
			}
		}
	}
	slices.SortStableFunc(c.faults, func(a, b conversionFault) int { return a.row - b.row })
	return c.faults
}

func (c *converterLane) reject(from *batch.Batch, faults []conversionFault, before int64) error {
	code, messages, schema := "2", make([]string, len(faults)), c.lane.Node.Schema
	for i, fault := range faults {
		if messages[i] = schema[fault.column].Name + ":" + fault.thrown.Message.Or("null"); !fault.supported {
			code = "1"
		}
	}
	first := faults[0]
	reason := fmt.Errorf("%s: %w", schema[first.column].Name, first.thrown)
	return c.rejects.Add(from, first.row, reason, code, component.AtLine(errors.New(strings.Join(messages, ";")), before+int64(first.row)))
}
