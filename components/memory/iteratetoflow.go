package memory

import (
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/typed"
)

var iterateToFlow = &component.Spec{
	Name: "tIterateToFlow",
	Doc:  "Makes a row for each iteration, and sends them all once the loop has ended.",
	Settings: []component.Setting{
		component.Table("MAPPING", "The value of each column.", component.SchemaColumn, component.Java("VALUE", "", "The value; blank for null or 0.")),
	},
	Input:   component.Iterations,
	Outputs: flow,
	Globals: []component.Global{component.LinesOut},
	Traits:  component.Traits{Mode: component.InOrder, Blocks: true},
	Example: component.Example{
		Script: `addComponent {
  setComponentDefinition { TYPE: "tLoop", NAME: "loop" }
  setSettings { TO: 2 }
}
addComponent {
  setComponentDefinition { TYPE: "tIterateToFlow", NAME: "rows" }
  setSettings { MAPPING { VALUE: '"page " + globalMap.get("loop_CURRENT_VALUE")' } }
  addSchema { addColumn { NAME: "title", TYPE: "id_String" } }
}
addComponent { setComponentDefinition { TYPE: "tLogRow", NAME: "log" } }
addConnection { TYPE: "ITERATE", SOURCE: "loop", TARGET: "rows" }
addConnection { TYPE: "FLOW", NAME: "row1", SOURCE: "rows", TARGET: "log" }
`,
		Prints: "page 1\npage 2\n",
	},
	Check: checkIterateToFlow,
}

type collector struct {
	component.ProcessFunc
	component.ProduceFunc
}

func (collector) End() error { return nil }

func checkIterateToFlow(n *component.Node) component.Opener {
	values := make([]*typed.Unit, len(n.Schema))
	for i, row := range n.PerColumn("MAPPING", n.Schema) {
		values[i] = row.RowExpr("VALUE", n.Schema[i].Type)
	}
	same := n.CarryByPosition(n.Schema, n.Schema)
	return func(r *component.Run) (component.Operator, error) {
		t := newTable(n.Schema)
		cursor := &batch.Cursor{Cols: t.rows.Cols, Row: new(0)}
		fill := r.Java.StoreAll(values, cursor)
		return collector{
			func(*batch.Batch) error {
				*cursor.Row = t.rows.AddRow(0)
				fill()
				return nil
			},
			func() error { t.send(r, same, nil); return nil },
		}, nil
	}
}
