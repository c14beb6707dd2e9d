package logs

import (
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var assertExample = component.Example{
	Script: `addComponent {
  setComponentDefinition { TYPE: "tAssert", NAME: "sum" }
  setSettings { DESCRIPTION: '"it adds up"', EXPRESSION: "1 + 1 == 3" }
}
addComponent { setComponentDefinition { TYPE: "tAssertCatcher", NAME: "catcher" } }
addComponent {
  setComponentDefinition { TYPE: "tLogRow", NAME: "log" }
  addSchema { addColumn { NAME: "status", TYPE: "id_String" } addColumn { NAME: "description", TYPE: "id_String" } }
}
addConnection { TYPE: "FLOW", NAME: "row1", SOURCE: "catcher", TARGET: "log" }
`,
	Prints: "Failed|it adds up\n",
}

var assert = &component.Spec{
	Name: "tAssert",
	Doc:  "Tells tAssertCatcher whether a condition holds: once, or for each row that passes through. It never fails the job.",
	Settings: []component.Setting{
		component.String("DESCRIPTION", `""`, "What is asserted."),
		component.Java("EXPRESSION", "", "The condition.").Needed(),
	},
	Input:   component.MaybeRows | component.ByName,
	Outputs: flow,
	Example: assertExample,
	Check: func(n *component.Node) component.Opener {
		holds, description := n.Condition("EXPRESSION"), n.Object("DESCRIPTION", lang.StringType)
		return component.Action(func(r *component.Run) error {
			values := row{"status": "Ok", "substatus": "--"}
			if !holds.Get(r) {
				values = row{"status": "Failed", "substatus": "Test logically failed"}
			}
			values["description"] = description.Get(r)
			return r.Announce(component.Event{Kind: component.Asserted, Origin: n, Columns: values})
		})
	},
}
