package control

import (
	"strings"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var msgBox = &component.Spec{
	Name: "tMsgBox",
	Doc:  "Writes a message to standard error, where Talend opens a window. Nobody can answer, so a job that reads the answer is an error.",
	Settings: []component.Setting{
		component.String("TITLE", `"Talend Open Studio"`, "The title."),
		component.String("MESSAGE", `"Hello world!"`, "The message."),
		component.Choice("BUTTONS", "0 is OK alone, 1 to 5 offer choices, and 6 asks a question.", "0", "1", "2", "3", "4", "5", "6"),
		component.String("QUESTION_LABEL", `"Question ?"`, "The question."),
		component.Inert("ICON", "ANSWER_MASK"),
	},
	Input:   component.MaybeRows | component.ByName,
	Outputs: flow,
	Globals: []component.Global{{Name: "RESULT", Type: lang.StringType, Doc: `"1", for OK.`}},
	Example: component.Example{
		Script: `addComponent {
  setComponentDefinition { TYPE: "tMsgBox", NAME: "note" }
  setSettings { TITLE: '"Load"', MESSAGE: '"done"' }
}
addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "next" }
  setSettings { CODE: 'System.out.println(globalMap.get("note_RESULT"));' }
}
addConnection { TYPE: "SUBJOB_OK", SOURCE: "note", TARGET: "next" }
`,
		Prints: "1\n",
	},
	Check: func(n *component.Node) component.Opener {
		buttons, text := n.Choice("BUTTONS"), "MESSAGE"
		if buttons == "6" {
			text = "QUESTION_LABEL"
		}
		if buttons != "0" && strings.Contains(n.Span.File.Text, strings.TrimPrefix(n.Name, n.Prefix)+"_RESULT") {
			n.Invalid("BUTTONS", "the job reads the answer, but nobody can give one: use a context variable and --context_param")
		}
		title, message := n.Object("TITLE", nil), n.Object(text, nil)
		return component.Action(func(r *component.Run) error {
			if r.Noticef("%s: %s", lang.ToString(title.Or(r, "")), lang.ToString(message.Or(r, ""))); buttons == "0" {
				r.SetGlobal("RESULT", "1")
			}
			return nil
		})
	},
}
