package transform

import (
	"slices"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/component"
)

func filterColumns() *component.Spec {
	return &component.Spec{
		Name:    "tFilterColumns",
		Doc:     "Keeps the columns of its own schema, in that order. A column that the input lacks is null, or zero if it is not nullable.",
		Input:   component.Rows,
		Outputs: mainOnly, Traits: rowWise, Globals: []component.Global{component.LinesIn},
		Example: component.Example{
			Script: example.Script(example.Rows("id name city", "1;Ann;Oslo"), example.Step{Type: "tFilterColumns", Columns: "city name"}, example.Log),
			Prints: "Oslo|Ann\n",
		},
		Check: func(n *component.Node) component.Opener {
			carry := n.CarryByName(n.Input.Schema, n.Schema)
			n.ReadsOnly(n.Input, slices.DeleteFunc(slices.Clone(carry.Sources), func(column int) bool { return column < 0 })...)
			return carrying(carry)
		},
	}
}
