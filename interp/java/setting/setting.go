// Package setting evaluates the side-effect-free Java that configures a job, by lowering it to an expr program.
//
// Such a program always ends and changes nothing, so lint, the editor and migrate can evaluate paths and queries
// without running anyone's code.
package setting

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm"

	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// Program is a lowered expression. expr runs its control flow; every operator and method is the function that the
// closures use too, because expr's own arithmetic is not Java's.
type Program struct {
	nodes    []typed.Expr
	compiled func() (*vm.Program, error)
}

// world is the environment of an expr program.
type world struct {
	// Apply takes the number of a node, then its operands. expr calls a function of just this type without reflection.
	Apply func(args ...any) any `expr:"apply"`
}

const forbidden = lang.Mutates | lang.WritesShared | lang.Prints | lang.External | lang.RowByRow

// Lower returns nil if e has side effects, calls a routine or uses a variable.
func Lower(e typed.Expr) *Program {
	p := &Program{}
	var text strings.Builder
	if !p.lower(&text, e) {
		return nil
	}
	p.compiled = sync.OnceValues(func() (*vm.Program, error) {
		return expr.Compile(text.String(), expr.Env(world{}), expr.DisableAllBuiltins(), expr.Optimize(false), expr.MaxNodes(0))
	})
	return p
}

func (p *Program) lower(text *strings.Builder, e typed.Expr) bool {
	var separators []string
	switch e := e.(type) {
	case *typed.Retype:
		return p.lower(text, e.X)
	case *typed.Cond:
		separators = []string{"(", " ? ", " : "}
	case *typed.Logic:
		if separators = []string{"(", " || "}; e.And {
			separators[1] = " && "
		}
	case *typed.Call:
		if e.Func.Effects.Has(forbidden) || e.Func.Impl.Bind == nil {
			return false
		}
	case *typed.Const, *typed.IsNull, *typed.NotNull, *typed.Column, *typed.ContextVar:
	default:
		return false
	}
	if separators == nil {
		fmt.Fprintf(text, "apply(%d", len(p.nodes))
		p.nodes = append(p.nodes, e)
	}
	for i, operand := range typed.Operands(e) {
		if separators == nil {
			text.WriteString(", ")
		} else {
			text.WriteString(separators[i])
		}
		if !p.lower(text, operand) {
			return false
		}
	}
	text.WriteByte(')')
	return true
}

// Run evaluates the program. column supplies the value of a column that the expression names.
// A Java exception is returned as a *lang.Throwable.
func (p *Program) Run(env *lang.Env, column func(*typed.Column) lang.Object) (lang.Object, error) {
	program, err := p.compiled()
	if err != nil {
		return nil, err
	}
	value, err := expr.Run(program, world{Apply: func(args ...any) any {
		node, args := args[0].(int), args[1:]
		switch e := p.nodes[node].(type) {
		case *typed.Const:
			return e.Value
		case *typed.ContextVar:
			return env.Context.Get(e.Slot)
		case *typed.Column:
			return column(e)
		case *typed.IsNull:
			return args[0] == nil
		case *typed.NotNull:
			if args[0] == nil {
				e.Throw()
			}
			return args[0]
		default:
			operands := make([]lang.Object, len(args))
			for i, arg := range args {
				operands[i] = arg
			}
			return e.(*typed.Call).Func.Impl.Call(env, operands...)
		}
	}})
	if thrown, ok := errors.AsType[*lang.Throwable](err); ok {
		return nil, thrown
	}
	return value, err
}
