package transform

import (
	"errors"
	"fmt"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func memorizeRows() *component.Spec {
	return &component.Spec{
		Name: "tMemorizeRows",
		Doc: "Remembers the last rows for the Java after it.\n\nEach column has an array, whose item 0 is the current row and item 1 the " +
			"one before. It is the variable `COLUMN_COMPONENT`, and is in globalMap as `COMPONENT_COLUMN`.",
		Settings: []component.Setting{
			component.Int("ROW_COUNT", "1", "How many rows to remember, the current one included.").Needed(),
			component.Table("SPECIFY_COLS", "The columns to remember.", component.SchemaColumn, component.Flag("MEMORIZE_IT", false, "Remembers the column.")),
		},
		Input:   component.Rows | component.ByName,
		Outputs: mainOnly,
		Globals: []component.Global{{Name: "NB_LINE_ROWS", Type: lang.IntegerClass.Type(), Doc: "The length of the arrays."}},
		Example: component.Example{
			Script: example.Script(example.Rows("day", "Mon", "Tue"),
				example.Step{Type: "tMemorizeRows", Settings: `ROW_COUNT: "2", SPECIFY_COLS { SCHEMA_COLUMN: "day", MEMORIZE_IT: "true" }`},
				example.Step{Type: "tJavaRow", Settings: `CODE: "System.out.println(input_row.day + \" follows \" + day_tMemorizeRows_1[1]);"`}),
			Prints: "Mon follows null\nTue follows Mon\n",
		},
		Check: checkMemorizeRows,
	}
}

// checkMemorizeRows declares the arrays in Java, which is how later components come to see them as variables.
func checkMemorizeRows(n *component.Node) component.Opener {
	count, length := n.Text("ROW_COUNT"), "iRows_"+n.Name
	declarations := fmt.Sprintf("int %s = %s\n; globalMap.put(%q, %[1]s);", length, count.Value, n.Name+"_NB_LINE_ROWS")
	var remembered []int
	for i, cells := range n.PerColumn("SPECIFY_COLS", n.Schema) {
		column := &n.Schema[i]
		if cells.Flag("MEMORIZE_IT") {
			remembered = append(remembered, i)
		}
		item, brackets := "byte", "[]"
		if class := column.Type.Boxed().Class; class != nil {
			item, brackets = class.Name, ""
		}
		declarations += fmt.Sprintf("%s[]%s %s = new %[1]s[%[4]s]%[2]s; globalMap.put(%[5]q, %[3]s);",
			item, brackets, column.Name+"_"+n.Name, length, n.Name+"_"+column.Name)
	}
	begin := n.Program(false, source.At(count.Span, declarations))
	return func(r *component.Run) (component.Operator, error) {
		r.Java.Program(begin)()
		arrays := make([][]lang.Object, len(remembered))
		for i, column := range remembered {
			if arrays[i] = lang.Cast[*lang.Array](r.Env.Globals.Value(n.Name + "_" + n.Schema[column].Name)).Items; len(arrays[i]) == 0 {
				return nil, errors.New("ROW_COUNT must be at least 1")
			}
		}
		return component.ProcessFunc(func(in *batch.Batch) error {
			for i, items := range arrays {
				copy(items[1:], items)
				items[0] = lang.Detach(in.Cols[remembered[i]].Get(0))
			}
			r.Main.Send(in)
			return nil
		}), nil
	}
}
