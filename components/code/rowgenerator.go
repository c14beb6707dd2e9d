package code

import (
	"strings"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/typed"
)

var rowGenerator = &component.Spec{
	Name: "tRowGenerator",
	Doc:  "Makes rows from Java expressions.",
	Settings: []component.Setting{
		component.Int("NB_ROWS", "100", "How many."),
		component.Table("VALUES", "The value of each column.", component.SchemaColumn,
			component.Java("ARRAY", "", "An expression; or, with commas and no brackets, a list to pick from at random. Blank is null or 0.")),
		component.Inert("MAP"),
	},
	Outputs: flow,
	Globals: []component.Global{component.LinesOut},
	Traits:  component.Traits{Mode: component.InOrder},
	Example: component.Example{
		Script: `addComponent {
  setComponentDefinition { TYPE: "tRowGenerator", NAME: "ids" }
  setSettings { NB_ROWS: 3, VALUES { SCHEMA_COLUMN: "id", ARRAY: 'Numeric.sequence("id", 1, 1)' } }
  addSchema { addColumn { NAME: "id", TYPE: "id_Integer" } }
}
addComponent { setComponentDefinition { TYPE: "tLogRow", NAME: "log" } }
addConnection { TYPE: "FLOW", NAME: "row1", SOURCE: "ids", TARGET: "log" }
`,
		Prints: "1\n2\n3\n",
	},
	Check: checkRowGenerator,
}

func checkRowGenerator(n *component.Node) component.Opener {
	const defaultRows = 100
	count, values := n.Int("NB_ROWS"), make([]*typed.Unit, len(n.Schema))
	for i, row := range n.PerColumn("VALUES", n.Schema) {
		text, t := row.Text("ARRAY"), n.Schema[i].Type
		if strings.Contains(text.Value, ",") && strings.Index(text.Value, "(") <= 0 {
			list := "(new " + t.String() + "[] {" + text.Value + "\n})"
			values[i] = n.RowExpr(source.At(text.Span, list+"[(int) (Math.random() * "+list+".length)]"), t, nil)
		} else {
			values[i] = row.RowExpr("ARRAY", t)
		}
	}
	return func(r *component.Run) (component.Operator, error) {
		rows, out := count.Or(r, defaultRows), r.Main.Emitter()
		cursor := &batch.Cursor{Cols: out.Cols, Row: new(0)}
		fill := r.Java.StoreAll(values, cursor)
		return component.ProduceFunc(func() error {
			for origin := range int64(rows) {
				*cursor.Row = out.Add(origin)
				r.Place(origin)
				if fill(); !out.Emit() {
					break
				}
			}
			return nil
		}), nil
	}
}
