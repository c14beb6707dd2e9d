package logs

import (
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var warn = &component.Spec{
	Name:     "tWarn",
	Doc:      "Gives tLogCatcher a message: once, or for each row that passes through. It prints nothing itself.",
	Settings: noticeSettings(`"this is a warning"`, "42", "4"),
	Input:    component.MaybeRows | component.ByName,
	Outputs:  flow,
	Globals:  noticeGlobals("WARN"),
	Example: component.Example{
		Script: `addComponent {
  setComponentDefinition { TYPE: "tWarn", NAME: "late" }
  setSettings { MESSAGE: '"the file is late"' }
}
addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "show" }
  setSettings { CODE: 'System.out.println(globalMap.get("late_WARN_MESSAGES"));' }
}
addConnection { TYPE: "SUBJOB_OK", SOURCE: "late", TARGET: "show" }
`,
		Prints: "the file is late\n",
	},
	Check: func(n *component.Node) component.Opener {
		notice := checkNotice(n, component.Warned, "WARN")
		return component.Action(func(r *component.Run) error {
			_, _, err := notice.raise(r)
			return err
		})
	},
}

// notice is what tWarn and tDie share.
type notice struct {
	kind           component.EventKind
	prefix         string
	message        component.Value[lang.Object]
	code, priority component.Value[int]
}

func noticeSettings(message, code, priority string) []component.Setting {
	return []component.Setting{
		component.String("MESSAGE", message, "The message."),
		component.Int("CODE", code, "The code."),
		component.Int("PRIORITY", priority, "From 1 to 6: trace, debug, info, warning, error, fatal."),
	}
}

func noticeGlobals(prefix string) []component.Global {
	return []component.Global{
		{Name: prefix + "_MESSAGES", Type: lang.StringType, Doc: "The message."},
		{Name: prefix + "_CODE", Type: lang.IntegerClass.Type(), Doc: "The code."},
		{Name: prefix + "_PRIORITY", Type: lang.IntegerClass.Type(), Doc: "The priority."},
	}
}

func checkNotice(n *component.Node, kind component.EventKind, prefix string) notice {
	return notice{kind, prefix, n.Object("MESSAGE", nil), n.Int("CODE"), n.Int("PRIORITY")}
}

func (n notice) raise(r *component.Run) (message lang.Object, code int, err error) {
	if message = n.message.Or(r, ""); message != nil {
		message = lang.Detach(lang.ToString(message))
	}
	code, priority := n.code.Get(r), int32(n.priority.Get(r))
	err = r.Announce(component.Event{Kind: n.kind, Origin: r.Node, Columns: map[string]lang.Object{
		"type": r.Node.Spec.Name, "priority": priority, "message": message, "code": int32(code),
	}})
	r.SetGlobal(n.prefix+"_MESSAGES", message)
	r.SetGlobal(n.prefix+"_CODE", int32(code))
	r.SetGlobal(n.prefix+"_PRIORITY", priority)
	return message, code, err
}
