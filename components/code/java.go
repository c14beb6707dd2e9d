package code

import (
	"sync"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/closure"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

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
	if n.Input != nil || n.Output(component.Flow.Name) == nil {
		return runOnce(n.Program(false, n.Text("CODE")))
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

// compiled can run again wherever globalMap is the same, and so the job and the iteration are.
type compiled struct {
	machine *closure.Machine
	run     func() typed.Jump
}

func runOnce(code *typed.Unit) component.Opener {
	var idle sync.Pool // spares a loop from compiling its body for each iteration
	return func(r *component.Run) (component.Operator, error) {
		c, _ := idle.Get().(*compiled)
		if c == nil || c.machine.Env.Globals != r.Env.Globals {
			own := &closure.Machine{Env: r.Env.Fork(), Cursor: r.Java.Cursor}
			c = &compiled{own, own.Program(code)}
		}
		if thrown := lang.Try(func() { c.run() }); thrown != nil {
			return nil, c.machine.Explain(thrown)
		}
		if len(code.Columns) == 0 { // rows have new cursors in each run of the subjob
			idle.Put(c)
		}
		return component.PassThrough, nil
	}
}
