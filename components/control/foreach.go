package control

import (
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var foreach = &component.Spec{
	Name: "tForeach",
	Doc:  "Runs its iterate links once for each value of a list. All of the values are computed first.",
	Settings: []component.Setting{
		component.Table("VALUES", "The list.", component.Java("VALUE", "", "One value.").Needed()),
	},
	Globals: []component.Global{{Name: "CURRENT_VALUE", Type: lang.ObjectType, Doc: "The current value."}, currentIteration},
	Example: component.Example{
		Script: `addComponent {
  setComponentDefinition { TYPE: "tForeach", NAME: "region" }
  setSettings { VALUES { VALUE: '"north"', VALUE: '"south"' } }
}
addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "show" }
  setSettings { CODE: 'System.out.println(globalMap.get("region_CURRENT_VALUE"));' }
}
addConnection { TYPE: "ITERATE", SOURCE: "region", TARGET: "show" }
`,
		Prints: "north\nsouth\n",
	},
	Check: func(n *component.Node) component.Opener {
		var cells []component.Value[lang.Object]
		for _, row := range n.Table("VALUES") {
			cells = append(cells, row.Object("VALUE", nil))
		}
		return func(r *component.Run) (component.Operator, error) {
			values := make([]lang.Object, len(cells))
			for i, cell := range cells {
				values[i] = cell.Get(r)
			}
			return component.ProduceFunc(func() error {
				iterations := newIterator(r)
				for _, value := range values {
					if r.SetGlobal("CURRENT_VALUE", value); !iterations.next() {
						break
					}
				}
				return nil
			}), nil
		}
	},
}
