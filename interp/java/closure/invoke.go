package closure

import (
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// MaxCallDepth is how deeply routines may recurse.
const MaxCallDepth = 5000

// invoke gives each call site its own copy of the method, compiled at the first call, so that arguments go
// straight into unboxed variables.
func (f *frame) invoke(e *typed.Invoke) lang.Code {
	if e.Method.Recursive {
		return f.invokeRecursive(e)
	}
	m, callee := f.Machine, f.newFrame()
	passes := make([]func(), len(e.Args))
	for i, arg := range e.Args {
		passes[i] = callee.variable(e.Method.Params[i]).Store(f.expr(arg))
	}
	var body step
	return callee.variable(e.Method.Result).Load().After(func() {
		for _, pass := range passes {
			pass()
		}
		if body == nil {
			body = callee.stmt(e.Method.Body)
		}
		site := m.site
		body()
		m.site = site
	})
}

// activation is one copy of a recursive method. There are as many as the deepest recursion needed.
type activation struct {
	args   []lang.Object
	passes []func()
	body   step
	result func() lang.Object
}

func (f *frame) invokeRecursive(e *typed.Invoke) lang.Code {
	m := f.Machine
	operands, values := make([]func() lang.Object, len(e.Args)), make([]lang.Object, len(e.Args))
	for i, arg := range e.Args {
		operands[i] = lang.As[lang.Object](f.expr(arg))
	}
	return lang.Eval[lang.Object](func() lang.Object {
		for i, operand := range operands {
			values[i] = operand()
		}
		if m.depth == MaxCallDepth {
			lang.Throw(lang.StackOverflow, "%s.%s recursed more than %d calls deep", e.Method.Func.Owner.SimpleName(), e.Method.Func.Name, MaxCallDepth)
		}
		m.tick()
		a, site := m.activation(e.Method), m.site
		copy(a.args, values)
		for _, pass := range a.passes {
			pass()
		}
		m.depth++
		a.body()
		m.depth, m.site = m.depth-1, site
		return a.result()
	})
}

func (m *Machine) activation(method *typed.Method) *activation {
	if m.recursive == nil {
		m.recursive = map[*typed.Method][]*activation{}
	}
	copies := m.recursive[method]
	if m.depth < len(copies) && copies[m.depth] != nil {
		return copies[m.depth]
	}
	callee, a := m.newFrame(), &activation{args: make([]lang.Object, len(method.Params))}
	for i, param := range method.Params {
		a.passes = append(a.passes, callee.variable(param).Store(lang.Eval[lang.Object](func() lang.Object { return a.args[i] })))
	}
	a.body, a.result = callee.stmt(method.Body), lang.As[lang.Object](callee.variable(method.Result).Load())
	copies = append(copies, make([]*activation, max(m.depth+1-len(copies), 0))...)
	copies[m.depth], m.recursive[method] = a, copies
	return a
}
