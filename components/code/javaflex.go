package code

import (
	"errors"
	"iter"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

var javaFlex = &component.Spec{
	Name: "tJavaFlex",
	Doc: "Runs Java before the rows, for each row and after them, all in one scope. Without an input, the start code may " +
		"open a loop that the end code closes, and each pass sends a row or runs the iterate links.",
	Settings: []component.Setting{
		component.Code("CODE_START", "Runs first."),
		component.Code("CODE_MAIN", "Runs for each row, which is then sent on."),
		component.Code("CODE_END", "Runs last."),
		component.Flag("DATA_AUTO_PROPAGATE", true, "Copies each input column to the output column of the same name, before the main code."),
		component.Flag("Version_V3_2", false, "Copies them after the main code instead, as jobs from Talend 3.2 do."),
		component.Inert("Version_V4.0", "Version_V2_0"),
		component.Imports("IMPORT"),
	},
	Input:   component.MaybeRows,
	Outputs: flow,
	Traits:  component.Traits{Mode: component.InOrder},
	Example: component.Example{
		Script: `addComponent {
  setComponentDefinition { TYPE: "tJavaFlex", NAME: "squares" }
  setSettings { CODE_START: "for (int i = 1; i <= 3; i++) {", CODE_MAIN: "row1.square = i * i;", CODE_END: "}" }
  addSchema { addColumn { NAME: "square", TYPE: "id_Integer" } }
}
addComponent { setComponentDefinition { TYPE: "tLogRow", NAME: "log" } }
addConnection { TYPE: "FLOW", NAME: "row1", SOURCE: "squares", TARGET: "log" }
`,
		Prints: "1\n4\n9\n",
	},
	Check: checkJavaFlex,
}

// flexCode is the three parts as one program, which calls the component for each row.
type flexCode struct {
	program *typed.Unit
	output  *typed.Row
	// before and after copy the input's columns around the main code. Either may be nil.
	before, after *component.Carry
}

func checkJavaFlex(n *component.Node) component.Opener {
	code := &flexCode{output: addRows(n)}
	n.AddHost("void sendRow$()")
	n.AddHost("boolean nextRow$()")
	opening, closing := "", "sendRow$();"
	if n.Input != nil {
		opening, closing = "while (nextRow$()) {", "sendRow$(); }"
	}
	if n.Input != nil && n.Output(component.Flow.Name) != nil && n.Flag("DATA_AUTO_PROPAGATE") {
		if code.before = n.CarryByName(n.Input.Schema, n.Schema); n.Flag("Version_V3_2") {
			code.before, code.after = nil, code.before
		}
	}
	code.program = n.Program(true,
		n.Text("CODE_START"), source.At(n.At("CODE_START"), opening),
		n.Text("CODE_MAIN"), source.At(n.At("CODE_MAIN"), closing), n.Text("CODE_END"))
	return code.open
}

// errAbandoned unwinds the program when the flow has failed elsewhere. No catch or finally clause sees it.
var errAbandoned = errors.New("the flow has stopped")

// flex runs the program. With an input it is a coroutine, which waits in nextRow for each batch.
type flex struct {
	*flexCode
	lane    *component.Lane
	body    func() typed.Jump
	row     *batch.Batch
	emitter *component.Emitter
	origin  int64

	in     *batch.Batch // nil once the input has ended
	next   int
	view   *batch.Batch
	copier *component.Carrier
	wait   func(struct{}) bool
	resume func() (struct{}, bool)
	stop   func()
}

func (code *flexCode) open(r *component.Run) (component.Operator, error) {
	f := &flex{flexCode: code, lane: r.Lane, row: standingRow(r.Lane, code.output), emitter: r.Main.Emitter()}
	r.Java.Host = map[string]lang.Impl{"sendRow$": lang.Do0(f.sendRow), "nextRow$": lang.Fn0(f.nextRow)}
	if f.body = r.Java.Program(code.program); r.Node.Input == nil {
		return component.ProduceFunc(func() error { f.run(); return nil }), nil
	}
	for _, carry := range []*component.Carry{code.before, code.after} {
		if carry != nil {
			f.copier = carry.For(r.Lane)
		}
	}
	f.in = &batch.Batch{}
	f.resume, f.stop = iter.Pull(func(yield func(struct{}) bool) {
		f.wait = yield
		f.run()
	})
	f.resume()
	return f, nil
}

func (f *flex) run() {
	defer func() {
		if r := recover(); r != nil && r != (lang.Halt{Err: errAbandoned}) {
			panic(r)
		}
	}()
	f.body()
}

func (f *flex) nextRow() bool {
	for f.in != nil && f.next == f.in.Len() {
		if !f.wait(struct{}{}) {
			panic(lang.Halt{Err: errAbandoned})
		}
	}
	if f.in == nil {
		return false
	}
	f.lane.Seek(f.in, f.next)
	f.origin = f.in.Origin[f.next]
	f.next++
	f.propagate(f.before)
	return true
}

func (f *flex) propagate(carry *component.Carry) {
	if carry == nil {
		return
	}
	for column, from := range carry.Sources {
		if from >= 0 {
			f.row.Cols[column].Copy(0, f.view.Cols[column], f.next-1)
		}
	}
}

func (f *flex) sendRow(*lang.Env) {
	f.propagate(f.after)
	f.emitter.CopyRow(f.emitter.Add(f.origin), f.row, 0)
	if f.resume == nil {
		f.origin++
	}
	if !f.emitter.Emit() {
		panic(lang.Halt{Err: errAbandoned})
	}
}

func (f *flex) Process(in *batch.Batch) (err error) {
	f.in, f.next = in, 0
	if f.copier != nil {
		if f.view, err = f.copier.View(in); err != nil {
			f.in = in.Slice(0, f.view.Len())
		}
	}
	if f.resume(); err != nil {
		f.lane.Place(in.Origin[f.view.Len()])
	}
	return err
}

func (f *flex) End() error {
	f.in = nil
	f.lane.Placed() // the end code belongs to no row
	f.resume()
	return nil
}

func (f *flex) Abort() { f.stop() }
