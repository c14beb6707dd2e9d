package logs

import (
	"fmt"
	"time"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var chronometerExample = component.Example{
	Script: `addComponent { setComponentDefinition { TYPE: "tChronometerStart", NAME: "start" } }
addComponent {
  setComponentDefinition { TYPE: "tChronometerStop", NAME: "stop" }
  setSettings { SINCE_STARTER: true, STARTER: "start", DISPLAY: false }
}
addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "show" }
  setSettings { CODE: 'System.out.println((Long) globalMap.get("stop_DURATION") >= 0);' }
}
addConnection { TYPE: "SUBJOB_OK", SOURCE: "start", TARGET: "stop" }
addConnection { TYPE: "SUBJOB_OK", SOURCE: "stop", TARGET: "show" }
`,
	Prints: "true\n",
}

var chronometerStart = &component.Spec{
	Name:     "tChronometerStart",
	Doc:      "Notes the time, for tChronometerStop.",
	Settings: []component.Setting{component.Inert("CAPTION")},
	Input:    component.MaybeRows | component.ByName,
	Outputs:  flow,
	Globals:  []component.Global{{Name: "STARTTIME", Type: lang.LongClass.Type(), Doc: "The time, in milliseconds since 1970."}},
	Traits:   component.Traits{Mode: component.Parallel, Forgets: true},
	Example:  chronometerExample,
	Check: func(*component.Node) component.Opener {
		return func(r *component.Run) (component.Operator, error) {
			noteTime(r, "STARTTIME")
			return component.PassThrough, nil
		}
	},
}

// noteTime also stores the time under the component's bare name, where a later tChronometerStop finds it.
func noteTime(r *component.Run, global string) int64 {
	now := time.Now().UnixMilli()
	r.Env.Globals.Set(r.Node.Name, now)
	r.SetGlobal(global, now)
	return now
}

var chronometerStop = &component.Spec{
	Name: "tChronometerStop",
	Doc:  "Measures and prints the time since the job began, or since another chronometer ran.",
	Settings: []component.Setting{
		component.Flag("SINCE_STARTER", false, "Measures from `STARTER`."),
		component.ComponentName("STARTER", "A tChronometerStart, or another tChronometerStop."),
		component.Flag("DISPLAY", true, "Prints the milliseconds."),
		component.Flag("DISPLAY_COMPONENT_NAME", true, "Prints the component's name first."),
		component.Flag("DISPLAY_READABLE_DURATION", false, "Prints the seconds too."),
		component.String("CAPTION", `""`, "Text to print before the milliseconds."),
		component.Inert("SINCE_BEGINNING"),
	},
	Input:   component.MaybeRows | component.ByName,
	Outputs: flow,
	Globals: []component.Global{
		{Name: "STOPTIME", Type: lang.LongClass.Type(), Doc: "The time, in milliseconds since 1970."},
		{Name: "DURATION", Type: lang.LongClass.Type(), Doc: "The milliseconds measured."},
	},
	Traits:  component.Traits{Mode: component.Parallel, Forgets: true},
	Example: chronometerExample,
	Check:   checkChronometerStop,
}

func checkChronometerStop(n *component.Node) component.Opener {
	var starter *component.Node
	if n.Flag("SINCE_STARTER") {
		starter = n.Component("STARTER")
	}
	var caption component.Value[lang.Object]
	display, named, readable := n.Flag("DISPLAY"), n.Flag("DISPLAY_COMPONENT_NAME"), n.Flag("DISPLAY_READABLE_DURATION")
	if display {
		caption = n.Object("CAPTION", nil)
	}
	return func(r *component.Run) (component.Operator, error) {
		start, started := r.Env.Job.Started.UnixMilli(), true
		if starter != nil {
			start, started = r.Env.Globals.Value(starter.Name).(int64)
		}
		if !started {
			return nil, lang.NewThrowable(lang.NullPointer, "%s has not run yet", starter.Name)
		}
		took, prefix := noteTime(r, "STOPTIME")-start, ""
		if r.SetGlobal("DURATION", took); !display {
			return component.PassThrough, nil
		}
		if named {
			prefix = "[ " + n.Name + " ]  "
		}
		if readable {
			prefix += fmt.Sprintf("   %dseconds   ", took/1000)
		}
		_, err := fmt.Fprintf(r.Env.Out, "%s%s  %d milliseconds\n", prefix, lang.ToString(caption.Or(r, "")), took)
		return component.PassThrough, err
	}
}
