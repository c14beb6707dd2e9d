package control

import (
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
)

var flowToIterate = &component.Spec{
	Name: "tFlowToIterate",
	Doc:  "Runs its iterate links once for each row, with the row's values in `globalMap`. The last row's values stay there.",
	Settings: []component.Setting{
		component.Flag("DEFAULT_MAP", true, "Stores each column under the input link's name, a dot and its own name, as in `row1.id`."),
		component.Table("MAP", "What to store otherwise.",
			component.String("KEY", "", "The key.").Needed(), component.ColumnName("VALUE", "The column to store under it.")),
	},
	Input:   component.Rows,
	Globals: []component.Global{component.LinesIn, currentIteration},
	Example: component.Example{
		Script: `addComponent {
  setComponentDefinition { TYPE: "tRowGenerator", NAME: "ids" }
  setSettings { NB_ROWS: 2, VALUES { ARRAY: 'Numeric.sequence("id", 10, 10)' } }
  addSchema { addColumn { NAME: "id", TYPE: "id_Integer" } }
}
addComponent { setComponentDefinition { TYPE: "tFlowToIterate", NAME: "each" } }
addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "show" }
  setSettings { CODE: 'System.out.println(globalMap.get("row1.id"));' }
}
addConnection { TYPE: "FLOW", NAME: "row1", SOURCE: "ids", TARGET: "each" }
addConnection { TYPE: "ITERATE", SOURCE: "each", TARGET: "show" }
`,
		Prints: "10\n20\n",
	},
	Check: checkFlowToIterate,
}

func checkFlowToIterate(n *component.Node) component.Opener {
	type stored struct {
		column int
		name   string
		key    component.Value[string] // overrides name
	}
	var entries []stored
	if n.Flag("DEFAULT_MAP") {
		for i, column := range n.Input.Schema {
			entries = append(entries, stored{column: i, name: n.Prefix + n.Input.Name + "." + column.Name})
			n.Puts(entries[i].name, column.Type)
		}
	} else {
		for _, row := range n.Table("MAP") {
			entry := stored{column: row.Column("VALUE", n.Input.Schema), key: row.String("KEY")}
			if entries = append(entries, entry); entry.column >= 0 {
				n.PutsUnder(entry.key.Unit, n.Input.Schema[entry.column].Type)
			}
		}
	}
	return func(r *component.Run) (component.Operator, error) {
		iterations := newIterator(r)
		return component.ProcessFunc(func(in *batch.Batch) error {
			for _, entry := range entries {
				r.Env.Globals.Set(entry.key.Or(r, entry.name), in.Cols[entry.column].Get(0))
			}
			iterations.nextAt(in.Origin[0])
			return nil
		}), nil
	}
}
