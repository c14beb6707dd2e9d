package typed

import (
	"fmt"
	"strings"

	"github.com/jobscript/jobscript/interp/java/lang"
)

func call(f *lang.Func, at Range, args ...Expr) *Call {
	return &Call{Node: Node{f.Result, at}, Func: f, Args: args}
}

// fold computes an operator on constants, as Java's compiler does.
func fold(e *Call) Expr {
	values := make([]lang.Object, len(e.Args))
	for i, arg := range e.Args {
		operand, ok := arg.(*Const)
		if !ok {
			return e
		}
		values[i] = operand.Value
	}
	folded := &Const{Node: e.Node}
	if lang.Try(func() { folded.Value = e.Func.Impl.Call(&lang.Env{}, values...) }) != nil {
		return e
	}
	return folded
}

func article(t *lang.Type) string {
	name := t.String()
	switch {
	case t == lang.NullType || t == lang.VoidType:
		return name
	case strings.ContainsAny(name[:1], "AEIOUaeiou"):
		return "an " + name
	}
	return "a " + name
}

func widens(from, to lang.Kind) bool {
	return from == to || from.IsNumeric() && to.IsNumeric() && from < to && to != lang.KindChar
}

// convertible is Java's strict invocation conversion, or the loose one if boxing is allowed.
func convertible(from, to *lang.Type, boxing bool) bool {
	switch {
	case from == lang.VoidType:
		return false
	case from.IsPrimitive() != to.IsPrimitive() && !boxing:
		return false
	case to.IsPrimitive():
		return widens(from.Kind, to.Kind)
	}
	return from.Boxed().SubtypeOf(to)
}

// convert applies a conversion that is known to be legal.
func convert(e Expr, to *lang.Type) Expr {
	from, at := e.Info().Type, e.Info().Range
	switch {
	case from == to:
		return e
	case !to.IsPrimitive():
		return &Retype{Node{to, at}, e}
	case !from.IsPrimitive():
		primitive := from.Unboxed()
		return convert(dereference(e, primitive, fmt.Sprintf("java.lang.%s.%sValue()", from, primitive)), to)
	case from.Kind < lang.KindInt && to != lang.IntType:
		return convert(convert(e, lang.IntType), to)
	}
	return fold(call(operator("convert", to, primitiveConversion(from.Kind, to.Kind)), at, e))
}

// dereference throws, with the message of JDK 17, if e is null.
func dereference(e Expr, result *lang.Type, method string) Expr {
	because := fmt.Sprintf("%q", e.Info().Text())
	if inner, ok := Bare(e).(*Call); ok && inner.Func.Owner != nil {
		because = fmt.Sprintf("the return value of %q", methodName(inner.Func.Owner, inner.Func))
	}
	return &NotNull{Node{result, e.Info().Range}, e, fmt.Sprintf("Cannot invoke %q because %s is null", method, because)}
}

func methodName(receiver *lang.Class, f *lang.Func) string {
	short := func(t *lang.Type) string {
		if t.Class == lang.StringClass || t.Class == lang.ObjectClass || t.Class == nil {
			return t.Substitute(nil).String()
		}
		return t.Class.Name
	}
	params := make([]string, len(f.Params))
	for i, p := range f.Params {
		params[i] = short(p.Type)
	}
	return fmt.Sprintf("%s.%s(%s)", short(receiver.Type()), f.Name, strings.Join(params, ", "))
}

// fitsConstant reports whether e is an int constant that a narrower type can hold.
func fitsConstant(e Expr, to *lang.Type) bool {
	value, ok := e.(*Const)
	if !ok || !value.Type.IsPrimitive() || !value.Type.Kind.IsIntegral() || value.Type.Kind > lang.KindInt ||
		!to.Kind.IsIntegral() || to.Kind >= lang.KindInt {
		return false
	}
	return convert(convert(e, to.Unboxed()), value.Type).(*Const).Value == value.Value
}

// assignable applies Java's assignment conversion.
func (c *checker) assignable(e Expr, to *lang.Type) Expr {
	from := e.Info().Type
	switch {
	case convertible(from, to, true):
		return convert(e, to)
	case fitsConstant(e, to):
		return convert(convert(e, to.Unboxed()), to)
	}
	panic(c.mistyped(e.Info().Range, "this is %s, but %s is needed%s", article(from), article(to), conversionAdvice(from, to)))
}

func conversionAdvice(from, to *lang.Type) string {
	switch {
	case from == lang.NullType:
		return ": make the column nullable"
	case from == lang.VoidType:
		return ""
	case from.Class == lang.ObjectClass:
		return fmt.Sprintf(": cast it with (%s)", to.Boxed())
	case to.Kind == lang.KindString:
		return ": convert it with String.valueOf(...)"
	case to.Kind == lang.KindDecimal:
		return ": convert it with new BigDecimal(...)"
	case from.Kind == lang.KindString && to.Kind == lang.KindDate:
		return ": convert it with TalendDate.parseDate(pattern, ...)"
	case from.Kind == lang.KindString && to.Kind <= lang.KindDouble && to.Kind != lang.KindChar:
		return fmt.Sprintf(": convert it with %s.valueOf(...)", to.Boxed())
	case from.IsPrimitive() && from.Kind.IsNumeric() && to.Kind.IsNumeric():
		return fmt.Sprintf(": cast it with (%s)", to.Unboxed())
	case (from.Kind.IsNumeric() || from.Kind == lang.KindDecimal) && to.Kind.IsNumeric():
		return fmt.Sprintf(": convert it with .%sValue()", to.Unboxed())
	}
	return ""
}

// mayBe reports whether a reference of one type could also be of the other. Classes and interfaces are not told
// apart, so only the final value classes are ruled out.
func mayBe(a, b *lang.Type) bool {
	return a.SubtypeOf(b) || b.SubtypeOf(a) || a.Kind == lang.KindObject && b.Kind == lang.KindObject
}

func (c *checker) cast(e Expr, to *lang.Type, at Range) Expr {
	from := e.Info().Type
	switch {
	case convertible(from, to, true), from.IsPrimitive() && to.IsPrimitive() && from.Kind.IsNumeric() && to.Kind.IsNumeric():
		return placed(convert(e, to), at)
	case !from.IsPrimitive() && mayBe(from, to.Boxed()):
		return convert(call(checkedCast(to.Boxed()), at, e), to)
	}
	panic(c.mistyped(at, "%s cannot be cast to %s%s", article(from), to, conversionAdvice(from, to)))
}

// placed widens the range of e, except for a variable, whose range must stay its name.
func placed(e Expr, at Range) Expr {
	switch e.(type) {
	case *Local, *Column, *ContextVar:
		return &Retype{Node{e.Info().Type, at}, e}
	}
	e.Info().Range = at
	return e
}

func promoted(a, b *lang.Type) *lang.Type {
	for _, t := range []*lang.Type{lang.DoubleType, lang.FloatType, lang.LongType} {
		if a.Kind == t.Kind || b.Kind == t.Kind {
			return t
		}
	}
	return lang.IntType
}

func commonSupertype(a, b *lang.Type) *lang.Type {
	switch {
	case b.SubtypeOf(a):
		return a
	case a.SubtypeOf(b):
		return b
	case a.Class != nil && b.Class != nil:
		for _, class := range a.Class.Lineage() {
			if b.Class.Extends(class) {
				return a.As(class)
			}
		}
	}
	return lang.ObjectType
}
