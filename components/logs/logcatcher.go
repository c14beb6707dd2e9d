package logs

import "github.com/jobscript/jobscript/interp/component"

var logCatcher = &component.Spec{
	Name: "tLogCatcher",
	Doc: "Starts a subjob that runs for each exception, tDie and tWarn. Its columns are `moment`, `pid`, `root_pid`, " +
		"`father_pid`, `project`, `job`, `context`, `priority`, `type`, `origin`, `message` and `code`. Catching a failure does not handle it.",
	Settings: []component.Setting{
		component.Flag("CATCH_JAVA_EXCEPTION", true, "Catches exceptions, after their error triggers have run."),
		component.Flag("CATCH_TDIE", true, "Catches tDie."),
		component.Flag("CATCH_TWARN", true, "Catches tWarn."),
		component.Inert("CATCH_TACTIONFAILURE"),
	},
	Outputs:       flow,
	DefaultSchema: columns("moment pid root_pid father_pid project job context priority type origin message code"),
	Role:          component.Catcher,
	Traits:        component.Traits{Mode: component.InOrder},
	Implied:       statsAndLogs,
	Example: component.Example{
		Script: `addComponent {
  setComponentDefinition { TYPE: "tWarn", NAME: "late" }
  setSettings { MESSAGE: '"the file is late"' }
}
addComponent { setComponentDefinition { TYPE: "tLogCatcher", NAME: "catcher" } }
addComponent {
  setComponentDefinition { TYPE: "tLogRow", NAME: "log" }
  addSchema { addColumn { NAME: "type", TYPE: "id_String" } addColumn { NAME: "origin", TYPE: "id_String" } addColumn { NAME: "message", TYPE: "id_String" } }
}
addConnection { TYPE: "FLOW", NAME: "row1", SOURCE: "catcher", TARGET: "log" }
`,
		Prints: "tWarn|late|the file is late\n",
	},
	Check: func(n *component.Node) component.Opener {
		kinds := wanted(n, "CATCH_JAVA_EXCEPTION", component.Thrown) | wanted(n, "CATCH_TDIE", component.Died) | wanted(n, "CATCH_TWARN", component.Warned)
		return catch(n, kinds, func(_ *component.Run, event component.Event) row {
			if event.Err == nil {
				return nil
			}
			return row{"type": "Java Exception", "priority": int32(6), "code": int32(1), "message": event.Err.Class.Name + ":" + event.Err.Message.Or("null")}
		})
	},
}
