package transform

import (
	"cmp"
	"strings"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// condition is one test of tFilterRow: either Java, or a comparison of a column with an operand of the column's type.
type condition struct {
	label string // as errorMessage shows it
	test  *typed.Unit

	column  int
	operand *typed.Unit
	accepts [3]bool // whether less, equal and greater pass
}

func checkCondition(n *component.Node, cells component.Settings) condition {
	index := cells.Column("INPUT_COLUMN", n.Input.Schema)
	function, operator, target := cells.Text("FUNCTION"), cells.Choice("OPERATOR"), cells.Text("RVALUE")
	if index < 0 || target.IsBlank() {
		return condition{}
	}
	column := &n.Input.Schema[index]
	fill := func(template, subject, value string) string {
		return strings.NewReplacer("$source", subject, "$operator", operator, "$target", value).Replace(template)
	}
	template, compares := function.Value, false
	switch {
	case !function.IsBlank() && function.Value != "EMPTY":
		if !strings.Contains(template, "$source") {
			cells.Invalid("FUNCTION", "%s does not use $source: write it as in Math.abs($source) $operator $target", template)
			return condition{}
		}
	case column.Type.IsPrimitive() || target.Value == "null":
		template = "$source$operator$target"
	default:
		template, compares = "$source == null? false :$source.compareTo($target) $operator 0", column.Type.Kind != lang.KindObject
	}
	c := condition{column: index, label: fill(template[strings.IndexByte(template, ':')+1:], column.Name, target.Value)}
	if !compares {
		// The line break ends any comment in RVALUE.
		java := fill(template, "input_row."+column.Name, " "+target.Value+"\n")
		c.test = n.RowExpr(source.At(target.Span, java), lang.BooleanType, nil)
		return c
	}
	if kind := column.Type.Kind; kind.IsNumeric() && kind != lang.KindChar || kind == lang.KindDecimal {
		target = source.At(target.Span, "routines.system.ParserUtils.parseTo_"+column.Type.Class.SimpleName()+"(("+target.Value+"\n) + \"\")")
	}
	c.operand = n.RowExpr(target, column.Type, nil)
	c.accepts = [3]bool{operator[0] == '<' || operator == "!=", operator != "!=" && len(operator) == 2, operator[0] == '>' || operator == "!="}
	return c
}

// compile returns the test of the lane's current row. An operand that does not depend on the row is evaluated once for
// each value of *batches.
func (c *condition) compile(l *component.Lane, batches *int) func() bool {
	if c.operand == nil {
		return lang.As[bool](l.Java.Expr(c.test))
	}
	cursor := batch.NewCursor(l.Node.Input.Schema[c.column : c.column+1])
	operand, evaluate, evaluatedIn := cursor.Cols[0], l.Java.Store(c.operand, cursor, 0), 0
	varies := len(c.operand.Columns) > 0 || c.operand.Effects&^lang.ReadsShared != 0
	equality := operand.Storage == batch.InStrings && c.accepts[0] == c.accepts[2]
	return func() bool {
		values, row := l.Input.Cols[c.column], *l.Input.Row
		if values.Null[row] {
			return false
		}
		if varies || evaluatedIn != *batches {
			if evaluate(); operand.Null[0] {
				lang.Throw(lang.NullPointer, "%s is compared with null", l.Node.Input.Schema[c.column].Name)
			}
			evaluatedIn = *batches
		}
		if equality {
			return (values.Strings[row] == operand.Strings[0]) == c.accepts[1]
		}
		return c.accepts[1+cmp.Compare(compare(values, row, operand, 0), 0)]
	}
}
