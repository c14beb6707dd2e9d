package closure

import (
	"fmt"

	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

func repOf(e typed.Expr) lang.Rep { return lang.RepOf(e.Info().Type.Kind) }

func (f *frame) test(e typed.Expr) func() bool { return lang.As[bool](f.expr(e)) }

func (f *frame) expr(e typed.Expr) lang.Code {
	switch e := e.(type) {
	case *typed.Const:
		return repOf(e).Constant(e.Value)
	case *typed.Call:
		return f.call(e)
	case *typed.Invoke:
		return f.invoke(e)
	case *typed.Cond:
		return repOf(e).Choose(f.test(e.If), f.expr(e.Then), f.expr(e.Else))
	case *typed.Logic:
		left, right := f.test(e.Left), f.test(e.Right)
		if e.And {
			return lang.Eval[bool](func() bool { return left() && right() })
		}
		return lang.Eval[bool](func() bool { return left() || right() })
	case *typed.IsNull:
		return lang.Eval[bool](repOf(e.X).IsNull(f.expr(e.X)))
	case *typed.NotNull:
		return repOf(e).Require(f.expr(e.X), e.Throw)
	case *typed.Retype:
		if constant, ok := e.X.(*typed.Const); ok {
			return repOf(e).Constant(constant.Value)
		}
		return f.expr(e.X)
	case *typed.Local, *typed.Column, *typed.ContextVar:
		return f.cell(e).Load()
	case *typed.Assign:
		return f.cell(e.Target).Load().After(f.effect(e))
	case *typed.Sequence:
		return f.expr(e.Result).After(f.effects(e.First))
	}
	panic(fmt.Sprintf("closure: unexpected %T", e))
}

// effect compiles an expression whose value nobody needs.
func (f *frame) effect(e typed.Expr) func() {
	switch e := e.(type) {
	case *typed.Assign:
		return f.cell(e.Target).Store(f.expr(e.Value))
	case *typed.Sequence:
		return f.effects(typed.Operands(e))
	}
	return f.expr(e).Discard()
}

func (f *frame) effects(list []typed.Expr) func() {
	steps := make([]func(), len(list))
	for i, e := range list {
		steps[i] = f.effect(e)
	}
	return inOrder(steps)
}

func inOrder(steps []func()) func() {
	if len(steps) == 1 {
		return steps[0]
	}
	return func() {
		for _, step := range steps {
			step()
		}
	}
}

func (f *frame) call(e *typed.Call) lang.Code {
	args := make([]lang.Code, len(e.Args))
	for i, arg := range e.Args {
		args[i] = f.expr(arg)
	}
	impl := e.Func.Impl
	if impl.Bind == nil {
		impl = f.Host[e.Func.Name]
	}
	code := impl.Bind(f.Env, args)
	if !isInvariant(e) {
		return code
	}
	// Computed once, such as new BigDecimal("1.2"). If it throws it must do so when it is reached, not now.
	var value lang.Object
	if lang.Try(func() { value = lang.As[lang.Object](code)() }) != nil {
		return code
	}
	return repOf(e).Constant(lang.Detach(value))
}

// isInvariant reports whether e always gives the same immutable value.
func isInvariant(e typed.Expr) bool {
	if t := e.Info().Type; t == lang.VoidType || t.Kind == lang.KindObject && (t.Class == nil || !t.Class.Immutable) {
		constant, ok := typed.Bare(e).(*typed.Const)
		return ok && lang.KindOf(constant.Value) != lang.KindObject
	}
	switch e := e.(type) {
	case *typed.Const:
		return true
	case *typed.Retype, *typed.NotNull:
		return isInvariant(typed.Bare(e))
	case *typed.Call:
		for _, arg := range e.Args {
			if !isInvariant(arg) {
				return false
			}
		}
		return e.Func.Effects == 0 && e.Func.Impl.Bind != nil
	}
	return false
}
