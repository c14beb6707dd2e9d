package logs

import (
	"errors"
	"slices"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var die = &component.Spec{
	Name: "tDie",
	Doc: "Fails on purpose, with a message and an exit code; in a flow, at the first row. If a later chain or an error " +
		"trigger runs afterwards, the job exits 1 instead, as in Talend.",
	Settings: append(noticeSettings(`"the end is near"`, "4", "5"),
		component.Flag("EXIT_JVM", false, "Exits at once with the code, skipping error triggers and tPostjob.")),
	Input:   component.MaybeRows,
	Outputs: flow,
	Globals: append(noticeGlobals("DIE"), component.Global{Name: "DIE_MESSAGE", Type: lang.StringType, Doc: "The message."}),
	Example: component.Example{
		Script: `addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "load" }
  setSettings { CODE: 'System.out.println("loaded");' }
}
addComponent {
  setComponentDefinition { TYPE: "tDie", NAME: "stop" }
  setSettings { MESSAGE: '"there are no rows"', CODE: 12 }
}
addConnection { TYPE: "RUN_IF", SOURCE: "load", TARGET: "stop", CONDITION: 'globalMap.get("empty") != null' }
`,
		Prints: "loaded\n",
	},
	Check: checkDie,
}

func checkDie(n *component.Node) component.Opener {
	notice, exit := checkNotice(n, component.Died, "DIE"), n.Flag("EXIT_JVM")
	if !exit && !slices.ContainsFunc(n.Job.Nodes, func(other *component.Node) bool { return other.Spec.Role == component.Catcher }) {
		// It is then only a failure at one row, so a reject link that leads here does not slow the flow.
		n.Traits, n.HasRowJava = component.Traits{Mode: component.InOrder, Forgets: true}, true
	}
	return func(r *component.Run) (component.Operator, error) {
		return component.ProcessFunc(func(in *batch.Batch) error {
			if n.Input != nil {
				r.Seek(in, 0)
			} else {
				r.Placed() // its one row came from nowhere
			}
			message, code, err := notice.raise(r)
			if r.SetGlobal("DIE_MESSAGE", message); err != nil {
				return err
			}
			if exit {
				r.Noticef("%s", lang.ToString(message))
				return &lang.Exit{Code: code}
			}
			return &component.Die{Code: code, Err: errors.New(lang.ToString(message))}
		}), nil
	}
}
