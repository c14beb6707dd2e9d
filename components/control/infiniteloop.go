package control

import (
	"time"

	"github.com/jobscript/jobscript/interp/component"
)

var infiniteLoop = &component.Spec{
	Name:     "tInfiniteLoop",
	Doc:      "Runs its iterate links until one fails or the job is stopped.",
	Settings: []component.Setting{component.Int("WAIT_MS", "1000", "The milliseconds to wait after each iteration.").Needed()},
	Globals:  []component.Global{currentIteration},
	Example: component.Example{
		Script: `addComponent {
  setComponentDefinition { TYPE: "tInfiniteLoop", NAME: "poll" }
  setSettings { WAIT_MS: 1 }
}
addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "look" }
  setSettings { CODE: 'int n = (Integer) globalMap.get("poll_CURRENT_ITERATION"); System.out.println(n); if (n == 2) System.exit(0);' }
}
addConnection { TYPE: "ITERATE", SOURCE: "poll", TARGET: "look" }
`,
		Prints: "1\n2\n",
	},
	Check: func(n *component.Node) component.Opener {
		wait := n.Int("WAIT_MS")
		return func(r *component.Run) (component.Operator, error) {
			return component.ProduceFunc(func() (err error) {
				for iterations := newIterator(r); err == nil && iterations.next(); {
					err = pause(r.Context(), time.Duration(wait.Get(r))*time.Millisecond)
				}
				return err
			}), nil
		}
	},
}
