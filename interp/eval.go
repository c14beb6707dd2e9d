package interp

import (
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/java/closure"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
	"github.com/jobscript/jobscript/interp/workspace"
)

// CheckJava checks an expression that stands outside any job. It may call the routines of a folder's workspace.
func CheckJava(text source.Text, folder string) (*typed.Unit, source.Diagnostics) {
	var diags source.Diagnostics
	around := workspace.Around(folder)
	unit := typed.CheckExpr(text, &typed.Scope{Routines: &typed.Routines{Find: around.Routine, List: around.Routines}}, nil, nil, &diags)
	return unit, diags
}

// Eval returns what println would print for a valid expression. The error is a *lang.Throwable or a *lang.Exit, or
// the context's.
func Eval(env *lang.Env, unit *typed.Unit) (text string, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *lang.Throwable:
			err = r
		case lang.Halt:
			err = r.Err
		default:
			panic(r)
		}
	}()
	value := lang.As[lang.Object]((&closure.Machine{Env: env}).Expr(unit))()
	if chars, ok := value.(*lang.Array); ok && unit.Expr.Info().Type.Elem == lang.CharType {
		var printed []byte
		for _, c := range chars.Items {
			printed = lang.AppendChar(printed, c.(lang.Char))
		}
		return string(printed), nil
	}
	return lang.ToString(value), nil
}
