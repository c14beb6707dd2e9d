package control

import (
	"strings"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var loop = &component.Spec{
	Name: "tLoop",
	Doc:  "Runs its iterate links in a Java `for` or `while` loop. `TO`, `STEP` and `CONDITION` are evaluated anew for each iteration.",
	Settings: []component.Setting{
		component.Flag("FORLOOP", true, "Counts from `FROM` to `TO`."),
		component.Int("FROM", "1", "The first value."),
		component.Int("TO", "10", "The last value."),
		component.Int("STEP", "1", "What is added after each iteration; negative to count down."),
		component.Flag("INCREASE", true, "Goes on while the value is at most `TO`; false, while it is at least `TO`."),
		component.Flag("WHILELOOP", false, "Loops while `CONDITION` holds, instead of counting."),
		component.Plain("DECLARATION", "int i=0", "A statement that runs first. The iterated components can use its variables."),
		component.Plain("CONDITION", "i<10", "The condition."),
		component.Plain("ITERATION", "i++", "A statement that runs after each iteration."),
	},
	Globals: []component.Global{
		{Name: "CURRENT_VALUE", Type: lang.IntegerClass.Type(), Doc: "The value of a counting loop."}, currentIteration,
	},
	Example: component.Example{
		Script: `addComponent {
  setComponentDefinition { TYPE: "tLoop", NAME: "odd" }
  setSettings { FROM: 1, TO: 5, STEP: 2 }
}
addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "show" }
  setSettings { CODE: 'System.out.println(globalMap.get("odd_CURRENT_VALUE"));' }
}
addConnection { TYPE: "ITERATE", SOURCE: "odd", TARGET: "show" }
`,
		Prints: "1\n3\n5\n",
	},
	Check: checkLoop,
}

func checkLoop(n *component.Node) component.Opener {
	n.AddHost("boolean iterate$()")
	n.AddHost("boolean iterateOn$(int value)")
	parts := forLoop
	if n.Flag("WHILELOOP") || !n.Flag("FORLOOP") {
		parts = whileLoop
	}
	program := n.Program(true, parts(n)...)
	return func(r *component.Run) (component.Operator, error) {
		iterations := newIterator(r)
		r.Java.Host = map[string]lang.Impl{
			"iterate$": lang.Fn0(iterations.next),
			"iterateOn$": lang.Fn1(func(value int32) bool {
				r.SetGlobal("CURRENT_VALUE", value)
				return iterations.next()
			}),
		}
		run := r.Java.Program(program)
		return component.ProduceFunc(func() error { run(); return nil }), nil
	}
}

func forLoop(n *component.Node) []source.Text {
	bound := func(name string) source.Text {
		if text := n.Text(name); !text.IsBlank() {
			return text
		}
		return source.At(n.At(name), "1")
	}
	compare := "; value$ <="
	if !n.Flag("INCREASE") {
		compare = "; value$ >="
	}
	return []source.Text{
		source.At(n.At("FROM"), "for (int value$ ="), bound("FROM"), source.At(n.At("TO"), compare), bound("TO"),
		source.At(n.At("STEP"), "; value$ = value$ +"), bound("STEP"), source.At(n.Span, ") if (!iterateOn$(value$)) break;"),
	}
}

func whileLoop(n *component.Node) []source.Text {
	unquoted := func(name string) source.Text { // Studio wraps these in quotes, and takes them off again
		text := n.Text(name)
		if last := len(text.Value) - 1; last > 0 && strings.HasPrefix(text.Value, `"`) && text.Value[last] == '"' {
			text.Value, text.Span = text.Value[1:last], text.Slice(1, last)
		}
		return text
	}
	return []source.Text{
		unquoted("DECLARATION"), source.At(n.At("CONDITION"), "; while ("), unquoted("CONDITION"),
		source.At(n.At("CONDITION"), ") { if (!iterate$()) break;"), unquoted("ITERATION"), source.At(n.At("ITERATION"), "; }"),
	}
}
