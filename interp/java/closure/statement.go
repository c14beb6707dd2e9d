package closure

import (
	"fmt"
	"iter"
	"slices"

	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

type step = func() typed.Jump

func (f *frame) stmt(s typed.Stmt) step {
	switch s := s.(type) {
	case *typed.Do:
		m, site, run := f.Machine, f.newSite(s.X), f.effect(s.X)
		return func() typed.Jump {
			m.site = site
			run()
			return typed.Proceed
		}
	case *typed.Block:
		return f.block(s)
	case *typed.If:
		test, then, otherwise := f.markedTest(s.Cond), f.stmt(s.Then), f.stmt(s.Else)
		return func() typed.Jump {
			if test() {
				return then()
			}
			return otherwise()
		}
	case *typed.Loop:
		return f.loop(s)
	case *typed.ForEach:
		return f.forEach(s)
	case *typed.Switch:
		return f.switchOn(s)
	case *typed.Try:
		return f.try(s)
	case *typed.Goto:
		return func() typed.Jump { return s.To }
	case *typed.Throw:
		thrown := lang.As[*lang.Throwable](f.expr(s.X).Marking(&f.site, f.newSite(s.X)))
		return func() typed.Jump { panic(thrown()) }
	}
	panic(fmt.Sprintf("closure: unexpected %T", s))
}

func (f *frame) markedTest(e typed.Expr) func() bool {
	m, site, test := f.Machine, f.newSite(e), f.test(e)
	return func() bool {
		m.site = site
		return test()
	}
}

// flatten lists the statements of nested blocks that nothing breaks out of.
func flatten(block *typed.Block) []typed.Stmt {
	var flat []typed.Stmt
	for _, s := range block.Stmts {
		if inner, ok := s.(*typed.Block); ok && inner.Exit == typed.Proceed {
			flat = append(flat, flatten(inner)...)
		} else {
			flat = append(flat, s)
		}
	}
	return flat
}

func (f *frame) block(block *typed.Block) step {
	var steps []step
	for _, s := range flatten(block) {
		steps = append(steps, f.stmt(s))
	}
	if len(steps) == 1 && block.Exit == typed.Proceed {
		return steps[0]
	}
	return func() typed.Jump { return runSteps(steps, block.Exit) }
}

func runSteps(steps []step, exit typed.Jump) typed.Jump {
	for _, run := range steps {
		if jump := run(); jump != typed.Proceed {
			return absorb(jump, exit)
		}
	}
	return typed.Proceed
}

func absorb(jump, exit typed.Jump) typed.Jump {
	if jump == exit {
		return typed.Proceed
	}
	return jump
}

// tick lets Ctrl-C stop an endless loop or recursion.
func (m *Machine) tick() {
	if m.ticks++; m.ticks%1024 == 0 && m.Env.Ctx.Err() != nil {
		panic(lang.Halt{Err: m.Env.Ctx.Err()})
	}
}

func (f *frame) loop(s *typed.Loop) step {
	m, test, body, update := f.Machine, f.markedTest(s.Cond), f.stmt(s.Body), f.stmt(s.Update)
	return func() typed.Jump {
		for first := s.BodyFirst; first || test(); first = false {
			if jump := body(); jump != typed.Proceed && jump != s.Next {
				return absorb(jump, s.Exit)
			}
			update()
			m.tick()
		}
		return typed.Proceed
	}
}

func (f *frame) forEach(s *typed.ForEach) step {
	var current lang.Object
	take := f.variable(s.Item).Store(lang.Eval[lang.Object](func() lang.Object { return current }))
	over, body := lang.As[lang.Object](f.expr(s.Over).Marking(&f.site, f.newSite(s.Over))), f.stmt(s.Body)
	return func() typed.Jump {
		for current = range items(over()) {
			take()
			if jump := body(); jump != typed.Proceed && jump != s.Next {
				return absorb(jump, s.Exit)
			}
			f.tick()
		}
		return typed.Proceed
	}
}

func items(collection lang.Object) iter.Seq[lang.Object] {
	bytes, ok := collection.([]byte)
	if !ok {
		return lang.Cast[lang.Iterable](collection).All()
	}
	return func(yield func(lang.Object) bool) {
		for i := 0; i < len(bytes) && yield(int8(bytes[i])); {
			i++
		}
	}
}

func (f *frame) switchOn(s *typed.Switch) step {
	tests, bodies, fallback := make([]func() bool, len(s.Cases)), make([]step, len(s.Cases)), len(s.Cases)
	for i, c := range s.Cases {
		if bodies[i] = f.stmt(c.Body); c.Test == nil {
			fallback = i
		} else {
			tests[i] = f.test(c.Test)
		}
	}
	return func() typed.Jump {
		for i, test := range tests {
			if test != nil && test() {
				return runSteps(bodies[i:], s.Exit)
			}
		}
		return runSteps(bodies[fallback:], s.Exit)
	}
}

func (f *frame) try(s *typed.Try) step {
	run := f.stmt(s.Body)
	if len(s.Catches) > 0 {
		run = f.catching(run, s.Catches)
	}
	if s.Finally == nil {
		return run
	}
	finally := f.stmt(s.Finally)
	return func() typed.Jump {
		jump, thrown := f.attempt(run)
		site := f.site
		if override := finally(); override != typed.Proceed {
			return override
		}
		if f.site = site; thrown != nil {
			panic(thrown)
		}
		return jump
	}
}

func (m *Machine) attempt(run step) (jump typed.Jump, thrown *lang.Throwable) {
	depth := m.depth
	thrown = lang.Try(func() { jump = run() })
	m.depth = depth
	return jump, thrown
}

func (f *frame) catching(body step, catches []typed.Catch) step {
	var caught *lang.Throwable
	takes, handlers := make([]func(), len(catches)), make([]step, len(catches))
	for i, clause := range catches {
		takes[i] = f.variable(clause.Variable).Store(lang.Eval[lang.Object](func() lang.Object { return caught }))
		handlers[i] = f.stmt(clause.Body)
	}
	return func() typed.Jump {
		jump, thrown := f.attempt(body)
		if thrown == nil {
			return jump
		}
		for i, clause := range catches {
			if slices.ContainsFunc(clause.Classes, thrown.Class.Extends) {
				caught = thrown
				takes[i]()
				return handlers[i]()
			}
		}
		panic(thrown)
	}
}
