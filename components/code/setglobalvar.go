package code

import (
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

var setGlobalVar = &component.Spec{
	Name: "tSetGlobalVar",
	Doc:  "Puts values in `globalMap`: once, or for each row that passes through.",
	Settings: []component.Setting{
		component.Table("VARIABLES", "The values, set in order.",
			component.String("KEY", "", "The key.").Needed(), component.Java("VALUE", "", "The value.").Needed()),
	},
	Input:   component.MaybeRows | component.ByName,
	Outputs: flow,
	Traits:  component.Traits{Mode: component.InOrder, Effects: lang.WritesShared},
	Example: component.Example{
		Script: `addComponent {
  setComponentDefinition { TYPE: "tSetGlobalVar", NAME: "set" }
  setSettings { VARIABLES { KEY: '"limit"', VALUE: "6 * 7" } }
}
addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "show" }
  setSettings { CODE: 'System.out.println(globalMap.get("limit"));' }
}
addConnection { TYPE: "SUBJOB_OK", SOURCE: "set", TARGET: "show" }
`,
		Prints: "42\n",
	},
	Check: checkSetGlobalVar,
}

func checkSetGlobalVar(n *component.Node) component.Opener {
	var keys, values []*typed.Unit
	for _, row := range n.Table("VARIABLES") {
		keys, values = append(keys, row.RowExpr("KEY", lang.StringType)), append(values, row.RowExpr("VALUE", lang.ObjectType))
		n.PutsUnder(keys[len(keys)-1], values[len(values)-1].Type())
	}
	same := n.CarryByName(n.Schema, n.Schema)
	return func(r *component.Run) (component.Operator, error) {
		puts := make([]func(), len(keys))
		for i := range keys {
			key, value := lang.As[lang.Object](r.Java.Expr(keys[i])), lang.As[lang.Object](r.Java.Expr(values[i]))
			puts[i] = func() { r.Env.Globals.Put(key(), value()) }
		}
		passed := r.Main.Picker(same)
		return component.ProcessFunc(func(in *batch.Batch) error {
			for row := range r.Rows(in) {
				for _, put := range puts {
					put()
				}
				passed.Pick(in, row)
			}
			return nil
		}), nil
	}
}
