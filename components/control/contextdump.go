package control

import (
	"strings"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/jdk"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var contextDump = &component.Spec{
	Name: "tContextDump",
	Doc: "Sends a row with the name and the text of each context variable. As in Talend, the text is what was loaded, " +
		"not what Java has assigned since.",
	Settings:      []component.Setting{component.Flag("HIDE_PASSWORD", true, "Shows variables of the type `id_Password` as asterisks.")},
	Outputs:       flow,
	DefaultSchema: func(*component.Node) batch.Schema { return keyAndValue() },
	Globals:       []component.Global{component.LinesOut},
	Traits:        component.Traits{Mode: component.InOrder},
	Example: component.Example{
		Script: `ContextType { NAME: Default addContextParameter { NAME: city, TYPE: id_String, VALUE: "Oslo" } }
addComponent { setComponentDefinition { TYPE: "tContextDump", NAME: "dump" } }
addComponent { setComponentDefinition { TYPE: "tLogRow", NAME: "log" } }
addConnection { TYPE: "FLOW", NAME: "row1", SOURCE: "dump", TARGET: "log" }
`,
		Prints: "city|Oslo\n",
	},
	Check: checkContextDump,
}

func keyAndValue() batch.Schema {
	return batch.Schema{batch.NewColumn("key", lang.StringType), batch.NewColumn("value", lang.StringType)}
}

func checkContextDump(n *component.Node) component.Opener {
	n.ReadsContext = true
	carry, hide, types := n.CarryByPosition(keyAndValue(), n.Schema), n.Flag("HIDE_PASSWORD"), map[string]string{}
	for _, context := range n.Job.Contexts {
		for parameter := range context.Syntax.All("addContextParameter") {
			types[parameter.Get("NAME")] = parameter.Get("TYPE")
		}
	}
	return func(r *component.Run) (component.Operator, error) {
		rows := batch.New(carry.From)
		for name, value := range jdk.ContextTexts(r.Env.Context) {
			if _, date, found := strings.Cut(value, ";"); found && types[name] == "id_Date" {
				value = date
			} else if hide && types[name] == "id_Password" {
				value = strings.Repeat("*", lang.Length(value))
			}
			row := rows.AddRow(int64(rows.Len()))
			rows.Cols[0].Set(row, name)
			rows.Cols[1].Set(row, value)
		}
		return component.ProduceFunc(func() error { carry.For(r.Lane).Send(r.Main, rows); return nil }), nil
	}
}
