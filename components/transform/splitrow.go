package transform

import (
	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/typed"
)

func splitRow() *component.Spec {
	return &component.Spec{
		Name: "tSplitRow",
		Doc:  "Makes several rows of each input row: one for each row of COL_MAPPING.",
		Settings: []component.Setting{
			component.Table("COL_MAPPING", "A cell for each output column, named after it and holding a Java expression.").Needed(),
		},
		Input:   component.Rows,
		Outputs: mainOnly, Traits: rowWise, Globals: []component.Global{component.LinesOut},
		Example: component.Example{
			Script: example.Script(example.Rows("name home work", "Ann;555-1;555-2"), example.Step{
				Type: "tSplitRow", Columns: "name phone",
				Settings: `COL_MAPPING { name: "row1.name", phone: "row1.home", name: "row1.name", phone: "row1.work" }`,
			}, example.Log),
			Prints: "Ann|555-1\nAnn|555-2\n",
		},
		Check: checkSplitRow,
	}
}

func checkSplitRow(n *component.Node) component.Opener {
	var mappings [][]*typed.Unit
	for _, cells := range n.Table("COL_MAPPING") {
		for _, cell := range cells.Values.Children {
			if n.Schema.Index(cell.Key) < 0 && !n.Job.FromStudio {
				n.Errorf(cell.KeySpan, "unresolved-name", "COL_MAPPING: there is no column %q", cell.Key).Suggest(cell.Key, n.Schema.Names())
			}
		}
		mapping := make([]*typed.Unit, len(n.Schema))
		for i, column := range n.Schema {
			if java := cells.Values.Text(column.Name); !java.IsBlank() {
				mapping[i] = n.RowExpr(java, column.Type, nil)
			}
		}
		mappings = append(mappings, mapping)
	}
	n.ReadsOnly(n.Input)
	return stateless(func(l *component.Lane) component.ProcessFunc {
		// Talend computes all of a row's results before it sends the first, so a failure withholds them all.
		made, out := batch.New(n.Schema), l.Main.Emitter()
		var stores []func()
		for _, mapping := range mappings {
			target := &batch.Cursor{Cols: made.Cols, Row: new(made.AddRow(0))}
			for column, unit := range mapping {
				if unit != nil {
					stores = append(stores, l.Java.Store(unit, target, column))
				}
			}
		}
		return func(in *batch.Batch) error {
			for row := range l.Rows(in) {
				for _, store := range stores {
					store()
				}
				for i := range mappings {
					if out.CopyRow(out.Add(in.Origin[row]), made, i); !out.Emit() {
						return nil
					}
				}
			}
			return nil
		}
	})
}
