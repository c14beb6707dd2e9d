package transform

import (
	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/component"
)

func replicate() *component.Spec {
	return &component.Spec{
		Name:    "tReplicate",
		Doc:     "Sends each row to every output link, in the order of the links.",
		Input:   component.Rows,
		Outputs: []component.Connector{{Name: "FLOW", Many: true}}, Traits: rowWise,
		Example: component.Example{
			Script: example.Script(example.Rows("name", "Ann", "Bo"), example.Step{Type: "tReplicate"}, example.Log) + `addComponent {
  setComponentDefinition { TYPE: "tLogRow", NAME: "copy" }
  setSettings { PRINT_UNIQUE_NAME: "true" }
}
addConnection { TYPE: "FLOW", NAME: "row3", SOURCE: "tReplicate_1", TARGET: "copy" }
`,
			Prints: "Ann\n[copy] Ann\nBo\n[copy] Bo\n",
		},
		Check: func(n *component.Node) component.Opener { return carrying(n.CarryByPosition(n.Input.Schema, n.Schema)) },
	}
}
