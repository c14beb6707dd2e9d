package code

import "github.com/jobscript/jobscript/interp/component"

var java = &component.Spec{
	Name: "tJava",
	Doc: "Runs Java statements once. Within a flow they run before the first row is read, and the rows pass through. " +
		"As the start of a flow it sends one row, whose columns the code may assign.",
	Settings: []component.Setting{component.Code("CODE", "The statements."), component.Imports("IMPORT")},
	Input:    component.MaybeRows | component.ByName,
	Outputs:  flow,
	Traits:   component.Traits{Mode: component.Parallel, Forgets: true},
	Example: component.Example{
		Script: `addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "hello" }
  setSettings { CODE: 'for (int i = 1; i <= 2; i++) System.out.println("line " + i);' }
}
`,
		Prints: "line 1\nline 2\n",
	},
	Check: checkJava,
}

func checkJava(n *component.Node) component.Opener {
	if n.Input != nil {
		code := n.Program(false, n.Text("CODE"))
		return func(r *component.Run) (component.Operator, error) {
			r.Java.Program(code)()
			return component.PassThrough, nil
		}
	}
	output := addRows(n)
	code := n.Program(false, n.Text("CODE"))
	return func(r *component.Run) (component.Operator, error) {
		row := standingRow(r.Lane, output)
		r.Java.Program(code)()
		return component.ProduceFunc(func() error {
			r.Main.Send(row)
			return nil
		}), nil
	}
}
