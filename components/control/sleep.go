package control

import (
	"time"

	"github.com/jobscript/jobscript/interp/component"
)

var sleep = &component.Spec{
	Name:     "tSleep",
	Doc:      "Waits: once, or for each row that passes through.",
	Settings: []component.Setting{component.Int("PAUSE", "1", "The seconds to wait.").Needed()},
	Input:    component.MaybeRows | component.ByName,
	Outputs:  flow,
	Example: component.Example{
		Script: `addComponent {
  setComponentDefinition { TYPE: "tSleep", NAME: "wait" }
  setSettings { PAUSE: 0 }
}
addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "next" }
  setSettings { CODE: 'System.out.println("awake");' }
}
addConnection { TYPE: "SUBJOB_OK", SOURCE: "wait", TARGET: "next" }
`,
		Prints: "awake\n",
	},
	Check: func(n *component.Node) component.Opener {
		seconds := n.Int("PAUSE")
		return component.Action(func(r *component.Run) error {
			return pause(r.Context(), time.Duration(seconds.Get(r))*time.Second)
		})
	},
}
