package control

import (
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var parallelize = &component.Spec{
	Name: "tParallelize",
	Doc:  "Runs the subjobs of its `PARALLELIZE` links at the same time, and then those of its `SYNCHRONIZE` links.",
	Settings: []component.Setting{
		component.Choice("WAIT_FOR", "Whether to go on when all of the subjobs have ended, or the first.", "All", "First"),
		component.Flag("DIE_ON_ERROR", false, "Fails if one of the subjobs did. Otherwise the job goes on, and fails at its end."),
		component.Inert("SLEEPTIME"),
	},
	Role: component.Forking,
	Example: component.Example{
		Script: `addComponent { setComponentDefinition { TYPE: "tParallelize", NAME: "fork" } }
addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "left" }
  setSettings { CODE: 'globalMap.put("a", 1);' }
}
addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "right" }
  setSettings { CODE: 'globalMap.put("b", 2);' }
}
addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "join" }
  setSettings { CODE: 'System.out.println(globalMap.get("a") + " " + globalMap.get("b"));' }
}
addConnection { TYPE: "PARALLELIZE", SOURCE: "fork", TARGET: "left" }
addConnection { TYPE: "PARALLELIZE", SOURCE: "fork", TARGET: "right" }
addConnection { TYPE: "SYNCHRONIZE", SOURCE: "fork", TARGET: "join" }
`,
		Prints: "1 2\n",
	},
	Check: func(n *component.Node) component.Opener {
		all, die := n.Choice("WAIT_FOR") == "All", n.Flag("DIE_ON_ERROR")
		return component.Action(func(r *component.Run) error {
			if r.Parallelize(all) && die {
				return lang.NewThrowable(lang.RuntimeException, "At least one of the subjobs in tParallelize fails")
			}
			return nil
		})
	},
}
