package transform

import (
	"slices"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
)

func unite() *component.Spec {
	return &component.Spec{
		Name:    "tUnite",
		Doc:     "Sends on the rows of each input in turn, in merge order. Columns are matched by position, not by name.",
		Input:   component.Merges,
		Outputs: mainOnly, Traits: streaming, Globals: []component.Global{component.LinesIn},
		Example: component.Example{
			Script: example.Script(example.Rows("name", "Ann").Beside(), example.Rows("name", "Bo"), example.Step{Type: "tUnite"}, example.Log),
			Prints: "Ann\nBo\n",
		},
		Check: checkUnite,
	}
}

func checkUnite(n *component.Node) component.Opener {
	var carries []*component.Carry
	for _, link := range n.Inputs(component.MergeLink) {
		// Inputs are told apart by the kinds of their columns alone, so any of them may hold a null.
		from := slices.Clone(link.Schema)
		for i := range from {
			from[i].Type = from[i].Type.Boxed()
		}
		carries = append(carries, n.CarryByPosition(from, n.Schema))
	}
	return stateless(func(l *component.Lane) component.ProcessFunc {
		carriers := make([]*component.Carrier, len(carries))
		for i, carry := range carries {
			carriers[i] = carry.For(l)
		}
		return func(in *batch.Batch) error {
			input := slices.IndexFunc(carries, func(c *component.Carry) bool {
				return slices.EqualFunc(c.From, in.Cols, func(column batch.Column, v *batch.Vector) bool { return column.Type.Kind == v.Type.Kind })
			})
			carriers[input].Send(l.Main, in)
			return nil
		}
	})
}
