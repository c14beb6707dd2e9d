package logs

import "github.com/jobscript/jobscript/interp/component"

var statCatcher = &component.Spec{
	Name: "tStatCatcher",
	Doc: "Starts a subjob that runs at the begin and the end of the job, and of each component with `TSTATCATCHER_STATS`. " +
		"Its columns are `moment`, `pid`, `father_pid`, `root_pid`, `system_pid`, `project`, `job`, `job_repository_id`, " +
		"`job_version`, `context`, `origin`, `message_type`, `message` and `duration`, in milliseconds.",
	Outputs:       flow,
	DefaultSchema: columns(meterAndStatColumns + "message_type message duration"),
	Role:          component.Catcher,
	Traits:        component.Traits{Mode: component.InOrder},
	Example: component.Example{
		Script: `addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "work" }
  setSettings { TSTATCATCHER_STATS: true }
}
addComponent { setComponentDefinition { TYPE: "tStatCatcher", NAME: "catcher" } }
addComponent {
  setComponentDefinition { TYPE: "tLogRow", NAME: "log" }
  addSchema { addColumn { NAME: "origin", TYPE: "id_String" } addColumn { NAME: "message_type", TYPE: "id_String" } addColumn { NAME: "message", TYPE: "id_String" } }
}
addConnection { TYPE: "FLOW", NAME: "row1", SOURCE: "catcher", TARGET: "log" }
`,
		Prints: "|begin|\nwork|begin|\nwork|end|success\n|end|success\n",
	},
	Check: func(n *component.Node) component.Opener {
		return catch(n, component.Timed, func(_ *component.Run, event component.Event) row {
			if !event.Ended {
				return row{"message_type": "begin"}
			}
			message := "success"
			if event.Failed {
				message = "failure"
			}
			return row{"message_type": "end", "message": message, "duration": event.Took.Milliseconds()}
		})
	},
}

const meterAndStatColumns = "moment pid father_pid root_pid system_pid project job job_repository_id job_version context origin "
