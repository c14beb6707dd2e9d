package logs

import (
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
)

var assertCatcher = &component.Spec{
	Name: "tAssertCatcher",
	Doc: "Starts a subjob that runs for each tAssert, and each exception that no error trigger handles. Its columns are " +
		"`moment`, `pid`, `project`, `job`, `language`, `origin`, `status`, `substatus` and `description`.",
	Settings: []component.Setting{
		component.Flag("CATCH_TASSERT", true, "Catches tAssert."),
		component.Flag("CATCH_JAVA_EXCEPTION", true, "Catches exceptions."),
		component.Flag("GET_ORIGINAL_EXCEPTION", false, "Adds the column `exception`."),
	},
	Outputs:       flow,
	DefaultSchema: assertColumns,
	Role:          component.Catcher,
	Traits:        component.Traits{Mode: component.InOrder},
	Example:       assertExample,
	Check: func(n *component.Node) component.Opener {
		kinds := wanted(n, "CATCH_TASSERT", component.Asserted) | wanted(n, "CATCH_JAVA_EXCEPTION", component.Unhandled)
		return catch(n, kinds, func(_ *component.Run, event component.Event) row {
			if event.Err == nil {
				return nil
			}
			return row{"origin": nil, "status": "Failed", "substatus": "Job execution error", "description": event.Err.Message.Object(), "exception": event.Err}
		})
	},
}

func assertColumns(n *component.Node) batch.Schema {
	names := "moment pid project job language origin status substatus description"
	if n.Flag("GET_ORIGINAL_EXCEPTION") {
		names += " exception"
	}
	return columns(names)(n)
}
